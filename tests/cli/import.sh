# mlab import, on logs that the tools wrote of the programs in tests/fixtures/import.
logs=$ROOT/tests/fixtures/import

ops_of() { sed 1,4d "$1" | tr '\n' ,; }

test_an_mtrace_log_is_imported() {
    run 0 mlab import "$logs/mtrace.log" -o t.rep
    same "$(ops_of t.rep)" "a 0 500,f 0,a 1 24,a 2 0,a 3 30,a 4 40,r 4 4000,r 4 30,f 4,\
a 5 100,f 5,a 6 200,a 7 64,f 7,a 8 15,f 8,f 1,f 2,f 3,"
    same "$(cat out)" ""
    has err "read 19 ops from the mtrace log"
    has err "skipped 1 free of memory from before the log began"
    has err "made a malloc of 1 realloc"
    has err "skipped 3 calls that failed"
    lacks err garbled
}

test_an_mtrace_log_that_a_child_wrote_into_gives_a_valid_trace() {
    run 0 mlab import "$logs/mtrace-fork.log" -o t.rep
    run 0 mlab stat t.rep
}

test_old_and_new_valgrind_give_the_same_trace() {
    for version in 3.19 3.27; do
        run 0 mlab import "$logs/valgrind-$version.log"
        same "$(ops_of out)" "a 0 11,a 1 12,f 0,r 1 500,f 1,a 2 24,a 3 0,a 4 30,a 5 40,r 5 4000,\
r 5 30,f 5,a 6 100,f 6,a 7 200,a 8 64,f 8,a 9 15,f 9,f 2,f 3,f 4,"
        has err "the busiest of 2"
        lacks err garbled
        lacks err "before the log began"
        run 0 mlab import "$logs/valgrind-$version-new.log"
        has err "read 14 ops"
        ops_of out >ops
        has ops "a 1 4,f 1,a 2 30,f 2,a 3 128,f 3,a 4 256,f 4,a 5 128,f 5,a 6 9,f 6,"
    done
}

test_a_forked_child_can_be_picked() {
    child=$(sed -n 's/^--\([0-9]*\)-- malloc(77).*/\1/p' "$logs/valgrind-3.19.log")
    run 0 mlab import "$logs/valgrind-3.19.log" --pid "$child"
    same "$(ops_of out)" "a 0 77,f 0,"
    has err "skipped 1 free of memory from before"
    run 2 mlab import "$logs/valgrind-3.19.log" --pid 1
    has err "process 1 allocates nothing"
}

test_a_log_that_starts_late_and_ends_early_is_imported_with_counts() {
    sed -n '/malloc(24)/,/realloc(.*,4000)/p' "$logs/valgrind-3.27.log" | sed 1d >part.log
    sed -n '/free(0x4/p' "$logs/valgrind-3.27.log" | head -n 1 >>part.log
    grep -F 'malloc(12)' "$logs/valgrind-3.27.log" | sed 's/ = .*//' | tr -d '\n' >>part.log
    run 0 mlab import - <part.log
    same "$(ops_of out)" "a 0 0,a 1 30,a 2 40,r 2 4000,"
    has err "skipped 1 free of memory from before the log began"
    has err "skipped 1 call cut short or garbled in the log, from line 6"
}

test_a_log_saved_on_windows_gives_the_same_trace() {
    for log in mtrace.log valgrind-3.19.log; do
        { printf '\357\273\277' && awk '{ printf "%s \r\n\r\n", $0 }' "$logs/$log"; } >saved.log
        same "$(mlab import saved.log 2>&1)" "$(mlab import "$logs/$log" 2>&1)"
    done
}

test_the_first_ops_can_be_kept() {
    run 0 mlab import "$logs/mtrace.log" --ops 3
    same "$(ops_of out)" "a 0 500,f 0,a 1 24,"
    has err "past the limit on ops"
}

test_bad_input_leaves_the_output_alone() {
    echo kept >t.rep
    : >empty.log
    echo '@ [0x1] - 0x10' >frees.log
    for log in empty.log "$ROOT/traces/one.rep" "$ROOT/mlab" missing.log frees.log; do
        run 2 mlab import "$log" -o t.rep
        has err "$log"
    done
    same "$(cat t.rep)" kept
    run 2 mlab import
    cp "$logs/mtrace.log" my.log
    run 2 mlab import my.log -o ./my.log
    cmp my.log "$logs/mtrace.log"
}

test_this_machines_valgrind_agrees_with_the_recorder() {
    need_native
    need valgrind
    [ -f "$ROOT/build/librecord.so" ] || skip "needs Linux"
    echo '#include <stdlib.h>
        int main(void) { for (int i = 1; i < 99; i++) free(realloc(calloc(i, 3), i * 7)); }' >p.c
    $CC -fno-builtin -o p p.c
    valgrind -q --trace-malloc=yes --log-file=p.log ./p || skip "valgrind does not run here"
    run 0 mlab record -o recorded.rep -- ./p
    run 0 mlab import p.log
    cmp out recorded.rep
}
