/* Lays a model's levels out among the vertices and indices, and puts its parts into buckets. */
#include "render/lists/lists.h"

#include <string.h>

enum { SECTION_RICH, SECTION_LEAN, SECTION_INDICES };

/* Rich vertices come first, so that both kinds start at a multiple of their own size. */
void lists_lay_out(const PreparedMesh *mesh, Layout *layout) {
    const MeshChain *chain = &mesh->chain;
    *layout = (Layout){
        {[SECTION_RICH] = {ARENA_VERTICES, chain->rich_vertices, chain->rich_vertex_count * sizeof(RichVertex)},
         [SECTION_LEAN] = {ARENA_VERTICES, chain->lean_vertices, chain->lean_vertex_count * sizeof(Vertex)},
         [SECTION_INDICES] = {ARENA_INDICES, chain->indices, chain->index_count * sizeof(uint32_t)}},
        .level_count = chain->level_count};
}

tuss_result lists_reserve(tuss_renderer *renderer, size_t model_end, size_t new_parts) {
    (void)model_end;
    Lists *lists = (Lists *)renderer->half;
    size_t material_count = renderer->materials.records.count;
    TRY(ARRAY_RESERVE(&renderer->device->host, lists->buckets, lists->buckets.count + new_parts));
    TRY(ARRAY_RESERVE(&renderer->device->host, lists->own_buckets, material_count));
    while (lists->own_buckets.count < material_count)
        lists->own_buckets.data[lists->own_buckets.count++] = 0;
    return TUSS_OK;
}

/* Effects are few, so their buckets are searched for. */
static uint32_t find_effect_bucket(Lists *lists, ListBucket wanted) {
    uint32_t bucket = 0;
    while (bucket < lists->buckets.count && memcmp(&lists->buckets.data[bucket], &wanted, sizeof wanted) != 0)
        bucket++;
    if (bucket == lists->buckets.count)
        lists->buckets.data[lists->buckets.count++] = wanted;
    return bucket;
}

static uint32_t find_bucket(const tuss_renderer *renderer, uint32_t material, bool is_rich, uint32_t effect) {
    Lists *lists = (Lists *)renderer->half;
    uint32_t flags = material_at(&renderer->materials, material)->flags;
    uint32_t kind = (is_rich ? KIND_RICH : 0u) | (flags & MATERIAL_TWO_SIDED ? KIND_TWO_SIDED : 0u) |
                    (flags & MATERIAL_MASKED ? KIND_MASKED : 0u) | (flags & MATERIAL_UNLIT ? KIND_UNLIT : 0u);
    bool binds = is_rich && (flags & MATERIAL_ANY_MAP) && !gpu_can(renderer->device, TUSS_CAPABILITY_INDEXED_TEXTURES);
    if (effect > 0)
        return find_effect_bucket(lists, (ListBucket){kind, binds ? material : 0, effect});
    uint32_t *bucket = binds ? &lists->own_buckets.data[material] : &lists->shared_buckets[kind];
    if (*bucket == 0)
        *bucket = (uint32_t)++lists->buckets.count;
    lists->buckets.data[*bucket - 1] = (ListBucket){kind, binds ? material : 0};
    return *bucket - 1;
}

tuss_model lists_add_model(tuss_renderer *renderer, const PreparedMesh *mesh, const Layout *layout,
                           const uint32_t *materials) {
    Catalog *catalog = &renderer->scene->catalog;
    tuss_model model = catalog_add_model(catalog, layout->record, layout->level_count);
    uint64_t first_index = layout->sections[SECTION_INDICES].offset / sizeof(uint32_t);
    for (uint32_t index = 0; index < mesh->part_count; index++) {
        const MeshPart *part = &mesh->parts[index];
        uint64_t first_vertex = part->is_rich ? layout->sections[SECTION_RICH].offset / sizeof(RichVertex)
                                              : layout->sections[SECTION_LEAN].offset / sizeof(Vertex);
        SceneLevel levels[MAX_LEVELS];
        Part record = {part->sphere, 0, MIN(part->level_count, MAX_LEVELS), materials[index],
                       find_bucket(renderer, materials[index], part->is_rich, layout->storage.effect)};
        for (uint32_t i = 0; i < record.level_count; i++) {
            const MeshLevel *level = &mesh->chain.levels[part->first_level + i];
            levels[i] = (SceneLevel){level->error,
                                     level->index_count / 3,
                                     level->index_count,
                                     (uint32_t)first_index + level->first_index,
                                     (uint32_t)first_vertex + level->first_vertex,
                                     mesh_level_vertices(&mesh->chain, level)};
        }
        catalog_add_part(catalog, model.index, record, levels);
    }
    return model;
}
