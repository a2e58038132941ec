#include "support/data.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include <cmocka.h>

const char *data_path(const char *name) {
    static char path[4096];
    const char *folder = getenv("TUSSOCK_TEST_DATA");
    struct stat status;
    if (folder && stat(folder, &status) == 0) {
        assert_in_range(snprintf(path, sizeof path, "%s/%s", folder, name), 1, sizeof path - 1);
        return path;
    }
    if (getenv("CI"))
        fail_msg("TUSSOCK_TEST_DATA names no folder");
    print_message("TUSSOCK_TEST_DATA names no folder, so no real data is read\n");
    skip();
    return path;
}
