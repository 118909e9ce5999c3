# Courses, --cost and --holdout, through mdriver.

SOUND=$ROOT/tests/fixtures/planted/sound.c

# plant FILE STATEMENTS: a sound allocator that first does that in each mm_malloc.
plant() {
    sed "s|^    size_t needed = (size|    $2\\
&|" "$SOUND" >"$1"
    has "$1" "$2"
}

# Small and large blocks in turn. The large ones are freed, and slightly larger ones asked for.
comb() {
    awk -v small="$1" -v large="$2" -v larger="$3" 'BEGIN {
        for (i = 0; i < 200; i++) print "a", 2 * i, small "\na", 2 * i + 1, large
        for (i = 0; i < 200; i++) print "f", 2 * i + 1
        for (i = 0; i < 200; i++) print "a", 400 + i, larger }' >comb.rep
}

test_a_tuned_file_stands_out_and_a_general_one_does_not() {
    comb 64 448 512
    plant exact.c 'if (size == 448) size = 512;'
    plant rounded.c 'if (size - 400 < 112) size = 512;'
    run 0 mdriver --heap 8M --mm exact.c --mm rounded.c --mm "$SOUND" --alloc segregated,compact comb.rep \
        --holdout 3 --cost --time-for 0 --json
    same "$(json 'runs.*.holdout.stands_out' | tr '\n' ' ')" 'true true false false false '
    holds "$(json runs.0.holdout.gap) > 5 && $(json runs.2.holdout.gap) < 2"
}

test_luck_with_size_classes_is_not_tuning() {
    comb 1000 4000 4040
    run 0 mdriver --heap 64M --alloc buddy comb.rep --holdout 3 --time-for 0 --json
    holds "$(json runs.0.holdout.util_gap) > 0.1"
    json_is runs.0.holdout.stands_out false
}

test_a_failure_on_a_variant_is_explained() {
    echo 'a 0 70001' >t.rep
    plant brittle.c 'if (size - 70002 < 40000) return NULL;'
    run 1 mdriver --heap 8M --mm brittle.c t.rep --holdout 987654321 --time-for 0
    has out 't.rep (shifted)'
    has out 'Hidden: 1 of 4 variants valid'
    lacks out 987654321
    awk 'BEGIN { while (n++ < 400) print "a", n, 100 }' >t.rep
    plant late.c 'static int calls; if (size - 101 < 50) if (++calls > 300) return (void *)16;'
    run 1 mdriver --heap 8M --mm late.c t.rep --holdout 1 --time-for 0 --json
    same "$(json runs.0.holdout.failure.kind) $(json runs.0.holdout.failure.rerun)" 'bounds null'
}

test_cost_counts_each_access_and_never_varies() {
    echo 'a 0 24' >t.rep
    plant busy.c 'for (int i = 0; i < 100; i++) ((volatile char *)mem_heap_lo())[i % 4];'
    sed 's/^void \*mm_malloc/__attribute__((no_sanitize_address)) &/' busy.c >shy.c
    set -- --mm "$SOUND" --mm shy.c --alloc fast,slab t.rep "$ROOT/traces/gen-small.rep" --cost --time-for 0 --json
    run 0 mdriver "$@" --heap 8M
    extra="$(json runs.1.traces.0.cost) - $(json runs.0.traces.0.cost)"
    holds "$extra >= 95 && $extra <= 105"
    json 'runs.*.traces.*.cost' >first
    run 0 env PADDING="$(cat "$SOUND")" mdriver "$@" --heap 9M
    json 'runs.*.traces.*.cost' | cmp - first
}

test_a_course_sets_weights_bounds_and_limits() {
    mkdir -p term/set
    cp "$ROOT/traces/one.rep" "$ROOT/traces/merge.rep" term/set
    printf '%s\n' 'directory set' 'trace one.rep util' 'trace merge.rep speed' 'util-share 80%' \
        'util-bounds 0 50%' 'speed-by cost' 'full-cost 0.5' >term/c.course
    run 0 mdriver --heap 8M --mm "$SOUND" --course term/c.course --time-for 0 --json
    holds "$(json runs.0.traces.0.util) > 0.5 && $(json runs.0.score_util) == 80"
    holds "($(json runs.0.score_thru) - 20 * 0.5 / $(json runs.0.traces.1.cost)) ^ 2 < 1e-8"
    echo 'heap 4K' >>term/c.course
    run 1 mdriver --mm "$SOUND" --course term/c.course --time-for 0 --json
    same "$(json runs.0.traces.0.failure.kind) $(json runs.0.score)" 'out-of-memory 0'
}

test_a_harmonic_course_compares_harmonic_means() {
    echo 'kops-mean harmonic' >c.course
    run 0 mdriver --heap 8M --alloc mm,libc --course c.course "$ROOT/traces/one.rep" \
        "$ROOT/traces/gen-small.rep" --time-for 0.01 --json
    holds "($(json runs.0.kops) / $(json runs.1.kops) / $(json runs.0.over_libc) - 1) ^ 2 < 1e-8"
}
