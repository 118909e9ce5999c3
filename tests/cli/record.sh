# mlab record.

# build_subject [FLAG]: makes ./subject.
build_subject() {
    [ -f "$ROOT/build/librecord.so" ] || skip "needs Linux"
    $CC -w -fno-builtin "$@" -o subject "$ROOT/tests/fixtures/record/subject.c" -lpthread
}

ops_of() { sed 1,4d "$1" | tr '\n' ,; }
count_size() { grep -c "^[ar] [0-9]* $2\$" "$1"; }

test_the_whole_family_is_recorded() {
    build_subject
    run 0 mlab record -o t.rep -- ./subject family
    same "$(ops_of t.rep)" "a 0 101,a 1 102,a 2 103,r 2 104000,r 2 105,a 3 106,a 4 128,f 4,\
a 5 107,f 5,a 6 108,f 6,a 7 0,f 7,f 0,f 1,f 2,f 3,"
    has err "wrote t.rep: 18 ops of subject"
}

test_threads_lose_no_call_even_while_forking() {
    build_subject
    run 0 mlab record -o t.rep -- ./subject threads
    same "$(count_size t.rep 1001) $(count_size t.rep 2002)" "40000 40000"
    same "$(grep -c '^r .* 2002' t.rep)" 39984
    lacks err skipped
    lacks err added
    has err "busiest of 11 processes"
}

test_each_fork_and_exec_is_a_heap_of_its_own() {
    build_subject
    run 0 mlab record --all -o t.rep -- ./subject fork
    same "$(ops_of t-1-subject.rep)" "a 0 201,f 0,"
    same "$(ops_of t-2-subject.rep)" "a 0 202,f 0,a 1 202,f 1,"
    same "$(count_size t-3-subject.rep 401)" 5000
    has err "skipped 1 free"
    run 0 mlab record -o t.rep -- ./subject fork
    cmp t.rep t-3-subject.rep
}

test_a_program_can_be_picked_by_name() {
    need_native
    build_subject
    cp subject other
    run 0 mlab record --program other -o t.rep -- sh -c './subject; ./other family'
    has t.rep "r 2 104000"
    run 2 mlab record --program nobody -o u.rep -- ./other family
    has err "were other, not nobody"
}

test_nothing_is_lost_however_the_program_ends() {
    build_subject
    mkdir tmp
    for ending in 7:exit 139:crash 137:kill; do
        run "${ending%:*}" env TMPDIR="$PWD/tmp" mlab record -o t.rep -- ./subject "${ending#*:}"
        same "$(count_size t.rep 401)" 5000
        rm t.rep
    done
    rmdir tmp
}

test_stopping_mlab_stops_the_program_and_keeps_the_trace() {
    build_subject
    mlab record -o t.rep -- ./subject stop 2>err &
    while [ ! -f waiting ]; do kill -0 $!; done
    kill $!
    run 143 wait $!
    same "$(count_size t.rep 401)" 5000
}

test_a_program_may_close_its_descriptors() {
    build_subject
    run 0 mlab record -o t.rep -- ./subject close
    same "$(count_size t.rep 301)" 20000
}

test_a_log_that_cannot_grow_leaves_the_program_running() {
    build_subject
    run 7 mlab record -o t.rep -- ./subject limit
    has err "only the start of subject was recorded"
    has t.rep "a 0 401"
}

test_input_and_output_are_the_programs_own() {
    need_native
    build_subject
    printf 'b\na\n' >in
    run 3 mlab record -q -o t.rep -- sh -c 'sort; echo oops >&2; ./subject; exit 3' <in
    same "$(cat out err | tr '\n' ,)" a,b,oops,
}

test_ops_keeps_the_start() {
    build_subject
    run 7 mlab record --ops 3 -o t.rep -- ./subject
    same "$(ops_of t.rep)" "a 0 401,f 0,a 1 401,"
    has err "skipped 9,997 calls"
}

test_spaces_and_colons_in_paths_do_no_harm() {
    build_subject
    home="$PWD/my lab:1"
    mkdir -p "$home/build"
    cp "$ROOT/mlab" "$home"
    cp "$ROOT/build/librecord.so" "$home/build"
    run 0 env TMPDIR="$home" "$home/mlab" record -o "a b.rep" -- ./subject family
    has "a b.rep" "r 2 104000"
}

test_a_static_program_is_explained() {
    build_subject -static || skip "needs a static libc"
    run 2 mlab record -o t.rep -- ./subject
    has err "statically linked"
}

test_no_trace_is_an_error_and_bad_usage_runs_nothing() {
    build_subject
    run 2 mlab record -o t.rep -- ./subject nothing
    has err "never called malloc"
    run 2 mlab record -o t.rep -- no-such-program
    has err "no such program"
    run 2 mlab record -o absent/t.rep -- touch ran
    has err "cannot write absent/t.rep"
    run 2 mlab record -- touch ran
    [ ! -e t.rep ] && [ ! -e ran ] || fail "something was written"
}

test_the_trace_never_replaces_the_program() {
    printf '#!/bin/sh\nls\n' >program && chmod +x program
    run 2 mlab record -o program -- ./program
    has err "program is the program itself"
    has program /bin/sh
}
