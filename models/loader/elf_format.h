/* As much of the ELF-64 format as an object file needs, since <elf.h> is not everywhere. */
#ifndef MODELS_LOADER_ELF_FORMAT_H
#define MODELS_LOADER_ELF_FORMAT_H

#include <stdint.h>

struct elf_header {
    uint8_t magic[4], word_size, byte_order, more[10];
    uint16_t type, machine;
    uint32_t version;
    uint64_t entry, segments, sections;
    uint32_t flags;
    uint16_t size, segment_size, segment_count, section_size, section_count, names;
};

struct elf_section {
    uint32_t name, type;
    uint64_t flags, address, offset, size;
    uint32_t link, info;
    uint64_t align, entry_size;
};

struct elf_symbol {
    uint32_t name;
    uint8_t info, visibility; /* info is binding << 4 | type */
    uint16_t section;
    uint64_t value, size;
};

struct elf_relocation {
    uint64_t offset;
    uint32_t type, symbol;
    uint64_t addend;
};

enum { ELFCLASS64 = 2, ELFDATA2LSB = 1, ET_REL = 1, EM_X86_64 = 62 };
enum { SHT_SYMTAB = 2, SHT_STRTAB = 3, SHT_RELA = 4, SHT_NOTE = 7, SHT_NOBITS = 8, SHT_REL = 9 };
enum { SHT_INIT_ARRAY = 14, SHT_FINI_ARRAY = 15, SHT_PREINIT_ARRAY = 16 };
enum { SHF_WRITE = 1, SHF_ALLOC = 2, SHF_EXECINSTR = 4, SHF_GROUP = 0x200, SHF_TLS = 0x400 };
enum { SHN_UNDEF = 0, SHN_ABS = 0xfff1, SHN_COMMON = 0xfff2 };
enum { STB_LOCAL = 0, STB_WEAK = 2, STT_FUNC = 2, STT_SECTION = 3, STT_GNU_IFUNC = 10 };
enum { STV_INTERNAL = 1, STV_HIDDEN = 2 };

#endif
