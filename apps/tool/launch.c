/* `view` is a program of its own, beside this one, so that the other commands start without a window system's
 * libraries. */
#include "tool/commands.h"

#include <errno.h>
#include <libgen.h>
#include <string.h>
#include <unistd.h>

bool command_view(Stage *stage) {
    char own[PATH_MAX] = "";
    char path[PATH_MAX + sizeof "/tussock-view"];
    if (readlink("/proc/self/exe", own, sizeof own - 1) < 0)
        return console_fail(stage->console, "cannot find this program's folder: %s", strerror(errno));
    snprintf(path, sizeof path, "%s/tussock-view", dirname(own));
    execv(path, stage->options->arguments);
    return console_fail(stage->console,
                        "cannot start %s: %s; it is built with TUSSOCK_VIEWER, and 'tussock render' needs no window",
                        path, strerror(errno));
}
