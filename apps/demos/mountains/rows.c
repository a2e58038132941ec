#include "demos/mountains/relief.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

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
    long helpers = sysconf(_SC_NPROCESSORS_ONLN) - 1;
    pthread_t threads[THREAD_LIMIT];
    long started = 0;
    while (started < helpers && started < THREAD_LIMIT && (started + 1) * ROWS_A_THREAD < rows &&
           pthread_create(&threads[started], NULL, take_turns, &shared) == 0)
        started++;
    take_turns(&shared);
    while (started > 0)
        pthread_join(threads[--started], NULL);
}
