#include "io/assets.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

/* Joins a name to a folder, with slashes for backslashes, as URIs are resolved. A ".." stays only where it climbs out
 * of a relative folder's start. */
static bool join(const char *folder, const char *name, char path[PATH_CAPACITY]) {
    size_t length = strspn(name, "/\\") || strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    memcpy(path, folder, length);
    path[length] = '\0';
    for (size_t size = 0; *name; name += size + (name[size] != '\0')) {
        size = strcspn(name, "/\\");
        const char *last = path + path_folder_length(path);
        if (size == 2 && strncmp(name, "..", 2) == 0 && strcmp(last, ".") != 0 && strcmp(last, "..") != 0) {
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

static int resolve_folder(const Assets *assets, const char *folder, char resolved[PATH_CAPACITY]) {
    if (!assets->are_lent)
        return path_resolve(folder, resolved);
    if (!join(".", folder, resolved))
        return ENAMETOOLONG;
    if (!*resolved)
        memcpy(resolved, "/", 2);
    return 0;
}

tuss_result assets_begin(const tuss_host *host, const char *path, const char *root, Assets *assets, Problem *problem) {
    assets->are_lent = host_lends_files(host);
    char folder[PATH_CAPACITY];
    (void)snprintf(folder, sizeof folder, "%.*s.", (int)path_folder_length(path), path);
    int error = resolve_folder(assets, folder, assets->folder);
    if (error)
        return PROBLEM(problem, TUSS_ERROR_FILE, "its folder cannot be found: %s", file_error_text(error));
    error = resolve_folder(assets, root ? root : folder, assets->root);
    if (error)
        return PROBLEM(problem, TUSS_ERROR_FILE, "the asset root \"%.300s\" cannot be found: %s", root ? root : folder,
                       file_error_text(error));
    return TUSS_OK;
}

static bool is_inside(const char *path, const char *folder) {
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    if (strncmp(path, folder, length) != 0)
        return false;
    const char *rest = path + length;
    return !*rest || (*rest == '/' && strcmp(rest, "/..") != 0 && strncmp(rest, "/../", 4) != 0);
}

tuss_result assets_refuse(const char *name, int error, Problem *problem) {
    return PROBLEM(problem, TUSS_ERROR_FILE, "\"%.300s\" cannot be read: %s", name, file_error_text(error));
}

static tuss_result refuse_outside(const Assets *assets, const char *name, Problem *problem) {
    return PROBLEM(problem, TUSS_ERROR_FILE,
                   "\"%.200s\" leaves the asset root, %.200s; --asset-root names a wider folder", name, assets->root);
}

tuss_result assets_check_found(const tuss_host *host, const char *path, const char *root, Problem *problem) {
    char resolved[PATH_CAPACITY];
    if (host_lends_files(host) || path_resolve(path, resolved) != 0)
        return TUSS_OK;
    Assets assets;
    TRY(assets_begin(host, path, root, &assets, problem));
    if (is_inside(resolved, assets.folder) || is_inside(resolved, assets.root))
        return TUSS_OK;
    return refuse_outside(&assets, path + path_folder_length(path), problem);
}

tuss_result assets_find(const Assets *assets, const char *name, char resolved[PATH_CAPACITY], Problem *problem) {
    char path[PATH_CAPACITY];
    if (!join(assets->folder, name, path))
        return PROBLEM(problem, TUSS_ERROR_FORMAT, "is too long for a path");
    /* Links are followed first, so that none leads out. Outside, what exists and what does not get the same answer. */
    int error = assets->are_lent ? 0 : path_resolve(path, resolved);
    if (!is_inside(error || assets->are_lent ? path : resolved, assets->root))
        return refuse_outside(assets, name, problem);
    if (assets->are_lent)
        (void)snprintf(resolved, PATH_CAPACITY, "%s", path + (strncmp(path, "./", 2) == 0 ? 2 : 0));
    return error ? assets_refuse(name, error, problem) : TUSS_OK;
}
