/* musl-gcc on a glibc system links an unwinder that was built for glibc, and that finds unwind
 * tables by _dl_find_object. This is that call, for a libc without it. */
#define _GNU_SOURCE
#include <stdint.h>

#if defined __linux__ && !defined __GLIBC__ && UINTPTR_MAX > UINT32_MAX
#include <link.h>
#include <stdbool.h>

/* How glibc's struct dl_find_object begins. */
struct found_object {
    unsigned long long flags;
    uintptr_t start, end, link_map, unwind_tables;
};

static int look_in(struct dl_phdr_info *object, size_t size, void *argument) {
    (void)size;
    struct found_object *found = argument;
    bool holds = false;
    found->unwind_tables = 0;
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        uintptr_t start = object->dlpi_addr + segment->p_vaddr;
        holds |= segment->p_type == PT_LOAD && found->start - start < segment->p_memsz;
        if (segment->p_type == PT_GNU_EH_FRAME)
            found->unwind_tables = start;
    }
    return holds;
}

int _dl_find_object(void *address, struct found_object *found);
int _dl_find_object(void *address, struct found_object *found) {
    *found = (struct found_object){.start = (uintptr_t)address, .end = (uintptr_t)address + 1};
    return dl_iterate_phdr(look_in, found) ? 0 : -1;
}
#endif
