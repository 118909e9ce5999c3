#define _GNU_SOURCE
#include "base/platform.h"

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
