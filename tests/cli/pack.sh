# mlab pack. Each package is unpacked and run as its users would.

SOUND=$ROOT/tests/fixtures/planted/sound.c
SEED=987654321

write_course() {
    mkdir own
    cp "$ROOT/traces/merge.rep" "own/my trace.rep"
    printf '%s\n' "# the seed is $SEED" 'directory own' 'trace my trace.rep' 'util-share 70%' \
        'speed-by cost' 'heap 8M' >my.course
    run 0 mdriver --mm "$SOUND" --course my.course --time-for 0 --json
    expected=$(json runs.0.score | awk '{ printf "%.1f", $1 }')
}

pack() {
    run 0 mlab pack "$@" --course my.course --holdout $SEED --starter "$SOUND"
}

# To save time. A source or header that the package lacks still stops its build.
lend_objects() {
    not_sanitized
    need make
    mkdir -p "$1/build"
    cp -pR "$ROOT/build/obj" "$ROOT/build/gen" "$1/build"
}

test_the_handout_builds_and_scores_alone() {
    need tar
    write_course
    pack handout
    rm -r own my.course
    tar -xf malloclab-handout.tar
    same "$(echo malloclab*/)" malloclab-handout/
    mv malloclab-handout malloclab
    same "$(cd malloclab && echo allocators/* docs/* | tr ' ' '\n' | sed 's|.*/||' | tr '\n' ' ')" \
        'allocator.h descriptor.h registry mdriver.md traces.md '
    for folder in tests preload models bench; do
        [ ! -e malloclab/$folder ] || fail "it has $folder"
    done
    ! grep -r $SEED malloclab || fail "it has the seed"
    lend_objects malloclab
    run 0 make -C malloclab
    run 0 malloclab/mdriver --json --html report.html
    same "$(json runs.0.score | awk '{ printf "%.1f", $1 }')" "$expected"
    run 0 malloclab/mdriver -f malloclab/traces/one.rep -D
    run 0 malloclab/mdriver --alloc all --time-for 0
    run 2 malloclab/mdriver --alloc fast
    run 0 malloclab/mlab stat malloclab/traces/one.rep
}

run_autograder() {
    rm -f autograder/results/results.json
    (cd autograder && ./run_autograder)
    cp autograder/results/results.json out
}

test_the_gradescope_zip_grades() {
    need unzip
    write_course
    pack gradescope
    mkdir -p autograder/source autograder/submission/work autograder/results bin
    unzip -q autograder.zip -d autograder/source
    cp -p autograder/source/run_autograder autograder
    printf '#!/bin/sh\nexit 1\n' >bin/apt-get && chmod +x bin/apt-get
    lend_objects autograder/source/malloclab
    run 0 env PATH="$PWD/bin:$PATH" autograder/source/setup.sh
    run_autograder
    json_is score 0
    has out 'no mm.c'
    cp "$SOUND" autograder/submission/work/mm.c
    run_autograder
    holds "$(json score) == $expected && $(json tests.0.score) == $expected"
    same "$(json tests.1.name): $(json tests.1.status)" 'my trace.rep: passed'
    json_is leaderboard.2.order asc
    has out 'Hidden: 4 of 4'
    lacks out $SEED
    echo '#error <b>' >autograder/submission/work/mm.c
    run_autograder
    same "$(json score) $(json tests.0.status) $(json output_format)" '0 failed text'
}

test_the_autolab_package_grades() {
    need tar
    write_course
    pack autolab
    same "$(tar -tf malloclab.tar | head -n 1)" malloclab/
    tar -xf malloclab.tar
    has malloclab/malloclab.yml 'name: Autograded Score'
    tar -tf malloclab/malloclab-handout.tar | grep -qx malloclab-handout/mm.c
    mkdir job
    cp malloclab/autograde.tar job
    cp malloclab/autograde-Makefile job/Makefile
    cp "$SOUND" job/mm.c
    lend_objects job/malloclab
    cd job
    run 0 make
    tail -n 1 out >last && mv last out
    holds "$(json 'scores.Autograded Score') == $expected"
    echo 'oops' >mm.c
    run 0 make
    same "$(tail -n 1 out)" '{"scores": {"Autograded Score": 0.0}, "scoreboard": [0.0, 0, 0, 0.0]}'
}

test_a_solution_is_not_handed_out_as_the_starter() {
    mkdir home
    for name in "$ROOT"/*; do ln -s "$name" home; done
    rm home/mlab home/mm.c
    cp "$ROOT/mlab" "$ROOT/mm.c" home
    echo '/* solved */' >>home/mm.c
    run 2 home/mlab pack handout
    has err '--starter'
    run 2 home/mlab pack autolab
    run 0 home/mlab pack gradescope
    lacks autograder.zip '/* solved */'
    same "$(echo *.tar)" '*.tar'
}

# After a change to mm.c, the message has the new fingerprint for grade/package.c.
test_the_shipped_starter_is_known() {
    [ -n "${AS_SHIPPED:-}" ] || skip "only with AS_SHIPPED=1, since mm.c may have been replaced"
    run 0 mlab pack handout -o folder
    cmp folder/mm.c "$ROOT/mm.c"
}

test_every_form_holds_the_same_files() {
    need tar unzip diff
    write_course
    for output in a.zip a.tar folder again.zip; do pack handout -o $output; done
    cmp a.zip again.zip
    unzip -q a.zip -d unzipped
    tar -xf a.tar
    diff -r unzipped/malloclab-handout folder
    diff -r malloclab-handout folder
}

test_bad_requests_write_nothing() {
    mkdir full a b
    echo mine >full/file
    cp "$ROOT/traces/one.rep" a && cp a/one.rep b
    printf 'directory .\ntrace a/one.rep\ntrace b/one.rep\n' >twice.course
    run 2 mlab pack moodle
    run 2 mlab pack gradescope -o full && has err 'in the way'
    run 2 mlab pack gradescope -o x.tar.gz
    run 2 mlab pack gradescope --course classic && has err '-t DIR'
    run 2 mlab pack gradescope --course twice.course && has err 'two traces are named one.rep'
    same "$(ls -A . full | tr '\n' ' ')" '.: a b err full out twice.course  full: file '
}
