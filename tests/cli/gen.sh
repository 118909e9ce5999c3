# mlab gen.

# The shipped files were written on one platform, so this also holds every other to them.
test_the_shipped_traces_come_out_the_same() {
    for trace in "$ROOT"/traces/gen-*.rep; do
        kind=${trace##*/gen-}
        mlab gen "${kind%.rep}" | cmp - "$trace"
    done
    for corner in sizes realloc large; do
        awk -v name="$corner" -f "$ROOT/traces/workloads/corners.awk" |
            cmp - "$ROOT/traces/corner-$corner.rep"
    done
}

test_seed_length_and_live_blocks_can_be_chosen() {
    run 0 mlab gen Random --seed 2 --ops 5000 --live 70 -o two.rep
    same "$(cat out err)" ""
    run 0 mlab stat --json two.rep
    json_is traces.0.ops 5000
    json_is traces.0.peak_blocks 70
    run 0 mlab gen random --seed 3 --ops 5000 --live 70
    if cmp -s out two.rep; then fail "the seed changed nothing"; fi
}

test_bad_usage_writes_nothing() {
    run 2 mlab gen sideways -o t.rep
    has err "random, binary"
    run 2 mlab gen -o t.rep
    run 2 mlab gen random --ops 0 -o t.rep
    run 2 mlab gen random --ops 200000001 -o t.rep
    run 2 mlab gen random --ops 10 --live 6 -o t.rep
    has err "raise --ops"
    [ ! -e t.rep ] || fail "t.rep was written"
    run 2 mlab gen random -o nowhere/t.rep
    has err nowhere/t.rep
}

test_a_full_disk_is_reported() {
    [ -w /dev/full ] || skip "needs /dev/full"
    run 2 mlab gen random -o /dev/full
    has err "cannot write"
}
