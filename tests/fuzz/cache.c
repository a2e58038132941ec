/* An input is an entry of the disk cache, and then what a sound entry or a host's own cache gives for a prepared mesh.
 * No damage gets past a checksum, so each is also tried with a right one. */
#include "fuzz/bundle.h"
#include "mesh/block.h"

#include <stdio.h>
#include <stdlib.h>
#include <tussock/disk_cache.h>
#include <tussock/image.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

static const uint8_t key[16];
static char folder[] = "/tmp/tussock-fuzz-XXXXXX";
static char path[PATH_CAPACITY];

static void clean_up(void) {
    (void)remove(path);
    rmdir(folder);
}

static void load_block(const tuss_host *host, const tuss_cache *cache) {
    Block *block = block_load(host, cache, key);
    if (!block)
        return;
    PreparedMesh mesh = block_view(block);
    touch(mesh.parts, mesh.part_count * sizeof *mesh.parts);
    touch(mesh.chain.indices, mesh.chain.index_count * sizeof *mesh.chain.indices);
    touch(mesh.hierarchy.clusters, mesh.hierarchy.cluster_count * sizeof *mesh.hierarchy.clusters);
    touch(mesh.hierarchy.words, mesh.hierarchy.word_count * sizeof *mesh.hierarchy.words);
    host_free(host, block);
}

static void store_and_load(const tuss_host *host, const tuss_cache *cache, const uint8_t *data, size_t size) {
    cache->store(cache->user, key, data, size);
    size_t loaded_size = 0;
    void *loaded = cache->load(cache->user, host, key, &loaded_size);
    require(loaded && loaded_size == size && memcmp(loaded, data, size) == 0, "an entry comes back as it was stored");
    host_free(host, loaded);
    load_block(host, cache);
}

static void sign_and_load(const tuss_host *host, const tuss_cache *cache, const uint8_t *data, size_t size) {
    const size_t start = offsetof(Block, key);
    uint8_t *copy = memcpy(malloc(size), data, size);
    memcpy(copy + start, key, sizeof key);
    XXH128_hash_t hash = XXH3_128bits(copy + start, size - start);
    store_and_load(host, cache, memcpy(copy, &hash, sizeof hash), size);
    free(copy);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!*path) {
        require(mkdtemp(folder) && atexit(clean_up) == 0, "there is a scratch folder");
        (void)snprintf(path, sizeof path, "%s/%032d.tussock", folder, 0);
    }
    Bundle bundle = {0};
    tuss_host host = bundle_host(&bundle);
    tuss_disk_cache *disk;
    require(tuss_disk_cache_create(&(tuss_disk_cache_desc){host, folder}, &disk) == TUSS_OK, "there is a cache");
    tuss_cache cache = tuss_disk_cache_get(disk);
    require(tuss_file_save(&host, data, size, path) == TUSS_OK, "the entry is written");
    load_block(&host, &cache);
    (void)remove(path); /* some file systems wait for the disk when a file is replaced */
    (size >= sizeof(Block) ? sign_and_load : store_and_load)(&host, &cache, data, size);
    (void)remove(path);
    tuss_disk_cache_destroy(disk);
    bundle_check(&bundle, TUSS_OK);
    return 0;
}

void fuzz_suggest(const Bundle *bundle, json_t *root) {
    (void)bundle;
    (void)root;
}
