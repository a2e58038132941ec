#include "mesh/block.h"

#include "mesh/tuning.h"

#include <float.h>
#include <string.h>

#define XXH_INLINE_ALL /* for a hash state on the stack, and no library to link */
#include <xxhash.h>

static const size_t element_sizes[BLOCK_ARRAYS] = {
    [BLOCK_PARTS] = sizeof(MeshPart),       [BLOCK_CHAIN_LEVELS] = sizeof(MeshLevel),
    [BLOCK_LEAN_VERTICES] = sizeof(Vertex), [BLOCK_RICH_VERTICES] = sizeof(RichVertex),
    [BLOCK_INDICES] = sizeof(uint32_t),     [BLOCK_CLUSTER_LEVELS] = sizeof(ClusterLevel),
    [BLOCK_NODES] = sizeof(ClusterNode),    [BLOCK_CLUSTERS] = sizeof(Cluster),
    [BLOCK_WORDS] = sizeof(uint32_t),
};

/* That of BLOCK_ARRAYS is the block's size. */
static uint64_t array_offset(const Block *block, int array) {
    uint64_t offset = ROUND_UP(sizeof(Block), 16);
    for (int before = 0; before < array; before++)
        offset += ROUND_UP((uint64_t)block->counts[before] * element_sizes[before], 16);
    return offset;
}

void *block_array(Block *block, int array) {
    return (char *)block + array_offset(block, array);
}

MeshBounds space_bounds(const Space *space) {
    float3 center = box_center(space->box);
    float3 extent = larger3(sub3(space->box.high, center), sub3(center, space->box.low));
    /* A snapped position may lie up to a step outside the sphere. */
    return (MeshBounds){.sphere = extend(xyz(space->sphere), space->sphere.w + space->grid.w),
                        .box_center = extend(center, 0),
                        .box_extent = extend(scale3(extent, 1 + 2 * FLT_EPSILON), 0)};
}

tuss_result block_create(const tuss_host *host, const Model *model, const size_t counts[BLOCK_ARRAYS], Block **block) {
    Block header = {.bounds = space_bounds(&model->space),
                    .grid = model->space.grid,
                    .is_by_distance = model->is_by_distance,
                    .has_parts_apart = model->has_parts_apart};
    for (int array = 0; array < BLOCK_ARRAYS; array++) {
        if (counts[array] > UINT32_MAX)
            return FAIL(host, TUSS_ERROR_LIMIT, "a model's levels need an array of %zu elements, past the limit of %u",
                        counts[array], UINT32_MAX);
        header.counts[array] = (uint32_t)counts[array];
    }
    header.counts[BLOCK_PARTS] = model->part_count;
    *block = host_allocate_zeroed(host, (size_t)(array_offset(&header, BLOCK_ARRAYS) / 16), 16);
    if (!*block)
        return TUSS_ERROR_HOST_MEMORY;
    **block = header;
    MeshPart *parts = block_array(*block, BLOCK_PARTS);
    for (uint32_t part = 0; part < model->part_count; part++) {
        parts[part] = model->parts[part];
        parts[part].sphere = header.bounds.sphere;
    }
    return TUSS_OK;
}

PreparedMesh block_view(Block *block) {
    return (PreparedMesh){
        .memory = block,
        .bounds = block->bounds,
        .parts = block_array(block, BLOCK_PARTS),
        .part_count = block->counts[BLOCK_PARTS],
        .is_by_distance = block->is_by_distance,
        .has_parts_apart = block->has_parts_apart,
        .chain = {.levels = block_array(block, BLOCK_CHAIN_LEVELS),
                  .lean_vertices = block_array(block, BLOCK_LEAN_VERTICES),
                  .rich_vertices = block_array(block, BLOCK_RICH_VERTICES),
                  .indices = block_array(block, BLOCK_INDICES),
                  .level_count = block->counts[BLOCK_CHAIN_LEVELS],
                  .lean_vertex_count = block->counts[BLOCK_LEAN_VERTICES],
                  .rich_vertex_count = block->counts[BLOCK_RICH_VERTICES],
                  .index_count = block->counts[BLOCK_INDICES]},
        .hierarchy = {.grid = block->grid,
                      .lod_sphere = block->lod_sphere,
                      .levels = block_array(block, BLOCK_CLUSTER_LEVELS),
                      .nodes = block_array(block, BLOCK_NODES),
                      .clusters = block_array(block, BLOCK_CLUSTERS),
                      .words = block_array(block, BLOCK_WORDS),
                      .level_count = block->counts[BLOCK_CLUSTER_LEVELS],
                      .node_count = block->counts[BLOCK_NODES],
                      .cluster_count = block->counts[BLOCK_CLUSTERS],
                      .word_count = block->counts[BLOCK_WORDS]},
    };
}

/* What lies between strided values is no part of the mesh, so they are packed first. */
static void hash_attribute(XXH3_state_t *state, const SourceAttribute *attribute, size_t vertex_count) {
    enum { BATCH = 256 };
    size_t size = attribute->width * sizeof(float);
    if (attribute->values.stride == 0 || attribute->values.stride == size) {
        XXH3_128bits_update(state, attribute->values.data, vertex_count * size);
        return;
    }
    for (size_t first = 0; first < vertex_count; first += BATCH) {
        float packed[BATCH * 4];
        size_t count = MIN(vertex_count - first, BATCH);
        for (size_t i = 0; i < count; i++)
            source_read(attribute, first + i, packed + i * attribute->width);
        XXH3_128bits_update(state, packed, count * size);
    }
}

static void hash_mesh(XXH3_state_t *state, const MeshSource *source, size_t index) {
    const tuss_mesh_desc *mesh = &source->meshes[index];
    const MeshUsage *usage = &source->usages[index];
    const uint64_t facts[] = {mesh->vertex_count, source_corner_count(mesh), mesh->indices != NULL,
                              usage->part,        usage->two_sided,          usage->masked,
                              usage->level};
    XXH3_128bits_update(state, facts, sizeof facts);
    if (mesh->indices)
        XXH3_128bits_update(state, mesh->indices, mesh->index_count * sizeof *mesh->indices);
    if (source->motion)
        XXH3_128bits_update(state, source->motion->anchorages[index], mesh->vertex_count * sizeof(Anchorage));
    for (int which = 0; which < SOURCE_ATTRIBUTES; which++) {
        SourceAttribute attribute = source_attribute(source, index, which);
        uint8_t is_present = attribute.values.data != NULL;
        XXH3_128bits_update(state, &is_present, 1);
        if (is_present)
            hash_attribute(state, &attribute, mesh->vertex_count);
    }
}

void block_key(const MeshSource *source, tuss_path path, uint8_t key[16]) {
    XXH3_state_t state;
    XXH3_INITSTATE(&state);
    XXH3_128bits_reset(&state);
    const uint64_t facts[] = {FORMAT_VERSION,      path,
                              source->mesh_count,  source->part_count,
                              source->level_count, source->keeps_detail,
                              source->parts_apart, source_is_by_distance(source),
                              source->level_limit};
    XXH3_128bits_update(&state, facts, sizeof facts);
    for (size_t level = 1; level <= source->level_count; level++)
        XXH3_128bits_update(&state, &(float){source_level_error(source, level)}, sizeof(float));
    for (size_t index = 0; index < source->mesh_count; index++)
        hash_mesh(&state, source, index);
    const MeshMotion *motion = source->motion;
    if (motion)
        XXH3_128bits_update(&state, motion->positions, sizeof(float3) * motion->pose_count * motion->anchor_count);
    if (motion && motion->rooms)
        XXH3_128bits_update(&state, motion->rooms, sizeof *motion->rooms * motion->anchor_count);
    XXH128_hash_t hash = XXH3_128bits_digest(&state);
    memcpy(key, &hash, sizeof hash);
}

static XXH128_hash_t checksum(const Block *block, size_t size) {
    return XXH3_128bits((const char *)block + sizeof block->checksum, size - sizeof block->checksum);
}

Block *block_load(const tuss_host *host, const tuss_cache *cache, const uint8_t key[16]) {
    size_t size = 0;
    Block *block = cache->load(cache->user, host, key, &size);
    if (block && size >= sizeof *block && size == array_offset(block, BLOCK_ARRAYS) &&
        memcmp(block->key, key, sizeof block->key) == 0) {
        XXH128_hash_t hash = checksum(block, size);
        if (memcmp(block->checksum, &hash, sizeof hash) == 0)
            return block;
    }
    host_free(host, block);
    return NULL;
}

void block_store(const tuss_cache *cache, const uint8_t key[16], Block *block) {
    size_t size = (size_t)array_offset(block, BLOCK_ARRAYS);
    memcpy(block->key, key, sizeof block->key);
    XXH128_hash_t hash = checksum(block, size);
    memcpy(block->checksum, &hash, sizeof hash);
    cache->store(cache->user, key, block, size);
}
