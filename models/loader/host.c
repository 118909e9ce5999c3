#define _GNU_SOURCE /* dladdr1, dl_iterate_phdr, RTLD_DEFAULT, MAP_32BIT, getopt_long */
#include "models/loader/host.h"

#if HOST_SUPPORTED
#include <dlfcn.h>
#include <errno.h>
#include <getopt.h>
#include <link.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "models/loader/program.h"

/* A stub comes here in the middle of a call, so every register that can hold an argument is kept.
 * The mask 0xe7 is the x87, SSE, AVX and AVX-512 state, which takes 2,688 bytes. */
__asm__(".macro gate name, save, restore\n"
        ".globl \\name; .hidden \\name; .type \\name, @function\n"
        "\\name: push %rbp; mov %rsp, %rbp\n"
        "  .irp r, rax, rdi, rsi, rdx, rcx, r8, r9, r10\n push %\\r\n .endr\n"
        "  sub $2688, %rsp; and $-64, %rsp\n"
        "  lea 512(%rsp), %rdi; mov $8, %ecx; xor %eax, %eax; rep stosq\n"
        "  mov $0xe7, %eax; xor %edx, %edx; \\save (%rsp)\n"
        "  mov 8(%rbp), %edi; call supervisor_enter@PLT; mov %rax, %r11\n"
        "  mov $0xe7, %eax; xor %edx, %edx; \\restore (%rsp)\n"
        "  lea -64(%rbp), %rsp\n"
        "  .irp r, r10, r9, r8, rcx, rdx, rsi, rdi, rax, rbp\n pop %\\r\n .endr\n"
        "  add $8, %rsp; jmp *%r11\n"
        ".endm\n"
        ".pushsection .text\n"
        "gate host_gate_sse, fxsave, fxrstor\n"
        "gate host_gate_avx, xsave, xrstor\n"
        ".popsection");
void host_gate_sse(void);
void host_gate_avx(void);

/* getopt reads the + or - that starts its options only at its first call, which mlab has used. */
static void restart_getopt(char *const *argv, const char *options) {
    static bool restarted;
    int next = optind;
    if (restarted)
        return;
    restarted = true;
    optind = 0;
    (void)getopt(1, argv, options);
    optind = next;
}

static int fresh_getopt(int argc, char *const *argv, const char *options) {
    restart_getopt(argv, options);
    return getopt(argc, argv, options);
}

static int fresh_getopt_long(int argc, char *const *argv, const char *options,
                             const struct option *longs, int *index) {
    restart_getopt(argv, options);
    return getopt_long(argc, argv, options, longs, index);
}

static int fresh_getopt_long_only(int argc, char *const *argv, const char *options,
                                  const struct option *longs, int *index) {
    restart_getopt(argv, options);
    return getopt_long_only(argc, argv, options, longs, index);
}

/* The system's linker takes these from libc_nonshared.a (stat and its kin, before glibc 2.33), so
 * dlsym cannot find them. */
static uint64_t find_own(const char *name) {
    const struct {
        const char *name;
        uint64_t address;
    } own[] = {
        {"atexit", (uint64_t)atexit},
        {"at_quick_exit", (uint64_t)at_quick_exit},
        {"pthread_atfork", (uint64_t)pthread_atfork},
        {"stat", (uint64_t)stat},
        {"fstat", (uint64_t)fstat},
        {"lstat", (uint64_t)lstat},
        {"fstatat", (uint64_t)fstatat},
        {"getopt", (uint64_t)fresh_getopt},
        {"getopt_long", (uint64_t)fresh_getopt_long},
        {"getopt_long_only", (uint64_t)fresh_getopt_long_only},
        {HOST_GATE, (uint64_t)(__builtin_cpu_supports("avx") ? host_gate_avx : host_gate_sse)}};
    for (size_t i = 0; i < COUNT_OF(own); i++)
        if (strcmp(name, own[i].name) == 0)
            return own[i].address;
    return 0;
}

bool host_open(struct error *error) {
    if (!dlsym(RTLD_DEFAULT, "printf"))
        return fail(error, "this needs a build of mlab that links libc dynamically");
    (void)dlopen("libm.so.6", RTLD_NOW | RTLD_GLOBAL);
    (void)dlopen("libgcc_s.so.1", RTLD_NOW | RTLD_GLOBAL);
    return true;
}

uint64_t host_find(const char *name) {
    uint64_t own = find_own(name);
    if (strcmp(name, "__stack_chk_fail_local") == 0)
        name = "__stack_chk_fail";
    if (strcmp(name, "__cpu_model") == 0 || strcmp(name, "__cpu_indicator_init") == 0)
        return (uint64_t)dlvsym(RTLD_DEFAULT, name, "GCC_4.8.0"); /* they have no default version */
    return own ? own : (uint64_t)dlsym(RTLD_DEFAULT, name);
}

struct host_symbol host_describe(const char *name) {
    uint64_t address = host_find(name);
    Dl_info info;
    void *entry = NULL;
    if (!address || !dladdr1((void *)address, &info, &entry, RTLD_DL_SYMENT))
        return (struct host_symbol){0}; /* or it is thread-local, like errno */
    const Elf64_Sym *symbol = entry;
    bool is_variable = symbol && ELF64_ST_TYPE(symbol->st_info) == STT_OBJECT;
    return (struct host_symbol){address, is_variable, is_variable ? symbol->st_size : 0};
}

/* Without MAP_FIXED the address is a wish, which is granted unless something is there. */
void *host_map(uint64_t address, size_t size, bool low) {
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (low && !address ? MAP_32BIT : 0);
    void *pages = mmap((void *)address, size, PROT_READ | PROT_WRITE, flags, -1, 0);
    if (pages == MAP_FAILED)
        return NULL;
    if (!address || pages == (void *)address)
        return pages;
    munmap(pages, size);
    errno = EEXIST;
    return NULL;
}

struct library {
    uint64_t base;
    bool is_mlab;
    uint64_t dynamic[DT_NUM];    /* by tag */
    uint64_t guarded, unguarded; /* the pages that became read-only once it was linked */
};

static const void *table_of(const struct library *library, int tag) {
    uint64_t address = library->dynamic[tag];
    return (const void *)(address < library->base ? library->base + address : address);
}

static void relink_table(const struct library *library, int tag, int size_tag,
                         host_redirect *redirect) {
    const Elf64_Rela *fields = table_of(library, tag);
    const Elf64_Sym *symbols = table_of(library, DT_SYMTAB);
    const char *names = table_of(library, DT_STRTAB);
    for (size_t i = 0; i < library->dynamic[size_tag] / sizeof *fields; i++) {
        uint64_t type = ELF64_R_TYPE(fields[i].r_info);
        if (type != R_X86_64_GLOB_DAT && type != R_X86_64_JUMP_SLOT)
            continue;
        uint64_t *slot = (uint64_t *)(library->base + fields[i].r_offset);
        *slot = redirect(names + symbols[ELF64_R_SYM(fields[i].r_info)].st_name, *slot,
                         library->is_mlab);
    }
}

static void read_segment(struct library *library, const Elf64_Phdr *segment) {
    uint64_t start = library->base + segment->p_vaddr;
    if (segment->p_type == PT_GNU_RELRO) {
        library->guarded = start / PAGE * PAGE;
        library->unguarded = (start + segment->p_memsz) / PAGE * PAGE;
    }
    if (segment->p_type == PT_DYNAMIC)
        for (const Elf64_Dyn *entry = (const Elf64_Dyn *)start; entry->d_tag; entry++)
            if (entry->d_tag < DT_NUM)
                library->dynamic[entry->d_tag] = entry->d_un.d_val;
}

static int relink_library(struct dl_phdr_info *info, size_t size, void *context) {
    (void)size;
    host_redirect **redirect = context;
    struct library library = {info->dlpi_addr, .is_mlab = !*info->dlpi_name};
    for (size_t i = 0; i < info->dlpi_phnum; i++)
        read_segment(&library, &info->dlpi_phdr[i]);
    size_t guarded = library.unguarded - library.guarded;
    if (mprotect((void *)library.guarded, guarded, PROT_READ | PROT_WRITE) != 0)
        return -1;
    relink_table(&library, DT_RELA, DT_RELASZ, *redirect);
    relink_table(&library, DT_JMPREL, DT_PLTRELSZ, *redirect);
    return mprotect((void *)library.guarded, guarded, PROT_READ);
}

bool host_relink(host_redirect *redirect, struct error *error) {
    return dl_iterate_phdr(relink_library, &redirect) == 0 ||
           fail_errno(error, "cannot relink the C library");
}

void host_reset(char *name) {
    char *slash = strrchr(name, '/');
    program_invocation_name = name;
    program_invocation_short_name = slash ? slash + 1 : name;
    optind = opterr = 1;
    optopt = '?';
    optarg = NULL;
    while (dlerror()) /* frees the last message, before the program can replace free */
        continue;
}

#else

bool host_open(struct error *error) {
#if defined(__x86_64__) && defined(__LP64__) && defined(__linux__)
    return fail(error, "this needs glibc, and mlab was built with another C library");
#else
    return fail(error, "this needs x86-64 Linux with glibc, and mlab was built for another system");
#endif
}

uint64_t host_find(const char *name) {
    (void)name;
    return 0;
}

struct host_symbol host_describe(const char *name) {
    return (struct host_symbol){.address = host_find(name)};
}

void *host_map(uint64_t address, size_t size, bool low) {
    (void)address, (void)size, (void)low;
    return NULL;
}

bool host_relink(host_redirect *redirect, struct error *error) {
    (void)redirect;
    return host_open(error);
}

void host_reset(char *name) {
    (void)name;
}

#endif
