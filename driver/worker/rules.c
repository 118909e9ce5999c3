/* Where a module's forbidden calls land. Only a call that is really made breaks a rule. */
#include "driver/module/intercepted.h"
#include "driver/worker/worker.h"
#include "memlib.h"

void break_rule(enum rule rule, const char *call) {
    worker.mailbox->verdict.detail = (int32_t)rule;
    worker_fail_saying(FAIL_RULE, call);
}

#define FORBID(name, rule)                                                                         \
    EXPORTED void __wrap_##name(void);                                                             \
    void __wrap_##name(void) {                                                                     \
        break_rule(rule, #name);                                                                   \
    }
FORBIDDEN_CALLS(FORBID)

#define FORBID_ONCE_GROWN(name)                                                                    \
    EXPORTED void __wrap_##name(void);                                                             \
    void __wrap_##name(void) {                                                                     \
        if (mem_heapsize() > 0)                                                                    \
            break_rule(RULE_BREAK, #name);                                                         \
    }
RESETTING_CALLS(FORBID_ONCE_GROWN)
