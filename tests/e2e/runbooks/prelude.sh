# shellcheck shell=bash disable=SC2034
# What a page's hidden steps may call.
set -euo pipefail
printed=$PAGE_STATE/printed

prints() {
    tr -s '[:space:]' ' ' <"$printed" | grep -qF -- "$1" || {
        echo "expected it to print: $1"
        return 1
    }
}

# Runs a command until it succeeds.
eventually() {
    for _ in $(seq 600); do
        "$@" && return
        sleep 0.2
    done
    return 1
}

# Makes NAME.skey, and prints its hash.
new_key() {
    govexe key new "$1.skey" --json | jq -r .key
}

# The demo's committee, under the names that the runbooks use.
demo_committee() {
    for member in 1 2 3; do
        cp "govexe-data/keys/committee$member.skey" "member$member.skey"
        printf -v "MEMBER$member" %s "$(govexe key show "member$member.skey" --json | jq -r .key)"
    done
    cp govexe-data/deployment.json .
}

# Serves a chain as an outside node would, at $NODE: start_node FOLDER [OPTION...]
start_node() {
    coproc node { exec govexe devnet --drill --json --port "${NODE_PORT:-0}" --folder "$@"; }
    read -r urls <&"${node[0]}"
    NODE=$(jq -r .node <<<"$urls")
    NODE_PORT=${NODE##*:}
    BLOCKFROST=$(jq -r .blockfrost <<<"$urls")
}

# shellcheck disable=SC2154
stop_node() {
    local process=$node_PID
    kill "$process"
    wait "$process"
}

drill() {
    echo "$@" >&"${node[1]}"
    read -r answer <&"${node[0]}"
    [ "$answer" = "done" ]
}

# Moves the demo from its embedded chain to an outside node.
use_node() {
    sudo systemctl stop govexe
    start_node govexe-data/devnet
    sed -i "s|^\[chain\]|&\nnode = \"$NODE\"|" govexe-data/govexe.toml
    sudo systemctl start govexe
}
