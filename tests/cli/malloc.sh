# build/libmlab.so, and mlab run.

FIXTURES=$ROOT/tests/fixtures/malloc
LIBRARY=$ROOT/build/libmlab.so

# The loader splits LD_PRELOAD at spaces, which the project's path may have. So it gets ./ours.so.
need_library() {
    [ -f "$LIBRARY" ] || skip "needs Linux"
    ln -sf "$LIBRARY" ours.so
}

# A library that is built for one libc cannot enter the programs of another.
need_same_libc() {
    need_library
    LD_PRELOAD=./ours.so sh -c : 2>err && [ ! -s err ] || skip "needs programs of this libc"
}

# build NAME [FLAG...]: makes ./NAME from its fixture.
build() {
    need_library
    name=$1
    shift
    $CC -w -fno-builtin -fPIC -I"$ROOT" -o "$name" "$FIXTURES/$name.c" "$@" -lpthread
}

# passes NAME CASE...
passes() {
    program=$1
    shift
    build "$program"
    for case; do
        run 0 mlab run -- "./$program" "$case"
    done
}

test_every_size_is_aligned_and_usable() { passes contract every_size; }
test_size_zero_gives_unique_pointers() { passes contract size_zero; }
test_impossible_sizes_are_refused_and_realloc_keeps_the_block() { passes contract impossible; }
test_alignments_up_to_64_mib() { passes contract alignments; }
test_free_keeps_errno() { passes contract free_keeps_errno; }
test_calloc_clears_only_what_was_used() { passes contract calloc_clears; }
test_random_calls_keep_every_byte() { passes contract random_calls; }
test_large_blocks_grow_without_copying() { passes contract growth_does_not_copy; }
test_work_in_rounds_keeps_its_memory_until_a_trim() { passes contract rounds_keep_their_memory; }

test_freed_memory_goes_back_to_the_system() {
    build contract
    for size in 200 3000 100000 3000000; do
        run 0 mlab run -- ./contract memory_goes_back $size
    done
}

test_it_works_under_an_address_limit() {
    need_same_libc
    build contract
    run 0 mlab run -- sh -c 'ulimit -v 131072 && ./contract address_limit'
    build threads
    run 0 mlab run -- sh -c 'ulimit -v 65536 && ./threads address_limit'
    run 0 mlab run -- sh -c 'ulimit -v 16384 && ls /'
}

# aborts CALL PROBLEM ARGUMENT...
aborts() {
    message="$1(POINTER): $2"
    shift 2
    ulimit -c 0
    run 134 env LD_PRELOAD=./ours.so ./misuse "$@"
    same "$(sed -n "1s/$(cat out)/POINTER/p" err)" "libmlab: $message"
}

test_a_second_free_aborts() {
    build misuse
    problem="this block has been freed already"
    for size in 40 1000 3000 100000 3000000; do
        for earlier in 0 100; do
            aborts free "$problem" twice $size $earlier
        done
        aborts realloc "$problem" realloc_freed $size 100
    done
    for earlier in $(seq 20); do # the cache opens during one of these
        aborts free "$problem" twice 40 $earlier
    done
}

test_a_pointer_that_is_not_ours_aborts() {
    build misuse
    problem="this is not a block in use from malloc"
    for kind in global stack mapping low high odd 3000 100000 3000000; do
        aborts free "$problem" free_stranger $kind
        aborts realloc "$problem" realloc_stranger $kind
        aborts malloc_usable_size "$problem" measure_stranger $kind
    done
}

test_steady_work_takes_no_lock() { passes locks steady_work; }
test_threads_free_each_others_blocks() { passes threads trading more_threads_than_zones; }
test_a_producer_and_a_consumer_stay_small() { passes threads producer_and_consumer; }
test_thousands_of_short_threads_stay_small() { passes threads short_threads; }
test_calls_after_a_threads_teardown() { passes threads after_teardown; }
test_fork_from_a_threaded_program() { passes threads forking; }

test_calls_before_constructors_and_in_fork_handlers() {
    build early -shared
    build threads -Wl,--no-as-needed "$PWD/early"
    run 0 mlab run -- ./threads forking
    same "$(echo $(cat out))" "early late"
}

# The detector needs malloc for itself, so the library is built in under other names.
test_threads_have_no_races() {
    need_library
    need clang
    not_sanitized
    echo 'int main(void) { return 0; }' >probe.c
    { clang -fsanitize=thread -o probe probe.c && ./probe; } 2>/dev/null || skip "needs ThreadSanitizer"
    for call in malloc free calloc realloc aligned_alloc posix_memalign memalign valloc pvalloc \
        malloc_usable_size malloc_trim; do
        set -- "$@" "-D$call=tested_$call"
    done
    clang -w -g -O1 -fsanitize=thread -fno-strict-aliasing -DRACE_DETECTOR -I"$ROOT" "$@" -o threads \
        "$FIXTURES/threads.c" "$ROOT"/preload/malloc/*.c
    for case in trading more_threads_than_zones producer_and_consumer short_threads after_teardown forking; do
        run 0 env TSAN_OPTIONS=halt_on_error=1 ./threads $case
    done
}

# matches_libc WORKLOAD
matches_libc() {
    need_same_libc
    need "$1"
    . "$ROOT/bench/programs/workloads.sh"
    command=$(workload "$1" 4) || skip "needs another $1"
    sh -c "$command" >expected
    run 0 mlab run -- sh -c "$command"
    [ -s out ] && [ ! -s err ] && cmp out expected || fail "$1 prints something else"
}

test_gcc_prints_the_same() { matches_libc gcc; }
test_python_prints_the_same() { matches_libc python3; }
test_perl_prints_the_same() { matches_libc perl; }
test_git_prints_the_same() { matches_libc git; }
test_sqlite_prints_the_same() { matches_libc sqlite3; }
test_threaded_sort_prints_the_same() { matches_libc sort; }
test_node_prints_the_same() { matches_libc node; }

test_run_passes_on_input_output_and_status() {
    need_same_libc
    echo hello >in
    run 7 mlab run sh -c 'cat; cp "${LD_PRELOAD%%:*}" loaded; exit 7' <in
    same "$(cat out)" hello
    cmp loaded "$LIBRARY"
    run 143 mlab run -- sh -c 'kill $$'
}

test_run_says_what_it_cannot_run() {
    need_library
    run 2 mlab run
    has err "name a command to run"
    run 2 mlab run -- ./missing
    has err "cannot run ./missing: there is no such program"
    echo 'int main(void) { return 0; }' >static.c
    $CC -static -o static static.c 2>/dev/null || skip "needs a static libc"
    run 2 mlab run -- ./static
    has err "statically linked"
}

test_the_benchmark_compares_outputs_and_prints_means() {
    need_same_libc
    not_sanitized
    programs=$ROOT/build/bench/programs
    for kind in private handoff exchange; do
        set -- "$@" "$kind='$programs/threads' $kind 2"
    done
    run 0 "$programs/compare" --rounds 1 --lib "ours=$LIBRARY" "$@"
    matches out '^handoff( +[0-9.]+){2} +[-+][0-9.]+%$'
    same "$(grep -cE '^mean ratio +1.000 +[0-9.]+$' out)" 3
    run 1 "$programs/compare" --lib "ours=$LIBRARY" "who='$programs/provider'"
    has err "who printed something else on ours"
    run 1 "$programs/compare" --lib "ours=$LIBRARY" broken=false
    has err "broken failed on"
}
