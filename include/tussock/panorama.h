/* Reads the pictures that skies are made of. Part of the tussock-io library. */
#ifndef TUSSOCK_PANORAMA_H
#define TUSSOCK_PANORAMA_H

#include <tussock/sky.h>

/* Reads a Radiance .hdr or an OpenEXR file, which it tells apart by their first bytes. `host` may be NULL. */
TUSS_API tuss_result tuss_panorama_load(const tuss_host *host, const char *path, tuss_panorama *panorama);

/* Frees what that gave, and zeroes it. */
TUSS_API void tuss_panorama_free(const tuss_host *host, tuss_panorama *panorama);

#endif
