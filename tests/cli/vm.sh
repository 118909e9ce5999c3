# mlab vm.

each() { json "runs.*.$1" | xargs; }

test_policies_stand_side_by_side() {
    echo '7, 0, 1, 2, 0, 3, 0, 4, 2, 3, 0, 3, 2, 1, 2, 0, 1, 7, 0, 1' >pages
    run 0 mlab vm pages --pages --frames 3 --policy fifo,LRU,opt,lru --json
    same "$(each page_faults)" '15 12 9'
    run 0 mlab vm - --pages --frames 3 --policy all <pages
    matches out '^page faults +12 +14 +15 +9$'
}

test_a_sweep_shows_the_anomaly_and_thrashing() {
    echo 1 2 3 4 1 2 5 1 2 3 4 5 >pages
    run 0 mlab vm pages --pages --policy fifo --sweep frames --json
    same "$(each 'sweep.*.page_faults')" '12 12 9 10 5'
    awk 'BEGIN { for (i = 0; i < 700; i++) print i % 7 }' >loop
    run 0 mlab vm loop --pages --sweep frames=7,2,6 --plot sweep.svg
    matches out '^6 +700$'
    matches out '^7 +7$'
    matches out '^thrashes at frames +6$'
    has sweep.svg 'page faults'
    awk 'BEGIN { for (i = 0; i < 4096; i++) print i % 2048 * 64 }' >loop
    run 0 mlab vm loop --sweep l2 --json
    same "$(each 'sweep.*.l2')" '32768 65536 131072'
    same "$(each 'sweep.*.l2_misses')" '4096 4096 2048'
    run 0 mlab vm loop --sweep l2
    has out 'L2 size'
}

test_presets_shape_the_page_table() {
    echo 0 0x400000 0x40000000 >list
    run 0 mlab vm list --preset pentium --json
    same "$(json 'machine.*' | xargs)" '32 4096 2 10 4 16384 64 4 32 16384 4 524288 4 10000'
    same "$(each page_table_bytes)" $((4 * 4096))
    run 0 mlab vm list --json
    same "$(each page_table_bytes)" $((7 * 4096))
    run 0 mlab vm list --preset x86-64-huge --json
    same "$(json machine.levels) $(each page_table_bytes)" "3 $((4 * 4096))"
    run 0 mlab vm list --preset pentium --levels 1 --json
    same "$(each page_table_bytes)" $((4 << 20))
}

test_every_form_of_line_is_read() {
    printf '\357\273\277# list\r\nW 0x1000\r\n\r\n8192 w\r\nx\t0X3000\r\n0xffffffffff600000\r\n' >list
    printf '==7== Lackey\nI  00003004,3\n L 0000103e,4\n M 00005000,8\n S 00006000,8' >>list
    run 0 mlab vm list --frames 1 --json
    same "$(each references) $(each fetches) $(each pages) $(each page_write_backs)" '9 2 6 3'
    printf '0041f7a0 R\n41f000 W\n' >list
    run 2 mlab vm list
    has err 'list:1: hexadecimal needs 0x, or --hex'
    run 0 mlab vm list --hex --json
    same "$(each pages)" 1
}

test_a_refused_access_loads_nothing() {
    printf 'W 0x1000\nR 0x1000\nW 0x1004\nX 0x1000\nR 0\nW 0x2000\n' >list
    run 0 mlab vm list --protect 0-0x1fff:- --protect 0x1000-0x1fff:r-- --frames 1 --policy all --json
    same "$(each protection_faults)" '4 4 4 4'
    same "$(each page_faults) $(each page_write_backs)" '2 2 2 2 0 0 0 0'
}

test_explain_walks_a_translation() {
    echo W 0x5000 >list
    run 0 mlab vm list --preset pentium --frames 1 --explain 0x804a01c --explain 'W 0x804a018'
    has out 'level 1   table 0, entry 32: not valid; make table 2'
    has out 'level 2   table 2, entry 74: valid 0, rwx, accessed 0, dirty 0'
    has out 'lru evicts page 0x5, which is written back'
    has out 'TLB       set 10, tag 0x804: hit'
    has out 'valid 1, rwx, accessed 1, dirty 1, frame 0'
    matches out '^references +1$'
    run 0 mlab vm --explain 0 --explain 0x8080604005 --explain 1 --explain 'X 0' --protect 0-0:r --json
    same "$(json 'explained.1.indexes.*' | xargs) $(json explained.1.physical)" '1 2 3 4 0x1005'
    same "$(json 'explained.*.served_by' | xargs)" 'memory memory l1 null'
}

test_a_trace_gives_payload_touches_and_the_allocators_accesses() {
    cat >bump.c <<'C'
#include <string.h>
#include "memlib.h"
int mm_init(void) { return 0; }
void *mm_malloc(size_t size) {
    volatile size_t *page = mem_sbrk(4096);
    *page = size;
    return (char *)page + 64;
}
void mm_free(void *block) { (void)block; }
void *mm_realloc(void *block, size_t size) { return size ? block : NULL; }
C
    printf 'a 0 128\na 1 64\nr 1 192\nf 0\nf -1\n' >t.rep
    run 0 mlab vm t.rep --mm bump.c --json
    same "$(each references) $(each allocator_references) $(each pages)" '9 2 2'
    run 0 mlab vm t.rep --mm bump.c --payload-only --touch 64 --scans 1 --json
    same "$(each references) $(each allocator_references)" '5 0'
    run 0 mlab vm t.rep --mm bump.c --base 0x5000 --protect 0x6000-0x6fff:r --json
    same "$(each protection_faults)" 4
    echo 'a 0 8000' >t.rep
    run 1 mlab vm t.rep --mm bump.c --alloc tlsf --json
    has err 'bump.c fails on t.rep'
    same "$(each allocator)" tlsf
    echo 'nonsense' >bump.c
    run 2 mlab vm t.rep --mm bump.c
}

test_allocators_stand_side_by_side() {
    run 0 mlab vm "$ROOT/traces/corner-realloc.rep" --alloc implicit,buddy,libc --touch 64 --sweep frames --json
    holds "$(json runs.0.allocator_references) > 0 && $(json runs.2.allocator_references) == 0"
    has err "libc's own accesses cannot be seen"
    same "$(json 'runs.0.sweep.#')" "$(json 'runs.1.sweep.#')"
    run 0 mlab vm "$ROOT/traces/one.rep" --alloc all --policy all
    has out 'tlsf/optimal'
}

# With 2 MiB pages, physical and virtual addresses pick the same sets, as cachegrind assumes.
test_the_caches_agree_with_cachegrind() {
    need_native
    need valgrind
    $CC -O1 -o walk "$ROOT/tests/fixtures/vm/walk.c"
    valgrind --tool=lackey --trace-mem=yes --log-file=log ./walk || skip "valgrind cannot run here"
    run 0 valgrind --tool=cachegrind --cache-sim=yes --I1=16384,4,64 --D1=16384,4,64 \
        --LL=131072,8,64 --cachegrind-out-file=counts ./walk
    set -- $(awk '/^summary:/ { print $3, $6 + $9, $4 + $7 + $10 }' counts)
    run 0 mlab vm log --page 2M --l1 16K --l1-ways 4 --l2 128K --l2-ways 8 --json
    for count in fetch_l1_misses l1_misses l2_misses; do
        holds "$(each $count) > 0.97 * $1 && $(each $count) < 1.03 * $1"
        shift
    done
}

test_bad_requests_are_refused() {
    echo 1 >list
    for options in '' 'list list' missing 'list --preset vax' 'list --page 3000' 'list --frames 0' \
        'list --l1 48K' 'list --tlb 63' 'list --line 4096 --page 1K' 'list --address-bits 12' \
        'list --levels 3 --level-bits 9' 'list --level-bits 1' 'list --policy mru' \
        'list --sweep tlb' 'list --sweep l2=3K' 'list --sweep frames=0' 'list --plot a.svg' \
        'list --sweep l2 --plot no/a.svg' 'list --protect 5-1:r' 'list --protect 1-5:q' \
        'list --touch 8' '--explain z' '--explain 1 --policy all' '--explain 1 --alloc mm' \
        '--explain 0x100000000 --preset pentium' 'list --alloc nothing'; do
        run 2 mlab vm $options
        same "$(cat out)" ''
    done
    for line in 'a 0 24' 'W' 'W 1 2' '1 W 2' 'Q 1' ' L 10' ' L 10,99999999' '-1' '1.5' \
        '18446744073709551616' '0x1000000000000'; do
        printf '1\n%s\n' "$line" >list
        run 2 mlab vm list
        has err 'list:2: '
    done
    echo '==1== Lackey' >list
    run 2 mlab vm list
    has err '--trace-mem=yes'
}
