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
    trial.voice = VOICE_NEVER;
    bool passed = trial_check_once(&trial, &ignored) == ENDED_WELL;
    plan_free(&plan);
    return passed;
}

/* How many of the failures are gone in a 32-bit build. If the first is not, none is looked for. */
static size_t count_cured(const struct subject *wide, const struct failures *failures) {
    struct subject narrow = {.name = xstrdup(wide->name),
                             .kind = SUBJECT_FILE,
                             .path = xstrdup(wide->path),
                             .m32 = true,
                             .unseen = true,
                             .has_hung = wide->has_hung};
    struct error ignored;
    size_t cured =
        subject_open(&narrow, &ignored) == COMPILED && passes(&narrow, failures->items[0]);
    for (size_t i = 1; cured > 0 && i < failures->count; i++)
        cured += passes(&narrow, failures->items[i]);
    subject_free(&narrow);
    return cured;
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
    size_t cured = count_cured(wide, failures);
    if (cured == failures->count)
        strings_add(&run->notes,
                    "%s fails as 64-bit and passes as 32-bit: it counts on pointers "
                    "of 4 bytes, as the classic lab had them. Run it with --m32.",
                    wide->path);
    else if (cured > 0)
        strings_add(&run->notes,
                    "Of these %zu failures as 64-bit, %zu are gone when %s is built as "
                    "32-bit, as the classic lab had it. Run it with --m32, to see the rest.",
                    failures->count, cured, wide->path);
    return cured == failures->count;
}
