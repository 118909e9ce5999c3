# Files written for other labs run as they are, and are held to their own lab's contract.

DIALECTS=$ROOT/tests/fixtures/dialects
SOUND=$ROOT/tests/fixtures/planted/sound.c

# is_taken_for FILE LAB ALIGNMENT
is_taken_for() {
    run 0 mdriver --mm "$1" --json --time-for 0 "$ROOT/traces/resize.rep"
    json_is runs.0.lab "$2"
    json_is runs.0.alignment "$3"
    json_is runs.0.valid true
}

need_32_bits() {
    [ -f "$ROOT/build/worker32" ] || skip "needs a compiler for 32-bit programs"
}

test_each_lab_is_known() {
    is_taken_for "$DIALECTS/classic.c" classic 8
    has err "written for the classic"
    is_taken_for "$DIALECTS/cmu2013.c" cmu2013 8
    is_taken_for "$DIALECTS/cmu2019.c" cmu2019 16
    MM_CFLAGS=-DPENN is_taken_for "$DIALECTS/cmu2019.c" pennstate 16
    is_taken_for "$SOUND" malloclab 16
}

test_comments_do_not_mislead() {
    { echo '/* team_t team; bool mm_init(void) { #define malloc mm_malloc */' && cat "$SOUND"; } >a.c
    is_taken_for a.c malloclab 16
}

test_a_classic_file_needs_no_team() {
    cp "$DIALECTS/body.h" .
    grep -v team_t "$DIALECTS/classic.c" >a.c
    is_taken_for a.c classic 8
}

test_each_labs_checker_is_called() {
    run 0 mdriver --mm "$DIALECTS/cmu2013.c" -D --ops 'a 0 5'
    has err "| checked"
    cp "$DIALECTS/body.h" .
    sed 's/== (uint64_t)0/!= 0/' "$DIALECTS/cmu2019.c" >a.c
    run 1 mdriver --mm a.c -D --ops 'a 0 5'
    has out "returned false"
}

test_a_classic_file_gets_no_call_that_its_lab_never_made() {
    run 0 mdriver --mm "$DIALECTS/classic.c" --ops 'f -1; r 0 9; r 0 0; f 0; a 1 0; f 1'
}

test_what_its_lab_did_not_ask_is_advice() {
    run 0 mdriver --mm "$DIALECTS/classic.c" --json --time-for 0.05 "$ROOT/traces/one.rep"
    json runs.0.advice.*.test >tests
    has tests free-null
    has tests huge-size
    json_is runs.0.failures.# 0
    holds "$(json runs.0.score) > 0"
    has err "costs no score"
}

test_only_a_course_brings_its_heap_size() {
    run 0 mdriver --mm "$DIALECTS/classic.c" -d 0 --ops 'a 0 30000000'
    run 1 mdriver --mm "$DIALECTS/classic.c" -d 0 --ops 'a 0 30000000' --course classic
    has out out-of-memory
}

test_the_shipped_suite_is_not_the_courses() {
    run 0 mdriver --alloc libc --course classic --time-for 0
    has err "not the course's"
}

test_a_file_with_no_realloc_runs_the_traces_that_need_none() {
    cp "$DIALECTS/body.h" .
    sed '/mm_realloc/,$d' "$DIALECTS/classic.c" >a.c
    run 0 mdriver --mm a.c --time-for 0 "$ROOT/traces/merge.rep"
    run 1 mdriver --mm a.c --time-for 0 --json "$ROOT/traces/merge.rep" "$ROOT/traces/resize.rep"
    json_is runs.0.traces.0.valid true
    json_is runs.0.traces.1.failure.kind missing
}

test_warnings_are_shown_and_stop_nothing() {
    { cat "$SOUND" && echo 'int sloppy(void) { return undeclared_but_unused ? 0 : 1; }'; } >bad.c
    run 2 mdriver --mm bad.c "$ROOT/traces/one.rep"
    matches err 'bad.c:[0-9]+:.*undeclared_but_unused'
    has out "does not compile"
    { cat "$SOUND" && echo 'sloppy(int *p) { char *q = p; return abs(*q) + toupper(1); }'; } >warned.c
    run 0 mdriver --mm warned.c --ops 'a 0 1'
    matches err 'warned.c:[0-9]+:.*warning'
}

test_a_function_defined_nowhere_is_named() {
    sed 's/place(block, needed)/plaec(block, needed)/' "$SOUND" >a.c
    run 2 mdriver --mm a.c --ops 'a 0 1'
    cat out err >both
    has both plaec
}

test_a_missing_header_for_logging_is_left_out() {
    { echo '#include "lib/log.h"' && sed 's/free_list = NULL;/& LOG_DEBUG("%p", 0);/' "$SOUND"; } >a.c
    run 0 mdriver --mm a.c --ops 'a 0 1'
    has err "lib/log.h, which is missing"
}

test_a_source_as_windows_saves_it() {
    { printf '\357\273\277' && sed 's/$/\r/' "$SOUND"; } >"my file é.c"
    run 0 mdriver --mm "my file é.c" --ops 'a 0 1'
    printf '\377\376i\0n\0t\0' >wide.c
    run 2 mdriver --mm wide.c --ops 'a 0 1'
    has out UTF-16
}

test_a_missing_compiler_is_named() {
    CC=no-such-cc run 2 mdriver --mm "$SOUND" --ops 'a 0 1'
    has err no-such-cc
    has err "install a C compiler"
}

test_32_bits() {
    need_32_bits
    run 0 mdriver --mm "$SOUND" --m32 --json --time-for 0.05 "$ROOT/traces/resize.rep"
    json_is runs.0.bits 32
    MM_CFLAGS=-DNARROW run 1 mdriver --mm "$DIALECTS/classic.c" "$ROOT/traces/one.rep"
    has out "fails as 64-bit and passes as 32-bit"
    MM_CFLAGS=-DNARROW run 0 mdriver --mm "$DIALECTS/classic.c" --m32 -c "$ROOT/traces/one.rep"
}

test_without_32_bits_the_package_is_named() {
    printf '#!/bin/sh\ncase "$*" in *-m32*) exit 1 ;; esac\nexec %s "$@"\n' "$CC" >cc64
    chmod +x cc64
    CC=$PWD/cc64 run 2 mdriver --mm "$SOUND" --m32 --ops 'a 0 1'
    has err gcc-multilib
}
