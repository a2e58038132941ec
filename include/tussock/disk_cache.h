/* Keeps prepared meshes in a folder, which any number of processes may share and anyone may delete. A damaged entry
 * counts as absent. Part of the tussock-io library. */
#ifndef TUSSOCK_DISK_CACHE_H
#define TUSSOCK_DISK_CACHE_H

#include <tussock/renderer.h>

typedef struct tuss_disk_cache tuss_disk_cache;

typedef struct tuss_disk_cache_desc {
    tuss_host host;
    const char *folder; /* default: "tussock" in the user's cache folder; made when first needed */
    uint64_t max_bytes; /* default 4 GiB; past it, the entries that were used longest ago are deleted */
} tuss_disk_cache_desc;

/* `desc` may be NULL. */
TUSS_API tuss_result tuss_disk_cache_create(const tuss_disk_cache_desc *desc, tuss_disk_cache **cache);
TUSS_API void tuss_disk_cache_destroy(tuss_disk_cache *cache);

/* For tuss_renderer_desc. The disk cache must outlive the renderer. */
TUSS_API tuss_cache tuss_disk_cache_get(tuss_disk_cache *cache);

#endif
