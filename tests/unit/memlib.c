#include "memlib.h"
#include "tests/check.h"

TEST(the_break_moves_up_to_the_limit_and_never_back) {
    CHECK_EQ(mem_init_limit(10000), 0);
    char *start = mem_sbrk(0);
    CHECK(start == mem_heap_lo() && (uintptr_t)start % mem_pagesize() == 0);
    CHECK(mem_sbrk(9999) == start);
    CHECK(mem_heap_hi() == start + 9998);
    CHECK(mem_sbrk(2) == (void *)-1 && mem_sbrk(-1) == (void *)-1);
    CHECK(mem_sbrk(INTPTR_MAX) == (void *)-1);
    CHECK(mem_sbrk(1) == start + 9999);
    CHECK_EQ(mem_heapsize(), 10000);
    mem_reset_brk();
    CHECK(mem_sbrk(8) == start);
    mem_deinit();
}

TEST(short_reads_and_writes_touch_only_their_bytes) {
    char bytes[8] = "abcdefg";
    mem_write(bytes + 1, mem_read("XYZ", 2), 2);
    CHECK_TEXT(bytes, "aXYdefg");
}
