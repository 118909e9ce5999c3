/* The malloc family, with glibc's behaviour at the edges. Everything here that is not marked
 * OUT_OF_LINE takes no lock when the thread's cache can serve it. docs/engineers.md has the design.
 */
#include "preload/malloc/calls.h"

#include <errno.h>

#include "preload/malloc/mappings.h"
#include "preload/malloc/thread.h"

static void *refuse(int reason) {
    errno = reason;
    return NULL;
}

/* ---- Taking ---- */

OUT_OF_LINE void *take_slowly(size_t request, size_t alignment, bool zeroed) {
    bool possible = request <= MAX_REQUEST && alignment <= MAX_REQUEST;
    void *payload = possible ? thread_take(request, alignment, zeroed) : NULL;
    return payload ? payload : refuse(ENOMEM);
}

HOT void *take(size_t request) {
    if (LIKELY(request <= MAX_SMALL)) {
        struct stack *stack = my_stack(class_holding(request));
        if (LIKELY(stack->top))
            return stack_pop(stack);
    } else if (request <= MAX_CLASS_SIZE) {
        struct stack *stack = my_stack(class_holding(request));
        size_t capacity = stack->top ? capacity_of(stack->top) : 0;
        if (LIKELY(capacity >= request))
            return seal(stack_pop(stack), capacity);
    }
    return take_slowly(request, GRANULE, false);
}

/* ---- Giving ---- */

OUT_OF_LINE _Noreturn void reject(const char *call, const void *payload) {
    misuse(call, payload, payload == self.last_freed ? FREED_TWICE : NOT_OURS);
}

HOT void cache(void *payload, size_t class) {
    struct stack *stack = my_stack(class);
    if (UNLIKELY(stack->top == payload))
        misuse("free", payload, FREED_TWICE);
    if (LIKELY(stack->room))
        stack_push(stack, payload);
    else
        thread_give(payload, class);
}

OUT_OF_LINE void give_headed(void *payload) {
    enum kind kind = kind_of(payload);
    if (UNLIKELY(kind == KIND_UNKNOWN))
        reject("free", payload);
    self.last_freed = payload;
    header_of(payload)->seal = 0;
    if (LIKELY(kind == KIND_TAGGED))
        cache(payload, class_of_tagged(capacity_of(payload)));
    else
        mapping_give(payload);
}

HOT void give(void *payload) {
    size_t class = class_of_slot(payload);
    if (LIKELY(class))
        cache(payload, class);
    else if (payload)
        give_headed(payload);
}

/* ---- Resizing ---- */

HOT void *move(void *payload, size_t capacity, size_t request) {
    void *moved = take(request);
    if (!moved)
        return request <= capacity ? payload : NULL;
    memcpy(moved, payload, smaller(capacity, request));
    give(payload);
    return moved;
}

/* A block that grows by a small step gets room for more of them. */
static void *resize_tagged(void *payload, size_t request) {
    size_t capacity = capacity_of(payload);
    if (request <= capacity && request >= capacity - capacity / 4)
        return payload;
    size_t wanted = request > capacity ? larger(request, capacity + capacity / 4) : request;
    bool stays_tagged = wanted > MAX_SMALL && wanted < MIN_MAPPED;
    if (stays_tagged && zone_resize_block(payload, round_up(wanted, GRANULE)))
        return payload;
    return move(payload, capacity, wanted);
}

/* The system cannot move a mapping that the program has split, as by mprotect. */
static void *resize_mapped(void *payload, size_t request) {
    if (request < MIN_MAPPED_ZEROS)
        return move(payload, capacity_of(payload), request);
    void *resized = mapping_resize(payload, request);
    if (!resized) {
        thread_trim();
        resized = mapping_resize(payload, request);
    }
    return resized ? resized : move(payload, capacity_of(payload), request);
}

OUT_OF_LINE void *resize_headed(void *payload, size_t request) {
    enum kind kind = kind_of(payload);
    if (kind == KIND_UNKNOWN)
        reject("realloc", payload);
    if (request > MAX_REQUEST)
        return refuse(ENOMEM);
    void *resized = (kind == KIND_TAGGED ? resize_tagged : resize_mapped)(payload, request);
    thread_note_growth();
    return resized;
}

HOT void *resize(void *payload, size_t request) {
    if (!payload)
        return take(request);
    if (UNLIKELY(request == 0)) {
        give(payload);
        return NULL;
    }
    size_t class = class_of_slot(payload), capacity = class_size(class);
    if (!class)
        return resize_headed(payload, request);
    if (UNLIKELY(my_stack(class)->top == payload))
        misuse("realloc", payload, FREED_TWICE);
    bool fits = request <= capacity && request + GRANULE > capacity / 2;
    return fits ? payload : move(payload, capacity, request);
}

/* ---- The calls ---- */

void *malloc(size_t size) {
    return take(size);
}

void free(void *payload) {
    give(payload);
}

void free_sized(void *payload, size_t size) {
    (void)size;
    give(payload);
}

void free_aligned_sized(void *payload, size_t alignment, size_t size) {
    (void)alignment, (void)size;
    give(payload);
}

void *calloc(size_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes))
        return refuse(ENOMEM);
    if (UNLIKELY(bytes >= MIN_MAPPED_ZEROS))
        return take_slowly(bytes, GRANULE, true);
    void *payload = take(bytes);
    return payload ? memset(payload, 0, bytes) : NULL;
}

void *realloc(void *payload, size_t size) {
    return resize(payload, size);
}

static bool is_power_of_two(size_t number) {
    return number != 0 && (number & (number - 1)) == 0;
}

static void *take_aligned(size_t alignment, size_t request) {
    return alignment <= GRANULE ? take(request) : take_slowly(request, alignment, false);
}

void *aligned_alloc(size_t alignment, size_t size) {
    return is_power_of_two(alignment) ? take_aligned(alignment, size) : refuse(EINVAL);
}

int posix_memalign(void **result, size_t alignment, size_t size) {
    if (!is_power_of_two(alignment) || alignment < sizeof(void *))
        return EINVAL;
    void *payload = take_aligned(alignment, size);
    if (!payload)
        return ENOMEM;
    *result = payload;
    return 0;
}

/* It alone rounds an alignment up to a power of two. */
void *memalign(size_t alignment, size_t size) {
    if (alignment > SIZE_MAX / 2 + 1)
        return refuse(EINVAL);
    return take_aligned((size_t)bit(floor_log2(larger(alignment, 2) - 1) + 1), size);
}

void *valloc(size_t size) {
    return take_aligned(system_page_size(), size);
}

void *pvalloc(size_t size) {
    size_t page = system_page_size();
    return size > MAX_REQUEST ? refuse(ENOMEM)
                              : take_aligned(page, round_up(larger(size, 1), page));
}

size_t malloc_usable_size(void *payload) {
    size_t class = class_of_slot(payload);
    if (class || !payload)
        return class_size(class);
    if (kind_of(payload) == KIND_UNKNOWN)
        reject("malloc_usable_size", payload);
    return capacity_of(payload);
}

int malloc_trim(size_t pad) {
    (void)pad;
    thread_trim();
    return 1;
}
