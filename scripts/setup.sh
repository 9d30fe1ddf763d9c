#!/usr/bin/env bash
# Installs what `make dist`, `make demo` or `make test` lacks: setup.sh build|demo|test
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

# from_conda FOLDER PROGRAM PACKAGE...: for what Debian lacks. It goes in target/tools/FOLDER.
from_conda() {
    if [ -x "target/tools/$1/bin/$2" ]; then
        return
    fi
    if ! command -v micromamba >/dev/null; then
        echo "Install $2, or micromamba so that it can be fetched from conda-forge." >&2
        exit 1
    fi
    micromamba create -qy -p "$PWD/target/tools/$1" --override-channels -c conda-forge "${@:3}" >&2
}

need build-essential command -v cc
need pkg-config command -v pkg-config
need libssl-dev pkg-config --exists openssl
[ "$1" = build ] || need postgresql has_postgres
[ "$1" = demo ] || need dpkg-dev command -v dpkg-shlibdeps
if [ "$1" = test ]; then
    need nodejs command -v node
    need npm command -v npm
    need git command -v git
    need jq command -v jq
    need xz-utils command -v xz
    need openssl command -v openssl
    need procps type -P kill
    need systemd command -v systemd-analyze
    need python3-venv python3 -m ensurepip --version
    need shellcheck command -v shellcheck
    need flake8 flake8 --version
    need python3-pip python3 -m pip --version
    need chromium command -v chromium
    need softhsm2 command -v softhsm2-util
    need opensc command -v pkcs11-tool
    need poppler-utils command -v pdftotext
    need tesseract-ocr command -v tesseract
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
    command -v minio >/dev/null || from_conda minio minio minio-server
    from_conda deploy tofu docker-compose kubernetes-helm opentofu prometheus \
        terraform-provider-{aws=6,helm=3,kubernetes=3,random=3}
    if [ ! -x target/tools/kubernetes/bin/kubernetes-validate ]; then
        python3 -m venv target/tools/kubernetes
        target/tools/kubernetes/bin/pip install --quiet kubernetes-validate==1.37.0
    fi
    cargo clippy --version >/dev/null 2>&1 || rustup component add clippy
    cargo fmt --version >/dev/null 2>&1 || rustup component add rustfmt
    [ -d target/tools/slack_sdk ] ||
        python3 -m pip install -q --no-deps --target target/tools/slack_sdk slack_sdk==3.53.0
    if [ ! tests/judges/node_modules/.package-lock.json -nt tests/judges/package-lock.json ]; then
        npm --prefix tests/judges ci --no-audit --no-fund
    fi
fi
