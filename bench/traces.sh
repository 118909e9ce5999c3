# One table of our allocators and their peers, interleaved, on the shipped traces or $TRACES.
set -eu
. bench/peers.sh

set -- --alloc fast,compact,libc --floor --time-for 4
for peer in mimalloc tcmalloc jemalloc; do
    if path=$(peer_path "$peer"); then
        set -- "$@" --lib "$path"
    fi
done
exec ./mdriver "$@" --traces "${TRACES:-traces}"
