# mlab gc.

test_the_calculator_gives_the_need_for_each_cycle_and_the_peak() {
    run 0 mlab gc -L 10M -A 1M -k 0,0.5 -k 1 --json
    json_is curves.0.peak 12582912
    json_is curves.1.by_cycle.1.need 13107200
    json_is curves.1.peak 13631472
    json_is curves.1.peak_cycle 17
    json_is curves.2.peak null
    json_is curves.2.need 32505856
    run 0 mlab gc -L 10M -A 1M
    matches out '^ +2 +12 MiB +12.5 MiB'
    matches out 'k = 1 +unbounded +never'
    has out 'collection cycles'
}

test_a_running_time_becomes_cycles() {
    run 0 mlab gc -L 0 -A 100 -k 1 --run-time 8h --cycle-time 50ms --json
    json_is cycles 576000
    json_is curves.0.need 57600100
    run 0 mlab gc -L 0 -A 100 --run-time 2.1 --cycle-time 0.3s --json
    json_is cycles 7
    run 0 mlab gc -L 0 -A 100 --run-time 1s --cycle-time 300ms --json
    json_is cycles 4
}

test_extreme_values_finish_at_once() {
    run 0 mlab gc -L 1024T -A 1024T -k 0.999999999999,1 --cycles 1000000000000000
    lacks out nan
    run 0 mlab gc -L 0 -A 16 --cycles 1
    matches out 'k = 0.9 +32 B +1 +32$'
}

test_a_trace_is_measured_by_class() {
    printf 'a 0 10\na 1 16\na 2 100\nf 0\nr 1 17\nf -1\nr 2 0\n' >t.rep
    run 0 mlab gc t.rep --work 1000 --json
    same "$(json 'classes.*.block_size' | xargs)" '32 48 144'
    same "$(json 'classes.*.live' | xargs)" '64 48 144'
    same "$(json 'classes.*.per_cycle' | xargs)" '32 48 144'
    json_is live 208
    json_is bound $((128 + 144 + 432 + $(json metadata)))
    json_is peak $((64 + 48 + 144 + $(json metadata)))
    holds "$(json pause_ns) > 0"
}

test_free_blocks_of_another_class_show_in_k() {
    # At one cycle to an allocation, the last finds only small blocks free, and reuses none.
    printf 'a 0 8\nf 0\na 1 100\na 2 100\n' >t.rep
    run 0 mlab gc t.rep --work 1000 --json
    json_is k 1
}

test_the_worst_case_is_near_the_bound() {
    run 0 mlab gc --worst 48 --work 8 --json
    holds "$(json peak) <= $(json bound) && $(json peak) >= 0.9 * $(json bound)"
    json_is pause_work 8
    run 0 mlab gc --worst 1M --heap 512M --json
    holds "$(json peak) <= $(json bound) && $(json peak) >= 0.9 * $(json bound)"
}

test_plots_are_saved_or_nothing_is_printed() {
    run 0 mlab gc -L 10M -A 1M --plot curves.svg
    has curves.svg 'k = 0.75'
    lacks out 'collection cycles'
    run 0 mlab gc "$ROOT/traces/one.rep" --json --plot heap.HTML
    has heap.HTML '<!doctype html>'
    json_is format 1
    run 2 mlab gc -L 10M -A 1M --plot curves.png
    has err '.svg or .html'
    run 2 mlab gc -L 10M -A 1M --plot missing/curves.svg
    same "$(cat out)" ''
}

test_bad_requests_are_refused() {
    for options in '' '-L 1M' '-A 1M' '-L 1M -A 8' '-L 1M -A 1M -k 1.5' '-L 1M -A 1M -k x' \
        '-L 1M -A 1M --run-time 1h' '-L 1M -A 1M --run-time 1h --cycle-time 0' \
        '-L 1M -A 1M --run-time 1m --cycle-time 1s' '-L 1M -A 1M --work 4' '--worst 8 t.rep' \
        '--work 4' '--worst 1K --heap 1K' 'missing.rep'; do
        run 2 mlab gc $options
    done
    printf 'a 0 8\na 1 4000\na 2 2000000000\n' >t.rep
    run 2 mlab gc t.rep
    has err "t.rep:3: the collector's largest object is 1 GiB"
    run 2 mlab gc t.rep --heap 2K
    has err 't.rep:2: this needs a --heap of over 2 KiB'
    echo 'f -1' >t.rep
    run 2 mlab gc t.rep
    has err 'allocates nothing'
}
