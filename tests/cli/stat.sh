# mlab stat.

test_a_trace_is_described() {
    printf 'a 0 10\na 1 40\nr 0 20\nf 1\na 2 10\nr 0 5\nf 0\n' >t.rep
    run 0 mlab stat t.rep
    has out "7: 3 malloc, 2 realloc, 2 free"
    has out "1 grow, 1 shrink"
    matches out "peak bytes +60.*at line 3"
    matches out "never freed +10 B in 1 block"
    has out "75.0%, with 16-byte alignment"
    run 0 mlab stat --json --align 8 - <t.rep
    json_is traces.0.util_limit 0.9375
    json_is traces.0.sizes.median 10
    json_is traces.0.sizes.commonest.0.count 2
    json_is traces.0.lifetimes.max 6
}

test_a_trace_that_asks_for_no_bytes_has_no_best_utilization() {
    for ops in 'f -1' 'a 0 0'; do
        echo "$ops" >t.rep
        run 0 mlab stat t.rep
        lacks out nan
        run 0 mlab stat --json t.rep
        json_is traces.0.util_limit null
    done
}

test_every_shipped_trace_reads_with_no_remark() {
    run 0 mlab stat "$ROOT"/traces/*.rep
    same "$(cat err)" ""
}

test_a_file_name_stays_text() {
    name=$(printf 'a"\033[31m.rep')
    echo 'a 0 1' >"$name"
    run 0 mlab stat "$name"
    has out 'a"\x1b[31m.rep'
    run 0 mlab stat --json "$name"
    json_is traces.0.trace "$name"
}

test_bad_input_prints_no_result() {
    printf 'a 0 1\nf 0\nf 0\n' >bad.rep
    run 2 mlab stat "$ROOT/traces/one.rep" bad.rep
    has err "bad.rep:3: id 0 was already freed"
    same "$(cat out)" ""
    run 2 mlab stat missing.rep
    run 2 mlab stat
    run 2 mlab stat --align 24 "$ROOT/traces/one.rep"
}
