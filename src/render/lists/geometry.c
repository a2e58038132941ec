/* Puts every model's levels into one vertex buffer and one index buffer, and its parts into buckets. */
#include "render/lists/lists.h"

enum { MAX_LEVELS = 64 };

/* Where a model lies in the buffers. */
typedef struct Place {
    uint64_t lean_at, rich_at, vertex_end; /* bytes */
    uint64_t first_index, index_end;
} Place;

static Place place_after(Place last, const MeshChain *chain) {
    Place place = {.lean_at = last.vertex_end, .first_index = last.index_end};
    place.rich_at = ROUND_UP(place.lean_at + chain->lean_vertex_count * sizeof(Vertex), sizeof(RichVertex));
    place.vertex_end = place.rich_at + chain->rich_vertex_count * sizeof(RichVertex);
    place.index_end = place.first_index + chain->index_count;
    return place;
}

static tuss_result upload(tuss_device *device, Lists *lists, const PreparedMesh *meshes, size_t count) {
    const Place start = {.vertex_end = lists->vertex_bytes, .index_end = lists->index_count};
    Place place = start;
    for (size_t i = 0; i < count; i++)
        place = place_after(place, &meshes[i].chain);
    if (place.vertex_end / sizeof(Vertex) > INT32_MAX || place.index_end > UINT32_MAX)
        return FAIL(&device->host, TUSS_ERROR_LIMIT, "the models' levels are past the limit of 2^32 indices");
    double headroom = lists->vertices ? 0.5 : 0;
    TRY(gpu_buffer_reserve(device, &lists->vertices, GPU_ACCOUNT_MODELS, place.vertex_end, headroom, start.vertex_end));
    TRY(gpu_buffer_reserve(device, &lists->indices, GPU_ACCOUNT_MODELS, place.index_end * sizeof(uint32_t), headroom,
                           start.index_end * sizeof(uint32_t)));
    place = start;
    for (size_t i = 0; i < count; i++) {
        const MeshChain *chain = &meshes[i].chain;
        place = place_after(place, chain);
        TRY(gpu_buffer_write(device, lists->vertices, place.lean_at, chain->lean_vertices,
                             chain->lean_vertex_count * sizeof(Vertex)));
        TRY(gpu_buffer_write(device, lists->vertices, place.rich_at, chain->rich_vertices,
                             chain->rich_vertex_count * sizeof(RichVertex)));
        TRY(gpu_buffer_write(device, lists->indices, place.first_index * sizeof(uint32_t), chain->indices,
                             chain->index_count * sizeof(uint32_t)));
    }
    return TUSS_OK;
}

static uint32_t find_bucket(const tuss_renderer *renderer, Lists *lists, uint32_t material, bool is_rich) {
    uint32_t flags = material_at(&renderer->materials, material)->flags;
    uint32_t kind = (is_rich ? KIND_RICH : 0u) | (flags & MATERIAL_TWO_SIDED ? KIND_TWO_SIDED : 0u) |
                    (flags & MATERIAL_MASKED ? KIND_MASKED : 0u);
    bool binds = is_rich && (flags & MATERIAL_ANY_MAP) && !gpu_can(renderer->device, TUSS_CAPABILITY_INDEXED_TEXTURES);
    uint32_t *bucket = binds ? &lists->own_buckets.data[material] : &lists->shared_buckets[kind];
    if (*bucket == 0) {
        lists->buckets.data[lists->buckets.count++] = (ListBucket){kind, binds ? material : 0};
        *bucket = (uint32_t)lists->buckets.count;
    }
    return *bucket - 1;
}

static void add_part(tuss_renderer *renderer, const PreparedMesh *mesh, Place place, uint32_t index,
                     uint32_t material) {
    const MeshPart *part = &mesh->parts[index];
    uint64_t first_vertex = part->is_rich ? place.rich_at / sizeof(RichVertex) : place.lean_at / sizeof(Vertex);
    SceneLevel levels[MAX_LEVELS];
    uint32_t count = MIN(part->level_count, MAX_LEVELS);
    for (uint32_t i = 0; i < count; i++) {
        const MeshLevel *level = &mesh->chain.levels[part->first_level + i];
        levels[i] = (SceneLevel){level->error, level->index_count, (uint32_t)place.first_index + level->first_index,
                                 (uint32_t)first_vertex + level->first_vertex};
    }
    if (count > 0)
        catalog_add_part(&renderer->scene->catalog, material,
                         find_bucket(renderer, (Lists *)renderer->half, material, part->is_rich), levels, count);
}

tuss_result lists_add_models(tuss_renderer *renderer, const PreparedMesh *meshes, const uint32_t *materials,
                             size_t count, tuss_model *models) {
    Lists *lists = (Lists *)renderer->half;
    size_t material_count = renderer->materials.records.count;
    TRY(ARRAY_RESERVE(&renderer->device->host, lists->buckets, KIND_COUNT + material_count));
    TRY(ARRAY_RESERVE(&renderer->device->host, lists->own_buckets, material_count));
    while (lists->own_buckets.count < material_count)
        lists->own_buckets.data[lists->own_buckets.count++] = 0;
    TRY(upload(renderer->device, lists, meshes, count));

    Place place = {.vertex_end = lists->vertex_bytes, .index_end = lists->index_count};
    for (size_t i = 0; i < count; i++) {
        const MeshBounds *bounds = &meshes[i].bounds;
        place = place_after(place, &meshes[i].chain);
        models[i] =
            catalog_add_model(&renderer->scene->catalog, bounds->sphere, bounds->box_center, bounds->box_extent);
        for (uint32_t part = 0; part < meshes[i].part_count; part++)
            add_part(renderer, &meshes[i], place, part, *materials++);
    }
    lists->vertex_bytes = place.vertex_end;
    lists->index_count = place.index_end;
    return TUSS_OK;
}
