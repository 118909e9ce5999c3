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
