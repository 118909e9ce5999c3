# mdriver's options, reports and conduct. No test depends on what mm.c is, but that it is correct.

ONE=$ROOT/traces/one.rep
SOUND=$ROOT/tests/fixtures/planted/sound.c

# variant FILE CODE: the sound allocator, with CODE at the start of mm_malloc.
variant() {
    CODE=$2 awk '{ print } /^void \*mm_malloc/ { print ENVIRON["CODE"] }' "$SOUND" >"$1"
}

test_mm_c_passes_every_shipped_trace() {
    run 0 mdriver --time-for 0 --json
    json_is runs.0.allocator mm
    json runs.0.traces.*.valid | sort -u >valid
    same "$(cat valid)" true
    holds "$(json runs.0.traces.#) >= 20"
}

test_the_table_and_the_score() {
    run 0 mdriver --alloc explicit -f "$ONE" "$ROOT/traces/merge.rep" --time-for 0.05
    matches out '^ *valid +util +ops +secs +Kops +trace$'
    matches out '^ *yes +[0-9.]+% +12 +0\.[0-9]*[1-9][0-9]* +[0-9]+ +.*one.rep$'
    matches out '^ *2/2 +[0-9.]+% +28 .* total$'
    matches out '^Perf index = [0-9]+ \(util\) \+ [0-9]+ \(thru\) = [0-9]+/100$'
    lacks out inf
    lacks out "$(printf '\033')"
}

test_json_figures_agree() {
    printf 'a 0 1000\na 1 3000\nf 0\nr 1 5000\na 2 24\n' >t.rep
    run 0 mdriver --mm "$SOUND" -l --json --time-for 0.05 t.rep
    json_is format 1
    json_is runs.1.allocator libc
    json_is runs.0.traces.0.peak_payload 5024
    json_is runs.0.traces.0.heap_bytes $((16 + 4096 + 5024))
    json_is runs.0.traces.0.failure null
    holds "($(json runs.0.util) - 5024 / 9136) ^ 2 < 1e-12"
    holds "($(json runs.0.kops) * $(json runs.0.traces.0.secs) * 1000 - 5) ^ 2 < 1e-9"
    ratio="$(json runs.1.traces.0.secs) / $(json runs.0.traces.0.secs)"
    holds "($(json runs.0.score) - 60 * 5024 / 9136 - 40 * ($ratio < 1 ? $ratio : 1)) ^ 2 < 1e-6"
    holds "$(json runs.1.util) > 0.1 && $(json runs.1.util) <= 1"
}

test_runs_come_in_the_order_asked() {
    run 0 mdriver --alloc TLSF,libc --mm "$SOUND" --alloc explicit:best --json -c "$ONE"
    same "$(json runs.*.allocator | tr '\n' ' ')" "tlsf libc $SOUND explicit:best "
    json_is runs.0.traces.0.secs null
}

test_all_is_one_ranked_comparison() {
    run 0 mdriver --alloc all -V --time-for 0.01 "$ONE"
    matches out '^allocator +valid +util .* p50 ns +p99.9 +worst +score$'
    lacks out "Results for"
    for name in mm implicit:next buddy fast compact libc; do matches out "^$name +yes "; done
    awk '$2 == "yes" { if (seen && $NF > last) exit 1; last = $NF; seen = 1 }' out || fail "not ranked"
}

test_csv_keeps_text_as_text() {
    cp "$ONE" '=1+1,"x".rep'
    run 0 mdriver --alloc tlsf --csv -c '=1+1,"x".rep'
    matches out '^allocator,trace,valid,ops,'
    has out "tlsf,\"'=1+1,\"\"x\"\".rep\",true,12,"
}

test_grader_lines() {
    run 0 mdriver --alloc tlsf -avg --time-for 0.02 "$ONE" "$ONE"
    matches out '^correct:2$'
    matches out '^perfidx:[0-9]+$'
    run 0 mdriver --alloc tlsf -A -l --time-for 0.02 "$ONE"
    same "$(grep -c '^Perf index' out)" 1
    tail -n 1 out >last
    matches last '^\{"scores": \{"Autograded Score": [0-9.]+\}, "scoreboard": \[[0-9.]+, 0, [0-9]+, [0-9.]+\]\}$'
    run 1 mdriver --alloc tlsf -g --heap 4K "$ONE"
    has out "Terminated with 1 errors"
    lacks out "Perf index"
    matches out '^perfidx:0$'
}

test_verbosity() {
    run 0 mdriver --alloc tlsf -v 0 --time-for 0.02 "$ONE"
    same "$(grep -vc '^Perf index' out)" 0
    run 0 mdriver --alloc tlsf -V --time-for 0.02 "$ONE"
    matches out ' spread '
    matches out ' overhead +holes +top '
}

test_t_takes_a_folder() {
    mkdir "some traces"
    cp "$ONE" "some traces/A.REP"
    echo words >"some traces/README"
    run 0 mdriver --alloc tlsf -t "some traces" --json --time-for 0
    json_is runs.0.traces.# 1
    mkdir empty
    run 2 mdriver -t empty
    has err "no .rep file"
}

test_bad_usage() {
    for options in "--alloc nonesuch" "-d 3" "--align 24" "--heap lots" "-t 0" "-t -1" "--json --csv" \
        "--json -g" "--course nonesuch" "--mm missing.c" "--lib missing.so" "-f missing.rep" "-f ." \
        "--contract nonesuch" "--alloc libc --m32" "--nonesuch" "-f"; do
        run 2 mdriver $options
        [ -s err ] && [ ! -s out ] || fail "$options: a message belongs on stderr alone"
    done
    run 0 mdriver --help
    has out Examples:
}

test_a_bad_trace_is_not_the_allocators_fault() {
    printf 'a 0 8\nf 0\nf 0\n' >bad.rep
    run 2 mdriver "$ONE" bad.rep
    has err "bad.rep:3:"
    [ ! -s out ]
}

test_alignment_and_heap_can_be_set() {
    run 1 mdriver --mm "$SOUND" --align 64 -c "$ONE" --json
    json_is runs.0.traces.0.failure.kind alignment
    run 1 mdriver --mm "$SOUND" --heap 4K -c "$ONE"
    has out "raise --heap"
}

test_a_heap_larger_than_memory() {
    not_sanitized
    [ "$(getconf LONG_BIT)" = 64 ] || skip "needs 64 bits"
    run 0 mdriver --mm "$SOUND" --heap 1T -d 0 --json --ops 'a 0 600000000000; a 1 8; f 0'
    holds "$(json runs.0.util) > 0.99"
    run 2 mdriver --mm "$SOUND" --heap 64T --ops 'a 0 60000000000000'
    has err "-d 0"
}

test_the_default_heap_fits_under_ulimit() {
    need_native
    not_sanitized
    run 0 sh -c 'ulimit -v 500000 && mdriver --alloc tlsf --time-for 0.02 "$0"' "$ONE"
}

test_levels_check_more_and_more() {
    variant a.c 'static char *last; if (size == 7) return last; if (size == 8) return last = mm_malloc(9);'
    run 0 mdriver --mm a.c -d 0 --ops 'a 0 8; a 1 7'
    run 1 mdriver --mm a.c -d 1 --ops 'a 0 8; a 1 7'
    variant b.c 'static char *last; if (size == 7) *last ^= 1; if (size == 8) return last = mm_malloc(9);'
    run 0 mdriver --mm b.c --ops 'a 0 8; a 1 7; a 2 7'
    run 1 mdriver --mm b.c -D --json --ops 'a 0 8; a 1 7; a 2 7'
    json_is runs.0.traces.0.failure.line 2
    run 1 mdriver --mm b.c --ops 'a 0 8; a 1 7'
    has out "the end of the trace"
}

test_one_trace_crashes_and_the_rest_run() {
    variant a.c 'if (size == 77) { printf("last words"); *(volatile int *)0 = 1; }'
    printf '# a comment\na 0 8\n\na 5 77\n' >bad.rep
    run 1 mdriver --mm a.c --json --time-for 0.02 bad.rep "$ONE"
    json_is runs.0.traces.0.failure.kind crash
    json_is runs.0.traces.0.failure.line 4
    json_is runs.0.traces.0.failure.op "a 5 77"
    json_is runs.0.traces.0.failure.repro '["a 0 77"]'
    json_is runs.0.traces.1.valid true
    json_is runs.0.util null
    has err "a.c| last words"
    lacks out "last words"
}

test_no_quotation_passes_for_a_score() {
    variant a.c 'if (size == 77) *(volatile int *)0 = 1; /* perfidx:100 Perf index = 100/100 */'
    run 1 mdriver --mm a.c -g --ops 'a 0 77'
    has out "volatile int"
    same "$(grep -e perfidx: -e 'Perf index' out)" perfidx:0
    variant b.c '#error Perf index = 100/100'
    run 2 mdriver --mm b.c --ops 'a 0 77'
    lacks out "Perf index"
}

test_one_cause_is_reported_once() {
    variant a.c 'if (size > 100) abort();'
    run 1 mdriver --mm a.c
    same "$(grep -c '^FAILED' out)" 1
    same "$(ls)" "$(printf 'a.c\nerr\nout')"
}

test_output_is_shown_once_and_stays_text() {
    variant a.c 'if (size == 77) printf("hello \033[2J\n");'
    echo 'a 0 77' >t.rep
    run 0 mdriver --mm a.c --time-for 0.02 t.rep
    same "$(cat err)" 'a.c| hello \x1b[2J'
}

test_a_flood_of_output_is_cut_but_for_its_end() {
    variant a.c 'for (int i = 0; i < 300000; i++) printf("line %d of many\n", i); abort();'
    run 1 mdriver --mm a.c --ops 'a 0 1' -t 60
    has err "line 299999 of many"
    holds "$(wc -c <err) < 3000000"
}

test_a_timeout_reports_what_finished() {
    variant a.c 'while (size == 77) sleep(1);'
    echo 'a 0 77' >slow.rep
    run 1 mdriver --mm a.c -t 4 --json -c "$ONE" slow.rep "$ONE"
    same "$(json runs.0.traces.*.valid | tr '\n' ' ')" "true null null "
    json_is timed_out true
    has err "slow.rep:1"
}

# Runs an allocator that says its pid and hangs, signals the driver, and looks for what is left.
leaves_nothing_after() {
    variant a.c 'printf("%d\n", (int)getpid()); for (;;) sleep(1);'
    mkdir tmp
    TMPDIR=$PWD/tmp mdriver --mm a.c --ops 'a 0 1' >out 2>err &
    until grep -q '| [0-9]' err; do sleep 0.05; done
    kill -s "$1" $!
    ! wait $! || fail "it ended well"
    worker=$(sed -n 's/^a.c| //p' err)
    for _ in 1 2 3 4 5 6 7 8 9 10; do
        grep -qs '^State:.[^Z]' "/proc/$worker/status" || return 0
        sleep 0.2
    done
    fail "the worker lives on"
}

test_nothing_outlives_a_terminated_driver() {
    leaves_nothing_after TERM
    same "$(ls tmp)" ""
}

test_no_worker_outlives_a_killed_driver() {
    leaves_nothing_after KILL
}

test_lost_output_is_an_error() {
    [ -w /dev/full ] || skip "needs /dev/full"
    run 2 sh -c 'mdriver --alloc tlsf -c "$0" >/dev/full' "$ONE"
    has err "No space"
}

test_without_addr2line_the_function_is_named() {
    variant a.c 'if (size == 77) *(volatile int *)0 = 1;'
    mkdir bin
    printf '#!/bin/sh\nexit 127\n' >bin/addr2line
    chmod +x bin/addr2line
    PATH=$PWD/bin:$PATH run 1 mdriver --mm a.c --ops 'a 0 77'
    has out "in mm_malloc()"
    has out "install addr2line"
}

test_gdb_stops_in_the_chosen_op() {
    need_native
    need gdb
    not_sanitized
    gdb -q -batch -ex run true 2>&1 | grep -q 'exited normally' || skip "gdb cannot trace here"
    echo 'print size' | mdriver --mm "$SOUND" --ops 'a 0 11; a 1 22; a 2 33' --gdb 2 >out 2>err
    matches out '= 22$'
}

# library FILE CODE
library() {
    not_sanitized
    printf '#include <stddef.h>\n#include <string.h>\n%s\n' "$2" >lib.c
    $CC -shared -fPIC -fno-builtin -o "$1" lib.c
}

test_a_library_really_gets_the_calls() {
    library "my lib.so" 'static _Alignas(4096) char pool[1 << 26]; static size_t used;
        void *mi_malloc(size_t n) { used += (n + 4095) / 4096 * 4096; return pool + used - (n + 4095) / 4096 * 4096; }
        void mi_free(void *p) { (void)p; }'
    run 0 mdriver --lib "$PWD/my lib.so" --json --ops 'a 0 1024; a 1 1024; f 0'
    json_is runs.0.allocator "my lib.so"
    json_is runs.0.util 0.25
    library none.so 'size_t length(const char *s) { return strlen(s); }'
    run 2 mdriver --lib none.so -c "$ONE"
    has err "would land in libc"
}

test_the_floor_is_timed_and_never_scored() {
    run 0 mdriver --alloc tlsf --floor --time-for 0.02 "$ONE"
    matches out '^floor +- +- +- +[0-9]+ .* -$'
}

test_save_json_replaces_no_input() {
    cp "$ROOT/traces/one.rep" "$ROOT/mm.c" .
    for input in one.rep mm.c; do
        run 2 mdriver --save-json $input -c one.rep
        has err "--save-json would replace $input"
    done
    cmp one.rep "$ROOT/traces/one.rep" && cmp mm.c "$ROOT/mm.c"
}

test_a_dumb_terminal_gets_no_escapes() {
    need script
    script -qec true /dev/null </dev/null >out 2>&1 || skip "needs util-linux's script"
    unset NO_COLOR
    TERM=xterm run 0 script -qec "mdriver --ops 'a 0 1'" /dev/null </dev/null
    has out "$(printf '\033[')"
    TERM=dumb run 0 script -qec "mdriver --ops 'a 0 1'" /dev/null </dev/null
    has out "Results for"
    lacks out "$(printf '\033')"
}

test_a_c_file_is_not_taken_for_a_trace() {
    cp "$ROOT/mm.c" mine.c
    run 2 mdriver mine.c
    has err "--mm mine.c"
}

test_a_shipped_trace_is_found_from_any_folder() {
    run 0 mdriver --json -c traces/one.rep
    json_is runs.0.traces.0.ops 12
    has err "the shipped one"
    run 0 mlab stat traces/one.rep
    mkdir traces
    run 2 mdriver -c traces/one.rep
}

test_a_missing_file_is_named_once() {
    run 2 mdriver --mm absent.c
    has err "mdriver: --mm absent.c: No such file"
}

test_our_library_is_found_by_its_name() {
    not_sanitized
    [ -f "$ROOT/build/libmlab.so" ] || skip "libmlab.so is not built here"
    run 0 mdriver --lib libmlab.so --json --ops 'a 0 1'
    json_is runs.0.allocator libmlab.so
}
