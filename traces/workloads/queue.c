/* A priority queue, for the compiler and the assembler to work on. */
#include <stddef.h>

struct queue {
    int items[256];
    size_t count;
};

void queue_push(struct queue *queue, int item);

void queue_push(struct queue *queue, int item) {
    size_t i = queue->count++;
    for (; i > 0 && queue->items[(i - 1) / 2] > item; i = (i - 1) / 2)
        queue->items[i] = queue->items[(i - 1) / 2];
    queue->items[i] = item;
}
