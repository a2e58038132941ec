/* A scratch folder, and a host that records its log and counts its allocations. */
#ifndef TESTS_IO_SUPPORT_H
#define TESTS_IO_SUPPORT_H

#include "base/host.h"
#include "support/data.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>

#include <cmocka.h>

enum { LOG_LEVELS = TUSS_LOG_NOTICE + 1 };

typedef struct Observed {
    atomic_int counts[LOG_LEVELS];
    char first[LOG_LEVELS][2048];
    atomic_long allocations, live_blocks, largest_block;
    atomic_long work_left; /* by the last report of progress */
    atomic_int progress_reports;
    long failing_allocation; /* counted from 1; 0 for none */
} Observed;

extern Observed observed;
extern const tuss_host test_host;

/* Each test runs in an empty folder of its own, and must leave none of the host's memory behind. */
int scratch_enter(void **state);
int scratch_leave(void **state);
#define SCRATCH_TEST(function) cmocka_unit_test_setup_teardown(function, scratch_enter, scratch_leave)

void forget_log(void);

/* Exactly one message of that level was logged, and it holds `fragment`. */
void assert_logged(tuss_log_level level, const char *fragment);
void assert_quiet(void);

#define assert_result(actual, expected) assert_string_equal(tuss_result_name(actual), tuss_result_name(expected))
#define assert_near(actual, expected, tolerance) check_near(actual, expected, tolerance, __FILE__, __LINE__)
void check_near(double actual, double expected, double tolerance, const char *file, int line);

/* Compares an array of any kind of number with a list. */
#define assert_values(actual, tolerance, ...)                    \
    do {                                                         \
        const double expected_[] = {__VA_ARGS__};                \
        for (size_t i_ = 0; i_ < COUNT_OF(expected_); i_++)      \
            assert_near((actual)[i_], expected_[i_], tolerance); \
    } while (0)

void write_file(const char *path, const void *data, size_t size);

/* The caller frees the bytes. A zero follows them. */
uint8_t *read_file(const char *path, size_t *size);
size_t count_files(const char *folder);

/* Writes past `bytes` fail as they would on a full disk; 0 lifts the limit. */
void limit_file_size(size_t bytes);

/* If $TUSSOCK_TEST_SEEDS names a folder, these save a file that is about to be read, with those that it names, as an
 * input for that reader's fuzzer. */
void keep_seed(const char *reader, const char *path);
void keep_seed_of_maps(const char *paths);

uint32_t next_random(uint32_t *seed);

#endif
