# What make does with the tree: install, dist, and a student's own mm.c.

# A copy of the built tree, so that make has little to do and the real one is left alone.
copy_tree() {
    not_sanitized
    need tar gzip
    mkdir "$1"
    (cd "$ROOT" && tar -cf - --exclude build/sanitize --exclude .git .) | (cd "$1" && tar -xf -)
}

test_an_installed_copy_runs_from_anywhere() {
    copy_tree checkout
    run 0 make -C checkout install DESTDIR="$PWD/stage dir" PREFIX=/opt/lab
    rm -rf checkout
    mv "stage dir/opt/lab" "moved lab"
    mkdir work
    cd work
    PATH="$(dirname "$PWD")/moved lab/bin:$PATH"
    run 0 mdriver --alloc mm,fast --time-for 0
    run 0 mlab gen random --ops 100 -o t.rep
    cp "$ROOT"/tests/fixtures/dialects/* .
    cp classic.c mm.c
    run 0 mdriver --json -c t.rep
    json_is runs.0.lab classic
    lacks err "no mark of any lab"
    sed 's/team_t team /team_t crew /' classic.c >mm.c
    run 0 mdriver -c t.rep
    has out "no mark of any lab"
    has "../moved lab/share/man/man1/mdriver.1" '\-\-alloc'
    has "../moved lab/share/man/man1/mlab-gen.1" '.TH MLAB-GEN 1'
}

test_the_tarball_holds_every_source() {
    copy_tree checkout
    run 0 make -C checkout dist
    gzip -dc checkout/build/malloclab-*.tar.gz | tar -xf -
    diff -r "$ROOT/driver" malloclab-*/driver
    diff -r "$ROOT/traces" malloclab-*/traces
    (cd checkout && make -n -B all test-programs | grep -o '[a-z_/0-9]*\.c$' | sort -u) >needed
    holds "$(wc -l <needed) > 100"
    while read -r source; do
        case $source in build/*) ;; *) ls malloclab-*/"$source" >/dev/null ;; esac
    done <needed
    run 0 make -n -C malloclab-* all test
}

test_another_labs_file_is_built_by_make() {
    copy_tree lab
    cp "$ROOT"/tests/fixtures/dialects/* lab
    mv lab/cmu2019.c lab/mm.c
    touch -t 200001010000 lab/mm.c
    run 0 lab/mdriver --json --ops 'a 0 1'
    json_is runs.0.lab cmu2019
    run 0 make -C lab
    CC=no-such-cc run 0 lab/mdriver --json --ops 'a 0 1'
    json_is runs.0.lab cmu2019
    echo 'syntax error' >>lab/mm.c
    run 2 make -C lab
    matches err 'mm.c:[0-9]+'
    run 2 lab/mdriver --ops 'a 0 1'
}
