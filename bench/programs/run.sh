# Runs the workloads, or those in $ONLY, on libc's malloc, ours, and each peer that is installed.
set -eu
ROOT=$(pwd)
. bench/peers.sh
. bench/programs/workloads.sh

# Some builds of a peer export no malloc, and would measure libc's under another name.
takes_over() {
    provider=$(LD_PRELOAD=$1 build/bench/programs/provider)
    [ "${provider##*/}" = "${1##*/}" ] || { echo "$1 is skipped: it does not replace malloc" >&2 && false; }
}

set -- --rounds "${ROUNDS:-5}" --lib "libmlab=$ROOT/build/libmlab.so"
for peer in mimalloc tcmalloc jemalloc; do
    if path=$(peer_path "$peer") && takes_over "$path"; then
        set -- "$@" --lib "$peer=$path"
    fi
done

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
trap 'exit 130' INT TERM HUP
cd "$folder"
for name in ${ONLY:-$WORKLOADS}; do
    if command=$(workload "$name" 100); then
        set -- "$@" "$name=$command"
    fi
done
"$ROOT/build/bench/programs/compare" "$@"
