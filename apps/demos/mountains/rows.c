#include "demos/mountains/relief.h"

#include "platform.h"

#include <stdatomic.h>

enum { THREAD_LIMIT = 16, ROWS_A_TURN = 16, ROWS_A_THREAD = 256 };

typedef struct Rows {
    RowWork *work;
    const void *context;
    uint32_t count;
    atomic_uint next;
} Rows;

static void *take_turns(void *argument) {
    Rows *rows = argument;
    for (uint32_t first; (first = atomic_fetch_add(&rows->next, ROWS_A_TURN)) < rows->count;)
        for (uint32_t row = first; row < first + ROWS_A_TURN && row < rows->count; row++)
            rows->work(rows->context, row);
    return NULL;
}

void for_each_row(uint32_t rows, RowWork *work, const void *context) {
    Rows shared = {work, context, rows};
    size_t helpers = processor_count() - 1;
    Thread *threads[THREAD_LIMIT];
    size_t started = 0;
    while (started < helpers && started < THREAD_LIMIT && (started + 1) * ROWS_A_THREAD < rows &&
           (threads[started] = thread_start(take_turns, &shared)))
        started++;
    take_turns(&shared);
    while (started > 0)
        thread_join(threads[--started]);
}
