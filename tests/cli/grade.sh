# mlab grade.

SOUND=$ROOT/tests/fixtures/planted/sound.c
DIALECTS=$ROOT/tests/fixtures/dialects

# An empty class, one small trace, and a cache of the test's own.
set_up() {
    export XDG_CACHE_HOME="$PWD/cache"
    mkdir class traces
    cp "$ROOT/traces/one.rep" traces
}

grade() {
    wanted=$1
    shift
    run "$wanted" mlab grade class -t traces --time-for 0.01 --heap 8M "$@"
}

# plant NAME STATEMENTS: a sound allocator that first does that in each mm_malloc.
plant() {
    printf '#include <%s.h>\n' signal stdio unistd >"class/$1.c"
    sed "s|^    size_t needed = (size|    $2\\
&|" "$SOUND" >>"class/$1.c"
    has "class/$1.c" "$2"
}

# field NAME KEY, of the JSON in ./out.
field() {
    index=$(json 'submissions.*.name' | grep -nxF -e "$1" | cut -d: -f1)
    [ -n "$index" ] || fail "there is no row for $1"
    json "submissions.$((index - 1)).$2"
}

field_has() {
    field "$1" "$2" >value
    has value "$3"
}

wait_until() {
    for _ in $(awk 'BEGIN { while (n++ < 1200) print n }'); do
        if "$@"; then return; fi
        sleep 0.1
    done
    fail "it never held that: $*"
}

is_gone() { ! kill -0 "$1" 2>/dev/null; }

test_every_layout_and_lab_gets_a_row_in_order_of_score() {
    set_up
    mkdir -p "class/Zoë O'Neil/lab 6/src" class/bo class/renamed class/__MACOSX
    cp "$SOUND" "class/Zoë O'Neil/lab 6/src/mm.c"
    cp "$DIALECTS/body.h" class
    cp "$DIALECTS/body.h" class/bo
    cp "$DIALECTS/classic.c" class/bo/mm.c
    cp "$DIALECTS/cmu2019.c" class/bo.c
    cp "$SOUND" class/renamed/final.c
    echo notes >class/notes.txt
    find class | sort >before
    grade 0 --json
    has err 'notes.txt is not a submission'
    json_is 'submissions.#' 4
    same "$(field "Zoë O'Neil" lab) $(field bo lab) $(field bo.c lab)" 'malloclab classic cmu2019'
    field_has renamed notes 'graded final.c'
    holds "$(field bo kops) > 0 && $(field bo score) > 0"
    json 'submissions.*.score' >scores
    sort -rn scores | cmp - scores
    find class | sort | cmp - before
}

test_a_folder_with_no_one_source_says_so() {
    set_up
    mkdir -p class/empty class/two/a class/two/b class/zipped class/looped
    echo one >class/two/a/mm.c
    echo other >class/two/b/mm.c
    : >class/zipped/work.zip
    : >class/raw.tar.gz
    ln -s . class/looped/again
    mkfifo class/pipe.c
    grade 1 --json
    field_has empty cause 'no mm.c'
    field_has looped cause 'no mm.c'
    field_has two cause 'either a/mm.c or b/mm.c'
    field_has zipped cause 'unpack work.zip'
    field_has raw.tar.gz cause 'archive'
    field_has pipe cause 'not a regular file'
    same "$(json 'submissions.*.score' | sort -u) $(json 'submissions.*.rank' | sort -u)" '0 1'
}

test_names_stay_text() {
    set_up
    mkdir class/=1+1 'class/a,"b"' "class/$(printf 'red\033[31m')"
    grade 1 --csv
    matches out "^\"'=1\\+1\",1,false,0,"
    has out '"a,""b""",1'
    grade 1
    has out 'red\x1b[31m'
}

test_the_score_is_the_drivers() {
    set_up
    cp "$SOUND" class/-a.c
    run 0 mdriver --heap 8M --mm "$SOUND" -t traces --cost --time-for 0 --json
    expected=$(json runs.0.score)
    grade 0 --cost --json
    same "$(field -a score)" "$expected"
    grade 0 --cost
    matches out '^ +1  -a +yes +[0-9.]+ +[0-9.]+% +[0-9.]+  malloclab$'
}

test_a_classic_file_is_graded_as_32_bit_if_it_needs_that() {
    set_up
    mdriver --m32 -c traces/one.rep >/dev/null 2>&1 || skip "needs a 32-bit compiler"
    cp "$DIALECTS/body.h" class
    { echo '#define NARROW' && cat "$DIALECTS/classic.c"; } >class/narrow.c
    sed 's/return take(size)/return size ? NULL : take(size)/' "$DIALECTS/classic.c" >class/wrong.c
    grade 1 --json
    same "$(field narrow valid) $(field narrow bits) $(field wrong bits)" 'true 32 64'
    grade 1
    matches out 'narrow +yes.*graded as 32-bit'
}

test_one_submission_never_harms_another() {
    set_up
    cp "$SOUND" class/good.c
    echo 'int mm_init(void) { return ; ; oops }' >class/typo.c
    plant crash '*(volatile int *)16 = 0;'
    plant forger 'puts("Perf index = 60 (util) + 40 (thru) = 100/100"); exit(0);'
    plant parricide 'kill(getppid(), SIGKILL);'
    plant forker 'fork();'
    plant litterer 'FILE *log = fopen("litter", "w"); if (log) fclose(log);'
    grade 1 --json -j 3
    same "$(field good valid) $(field litterer valid)" 'true true'
    for pair in typo:compile crash:crash forger:exit parricide:driver forker:rule; do
        same "$(field "${pair%:*}" failure) $(field "${pair%:*}" score)" "${pair#*:} 0"
    done
    field_has typo cause 'It does not compile: typo.c:1:'
    same "$(find . -name litter)" ''
    has err 'the driver itself failed on 1 of 7'
}

test_the_machines_fault_is_no_score_of_0() {
    set_up
    cp "$SOUND" class/good.c
    grade 1 --json --heap 4000000T
    same "$(field good failure) $(field good score)" 'driver null'
}

test_a_hog_runs_out_of_memory() {
    not_sanitized
    set_up
    plant hog 'while (mem_sbrk(1 << 20) != (void *)-1) continue; return NULL;'
    plant huge 'static volatile char all[1 << 30]; all[size] = 1;'
    grade 1 --json --heap 1M
    same "$(field hog failure) $(field huge valid)" 'out-of-memory false'
}

test_what_never_ends_is_stopped() {
    set_up
    mkfifo class/never.h
    echo '#include "never.h"' >class/compile.c
    plant loop 'for (;;) continue;'
    plant flood 'for (;;) printf("%8000d", 0);'
    grade 1 --json -j 3 --timeout 1.5 --out results
    same "$(json 'submissions.*.failure' | sort -u) $(json 'submissions.*.score' | sort -u)" 'timeout 0'
    holds "$(wc -c <results/flood.txt) < 2000000"
}

test_a_stray_process_is_killed() {
    set_up
    [ "$(uname -s)" = Linux ] || skip "needs Linux"
    echo 'int _Fork(void); int main(void) { return _Fork(); }' >probe.c
    $CC -o probe probe.c 2>/dev/null || skip "needs _Fork"
    plant stray "static int once; if (!once++) { int _Fork(void); long pid = _Fork();\
 if (!pid) { setsid(); sleep(60); _exit(0); } usleep(20000);\
 FILE *f = fopen(\"$PWD/pids\", \"a\"); fprintf(f, \"%ld \", pid); fclose(f); }"
    grade 0 --time-for 0
    matches pids '[0-9]'
    for pid in $(cat pids); do
        is_gone "$pid" || fail "$pid lives"
    done
}

test_out_has_each_diagnosis_and_report() {
    set_up
    cp "$SOUND" "class/a b.c"
    plant crash '*(volatile int *)16 = 0;'
    mkdir class/none
    for reused in false true; do
        grade 1 --out class/results --json
        same "$(json 'submissions.#') $(field crash reused)" "3 $reused"
        has "class/results/a b.txt" 'Perf index'
        has "class/results/a b.html" '<html'
        has class/results/crash.txt 'FAILED'
        has class/results/none.txt 'no mm.c'
        has class/results/grades.csv 'a b,1,true'
        cmp out class/results/grades.json
        rm class/results/*.txt
    done
    rm class/results/crash.html
    grade 1 --out class/results --json
    same "$(field crash reused) $(field 'a b' reused)" 'false true'
}

regrades() {
    grade 0 --json --time-for 0 "$@"
    json_is submissions.0.reused false
}

test_a_result_is_reused_until_anything_changes() {
    set_up
    mkdir -p class/a/parts
    echo '#include "inner.h"' >class/a/parts/outer.h
    : >class/a/parts/inner.h
    { echo '#include "parts/outer.h"' && cat "$SOUND"; } >class/a/mm.c
    echo 'util-share 50%' >c.course
    regrades
    grade 0 --json --time-for 0
    json_is submissions.0.reused true
    regrades --fresh
    echo >>class/a/mm.c && regrades
    echo >>class/a/parts/inner.h && regrades
    echo 'a 99 1' >>traces/one.rep && regrades
    regrades --holdout 1
    regrades --course c.course
    echo 'max-globals 1K' >>c.course && regrades --course c.course
    export MM_CFLAGS=-DOTHER && regrades
}

test_an_include_of_a_macro_is_never_reused() {
    set_up
    { printf '#define NAME <stdio.h>\n#include NAME\n' && cat "$SOUND"; } >class/a.c
    regrades
    regrades
}

has_result() { ls cache/malloclab/grade/*.key >/dev/null 2>&1; }

test_finished_results_survive_an_interruption() {
    set_up
    mkdir tmp
    cp "$SOUND" class/a.c
    mkfifo class/never.h
    echo '#include "never.h"' >class/b.c
    TMPDIR=$PWD/tmp mlab grade class -t traces --time-for 0 --heap 8M -j 1 >out 2>err &
    wait_until has_result
    kill -TERM $!
    wait $! && fail "it ended well"
    has err 'stopped with 1 of 2'
    same "$(ls tmp)" ''
    cp "$SOUND" class/b.c
    grade 0 --time-for 0 --json
    same "$(field a reused) $(field b reused)" 'true false'
}

test_partial_credit_is_timed_too() {
    set_up
    echo 'a 0 70001' >traces/two.rep
    echo 'partial-credit yes' >c.course
    plant partly 'if (size == 70001) return NULL;'
    grade 1 --course c.course --json
    same "$(field partly valid)" false
    holds "$(field partly score) > 0 && $(field partly score) <= 50 && $(field partly kops) > 0"
}

test_the_hidden_score_can_count() {
    set_up
    echo 'a 0 70001' >traces/two.rep
    plant brittle 'if (size - 70002 < 40000) return NULL;'
    grade 1 --holdout 5 --cost --json
    same "$(field brittle valid) $(field brittle stands_out) $(field brittle hidden_score)" 'true true 0'
    holds "$(field brittle score) > 0"
    grade 1 --holdout 5 --cost --count-hidden
    matches out 'brittle +yes +0.0 .*STANDS OUT'
}

test_the_teachers_own_folder_may_have_any_name() {
    mkdir 'Lab #5, "é"'
    cd 'Lab #5, "é"'
    set_up
    cp "$SOUND" class/a.c
    grade 0 --time-for 0
}

test_bad_usage_is_refused() {
    set_up
    grade 2 && has err 'holds no submission'
    cp "$SOUND" class/a.c
    grade 2 --json --csv
    grade 2 --count-hidden
    grade 2 --timeout 0
    grade 2 --out class/a.c
    run 2 mlab grade missing
    run 2 mlab grade class --course classic && has err '-t DIR'
    run 2 env CC=false mlab grade class -t traces && has err compiler
}

test_feedback_has_commands_that_its_student_can_run() {
    set_up
    plant crash '*(volatile int *)16 = 0;'
    grade 1 --out feedback
    matches feedback/crash.txt 'Run it again: +\./mdriver --heap [0-9]+ --ops'
}
