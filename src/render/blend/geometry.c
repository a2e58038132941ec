/* Keeps the levels, vertices and indices of blended parts in one table, from which one draw can reach them all. */
#include "render/renderer.h"

#include <string.h>

enum { VECTOR_BYTES = sizeof(float4), VECTOR_WORDS = 4, RICH_VECTORS = sizeof(RichVertex) / VECTOR_BYTES };

_Static_assert(sizeof(BlendLevel) == BLEND_LEVEL_VECTORS * sizeof(float4), "shaders step from level to level");

/* A model's arrays, as vectors of the table. Its levels come first. */
typedef struct Sections {
    uint64_t rich, lean, indices, end;
} Sections;

/* The parts of the other share are there too, with no triangles. */
static uint32_t count_levels(const PreparedMesh *mesh, uint32_t part) {
    uint32_t count = MIN(mesh->parts[part].level_count, MAX_LEVELS);
    for (uint32_t i = 0; i < count; i++)
        if (mesh->chain.levels[mesh->parts[part].first_level + i].index_count > 0)
            return count;
    return 0;
}

static Sections lay_out(const MeshChain *chain, uint64_t first, uint32_t level_count) {
    Sections sections = {.rich = first + (uint64_t)level_count * BLEND_LEVEL_VECTORS};
    sections.lean = sections.rich + chain->rich_vertex_count * RICH_VECTORS;
    sections.indices = sections.lean + chain->lean_vertex_count;
    sections.end = sections.indices + DIVIDE_UP(chain->index_count, VECTOR_WORDS);
    return sections;
}

BlendNeeds blend_needs(const PreparedMesh *mesh) {
    BlendNeeds needs = {0};
    for (uint32_t part = 0; part < mesh->part_count; part++) {
        needs.parts += count_levels(mesh, part) > 0;
        needs.levels += count_levels(mesh, part);
    }
    needs.vectors = needs.parts > 0 ? lay_out(&mesh->chain, 0, needs.levels).end : 0;
    return needs;
}

tuss_result blend_reserve(tuss_renderer *renderer, size_t model_count, uint64_t vectors) {
    tuss_device *device = renderer->device;
    Blend *blend = &renderer->blend;
    if (vectors == 0)
        return TUSS_OK;
    uint64_t bytes = (blend->vectors.end + vectors) * VECTOR_BYTES;
    if (bytes > device->limits.binding_bytes)
        return FAIL(&device->host, TUSS_ERROR_LIMIT,
                    "blended parts need %.0f bytes of geometry, past the device's binding limit of %.0f", (double)bytes,
                    (double)device->limits.binding_bytes);
    TRY(ranges_reserve(&device->host, &blend->vectors, model_count));
    return gpu_table_reserve(device, &blend->geometry, blend->vectors.end + vectors);
}

static void put(Blend *blend, uint64_t at, const void *data, size_t size) {
    if (size > 0)
        memcpy(gpu_table_put(&blend->geometry, at, DIVIDE_UP(size, VECTOR_BYTES)), data, size);
}

/* Writes the levels of a part from the vector `at` on, and adds it to the catalog. */
static void add_part(tuss_renderer *renderer, uint32_t model, const PreparedMesh *mesh, uint32_t index,
                     uint32_t material, Sections sections, uint32_t at) {
    const MeshPart *part = &mesh->parts[index];
    Part record = {part->sphere, 0, count_levels(mesh, index), material, at};
    BlendLevel level = {
        .center = extend(mesh_part_center(mesh, index), 0),
        .sweeps = material_at(&renderer->materials, material)->flags & MATERIAL_TWO_SIDED ? 2 : 1,
        .vertex_vectors = part->is_rich ? RICH_VECTORS : 1,
        .material = material,
        .effect = renderer->storage.data[model].effect,
    };
    SceneLevel levels[MAX_LEVELS];
    for (uint32_t i = 0; i < record.level_count; i++) {
        const MeshLevel *given = &mesh->chain.levels[part->first_level + i];
        level.center.w = (float)i;
        level.error = given->error;
        level.triangles = given->index_count / 3;
        level.first_index = (uint32_t)sections.indices * VECTOR_WORDS + given->first_index;
        level.first_vertex =
            (uint32_t)(part->is_rich ? sections.rich : sections.lean) + given->first_vertex * level.vertex_vectors;
        put(&renderer->blend, at + i * BLEND_LEVEL_VECTORS, &level, sizeof level);
        levels[i] = (SceneLevel){level.error, level.triangles, .vertices = mesh_level_vertices(&mesh->chain, given)};
    }
    catalog_add_part(&renderer->scene->catalog, model, record, levels);
    renderer->materials.notes.data[material].users++;
}

/* Hand-made levels switch together, so both shares must be judged by one sphere. Generated ones each have their own. */
static void note_parts(Catalog *catalog, uint32_t model, const PreparedMesh *mesh, uint32_t blended_parts) {
    Model *record = gpu_table_edit(&catalog->models, model, 1);
    bool has_pieces = mesh->has_parts_apart || (!mesh->has_own_levels && blended_parts < mesh->part_count);
    record->flags |= blended_parts << MODEL_BLENDED_SHIFT | (has_pieces ? MODEL_HAS_PIECES : 0);
    for (uint32_t i = 0; mesh->has_own_levels && i < record->part_count; i++)
        ((Part *)gpu_table_edit(&catalog->parts, record->first_part + i, 1))->sphere = mesh->bounds.sphere;
}

void blend_add_parts(tuss_renderer *renderer, uint32_t model, const PreparedMesh *mesh, const uint32_t *materials) {
    Blend *blend = &renderer->blend;
    const MeshChain *chain = &mesh->chain;
    BlendNeeds needs = blend_needs(mesh);
    if (needs.parts == 0)
        return;
    Range range = ranges_take(&blend->vectors, needs.vectors);
    Sections sections = lay_out(chain, range.first, needs.levels);
    put(blend, sections.rich, chain->rich_vertices, chain->rich_vertex_count * sizeof(RichVertex));
    put(blend, sections.lean, chain->lean_vertices, chain->lean_vertex_count * sizeof(Vertex));
    put(blend, sections.indices, chain->indices, chain->index_count * sizeof(uint32_t));
    for (uint32_t part = 0, at = (uint32_t)range.first; part < mesh->part_count; part++) {
        if (count_levels(mesh, part) > 0)
            add_part(renderer, model, mesh, part, materials[part], sections, at);
        at += count_levels(mesh, part) * BLEND_LEVEL_VECTORS;
    }
    note_parts(&renderer->scene->catalog, model, mesh, needs.parts);
    renderer->storage.data[model].blended = range;
    blend->is_stale = true;
}

void blend_remove_parts(tuss_renderer *renderer, uint32_t model) {
    Range *range = &renderer->storage.data[model].blended;
    renderer->blend.is_stale |= range->count > 0;
    ranges_give(&renderer->blend.vectors, *range);
    *range = (Range){0};
}
