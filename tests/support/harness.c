#include "support/harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Block {
    struct Block *next;
    max_align_t data[];
} Block;

Watch watch;
static Block *blocks;
static char context[512];

static void *reallocate(void *user, void *memory, size_t size) {
    (void)user;
    if (size == 0) {
        watch.live_blocks--;
        free(memory);
        return NULL;
    }
    if (++watch.allocations == watch.failing_allocation)
        return NULL;
    watch.live_blocks += !memory;
    return realloc(memory, size);
}

static void listen_to(void *user, tuss_log_level level, const char *message) {
    (void)user;
    if (level != TUSS_LOG_NOTICE && watch.complaints++ == 0)
        (void)snprintf(watch.first_complaint, sizeof watch.first_complaint, "%s", message);
}

const tuss_host watched_host = {.reallocate = reallocate, .log = listen_to};

void set_context(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(context, sizeof context, format, arguments);
    va_end(arguments);
}

void report_context(void) {
    if (context[0])
        print_error("The test had got to: %s\n", context);
    context[0] = '\0';
}

void fail_at(const char *file, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vprint_error(format, arguments);
    va_end(arguments);
    print_error("\n");
    report_context();
    _fail(file, line);
    abort();
}

void check_result(tuss_result actual, tuss_result expected, const char *file, int line) {
    if (actual != expected)
        fail_at(file, line, "got %s in place of %s", tuss_result_name(actual), tuss_result_name(expected));
}

void check_complaint(const char *fragment, const char *file, int line) {
    if (watch.complaints != 1 || !strstr(watch.first_complaint, fragment))
        fail_at(file, line, "wanted one message with \"%s\", and got %d", fragment, (int)watch.complaints);
    watch.complaints = 0;
}

bool check_shortage(tuss_result result, const char *file, int line) {
    watch.failing_allocation = 0;
    if (result == TUSS_OK)
        return false;
    check_result(result, TUSS_ERROR_HOST_MEMORY, file, line);
    check_complaint("out of memory", file, line);
    return true;
}

bool report_complaints(void) {
    int count = atomic_exchange(&watch.complaints, 0);
    if (count > 0)
        print_error("%d messages were not expected. The first: %.900s\n", count, watch.first_complaint);
    return count > 0;
}

void check_between(double actual, double least, double most, const char *text, const char *file, int line) {
    if (!(actual >= least && actual <= most))
        fail_at(file, line, "%s is %.10g, and not between %.10g and %.10g", text, actual, least, most);
}

void *scratch(size_t count, size_t size) {
    Block *block = calloc(1, sizeof *block + count * size);
    if (!block)
        fail_here("the test is out of memory");
    block->next = blocks;
    blocks = block;
    return block->data;
}

int end_test(void **state) {
    (void)state;
    while (blocks) {
        Block *next = blocks->next;
        free(blocks);
        blocks = next;
    }
    context[0] = '\0';
    watch.failing_allocation = 0;
    return report_complaints();
}
