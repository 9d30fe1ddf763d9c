#!/usr/bin/env bash
# Unpacks what a release stored, and loads its database: unpack.sh RELEASE NAME FOLDER
# It prints, one to a line, the variables that set a program's clock to when that was stored.
set -euo pipefail
releases=$(dirname "$(realpath "$0")")
stored=$releases/$1
name=$2
folder=$(realpath --canonicalize-missing "$3")

initdb=$(compgen -G '/usr/lib/postgresql/*/bin/initdb' | sort -V | tail -n 1) ||
    initdb=$(realpath "$(command -v initdb)")
programs=$(dirname "$initdb")

mkdir -p "$folder"
tar --extract --xz --no-same-owner --strip-components 1 --file "$stored/stored.tar.xz" \
    --directory "$folder" "$name"

# Postgres refuses to run as root.
scratch=$(mktemp -d /tmp/govexe-load-XXXXXX)
owner=()
if [ "$(id -u)" = 0 ]; then
    user=$(id -un postgres 2>/dev/null) || user=nobody
    chown "$user:" "$scratch"
    owner=(setpriv --reuid "$user" --regid "$(id -g "$user")" --clear-groups)
fi
control() {
    "${owner[@]}" "$programs/pg_ctl" --silent -D "$scratch/postgres/cluster" "$@" >&2
}
cd "$scratch"
trap '[ ! -e postgres/cluster/postmaster.pid ] || control stop; rm -rf "$scratch"' EXIT
"${owner[@]}" "$initdb" -D postgres/cluster -U govexe -A trust -E UTF8 --no-locale --no-sync \
    >/dev/null
control -l log -o "-k $scratch -p 5432 -c listen_addresses= -c fsync=off" start
"$programs/psql" --no-psqlrc --quiet -h "$scratch" -p 5432 -U govexe -v ON_ERROR_STOP=1 \
    --single-transaction --file "$folder/database.sql" postgres >/dev/null
control stop
mv postgres "$folder/data/postgres"

# One offset serves every process, so that they agree and the clock runs on across restarts.
made=$(date --date "$(jq --raw-output .made "$stored/$name.json")" +%s)
library=$folder/clock/clock.so
umask 022
mkdir "$folder/clock"
cc -shared -fPIC -O2 -Wall -DOFFSET="$((made - $(date +%s)))" -o "$library" "$releases/clock.c" -ldl

# The daemon gives its Postgres no variable but PATH, so the server gets its clock from a wrapper.
for program in initdb postgres; do
    printf '#!/bin/sh\nLD_PRELOAD="%s" exec "%s" "$@"\n' "$library" "$programs/$program" \
        >"$folder/clock/$program"
    chmod +x "$folder/clock/$program"
done
"${owner[@]}" test -x "$folder/clock/postgres" || {
    echo "The user who runs Postgres cannot reach $folder. Name another folder." >&2
    exit 1
}
# Of two installations of one version the daemon takes the path that sorts last, hence /var.
printf '%s\n' "LD_PRELOAD=$library" "PATH=/var/..$folder/clock:$PATH"
