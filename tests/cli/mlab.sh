# The mlab command itself.

test_every_command_has_help_with_examples() {
    run 0 mlab --help
    has out Examples:
    for name in $(sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p' out); do
        run 0 mlab "$name" --help
        has out "Usage: mlab $name"
        has out Examples:
    done
    run 0 mlab help gen
    has out "Usage: mlab gen"
}

test_an_unknown_command_is_bad_usage() {
    run 2 mlab frobnicate
    has err "no command 'frobnicate'"
}

test_a_limit_on_file_size_is_an_error_that_leaves_nothing() {
    mlab gen random -o big.rep
    mkdir tmp made
    for command in "mlab gen random -o made/new.rep" "mdriver --alloc tlsf -c big.rep"; do
        (ulimit -f 48 && export TMPDIR="$PWD/tmp" && run 2 $command)
        matches err 'cannot write .*File too large'
        same "$(find tmp made | wc -l | tr -d ' ')" 2
    done
}

test_a_closed_stream_is_not_taken_for_a_file() {
    status=0
    mlab ui >&- 2>err || status=$?
    same "$status" 2
    has err "cannot write the output"
}
