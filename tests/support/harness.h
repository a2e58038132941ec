/* Assertions, memory that lasts as long as a test, and a host that watches the library's log and allocations. */
#ifndef TESTS_SUPPORT_HARNESS_H
#define TESTS_SUPPORT_HARNESS_H

#include "base/host.h"
#include "support/data.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>

#include <cmocka.h>

typedef struct Watch {
    atomic_long allocations, live_blocks;
    long failing_allocation; /* a value of `allocations`; 0 for none */
    atomic_int complaints;   /* warnings and errors that no assertion has claimed */
    char first_complaint[2048];
} Watch;

extern Watch watch;
extern const tuss_host watched_host;

#define assert_ok(call) check_result(call, TUSS_OK, __FILE__, __LINE__)
#define assert_result(call, expected) check_result(call, expected, __FILE__, __LINE__)
void check_result(tuss_result actual, tuss_result expected, const char *file, int line);

/* Claims what has been logged, which must be one complaint that holds `fragment`. */
#define assert_complaint(fragment) check_complaint(fragment, __FILE__, __LINE__)
#define assert_refused(call, expected, fragment) (assert_result(call, expected), assert_complaint(fragment))
void check_complaint(const char *fragment, const char *file, int line);

/* Makes a call whose allocation number `turn`, counted from 1, fails. It is true if the call is refused for that, and
 * false if it gets through. */
#define runs_out_at(turn, call) \
    (watch.failing_allocation = watch.allocations + (turn), check_shortage(call, __FILE__, __LINE__))
bool check_shortage(tuss_result result, const char *file, int line);

/* Prints and forgets the complaints, and returns whether there were any. */
bool report_complaints(void);

#define assert_between(actual, least, most) check_between((double)(actual), least, most, #actual, __FILE__, __LINE__)
#define assert_near(actual, expected, tolerance) \
    assert_between(actual, (double)(expected) - (tolerance), (double)(expected) + (tolerance))
void check_between(double actual, double least, double most, const char *text, const char *file, int line);

/* Says where a loop has got to. A failure prints it. */
void set_context(const char *format, ...) PRINTF_LIKE(1);
void report_context(void);

/* Like fail_msg, with the context. */
#define fail_here(...) fail_at(__FILE__, __LINE__, __VA_ARGS__)
_Noreturn void fail_at(const char *file, int line, const char *format, ...) PRINTF_LIKE(3);

/* Zeroed, and freed by end_test. */
#define SCRATCH(Type, count) ((Type *)scratch(count, sizeof(Type)))
void *scratch(size_t count, size_t size);

/* A teardown for cmocka. It fails on a complaint that was not claimed. */
int end_test(void **state);
#define UNIT_TEST(function) cmocka_unit_test_teardown(function, end_test)

#endif
