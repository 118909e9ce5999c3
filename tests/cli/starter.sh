# The starter's checker finds each kind of damage. These skip once mm.c has been rewritten.

# notices DAMAGE MESSAGE: with DAMAGE done at the end of every mm_free, the checker says MESSAGE.
notices() {
    for text in "$2" "release(block_of(payload));" "searches[CLASSES]"; do
        grep -qF -e "$text" "$ROOT/mm.c" || skip "mm.c is not the starter"
    done
    cp "$ROOT/mm.c" bug.c
    replace_once bug.c "release(block_of(payload));" \
        "{ struct block *freed = release(block_of(payload)); $1; }"
    run 1 mdriver --mm bug.c -D --ops 'a 0 100; a 1 200; a 2 100; f 1'
    has out "$2"
}

test_the_checker_sees_damaged_tags() {
    notices 'freed->header += 2' "too small, or not a multiple"
    notices 'freed->header += 4096' "runs past the end"
    notices 'freed->header |= IN_USE' "header and footer differ"
    notices '*footer_before(first_block()) = 0' "the prologue has been overwritten"
    notices 'epilogue()->header = 0' "the epilogue has been overwritten"
}

test_the_checker_sees_a_missed_merge() {
    notices 'set_tags(next_block(freed), size_of(next_block(freed)), FREE)' "two free blocks touch"
}

test_the_checker_sees_stale_bookmarks() {
    notices 'searches[class_of(size_of(freed))].lowest = epilogue()' "below the bookmark"
    notices 'searches[0].rover = block_of(freed)' "not at the start of a block"
}
