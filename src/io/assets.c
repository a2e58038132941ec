#include "io/assets.h"

#include <stdio.h>
#include <string.h>

tuss_result assets_begin(const char *path, const char *root, Assets *assets, Problem *problem) {
    char folder[PATH_CAPACITY];
    (void)snprintf(folder, sizeof folder, "%.*s.", (int)path_folder_length(path), path);
    int error = path_resolve(folder, assets->folder);
    if (error)
        return PROBLEM(problem, TUSS_ERROR_FILE, "its folder cannot be found: %s", file_error_text(error));
    error = path_resolve(root ? root : folder, assets->root);
    if (error)
        return PROBLEM(problem, TUSS_ERROR_FILE, "the asset root \"%.300s\" cannot be found: %s", root ? root : folder,
                       file_error_text(error));
    return TUSS_OK;
}

/* Joins a path to the file's folder, with slashes for backslashes and with no "." or "..", as URIs are resolved. */
static bool make_absolute(const Assets *assets, const char *name, char path[PATH_CAPACITY]) {
    size_t length = strspn(name, "/\\") || strcmp(assets->folder, "/") == 0 ? 0 : strlen(assets->folder);
    memcpy(path, assets->folder, length);
    path[length] = '\0';
    for (size_t size = 0; *name; name += size + (name[size] != '\0')) {
        size = strcspn(name, "/\\");
        if (size == 2 && strncmp(name, "..", 2) == 0) {
            length = MAX(path_folder_length(path), 1) - 1;
        } else if (size > 1 || (size == 1 && *name != '.')) {
            if (length + size + 2 > PATH_CAPACITY)
                return false;
            path[length] = '/';
            memcpy(path + length + 1, name, size);
            length += size + 1;
        }
        path[length] = '\0';
    }
    return true;
}

static bool is_inside(const char *path, const char *folder) {
    size_t length = strlen(folder);
    return length == 1 || (strncmp(path, folder, length) == 0 && (path[length] == '/' || path[length] == '\0'));
}

tuss_result assets_refuse(const char *name, int error, Problem *problem) {
    return PROBLEM(problem, TUSS_ERROR_FILE, "\"%.300s\" cannot be read: %s", name, file_error_text(error));
}

tuss_result assets_find(const Assets *assets, const char *name, char resolved[PATH_CAPACITY], Problem *problem) {
    char path[PATH_CAPACITY];
    if (!make_absolute(assets, name, path))
        return PROBLEM(problem, TUSS_ERROR_FORMAT, "is too long for a path");
    /* Links are followed first, so that none leads out. Outside, what exists and what does not get the same answer. */
    int error = path_resolve(path, resolved);
    if (!is_inside(error ? path : resolved, assets->root))
        return PROBLEM(problem, TUSS_ERROR_FILE,
                       "\"%.200s\" leaves the asset root, %.200s; --asset-root names a wider folder", name,
                       assets->root);
    return error ? assets_refuse(name, error, problem) : TUSS_OK;
}
