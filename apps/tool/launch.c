/* `view` is a program of its own, beside this one, so that the other commands start without a window system's
 * libraries. */
#include "tool/commands.h"

#include <errno.h>
#include <string.h>

bool command_view(Stage *stage) {
    char path[PATH_CAPACITY];
    become_program("tussock-view", stage->options->arguments, path);
    return console_fail(stage->console,
                        "cannot start %s: %s; it is built with TUSSOCK_VIEWER, and 'tussock render' needs no window",
                        path, strerror(errno));
}
