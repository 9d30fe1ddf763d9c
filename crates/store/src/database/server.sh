# shellcheck shell=sh
# Runs Postgres for as long as standard input stays open, so that no server outlives its daemon.
# Standard output is the locked data folder, which every process of the server inherits.
exec 9>&1 >&2

if [ ! -d "$FOLDER/cluster" ]; then
    rm -rf "$FOLDER/new"
    "$BIN/initdb" -D "$FOLDER/new" -U govexe -A trust -E UTF8 --no-locale --no-sync &&
        { [ "$FSYNC" = off ] || sync -f "$FOLDER"; } &&
        mv "$FOLDER/new" "$FOLDER/cluster"
fi

# A background job's standard input is /dev/null, hence the copy.
exec 8<&0
"$BIN/postgres" -D "$FOLDER/cluster" -k "$SOCKETS" -p 5432 -c listen_addresses= \
    -c fsync="$FSYNC" -c max_connections=300 -c jit=off &
server=$!
{ read -r _ <&8; kill -INT "$server"; } 9>&- &
watcher=$!

wait "$server"
kill "$watcher" 2>/dev/null
rm -rf "$SOCKETS"
