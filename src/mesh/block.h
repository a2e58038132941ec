/* The one relocatable block of memory that holds a prepared mesh, and its key in the cache. */
#ifndef MESH_BLOCK_H
#define MESH_BLOCK_H

#include "mesh/source.h"

#include <tussock/renderer.h>

enum {
    BLOCK_PARTS,
    BLOCK_CHAIN_LEVELS,
    BLOCK_LEAN_VERTICES,
    BLOCK_RICH_VERTICES,
    BLOCK_INDICES,
    BLOCK_CLUSTER_LEVELS,
    BLOCK_NODES,
    BLOCK_CLUSTERS,
    BLOCK_WORDS,
    BLOCK_ARRAYS
};

/* The block's header. The arrays follow it in the order above, each on a multiple of 16 bytes. */
typedef struct Block {
    uint8_t checksum[16]; /* of all that follows; it and the key are set only for the cache */
    uint8_t key[16];
    MeshBounds bounds;
    float4 grid;
    float4 lod_sphere;
    uint32_t counts[BLOCK_ARRAYS];
    uint32_t is_by_distance, has_parts_apart;
    uint32_t unused;
} Block;

MeshBounds space_bounds(const Space *space);

/* Fills in the header and the parts, each with the model's sphere, and zeroes the rest. */
tuss_result block_create(const tuss_host *host, const Model *model, const size_t counts[BLOCK_ARRAYS], Block **block);

void *block_array(Block *block, int array);

/* The result owns the block. */
PreparedMesh block_view(Block *block);

/* `source` has passed source_check_counts. */
void block_key(const MeshSource *source, tuss_path path, uint8_t key[16]);

/* Returns NULL if the cache has no such entry, or a damaged one. */
Block *block_load(const tuss_host *host, const tuss_cache *cache, const uint8_t key[16]);
void block_store(const tuss_cache *cache, const uint8_t key[16], Block *block);

#endif
