#include "tool/support.h"

#include <libgen.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static char folder[PATH_MAX];
static json_t *report;

static void set_path(const char *variable, const char *base, const char *rest) {
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", base, rest);
    assert_int_equal(setenv(variable, path, 1), 0);
}

int enter_folder(void **state) {
    (void)state;
    char program[PATH_MAX];
    assert_non_null(realpath("/proc/self/exe", program));
    set_path("BUILD", dirname(program), "../..");
    snprintf(folder, sizeof folder, "%s/tussock-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
    assert_non_null(mkdtemp(folder));
    set_path("SCRATCH", folder, "");
    assert_int_equal(chdir(folder), 0);
    write_scene(1, true);
    return 0;
}

int leave_folder(void **state) {
    (void)state;
    json_decref(report);
    report = NULL;
    return chdir("/") || system("rm -r \"$SCRATCH\"");
}

static void read_text(const char *path, char *text, size_t capacity) {
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    text[fread(text, 1, capacity - 1, file)] = '\0';
    fclose(file);
}

const Run *shell(const char *format, ...) {
    static Run run;
    char command[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(command, sizeof command, format, arguments);
    va_end(arguments);
    assert_int_equal(setenv("COMMAND", command, 1), 0);
    /* A sanitizer's report must not pass for the tool's own status 1. */
    int status =
        system("export ASAN_OPTIONS=\"$ASAN_OPTIONS:exitcode=99\" UBSAN_OPTIONS=\"$UBSAN_OPTIONS:exitcode=99\";"
               "PATH=\"$BUILD:$PATH\"; eval \"$COMMAND\" >.out 2>.error");
    run.status = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    read_text(".out", run.out, sizeof run.out);
    read_text(".error", run.error, sizeof run.error);
    return &run;
}

void assert_status(const Run *run, int status) {
    if (run->status != status)
        fail_msg("%s\nended with %d, not %d:\n%s", getenv("COMMAND"), run->status, status, run->error);
}

void assert_contains(const char *text, const char *part) {
    if (!strstr(text, part))
        fail_msg("%s\ndid not say \"%s\" in:\n%s", getenv("COMMAND"), part, text);
}

void assert_refused(const Run *run, int status, const char *part) {
    assert_status(run, status);
    assert_string_equal(run->out, "");
    assert_contains(run->error, part);
    assert_string_equal(run->error + strcspn(run->error, "\n"), "\n");
}

json_t *parse_report(const Run *run) {
    json_decref(report);
    report = json_loads(run->out, JSON_REJECT_DUPLICATES, NULL);
    if (!json_is_object(report))
        fail_msg("%s\nprinted no JSON object:\n%s%s", getenv("COMMAND"), run->out, run->error);
    return report;
}

double number_at(const json_t *object, const char *path) {
    size_t length = strcspn(path, ".");
    const json_t *value = json_object_getn(object, path, length);
    if (path[length])
        return number_at(value, path + length + 1);
    if (!json_is_number(value))
        fail_msg("%s\nprinted no number for %s", getenv("COMMAND"), path);
    return json_number_value(value);
}

void assert_near(double value, double expected, double tolerance) {
    if (!(fabs(value - expected) <= tolerance))
        fail_msg("%s\ngave %.9g, not %.9g", getenv("COMMAND"), value, expected);
}

void assert_text_at(const json_t *object, const char *key, const char *expected) {
    const char *text = json_string_value(json_object_get(object, key));
    assert_non_null(text);
    assert_string_equal(text, expected);
}

void need_data(const char *name) {
    if (shell("test -e \"$TUSSOCK_TEST_DATA/%s\"", name)->status == 0)
        return;
    print_message("TUSSOCK_TEST_DATA lacks %s\n", name);
    assert_null(getenv("CI"));
    skip();
}

bool exists(const char *path) {
    return access(path, F_OK) == 0;
}
