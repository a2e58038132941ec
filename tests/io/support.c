#include "io/support.h"

#include <dirent.h>
#include <ftw.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

Observed observed;
static char scratch[4096];

static void *reallocate(void *user, void *memory, size_t size) {
    (void)user;
    if (size == 0) {
        observed.live_blocks--;
        free(memory);
        return NULL;
    }
    if (++observed.allocations == observed.failing_allocation)
        return NULL;
    if ((long)size > observed.largest_block)
        observed.largest_block = (long)size;
    observed.live_blocks += !memory;
    return realloc(memory, size);
}

static void record(void *user, tuss_log_level level, const char *message) {
    (void)user;
    if (observed.counts[level]++ == 0)
        (void)snprintf(observed.first[level], sizeof observed.first[level], "%s", message);
}

static void note_progress(void *user, const char *task, uint64_t done, uint64_t total) {
    (void)user;
    (void)task;
    observed.work_left = (long)(total - done);
    observed.progress_reports++;
}

const tuss_host test_host = {.reallocate = reallocate, .log = record, .progress = note_progress};

int scratch_enter(void **state) {
    (void)state;
    observed = (Observed){0};
    const char *base = getenv("TMPDIR");
    (void)snprintf(scratch, sizeof scratch, "%s/tussock-test-XXXXXX", base ? base : "/tmp");
    return mkdtemp(scratch) ? chdir(scratch) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

int scratch_leave(void **state) {
    (void)state;
    limit_file_size(0);
    if (observed.live_blocks != 0)
        print_error("%ld blocks of the host's memory were not freed\n", (long)observed.live_blocks);
    return chdir("/") != 0 || nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS) != 0 || observed.live_blocks != 0;
}

void forget_log(void) {
    for (int level = 0; level < LOG_LEVELS; level++) {
        observed.counts[level] = 0;
        observed.first[level][0] = '\0';
    }
}

void assert_logged(tuss_log_level level, const char *fragment) {
    if (observed.counts[level] != 1 || !strstr(observed.first[level], fragment))
        fail_msg("wanted one message with \"%s\", and got %d, the first being \"%s\"", fragment,
                 (int)observed.counts[level], observed.first[level]);
}

void assert_quiet(void) {
    for (int level = 0; level < LOG_LEVELS; level++)
        assert_string_equal(observed.first[level], "");
}

void check_near(double actual, double expected, double tolerance, const char *file, int line) {
    if (fabs(actual - expected) <= tolerance)
        return;
    print_error("%.12g is not within %g of %.12g\n", actual, tolerance, expected);
    _fail(file, line);
}

void write_file(const char *path, const void *data, size_t size) {
    (void)remove(path); /* some file systems wait for the disk when a file is overwritten */
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(data, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

uint8_t *read_file(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    assert_int_equal(fseek(file, 0, SEEK_END), 0);
    *size = (size_t)ftell(file);
    rewind(file);
    uint8_t *bytes = calloc(*size + 1, 1);
    assert_int_equal(fread(bytes, 1, *size, file), *size);
    assert_int_equal(fclose(file), 0);
    return bytes;
}

size_t count_files(const char *folder) {
    DIR *listing = opendir(folder);
    size_t count = 0;
    while (listing && readdir(listing))
        count++;
    assert_true(listing && closedir(listing) == 0);
    return count - 2;
}

void limit_file_size(size_t bytes) {
    struct rlimit limit;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &limit), 0);
    limit.rlim_cur = bytes ? bytes : limit.rlim_max;
    (void)signal(SIGXFSZ, SIG_IGN); // NOLINT(performance-no-int-to-ptr): the C library defines it so
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &limit), 0);
}

uint32_t next_random(uint32_t *seed) {
    *seed = *seed * 1664525u + 1013904223u;
    return *seed >> 8;
}
