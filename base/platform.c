#define _GNU_SOURCE
#include "base/platform.h"

#include <unistd.h>

uint64_t platform_memory(void) {
#ifdef _SC_PHYS_PAGES
    long pages = sysconf(_SC_PHYS_PAGES);
    return pages > 0 ? (uint64_t)pages * (uint64_t)sysconf(_SC_PAGESIZE) : 0;
#else
    return 0;
#endif
}

#ifdef __linux__

#include <dirent.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>

void platform_die_with_parent(void) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

unsigned platform_cpu_count(void) {
    cpu_set_t set;
    return sched_getaffinity(0, sizeof set, &set) == 0 ? (unsigned)CPU_COUNT(&set) : 1;
}

int platform_current_cpu(void) {
    return sched_getcpu();
}

void platform_pin_to_cpu(int cpu) {
    if (cpu < 0 || cpu >= CPU_SETSIZE)
        return;
    cpu_set_t set;
    CPU_ZERO(&set);
    CPU_SET((size_t)cpu, &set);
    sched_setaffinity(0, sizeof set, &set);
}

void platform_adopt_orphans(void) {
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

/* The line reads "PID (NAME) STATE PARENT ...", and the name may hold anything. */
static long parent_of(long pid) {
    char path[64], line[256];
    snprintf(path, sizeof path, "/proc/%ld/stat", pid);
    FILE *file = fopen(path, "r");
    if (!file)
        return 0;
    line[fread(line, 1, sizeof line - 1, file)] = '\0';
    fclose(file);
    const char *name_end = strrchr(line, ')');
    return name_end && strlen(name_end) > 4 ? strtol(name_end + 4, NULL, 10) : 0;
}

void platform_each_child(void (*visit)(pid_t child, void *context), void *context) {
    DIR *all = opendir("/proc");
    if (!all)
        return;
    for (const struct dirent *entry; (entry = readdir(all));) {
        long pid = strtol(entry->d_name, NULL, 10);
        if (pid > 0 && parent_of(pid) == getpid())
            visit((pid_t)pid, context);
    }
    closedir(all);
}

#else

void platform_adopt_orphans(void) {}

void platform_each_child(void (*visit)(pid_t child, void *context), void *context) {
    (void)visit, (void)context;
}

void platform_die_with_parent(void) {}

unsigned platform_cpu_count(void) {
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 1 ? (unsigned)count : 1;
}

int platform_current_cpu(void) {
    return -1;
}

void platform_pin_to_cpu(int cpu) {
    (void)cpu;
}

#endif
