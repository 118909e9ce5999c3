# The mlab command itself.

test_every_command_has_help_with_examples() {
    run 0 mlab --help
    has out Examples:
    for name in $(sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p' out); do
        run 0 mlab "$name" --help
        has out "Usage: mlab $name"
        has out Examples:
    done
}

test_an_unknown_command_is_bad_usage() {
    run 2 mlab frobnicate
    has err "no command 'frobnicate'"
}
