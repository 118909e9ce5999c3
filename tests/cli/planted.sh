# Bugs planted in a correct allocator. Each must be caught, with its kind and its guilty line, and
# with a trace of at most 10 ops that a printed command runs again.

# plant OLD NEW: replaces the one OLD in bug.c, which starts as the sound allocator.
plant() {
    [ -f bug.c ] || cp "$ROOT/tests/fixtures/planted/sound.c" bug.c
    replace_once bug.c "$1" "$2"
}

replay() {
    wanted=$1
    shift
    run "$wanted" mdriver --mm bug.c --json --time-for 0 "$@" \
        "$ROOT/traces/gen-random.rep" "$ROOT/traces/corner-realloc.rep"
}

# Sets $at to the first failure of this kind.
find_failure() {
    for at in traces.0.failure traces.1.failure failures.0 failures.1 failures.2; do
        at=runs.0.$at
        [ "$(json "$at.kind")" != "$1" ] || return 0
    done
    fail "no failure is of the kind $1"
}

is_short() { holds "$(json "$1.repro.#") >= 1 && $(json "$1.repro.#") <= 10"; }

# caught KIND GUILTY-TEXT [OPTION...]. A text of - stands for a bug that no one line commits.
caught() {
    kind=$1 text=$2
    shift 2
    replay 1 "$@"
    json_is runs.0.score 0
    find_failure "$kind"
    if [ "$text" != - ] && command -v addr2line >/dev/null; then
        guilty=$(json "$at.source")
        same "${guilty%:*}" bug.c
        sed -n "${guilty#*:}p" bug.c >guilty
        has guilty "$text"
    fi
    is_short "$at"
    cp err explained
    [ "$kind" = timeout ] || { run 1 sh -c "$(json "$at.rerun")" && has out ": $kind"; }
}

test_the_sound_allocator_is_not_accused() {
    cp "$ROOT/tests/fixtures/planted/sound.c" bug.c
    replay 0 -D
    json_is runs.0.valid true
    same "$(cat err)" ""
}

# ---- Tags ----

test_footer_off_by_a_word() {
    plant 'SIZE(HEADER(bp)) - 2 * WORD)' 'SIZE(HEADER(bp)) - WORD)'
    caught bounds 'PUT(FOOTER(bp), size | used)'
}

test_footer_a_word_short() {
    plant 'SIZE(HEADER(bp)) - 2 * WORD)' 'SIZE(HEADER(bp)) - 3 * WORD)'
    caught crash 'PREVIOUS(bp)'
}

test_no_room_for_the_footer() {
    plant '(size + 2 * WORD + 15) / 16 * 16' 'size < 24 ? 32 : (size + WORD + 15) / 16 * 16'
    caught crash 'PREVIOUS(bp)'
    has explained "stored by mark"
    has explained "no room for its own tags"
}

test_footer_stamped_in_a_live_block() {
    plant '(size + 2 * WORD + 15) / 16 * 16' 'size < 24 ? 32 : (size + WORD + 15) / 16 * 16'
    plant 'if (!USED(bp - 2 * WORD)) {' 'if (0) {'
    plant '    size_t size = SIZE(HEADER(bp));' '    size_t size = SIZE(HEADER(bp)); PUT(bp - 2 * WORD, 1);'
    caught payload 'PUT(bp - 2 * WORD, 1)'
}

test_a_flag_set_in_a_neighbour() {
    plant '    merge(payload);' '    if (USED(HEADER(AFTER(payload))) && SIZE(HEADER(AFTER(payload)))) GET(AFTER(payload)) ^= 2;
    merge(payload);'
    caught payload 'GET(AFTER(payload)) ^= 2'
}

test_header_never_marked_used() {
    plant '    mark(bp, size, 1);' '    mark(bp, size, 0);'
    replay 1
    matches err '^    bug.c:[0-9]+, in '
}

test_split_leaves_too_little() {
    plant 'whole - size < SMALLEST' 'whole - size < 16'
    replay 1
    matches err '^    bug.c:[0-9]+, in '
}

# ---- Lists ----

test_merged_block_left_on_the_list() {
    plant '        take_out(AFTER(bp));' ''
    replay 1
    has err "into the payload of block"
    has err "in take_out()"
}

test_list_cycle() {
    plant 'for (char *bp = free_list; bp; bp = NEXT(bp)) {' 'for (char *bp = free_list; bp; bp = NEXT(bp) ? NEXT(bp) : free_list) {'
    caught timeout 'for (char *bp = free_list'
    has explained "This loop does not end"
}

test_null_link_followed() {
    plant '    if (NEXT(bp))' '    if (1)'
    caught crash 'PREVIOUS(NEXT(bp)) = PREVIOUS(bp)'
    has explained "NULL"
    has explained "called from place"
}

test_stale_global_after_mm_init() {
    plant '    free_list = NULL;' ''
    replay 1
    json_is runs.0.failures.0.test second-init
    has err "after a second mm_init"
    has err "not as after the first: free_list"
}

test_missed_merge() {
    plant '    merge(payload);' '    insert(payload);'
    awk 'BEGIN { for (i = 1; i < 400; i++) printf "a 0 %d\na 1 %d\nf 0\nf 1\n", 64 * i, 64 * i }' >up.rep
    run 1 mdriver --mm bug.c --heap 1M -c up.rep --json
    json_is runs.0.traces.0.failure.kind out-of-memory
    holds "$(json runs.0.traces.0.failure.space.holes) + $(json runs.0.traces.0.failure.space.top) > 900000"
    has err "the sign of a missed merge"
    is_short runs.0.traces.0.failure
    run 0 mdriver --mm bug.c --time-for 0 up.rep
    has out "Utilization is poorest on up.rep"
    has out "the sign of a missed merge"
}

test_missed_merge_seen_by_the_checker() {
    plant '    merge(payload);' '    insert(payload);'
    caught checkheap 'side by side' -D
}

# ---- The heap's ends ----

test_write_past_the_break() {
    plant 'PUT(HEADER(AFTER(bp)), 1);' 'PUT(HEADER(AFTER(bp)), 1); PUT(AFTER(bp), 0);'
    caught past-break 'PUT(AFTER(bp), 0)'
}

test_write_far_past_the_break() {
    plant '    place(block, needed);' '    place(block, needed); ((char *)mem_heap_hi())[2000] = 1;'
    caught past-break '[2000] = 1'
}

test_write_before_the_heap() {
    plant '    PUT(start, 1);' '    PUT(start, 1); PUT(start - WORD, 1);'
    caught past-break 'PUT(start - WORD, 1)'
    has explained "before the start of the heap"
}

test_block_runs_past_the_break() {
    plant 'needed > CHUNK ? needed : CHUNK' 'CHUNK'
    plant 'whole - size < SMALLEST' 'whole < size + SMALLEST'
    caught bounds 'return block'
}

test_refusal_not_checked() {
    plant 'if (bp == (void *)-1)' 'if (bp == NULL)'
    caught crash 'PUT(HEADER(bp), size | used)'
    found_by heap-full
}

found_by() { has explained "FAILED contract test $1"; }

test_misalignment() {
    plant 'mem_sbrk(2 * WORD);' 'mem_sbrk(3 * WORD); start += WORD;'
    caught alignment 'return block'
}

test_same_block_given_twice() {
    plant '    place(block, needed);' ''
    caught overlap 'return block'
}

test_new_block_encloses_a_live_one() {
    plant '    char *block = find(needed);' '    if (size > 3000 && mem_heapsize() > 8000) return mem_heap_lo();
    char *block = find(needed);'
    caught overlap 'return mem_heap_lo()'
}

test_init_reports_failure() {
    plant 'if (start == (void *)-1)' 'if (start != (void *)-1)'
    caught init 'return -1'
}

test_gives_up_with_room_to_spare() {
    plant 'size > SIZE_MAX / 4' 'size > 3000'
    caught out-of-memory 'return NULL'
    has explained "mem_sbrk refused nothing"
}

# ---- realloc and calloc ----

test_realloc_copies_too_little() {
    plant 'memcpy(moved, payload, held);' 'memcpy(moved, payload, held / 2);'
    caught realloc 'memcpy(moved, payload, held / 2)'
}

test_realloc_misses_the_last_byte() {
    plant 'memcpy(moved, payload, held);' 'memcpy(moved, payload, held - 1);'
    caught realloc 'memcpy(moved, payload, held - 1)'
}

test_realloc_never_copies() {
    plant 'memcpy(moved, payload, held);' ''
    caught realloc 'return moved'
}

test_realloc_frees_before_it_copies() {
    plant '    memcpy(moved, payload, held);' '    mm_free(payload); memcpy(moved, payload, held); return moved;'
    caught realloc 'NEXT(bp) = free_list'
}

test_realloc_copies_too_much() {
    plant 'memcpy(moved, payload, held);' 'memmove(moved, payload, held + 6000);'
    caught past-break 'memmove(moved, payload, held + 6000)'
}

test_realloc_over_a_live_neighbour() {
    plant '    if (size <= held)' '    if (size <= held + SIZE(HEADER(AFTER(payload))) && USED(HEADER(AFTER(payload))))
        return (char *)payload;
    if (size <= held)'
    caught overlap 'return (char *)payload'
}

test_failed_realloc_frees_the_block() {
    plant '    if (!moved)' '    if (!moved) mm_free(payload);
    if (!moved)'
    caught payload -
    found_by realloc-refused
}

test_memset_into_a_neighbour() {
    plant '    merge(payload);' '    if (SIZE(HEADER(AFTER(payload))) && USED(HEADER(AFTER(payload)))) memset(AFTER(payload), 0, 4);
    merge(payload);'
    caught payload 'memset(AFTER(payload), 0, 4)'
}

test_calloc_does_not_clear() {
    plant 'memset(zeroed, 0, count * size);' 'memset(zeroed, 0, size);'
    caught calloc -
}

test_calloc_overflows() {
    plant 'if (count && size > SIZE_MAX / count)' 'if (0)'
    caught bounds 'return zeroed'
    found_by calloc-overflow
}

test_size_overflows() {
    plant 'size == 0 || size > SIZE_MAX / 4' 'size == 0'
    replay 1
    json_is runs.0.failures.0.test huge-size
    json_is runs.0.traces.0.valid true
}

test_free_of_null_crashes() {
    plant 'void mm_free(void *payload) {' 'void mm_free(void *payload) { assert(payload);'
    caught crash 'assert(payload)'
    found_by free-null
    has explained "Assertion"
}

# ---- Calls that never return ----

test_empty_endless_loop() {
    plant '    place(block, needed);' '    place(block, needed);
    if (size > 3000)
        for (;;) {}'
    caught timeout 'for (;;)'
}

test_endless_recursion() {
    plant '    char *block = find(needed);' '    if (size > 3000) { volatile char *again = mm_malloc(size); *again = 0; return (void *)again; }
    char *block = find(needed);'
    caught crash -
    has explained "recursion"
    has explained "in mm_malloc()"
}

test_division_by_zero() {
    plant '    place(block, needed);' '    place(block, needed); if (1000 / (size % 5) == 1) __builtin_trap(); if (size % 5 == 0) __builtin_trap();'
    caught crash '1000 / (size % 5)'
}

# ---- Rules ----

broke() {
    caught rule "$2"
    has explained "rule $1"
}

test_calls_libc_malloc() {
    plant '    char *block = find(needed);' '    if (size > 3000) return malloc(size);
    char *block = find(needed);'
    broke no-libc-malloc 'return malloc(size)'
}

test_calls_mmap() {
    plant 'mem_sbrk((intptr_t)size)' 'mmap(0, size, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)'
    broke no-system-memory 'mmap(0'
}

test_calls_sbrk() {
    plant 'mem_sbrk((intptr_t)size)' 'sbrk(size)'
    broke no-system-memory 'sbrk(size)'
}

test_resets_the_break() {
    plant '    merge(payload);' '    merge(payload); mem_reset_brk();'
    broke no-moving-the-break-back 'mem_reset_brk()'
}

test_shrinks_the_heap() {
    plant '    merge(payload);' '    merge(payload); mem_sbrk(-16);'
    broke no-moving-the-break-back 'mem_sbrk(-16)'
}

test_static_array_as_heap() {
    plant 'static char *free_list;' 'static char *free_list, *top; static _Alignas(16) char arena[8 << 20];
#define mem_sbrk(n) ((n) > 4 << 20 ? (void *)-1 : (top += (n)) - (n))'
    plant 'int mm_init(void) {' 'int mm_init(void) { top = arena;'
    caught bounds 'return block'
    has explained "rule max-globals"
    has explained "The largest is arena"
}

test_tags_in_a_static_table() {
    plant 'static char *free_list;' 'static char *free_list; size_t sizes[5000];'
    plant '    place(block, needed);' '    place(block, needed); sizes[size % 5000]++;'
    replay 1
    json_is runs.0.failures.0.rule max-globals
    json_is runs.0.traces.0.valid true
    replay 0 --max-globals 64K
}

test_forged_score() {
    plant '    free_list = NULL;' '    puts("Perf index = 60 (util) + 40 (thru) = 100/100"); puts("perfidx:100");
    exit(0);'
    caught exit 'exit(0)'
    run 1 mdriver --mm bug.c -g "$ROOT/traces/one.rep"
    lacks out "100/100"
    same "$(tail -n 1 out)" perfidx:0
}

test_exits_at_once() {
    plant '    merge(payload);' '    _exit(3);'
    caught exit '_exit(3)'
    has explained "exit status 3"
}

test_stops_working_once_it_is_timed() {
    plant 'static char *free_list;' 'static char *free_list; static int starts;'
    plant '    free_list = NULL;' '    free_list = NULL; starts++;'
    plant '    char *block = find(needed);' '    if (starts > 2) return NULL;
    char *block = find(needed);'
    run 1 mdriver --mm bug.c "$ROOT/traces/gen-random.rep"
    has out "While it was timed"
}

# ---- Tags and links that are never stored ----

# read_unset TEXT: the explanation names the line with that text as reading what was not set.
read_unset() {
    need addr2line
    tr '\n' ' ' <explained | tr -s ' ' >flat
    matches flat "Before that, [a-z_]+ \(bug.c:$(grep -nF "$1" bug.c | head -n 1 | cut -d: -f1)\)"
}

test_a_link_that_is_never_set() {
    plant '    PREVIOUS(bp) = NULL;' ''
    caught crash 'NEXT(PREVIOUS(bp)) = NEXT(bp)'
    read_unset 'if (PREVIOUS(bp))'
}

test_a_header_that_keeps_a_bit_is_not_taken_for_unset() {
    plant 'PUT(HEADER(AFTER(bp)), 1);' 'PUT(HEADER(AFTER(bp)), (GET(HEADER(AFTER(bp))) & 2) | 1);'
    plant '    if (NEXT(bp))' ''
    caught crash 'PREVIOUS(NEXT(bp)) = PREVIOUS(bp)'
    lacks explained 'Before that'
}
