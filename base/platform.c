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

#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>

void platform_die_with_parent(void) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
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

#else

void platform_die_with_parent(void) {}

int platform_current_cpu(void) {
    return -1;
}

void platform_pin_to_cpu(int cpu) {
    (void)cpu;
}

#endif
