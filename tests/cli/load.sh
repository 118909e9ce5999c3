# mlab load.

FIXTURES=$ROOT/tests/fixtures/load

# Skips where the loader cannot work. The leak checker cannot see a loaded program's pointers.
need_loader() {
    mlab load /dev/null 2>err || ! grep -q 'this needs' err || skip "$(cat err)"
    export ASAN_OPTIONS="${ASAN_OPTIONS:-}:detect_leaks=0"
}

# object NAME SOURCE [FLAG...]: compiles NAME.o.
object() {
    name=$1
    printf '%s\n' "$2" >"$name.c"
    shift 2
    $CC -w -c "$@" "$name.c"
}

# like_system 'OPTIONS' FILE...: the program must behave as ./linked does.
like_system() {
    options=$1
    shift
    status=0
    ./linked word -a -b value >expected.out 2>expected.err || status=$?
    run "$status" mlab load $options "$@" -- word -a -b value
    cmp out expected.out && cmp err expected.err || fail "differs from the system: $options $*"
}

# tour COMPILER LINK-FLAG FLAG...: every scheme against the system's linker.
tour() {
    compiler=$1 link=$2
    shift 2
    $compiler -c "$@" "$FIXTURES/tour.c" "$FIXTURES/parts.c"
    $compiler "$link" tour.o parts.o -lm -pthread -o linked
    for scheme in '' --lazy --overlay '--at 0x10000000'; do
        like_system "$scheme" tour.o parts.o
        run 0 mlab load $scheme tour.o parts.o -o tour.lm
        like_system '' tour.lm
    done
    has out 'strong 1 0 0'
}

tours() {
    need_loader
    need "$1"
    tour "$1" -no-pie
    tour "$1" -no-pie -O2 -g
    tour "$1" -pie -O2 -fPIC -fno-plt -ffunction-sections -fdata-sections
    tour "$1" -no-pie -O1 -fno-pic -fcommon -fstack-protector-all
}

test_programs_from_gcc_run_as_when_the_system_links_them() { tours gcc; }
test_programs_from_clang_run_as_when_the_system_links_them() { tours clang; }

five_modules() {
    for name in a b c d e; do
        $CC -c "-D$(echo $name | tr a-e A-E)" "$FIXTURES/overlay.c" -o $name.o
    done
}

test_overlays_run_100k_of_modules_in_70k() {
    need_loader
    five_modules
    run 0 mlab load --overlay --json a.o b.o c.o d.o e.o
    json_is code_bytes 102400
    json_is code_room 71680
    run 0 mlab load --overlay -v a.o b.o c.o d.o e.o
    same "$(cat out)" '111 204'
    same "$(awk '{ printf "%s %s, ", $3, $4 }' err)" \
        'load a.o, load b.o, load c.o, drop c.o, load e.o, drop b.o, load d.o, '
}

test_modules_that_call_each_other_are_not_overlaid() {
    need_loader
    object a 'int b(int); int main(void) { return b(4); }'
    object b 'int c(int), d(int); int b(int n) { return n ? d(c(n - 1)) : d(0); }'
    object c 'int b(int), e(int); int c(int n) { return e(b(n)) + 2; }'
    object d 'int d(int n) { return n + 1; }'
    object e 'int e(int n) { return n * 2; }'
    run 61 mlab load --overlay -v e.o d.o c.o b.o a.o
    same "$(grep -c 'load [bc].o' err)" 2
    same "$(grep -c 'load d.o' err)" 5
}

# Each module calls a few others, by a seeded choice, and works on after each call returns.
test_random_call_graphs_run_overlaid() {
    need_loader
    awk 'function pick(n) { seed = (seed * 75 + 74) % 65537; return seed % n }
    BEGIN { seed = 7
        for (m = 0; m < 14; m++) {
            file = "m" m ".c"
            for (i = 0; i < 14; i++) print "unsigned f" i "(unsigned, int);" >file
            print "unsigned f" m "(unsigned x, int depth) { if (!depth--) return x;" >file
            for (i = 2; m < 10 && i >= 0; i--) {
                callee = m % 5 == 4 && !i ? m - 1 - pick(2) : m + 3 + pick(11 - m)
                print "x = f" callee "(x + " pick(999) ", depth) * " 3 + 2 * pick(99) ";" >file
            }
            print "return x ^ " m "; }" >file
        } }'
    object main 'int printf(const char *, ...); unsigned f0(unsigned, int), f1(unsigned, int),
        f2(unsigned, int); int main(void) { printf("%u\n", f0(1, 9) + f1(2, 9) + f2(3, 9)); }'
    for flags in '-O2 -fPIC' '-O0 -fno-pic'; do
        $CC $flags -c m[0-9]*.c
        $CC -no-pie m*.o -o linked
        like_system --overlay m*.o
        like_system --lazy m*.o
        run 0 mlab load --overlay -v m*.o
        has err drop
    done
}

# The assembler leaves no relocation for the address of `inner`, nor for the calls within b.o.
test_what_a_function_pointer_leads_to_stays_resident() {
    need_loader
    object a 'int (*get(void))(int), d(int (*)(int)), e(void);
        int main(void) { int (*f)(int) = get(); return e() + d(f); }'
    object d 'int d(int (*f)(int)) { return f(3) + 1; }'
    object e 'int e(void) { return 20; }'
    object c 'int c(int x) { return 2 * x; }'
    for level in -O0 -O2; do
        object b 'int c(int); __attribute__((noinline)) static int far(int x) { return c(x) + 1; }
            static int inner(int x) { return far(x + 1); }
            int (*get(void))(int) { return inner; }' $level
        run 30 mlab load --overlay a.o b.o c.o d.o e.o
        run 0 mlab load --overlay --json a.o b.o c.o d.o e.o
        same "$(json 'resident.*.module' | xargs)" 'b.o c.o'
        json_is resident.1.pointer_to inner
    done
}

test_a_callback_keeps_only_what_it_can_call() {
    need_loader
    object a 'int b(void), atexit(void (*)(void)); static void bye(void) {}
        int main(void) { atexit(bye); return b(); }'
    object b 'int b(void) { return 4; }'
    run 4 mlab load --overlay -v a.o b.o
    has err 'load b.o'
    lacks err 'load a.o'
}

test_lazy_linking_waits_for_the_first_call() {
    need_loader
    object a 'int puts(const char *), b(void), missing(void);
        int main(int argc) { puts("1"); puts("2"); return argc > 2 ? missing() : argc > 1 ? b() : 0; }'
    object b 'int b(void) { return 9; }'
    run 0 mlab load --lazy -v a.o b.o
    same "$(grep -c 'link puts' err)" 1
    lacks err b.o
    run 9 mlab load --lazy -v a.o b.o -- 1
    has err 'load b.o'
    run 2 mlab load --lazy a.o b.o -- 1 2
    has err 'called the undefined symbol missing'
    has out 2
}

test_the_supervisor_keeps_wide_vector_arguments() {
    need_loader
    grep -qw avx /proc/cpuinfo || skip 'needs AVX'
    vector='typedef double wide __attribute__((vector_size(32))); double last(wide v)'
    object a "$vector; int main(void) { return last((wide){1, 2, 3, 4}); }" -mavx
    object b "$vector { return v[3]; }" -mavx
    # Without AVX-512, libc's string functions clear the upper halves of the registers.
    run 4 env GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX512VL mlab load --lazy -v a.o b.o
}

test_common_and_weak_symbols_merge_as_in_the_system() {
    need_loader
    object a 'int printf(const char *, ...); char table[4]; int after, set, fill(void);
        __attribute__((weak)) int first = 1, tentative = 7;
        int main(void) { fill(); printf("%d %d %d %d %d\n", table[3], after, set, first, tentative); }' \
        -fcommon
    object b 'char table[400]; int set = 6, tentative; __attribute__((weak)) int first = 2;
        int fill(void) { for (int i = 0; i < 400; i++) table[i] = 9; }' -fcommon
    $CC a.o b.o -o linked
    like_system '' a.o b.o
    same "$(cat out)" '9 0 6 1 0'
}

test_libc_uses_the_programs_own_malloc() {
    need_loader
    not_sanitized
    object own '#include <string.h>
        char arena[1 << 20] __attribute__((aligned(16))), *top = arena;
        void *malloc(size_t n) { top += (n + 15) & -16; return top - ((n + 15) & -16); }
        void *calloc(size_t a, size_t b) { return malloc(a * b); }
        void *realloc(void *p, size_t n) { return p ? memmove(malloc(n), p, n) : malloc(n); }
        void free(void *p) {}' -fno-builtin
    object a 'extern char arena[], *top; char *strdup(const char *); int puts(const char *);
        int main(void) { char *s = strdup("x"); puts(s >= arena && s < top ? "ours" : "not"); }'
    for scheme in '' --lazy --overlay; do
        run 0 mlab load $scheme a.o own.o
        has out ours
    done
}

test_getopt_starts_afresh() {
    need_loader
    object a '#include <getopt.h>
        int main(int argc, char **argv) { return getopt_long(argc, argv, argv[1], 0, 0) == -1; }'
    run 1 mlab load a.o -- +x -x
    run 0 mlab load a.o -- x -x
}

test_no_page_is_writable_and_executable() {
    need_loader
    object a '#include <stdio.h>
        const int fixed = 1; int b(void);
        int main(int argc, char **argv) {
            if (argc > 1) *(volatile char *)(*argv[1] == 99 ? (void *)main : (void *)&fixed) = 0;
            return b(); }'
    object b '#include <stdio.h>
        int b(void) { FILE *maps = fopen("/proc/self/maps", "r");
            for (int c; (c = getc(maps)) != EOF;) putchar(c);
            return 0; }'
    for scheme in '' --lazy --overlay; do
        run 0 mlab load $scheme --at 0x10000000 a.o b.o
        matches out '^10000000-[0-9a-f]+ r-xp'
        lacks out ' rwx'
    done
    export ASAN_OPTIONS="$ASAN_OPTIONS:handle_segv=0"
    ulimit -c 0
    run 139 mlab load a.o b.o -- code
    run 139 mlab load a.o b.o -- read-only
}

test_absolute_loading_refuses_overlaps() {
    need_loader
    object a 'int printf(const char *, ...), b(void); int main(void) { printf("%p %p", main, b); }'
    object b 'int b(void) { return 0; }'
    run 0 mlab load --at 0x20000000 a.o --at 0x10000000 b.o
    same "$(cat out)" '0x20000000 0x10000000'
    run 2 mlab load --at 0x10000000 a.o --at 0x10001000 b.o
    has err 'b.o at 0x10001000 overlaps a.o, which ends at 0x10002000'
    run 2 mlab load --at 0x10000000 a.o --at 0x100000000 b.o
    has err 'limit of 2 GiB'
    run 2 mlab load --at 0xffffffffff600000 a.o b.o
    has err 'overlaps memory in use, or is reserved'
    run 2 mlab load --at 0x10000010 a.o b.o
    has err 'starts a page'
    object low 'int x; int *volatile p; int main(void) { p = &x; }' -fno-pic
    run 2 mlab load --at 0x500000000000 low.o
    has err 'load it below 2 GiB'
}

test_a_load_module_runs_later_without_its_objects() {
    need_loader
    object a 'int printf(const char *, ...); int main(void) { printf("%p", main); return 3; }'
    run 0 mlab load a.o -o free.lm
    run 0 mlab load a.o -o again.lm
    cmp free.lm again.lm
    run 0 mlab load a.o --at 0x30000000 -o fixed.lm
    run 2 mlab load a.o -o ./a.o
    run 2 mlab load free.lm a.o
    has err 'bound already'
    rm a.o
    run 3 mlab load free.lm --at 0x10000000
    has out 0x10000000
    run 3 mlab load fixed.lm
    has out 0x30000000
    run 2 mlab load fixed.lm --at 0x10000000
    has err 'runs only at 0x30000000'
}

test_a_load_module_of_version_1_still_runs() {
    need_loader
    run 2 mlab load "$FIXTURES/version1.lm" -- hello
    same "$(cat out err)" hello
}

test_the_map_shows_segments_symbols_and_relocations() {
    need_loader
    object 'a"b' '#include <stdio.h>
        int x = 1, *p = &x; int main(void) { fputs("ran\n", stdout); }' -fno-pic -fno-builtin
    run 0 mlab load --map --at 0x10000000 'a"b.o'
    matches out '0x10000000 +[0-9]+ +r-x +code'
    matches out '0x10000000 +code +global +a"b.o +main'
    matches out 'R_X86_64_COPY .* stdout$'
    matches out 'R_X86_64_PLT32 .* -4 +fputs@stub$'
    same "$(tail -n 1 out)" ran
    run 0 mlab load --map --no-run 'a"b.o'
    lacks out ran
    run 0 mlab load --json --at 0x10000000 'a"b.o'
    json_is entry 268435456
    json_is sections.0.module 'a"b.o'
    same "$(json 'segments.*.access' | xargs)" 'r-x r-- rw-'
    json 'relocations.*.value' | grep -qx "$(json segments.2.address)" || fail 'p is not &x'
}

# refused TEXT ARGUMENT...
refused() {
    text=$1
    shift
    run 2 mlab load "$@" -o never.lm
    has err "$text"
    [ ! -s out ] && [ ! -e never.lm ] || fail 'a refusal left output'
}

test_programs_that_cannot_be_linked_get_a_clear_error() {
    need_loader
    object a 'int f(void); extern int v; int main(void) { return f() + f() + v; }'
    object b 'int main(void) { return 0; }'
    object none 'int f(void) { return 0; }'
    object tls '_Thread_local int t; int main(void) { return t; }'
    object wx '__asm__(".section .both, \"awx\"\n.byte 0\n.text");'
    object huge 'char a[1 << 30], b[1 << 30], c[1 << 30]; int main(void) {}' -fcommon
    refused 'a.o: undefined symbol f' a.o
    same "$(grep -c 'undefined symbol' err)" 2
    refused 'a.o: undefined symbol v' --lazy a.o
    refused 'duplicate symbol main: both a.o and b.o define it' a.o b.o
    refused 'undefined symbol main' none.o
    refused '(thread-local storage) against t' tls.o
    refused 'both writable and executable' b.o wx.o
    refused 'limit of 2 GiB' huge.o
    refused 'either --lazy or --overlay' --lazy --overlay b.o
    refused 'once for each' --at 1M --at 2M b.o
    refused 'give object files'
}

test_files_of_the_wrong_kind_get_a_clear_error() {
    need_loader
    object a 'int main(void) { return 0; }'
    object lto 'int main(void) { return 0; }' -flto
    $CC a.o -o linked
    head -c 200 a.o >short.o
    { head -c 18 a.o && printf '\267' && tail -c +20 a.o; } >arm.o
    printf '!<arch>\n' >lib.a
    : >empty.o
    refused 'a.c: this is not an ELF object file' a.c
    refused 'not an ELF object file' empty.o
    refused 'short.o: the file is damaged: it is cut short' short.o
    refused 'this is for AArch64, not x86-64' arm.o
    refused 'linked already' linked
    refused 'without -flto' lto.o
    refused 'ar x' lib.a
    refused 'absent.o: No such file' absent.o
}
