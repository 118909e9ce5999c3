#include "report/machine.h"

#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/lines.h"
#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"

#if defined __clang__
#define COMPILER "clang " __clang_version__
#elif defined __GNUC__
#define COMPILER "gcc " __VERSION__
#else
#define COMPILER NULL
#endif

enum { MOST_CACHES = 8 };

/* What follows the label on the first line that starts with it, to be freed; or NULL. */
static char *labelled(const char *path, const char *label) {
    struct lines lines;
    struct error ignored;
    char *value = NULL;
    if (!lines_open(&lines, path, &ignored))
        return NULL;
    while (!value && lines_next(&lines, &ignored)) {
        if (!starts_with(lines.text, label))
            continue;
        const char *rest = lines.text + strlen(label);
        value = xstrdup(rest + strspn(rest, " \t:"));
    }
    lines_close(&lines);
    return value;
}

/* arm64 gives numbers in place of a name. */
static char *cpu_name(void) {
    char *name = labelled("/proc/cpuinfo", "model name");
    if (name)
        return name;
    char *maker = labelled("/proc/cpuinfo", "CPU implementer");
    char *part = labelled("/proc/cpuinfo", "CPU part");
    name = maker && part ? xformat("implementer %s, part %s", maker, part) : NULL;
    free(maker);
    free(part);
    return name;
}

static char *cache_fact(int index, const char *fact) {
    char path[80];
    snprintf(path, sizeof path, "/sys/devices/system/cpu/cpu0/cache/index%d/%s", index, fact);
    return labelled(path, "");
}

static bool cache_fact_is(int index, const char *fact, const char *wanted) {
    char *value = cache_fact(index, fact);
    bool same = value && strcmp(value, wanted) == 0;
    free(value);
    return same;
}

static void put_cache(struct json_writer *json, const char *key, const char *level,
                      const char *type) {
    int index = 0;
    while (index < MOST_CACHES &&
           !(cache_fact_is(index, "level", level) && cache_fact_is(index, "type", type)))
        index++;
    char *size = index < MOST_CACHES ? cache_fact(index, "size") : NULL;
    uint64_t bytes;
    if (size && parse_size(size, &bytes))
        json_put_count(json, key, bytes);
    else
        json_put_null(json, key);
    free(size);
}

static void put_libc(struct json_writer *json) {
    char name[64] = "";
#ifdef _CS_GNU_LIBC_VERSION
    confstr(_CS_GNU_LIBC_VERSION, name, sizeof name);
#endif
    json_put_string(json, "libc", *name ? name : NULL);
}

void put_machine_json(struct json_writer *json, const char *key) {
    struct utsname system;
    char *cpu = cpu_name();
    json_begin_object(json, key);
    json_put_string(json, "cpu", cpu);
    json_put_string(json, "architecture", uname(&system) >= 0 ? system.machine : NULL);
    put_cache(json, "l1d", "1", "Data");
    put_cache(json, "l1i", "1", "Instruction");
    put_cache(json, "l2", "2", "Unified");
    put_cache(json, "l3", "3", "Unified");
    json_put_string(json, "compiler", COMPILER);
    put_libc(json);
    json_end_object(json);
    free(cpu);
}
