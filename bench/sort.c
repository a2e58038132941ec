/* Times the sort on random keys: tussock-bench-sort [TIER] */
#include "bench.h"

#include <tussock/sort.h>

enum { TIMED_SORTS = 21, MOST_PAIRS = 10000000 };

static int compare_times(const void *first, const void *second) {
    double a = *(const double *)first;
    double b = *(const double *)second;
    return (a > b) - (a < b);
}

static double sort_once(tuss_sorter *sorter, const tuss_pair *pairs, size_t count) {
    double milliseconds;
    need(tuss_sorter_write(sorter, pairs, count));
    need(tuss_sorter_sort(sorter));
    need(tuss_sorter_get_time(sorter, &milliseconds));
    return milliseconds;
}

static void time_sorts(tuss_device *device, const tuss_pair *pairs, size_t count, double wake_ms) {
    tuss_sorter *sorter;
    need(tuss_sorter_create(device, count, &sorter));
    for (double start = now_ms(); now_ms() < start + wake_ms;)
        sort_once(sorter, pairs, count);
    double times[TIMED_SORTS];
    for (size_t i = 0; i < TIMED_SORTS; i++)
        times[i] = sort_once(sorter, pairs, count);
    qsort(times, TIMED_SORTS, sizeof *times, compare_times);
    (void)printf("%10zu %10.3f %10.3f\n", count, times[TIMED_SORTS / 2], times[0]);
    tuss_sorter_destroy(sorter);
}

int main(int count, char **arguments) {
    tuss_device *device = open_device(count > 1 ? arguments[1] : NULL);
    tuss_pair *pairs = allocate(MOST_PAIRS, sizeof *pairs);
    uint64_t state = 1;
    for (uint32_t i = 0; i < MOST_PAIRS; i++)
        pairs[i] = (tuss_pair){next_random(&state), i};
    (void)printf("%10s %10s %10s\n", "pairs", "median ms", "least ms");
    for (size_t size = 10; size <= MOST_PAIRS; size *= 10)
        time_sorts(device, pairs, size, size == 10 ? WAKE_MS : 0);
    free(pairs);
    tuss_device_destroy(device);
    return EXIT_SUCCESS;
}
