# Helpers for the tests in cli/. Each test_NAME() there runs under `sh -eu` in an empty folder,
# with ROOT set to the project, and with mdriver, mlab and the programs of tools/ in PATH.
PATH="$ROOT:$ROOT/build/tests/tools:$PATH"
CC=${CC:-cc}
unset MAKEFLAGS MAKELEVEL MFLAGS

fail() {
    printf '%s\n' "$*"
    for stream in out err; do
        if [ -s "$stream" ]; then
            echo "--- $stream"
            head -n 40 "$stream"
        fi
    done
    exit 1
} >&2

skip() {
    echo "$*"
    exit 77
}

# need PROGRAM...: skips the test unless all are installed.
need() {
    for program; do
        command -v "$program" >/dev/null || skip "needs $program"
    done
}

# Skips a test that cannot work in the build of `make test-sanitize`.
not_sanitized() {
    [ -z "${SANITIZED:-}" ] || skip "not under the sanitizers"
}

# Whether $CC makes programs of the system's own kind, as musl-gcc or a cross compiler does not.
is_native() {
    echo 'int main(void) { return 0; }' | $CC -x c -o native -
    same_loader=$(LC_ALL=C tr '\0' '\n' <native | LC_ALL=C grep -ao '/lib[a-z0-9/_-]*/ld-.*' | head -n 1)
    rm native
    [ -n "$same_loader" ] && LC_ALL=C grep -qaF "$same_loader" "$(command -v sh)"
}

# Skips a test that mixes our programs with the system's, where they are of different kinds.
need_native() { is_native || skip "the system's programs are built for another libc or machine"; }

# run STATUS COMMAND...: keeps stdout in ./out and stderr in ./err, and expects that exit status.
run() {
    wanted_status=$1
    shift
    actual_status=0
    "$@" >out 2>err || actual_status=$?
    [ "$actual_status" = "$wanted_status" ] || fail "exit $actual_status, not $wanted_status: $*"
}

# has FILE TEXT, lacks FILE TEXT, matches FILE EXTENDED-REGEX
has() { grep -qF -e "$2" "$1" || fail "$1 lacks: $2"; }
lacks() { [ -f "$1" ] && ! grep -qF -e "$2" "$1" || fail "$1 has: $2"; }
matches() { grep -qE -e "$2" "$1" || fail "$1 does not match: $2"; }

# same ACTUAL EXPECTED
same() { [ "$1" = "$2" ] || fail "got '$1', not '$2'"; }

# holds EXPRESSION: for sums on figures, as in holds "$util > 0.9".
holds() {
    case $1 in *null*) fail "a figure is missing: $1" ;; esac
    awk "BEGIN { exit !($1) }" || fail "untrue: $1"
}

# json PATH: the value at a path such as runs.0.valid in ./out. See tools/jsonget.c.
json() { jsonget out "$1"; }
json_is() { same "$(json "$1")" "$2"; }

# replace_once FILE OLD NEW: for planting bugs. OLD is plain text, on one line of the file.
replace_once() {
    OLD=$2 NEW=$3 awk '
        at = index($0, ENVIRON["OLD"]) {
            $0 = substr($0, 1, at - 1) ENVIRON["NEW"] substr($0, at + length(ENVIRON["OLD"]))
            found++
        }
        { print }
        END { exit found != 1 }' "$1" >replaced || fail "not once in $1: $2"
    mv replaced "$1"
}
