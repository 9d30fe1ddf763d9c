#!/usr/bin/env bash
# Installs what `make demo` or `make test` lacks: setup.sh demo|test
set -euo pipefail
cd "$(dirname "$0")/.."

missing=()

# need PACKAGE COMMAND...: the Debian package is wanted unless the command succeeds.
need() {
    "${@:2}" >/dev/null 2>&1 || missing+=("$1")
}

has_postgres() {
    command -v initdb || compgen -G '/usr/lib/postgresql/*/bin/initdb'
}

reads_spanish() {
    tesseract --list-langs | grep -x spa
}

need build-essential command -v cc
need pkg-config command -v pkg-config
need libssl-dev pkg-config --exists openssl
need postgresql has_postgres
if [ "$1" = test ]; then
    need nodejs command -v node
    need npm command -v npm
    need shellcheck command -v shellcheck
    need flake8 flake8 --version
    need poppler-utils command -v pdftotext
    need tesseract-ocr-spa reads_spanish
fi

if [ ${#missing[@]} -gt 0 ]; then
    if ! command -v apt-get >/dev/null; then
        echo "Install your system's equivalent of these Debian packages: ${missing[*]}" >&2
        exit 1
    fi
    echo "Installing ${missing[*]}" >&2
    root=()
    [ "$(id -u)" = 0 ] || root=(sudo)
    "${root[@]}" apt-get update -qq
    "${root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --no-install-recommends "${missing[@]}" >&2
fi

if [ "$1" = test ]; then
    cargo clippy --version >/dev/null 2>&1 || rustup component add clippy
    cargo fmt --version >/dev/null 2>&1 || rustup component add rustfmt
    if [ ! tests/judges/node_modules/.package-lock.json -nt tests/judges/package-lock.json ]; then
        npm --prefix tests/judges ci --no-audit --no-fund
    fi
fi
