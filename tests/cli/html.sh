# mdriver --html. tests/browser/ checks what the page draws.

# data ID: puts the page's JSON of that name in ./out.
data() { sed -n "s/^<script type=\"application\/json\" id=\"$1-data\">//p" page.html >out; }

test_the_page_holds_the_results_and_a_picture_for_each_run() {
    run 0 mdriver --alloc mm,buddy -l --ops 'a 0 24; a 1 99; f 0' --json --html page.html
    util=$(json runs.1.util)
    data results
    json_is runs.1.util "$util"
    data heaps
    for run in 0 1 2; do
        json_is "pictures.$run.run" "$run"
        json_is "pictures.$run.done" 3
    done
    json_is pictures.1.ops ""
    json_is pictures.2.of_pages true
    ! grep -qE '(src|href)="(http|//)' page.html || fail "the page needs the network"
}

test_a_path_that_cannot_be_written_is_refused_before_the_run() {
    mkdir folder
    for path in missing/page.html folder - ''; do
        run 2 mdriver --html "$path"
        same "$(cat out)" ""
    done
    same "$(ls -A folder)" ""
}

test_no_trace_or_source_is_replaced() {
    echo 'a 0 1' | tee mine other.rep >other.c
    for path in ./mine other.rep other.c; do
        run 2 mdriver -c mine --html "$path"
        has err "would replace"
        same "$(cat "$path")" 'a 0 1'
    done
}

test_a_page_that_cannot_be_finished_leaves_the_old_one() {
    mkdir folder
    echo old >folder/page.html
    run 2 sh -c 'trap "" XFSZ; ulimit -f 40; exec mdriver --alloc tlsf --ops "a 0 1" --html folder/page.html'
    has err "cannot write"
    same "$(ls -A folder) $(cat folder/page.html)" "page.html old"
}

test_a_name_cannot_end_the_script_that_holds_it() {
    mkdir 'x<'
    echo 'a 0 1' >'x</script><!--<b>.rep'
    run 0 mdriver -c 'x</script><!--<b>.rep' --html page.html
    lacks page.html '<!--'
    data results
    json_is runs.0.traces.0.trace 'x</script><!--<b>.rep'
}

test_a_failure_is_drawn_up_to_its_op_and_shrunk() {
    cp "$ROOT/tests/fixtures/planted/sound.c" bad.c
    replace_once bad.c 'return block;' 'return block + (size == 77);'
    run 1 mdriver --mm bad.c --ops 'a 0 8; a 1 8; a 2 77; f 0' --html page.html
    data heaps
    has out '"op_count":3,"shrunk":false'
    has out '"size":77}]'
    has out '"shrunk":true'
}

test_a_run_with_nothing_to_draw_still_has_a_page() {
    echo 'not C' >bad.c
    run 2 mdriver --mm bad.c --ops 'a 0 1' --html page.html
    data results
    json_is runs.0.failures.0.kind compile
}
