#include "trace/import/valgrind_call.h"

#include <string.h>

#include "base/memory.h"
#include "trace/import/log.h"

enum { MOST_ARGUMENTS = 3 };

/* A name that ends in * stands for all that start so. Each letter of `arguments` is one of them:
 * p is the block, n a factor of the size, and - of no concern, as are any further ones. */
static const struct function {
    const char *name, *arguments;
    enum call_effect effect;
} FUNCTIONS[] = {
    {"malloc", "n", CALL_ALLOCATES},
    {"free*", "p", CALL_FREES},
    {"realloc", "pn", CALL_ALLOCATES},
    {"calloc", "nn", CALL_ALLOCATES},
    {"_Znw*", "n", CALL_ALLOCATES}, /* new */
    {"_Zdl*", "p", CALL_FREES},     /* delete */
    {"_Zna*", "n", CALL_ALLOCATES}, /* new[] */
    {"_Zda*", "p", CALL_FREES},     /* delete[] */
    {"reallocarray", "pnn", CALL_ALLOCATES},
    {"memalign", "-n", CALL_ALLOCATES},
    {"aligned_alloc", "-n", CALL_ALLOCATES},
    {"posix_memalign", "--n", CALL_ALLOCATES},
    {"cfree", "p", CALL_FREES},
    {"__builtin_new", "n", CALL_ALLOCATES},
    {"__builtin_vec_new", "n", CALL_ALLOCATES},
    {"__builtin_delete", "p", CALL_FREES},
    {"__builtin_vec_delete", "p", CALL_FREES},
    {"malloc_usable_size", "p", CALL_ASKS},
    {"mallinfo*", "", CALL_IDLES},
};

static const char *after_name(const char *text) {
    while (*text == '_' || (*text >= '0' && *text <= '9') ||
           ((*text | 0x20) >= 'a' && (*text | 0x20) <= 'z'))
        text++;
    return text;
}

static const struct function *function_named(const char *text, size_t length) {
    for (const struct function *f = FUNCTIONS; f < FUNCTIONS + COUNT_OF(FUNCTIONS); f++) {
        size_t same = 0;
        while (same < length && f->name[same] == text[same])
            same++;
        if (f->name[same] == '*' || (same == length && !f->name[same]))
            return f;
    }
    return NULL;
}

/* Older versions label some arguments, as in "al 64, size 100". */
static const char *after_argument(const char *text, uint64_t *value) {
    text = after_blanks(text);
    if (*text > '9')
        text = after_blanks(after_name(text));
    return after_number(text, value);
}

/* From the opening bracket to after the closing one; NULL if that is not a list of numbers. */
static const char *after_arguments(const char *text, uint64_t *values, size_t *count) {
    if (text[0] == '(' && text[1] == ')')
        return text + 2;
    while (text && *text == (*count ? ',' : '(') && *count < MOST_ARGUMENTS)
        text = after_argument(text + 1, &values[(*count)++]);
    return text && *count && *text == ')' ? text + 1 : NULL;
}

static struct valgrind_call call_of(const struct function *function, const uint64_t *values) {
    struct valgrind_call call = {function->effect, .size = function->effect == CALL_ALLOCATES};
    for (size_t i = 0; function->arguments[i]; i++) {
        if (function->arguments[i] == 'p')
            call.old = values[i];
        if (function->arguments[i] == 'n' &&
            __builtin_mul_overflow(call.size, values[i], &call.size))
            return (struct valgrind_call){CALL_OVERFLOWS, .size = UINT64_MAX};
    }
    call.resizes = call.effect == CALL_ALLOCATES && function->arguments[0] == 'p';
    if (call.effect == CALL_ASKS && !call.old)
        call.effect = CALL_IDLES;
    return call;
}

const char *after_valgrind_call(const char *text, struct valgrind_call *call) {
    const char *bracket = after_name(text);
    const struct function *function = function_named(text, (size_t)(bracket - text));
    if (!function || (*bracket && *bracket != '('))
        return NULL;
    uint64_t values[MOST_ARGUMENTS] = {0};
    size_t count = 0;
    const char *end = after_arguments(bracket, values, &count);
    if (end && count == 0 && *function->arguments)
        return NULL; /* the warning "realloc() with size 0" */
    bool whole = end && count >= strlen(function->arguments);
    *call = whole ? call_of(function, values) : (struct valgrind_call){.effect = CALL_GARBLED};
    return whole ? end : bracket;
}
