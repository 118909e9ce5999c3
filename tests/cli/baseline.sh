# mdriver --baseline. No test here rests on a time.

STORED=$ROOT/tests/fixtures/baseline/format1.json

test_a_stored_format_1_result_still_opens() {
    run 0 mdriver --alloc explicit --cost --time-for 0.02 "$ROOT/traces/merge.rep" \
        --baseline "$STORED" --json
    for figure in util:util speed:over_libc cost:cost; do
        json_is "baseline.runs.0.traces.0.${figure%:*}.before" \
            "$(jsonget "$STORED" "runs.0.traces.1.${figure#*:}")"
        json_is "baseline.runs.0.traces.0.${figure%:*}.after" "$(json "runs.0.traces.0.${figure#*:}")"
    done
    has out "0 of these traces and 2 of the baseline's are left out"
}

test_changes_are_shown_for_each_trace() {
    echo 'a 0 5000' >t.rep
    mdriver --alloc tlsf -c t.rep --json >old.json
    run 0 mdriver --alloc tlsf -c t.rep --baseline old.json
    matches out '^ +yes .* same +t.rep$'
    run 0 mdriver --alloc buddy -c t.rep --baseline old.json -g
    has out 'buddy against tlsf in old.json'
    matches out ' -[0-9.]+ worse +t.rep$'
    tail -n 1 out | grep -q '^perfidx:' || fail "the grader's lines are not last"
    run 0 mdriver --alloc buddy -c t.rep --baseline old.json --csv
    has err 'worse'
    lacks out 'worse'
    run 1 mdriver --alloc tlsf -c t.rep --heap 2K --baseline old.json
    matches out '^BROKEN +t.rep$'
    mdriver --alloc tlsf -c t.rep --heap 2K --json >old.json 2>err || :
    run 0 mdriver --alloc tlsf -c t.rep --baseline old.json
    matches out '^fixed +t.rep$'
}

test_another_machine_is_named() {
    run 0 mdriver --alloc tlsf -c "$ROOT/traces/one.rep" --json
    if is_native; then json_is machine.architecture "$(uname -m)"; fi
    matches out '"compiler": "(gcc|clang) [0-9]'
    if is_native && version=$(getconf GNU_LIBC_VERSION 2>err); then json_is machine.libc "$version"; fi
    mv out old.json
    run 0 mdriver --alloc tlsf -c "$ROOT/traces/one.rep" --baseline old.json --json
    json_is baseline.same_machine true
    sed 's/"cpu": .*/"cpu": "Z80\\u001b",/; s/"libc": .*/"libc": "other"/' old.json >far.json
    run 0 mdriver --alloc tlsf -c "$ROOT/traces/one.rep" --baseline far.json
    has out 'The cpu was Z80\x1b, and is'
    has out 'speed is set against another malloc'
}

test_a_bad_baseline_is_refused_before_anything_runs() {
    echo 'not C' >bad.c
    for text in '' 'valid,util' '[]' '{"format": 1, "runs": []}' '{"format": 1, "runs": [1]}' \
        '{"format": 1, "runs": [{"allocator": "mm", "traces": [{}]}]}' '{"format": 2}'; do
        echo "$text" >old.json
        run 2 mdriver --mm bad.c --baseline old.json
        has err old.json
        lacks err bad.c
        same "$(cat out)" ''
    done
    has err 'is in format 2'
    run 2 mdriver --baseline missing.json
}
