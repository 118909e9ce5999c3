/* Most files for the classic lab were written for 4-byte pointers, and have no other fault. */
#include <stdlib.h>

#include "driver/diagnose/diagnose.h"

static bool passes(struct subject *narrow, const struct failure *failure) {
    struct plan plan;
    struct error ignored;
    if (!failure->trace || !plan_make(failure->trace, &plan, &ignored))
        return false;
    struct trial trial;
    trial_prepare(&trial, narrow, &plan, &failure->settings);
    trial.quiet = true;
    bool passed = trial_check_once(&trial, &ignored) == ENDED_WELL;
    plan_free(&plan);
    return passed;
}

bool explain_by_pointer_width(struct run *run, const struct failures *failures) {
    const struct subject *wide = run->subject;
    if (wide->lab != &LABS[LAB_CLASSIC] || wide->m32 || sizeof(void *) == 4)
        return false;
    struct error error;
    if (!compiler_has_32_bits(&error)) {
        strings_add(&run->notes,
                    "The classic lab was built as 32-bit, and many of its files need "
                    "that. --m32 would show if this one does, but %s.",
                    error.text);
        return false;
    }
    struct subject narrow = {.name = xstrdup(wide->name),
                             .kind = SUBJECT_FILE,
                             .path = xstrdup(wide->path),
                             .m32 = true,
                             .unseen = true};
    bool explained = subject_open(&narrow, &error) == COMPILED;
    narrow.has_hung = wide->has_hung;
    for (size_t i = 0; explained && i < failures->count; i++)
        explained = passes(&narrow, failures->items[i]);
    if (explained)
        strings_add(&run->notes,
                    "%s fails as 64-bit and passes as 32-bit: it counts on pointers "
                    "of 4 bytes, as the classic lab had them. Run it with --m32.",
                    wide->path);
    subject_free(&narrow);
    return explained;
}
