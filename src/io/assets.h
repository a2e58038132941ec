/* The files that a file names: relative to its folder, and never outside an asset root. */
#ifndef IO_ASSETS_H
#define IO_ASSETS_H

#include "io/files.h"

/* Both are resolved. Among lent files that is done by their text alone, and a relative one starts with ".". */
typedef struct Assets {
    char folder[PATH_CAPACITY], root[PATH_CAPACITY];
    bool are_lent;
} Assets;

/* Why something could not be loaded, for the caller to make an error or a warning of. */
typedef struct Problem {
    char text[512];
} Problem;

#define PROBLEM(problem, result, ...) ((void)snprintf((problem)->text, sizeof(problem)->text, __VA_ARGS__), (result))

/* `root` may be NULL, for the folder of the file at `path`. */
tuss_result assets_begin(const tuss_host *host, const char *path, const char *root, Assets *assets, Problem *problem);

/* Finds something that exists, or names a file for the host to lend. Backslashes count as slashes. */
tuss_result assets_find(const Assets *assets, const char *name, char resolved[PATH_CAPACITY], Problem *problem);

/* For a file that nothing names, but that was found in a folder. If it is a link, it may leave that folder only within
 * `root`, which may be NULL. */
tuss_result assets_check_found(const tuss_host *host, const char *path, const char *root, Problem *problem);

tuss_result assets_refuse(const char *name, int error, Problem *problem);

#endif
