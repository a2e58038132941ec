/* Reads a list of cameras from a JSON file, whose keys docs/worlds.md gives. Part of the tussock-io library. */
#ifndef TUSSOCK_CAMERAS_H
#define TUSSOCK_CAMERAS_H

#include <tussock/view.h>

typedef struct tuss_cameras tuss_cameras;

typedef struct tuss_named_camera {
    const char *name;       /* empty if it has none; no two others in a file are equal */
    tuss_camera camera;     /* intrinsics become a matrix, and leave `near_plane` and `far_plane` set too */
    uint32_t width, height; /* 0 if the file gives no size */
    bool has_near, has_far; /* the file gives these planes */
    bool has_intrinsics;
} tuss_named_camera;

/* The file holds an array of one or more cameras, or an object with that under "cameras". `host` may be NULL. */
TUSS_API tuss_result tuss_cameras_open(const tuss_host *host, const char *path, tuss_cameras **cameras);
TUSS_API void tuss_cameras_close(tuss_cameras *cameras);

/* In the file's order. They last until it is closed. */
TUSS_API const tuss_named_camera *tuss_cameras_get(const tuss_cameras *cameras, size_t *count);

#endif
