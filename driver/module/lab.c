#include "driver/module/lab.h"

#include <ctype.h>
#include <string.h>

const struct lab LABS[LAB_COUNT] = {
    [LAB_OURS] = {"malloclab", "this lab", 16, 100, CONTRACT_WHOLE},
    [LAB_CLASSIC] = {"classic", "the classic CS:APP lab", 8, 20, CONTRACT_CLASSIC},
    [LAB_2013] = {"cmu2013", "cmu2013, CMU's lab of 2009-15", 8, 100, CONTRACT_NULLS},
    [LAB_2019] = {"cmu2019", "cmu2019, CMU's lab of 2016 on", 16, 100, CONTRACT_NULLS},
    [LAB_PENN_STATE] = {"pennstate", "Penn State's form of cmu2019", 16, 100, CONTRACT_NULLS},
};

struct token {
    const char *text;
    size_t length; /* 0 at the end */
};

/* A declaration at file scope, as far as it has been read. */
struct declaration {
    struct token name;
    enum c_type type, parameter;
    bool is_static, in_parameters;
};

struct scan {
    struct dialect dialect;
    bool uses_our_alignment, uses_mm_sbrk, renames_malloc;
};

static bool is(struct token token, const char *text) {
    return token.length == strlen(text) && memcmp(token.text, text, token.length) == 0;
}

static bool in_word(char c) {
    return isalnum((unsigned char)c) || c == '_';
}

/* Lines that start with # are the preprocessor's own. */
static struct token token_after(struct token previous) {
    const char *start = previous.text + previous.length;
    while (isspace((unsigned char)*start) || *start == '#')
        start += *start == '#' ? strcspn(start, "\n") : 1;
    const char *end = start + (*start != '\0');
    if (*start == '"' || *start == '\'') {
        while (*end && *end != *start && *end != '\n')
            end += *end == '\\' && end[1] ? 2 : 1;
        end += *end != '\0';
    }
    while (in_word(*start) && in_word(*end))
        end++;
    return (struct token){start, (size_t)(end - start)};
}

static enum c_type with_token(enum c_type type, struct token token) {
    if (is(token, "void"))
        return C_VOID;
    if (is(token, "int"))
        return type == C_ABSENT ? C_INT : C_OTHER;
    if (is(token, "bool") || is(token, "_Bool"))
        return C_BOOL;
    if (is(token, "const"))
        return type == C_ABSENT ? C_TEXT : C_OTHER; /* our checker's `const char *` */
    if (is(token, "unsigned") || is(token, "long") || is(token, "size_t") || is(token, ","))
        return C_OTHER;
    return is(token, "*") && type != C_TEXT ? C_OTHER : type;
}

static void note_definition(struct dialect *dialect, const struct declaration *function) {
    if (function->is_static)
        return;
    dialect->has_malloc |= is(function->name, "mm_malloc");
    dialect->has_free |= is(function->name, "mm_free");
    dialect->has_realloc |= is(function->name, "mm_realloc");
    dialect->has_calloc |= is(function->name, "mm_calloc");
    if (is(function->name, "mm_init"))
        dialect->init = function->type == C_BOOL ? C_BOOL : C_INT;
    if (is(function->name, "mm_checkheap")) {
        dialect->check = function->type == C_ABSENT ? C_OTHER : function->type;
        dialect->check_parameter = function->parameter == C_ABSENT ? C_VOID : function->parameter;
    }
}

static void read_at_file_scope(struct scan *scan, struct declaration *current, struct token token) {
    if (is(token, "{"))
        note_definition(&scan->dialect, current);
    if (is(token, "{") || is(token, ";")) {
        *current = (struct declaration){0};
    } else if (current->name.length > 0) {
        if (current->in_parameters)
            current->parameter = with_token(current->parameter, token);
        current->in_parameters &= !is(token, ")");
    } else if (strncmp(token.text, "mm_", 3) == 0 && is(token_after(token), "(")) {
        current->name = token;
        current->in_parameters = true;
    } else {
        current->is_static |= is(token, "static");
        current->type = with_token(current->type, token);
        scan->dialect.has_team |= is(token, "team") && !current->is_static;
    }
}

/* Our own marks come first, so that a file grown from our starter stays ours. */
static int lab_of(const struct scan *scan) {
    const struct dialect *dialect = &scan->dialect;
    if (scan->uses_our_alignment || dialect->check == C_TEXT)
        return LAB_OURS;
    if (dialect->init == C_BOOL)
        return scan->uses_mm_sbrk ? LAB_PENN_STATE : LAB_2019;
    if (dialect->has_team)
        return LAB_CLASSIC;
    if (scan->renames_malloc || (dialect->has_calloc && dialect->check_parameter == C_INT))
        return LAB_2013;
    return dialect->has_calloc ? LAB_OURS : LAB_CLASSIC;
}

struct dialect dialect_of(const char *preprocessed) {
    struct scan scan = {0};
    struct declaration current = {0};
    long depth = 0;
    for (struct token token = {preprocessed, 0}; (token = token_after(token)).length > 0;) {
        scan.uses_our_alignment |= is(token, "MM_ALIGNMENT");
        scan.uses_mm_sbrk |= is(token, "mm_sbrk");
        scan.renames_malloc |= is(token, "mlab_probe") && is(token_after(token), "mm_malloc");
        if (depth == 0)
            read_at_file_scope(&scan, &current, token);
        depth += is(token, "{") - is(token, "}");
    }
    int lab = lab_of(&scan);
    scan.dialect.lab = &LABS[lab];
    if (lab == LAB_CLASSIC || scan.dialect.check == C_OTHER ||
        (scan.dialect.check_parameter != C_VOID && scan.dialect.check_parameter != C_INT))
        scan.dialect.check = C_ABSENT; /* there is no agreed way to call it */
    return scan.dialect;
}
