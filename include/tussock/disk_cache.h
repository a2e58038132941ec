/* Keeps prepared meshes in a folder, which any number of processes may share and anyone may delete. A damaged entry
 * counts as absent, and a folder that cannot be written gets one notice. Other files in the folder are left alone.
 * Part of the tussock-io library. */
#ifndef TUSSOCK_DISK_CACHE_H
#define TUSSOCK_DISK_CACHE_H

#include <tussock/renderer.h>

typedef struct tuss_disk_cache tuss_disk_cache;

typedef struct tuss_disk_cache_desc {
    tuss_host host;
    const char *folder; /* default: $XDG_CACHE_HOME/tussock, else $HOME/.cache/tussock; made when first needed */

    /* Default 4 GiB. Past it, the entries that were used longest ago are deleted until an eighth is free. Each further
     * process that is storing at the time may overshoot it by an eighth. */
    uint64_t max_bytes;
} tuss_disk_cache_desc;

/* `desc` may be NULL. */
TUSS_API tuss_result tuss_disk_cache_create(const tuss_disk_cache_desc *desc, tuss_disk_cache **cache);
TUSS_API void tuss_disk_cache_destroy(tuss_disk_cache *cache);

/* For tuss_renderer_desc. The disk cache must outlive the renderer. */
TUSS_API tuss_cache tuss_disk_cache_get(tuss_disk_cache *cache);

#endif
