/* Prepares a model's solid meshes and its blended ones apart. Each share keeps all the model's meshes and parts, with
 * those of the other left empty, so that numbers mean the same in both, and in messages. */
#include "mesh/mesh.h"

#include "mesh/scratch.h"
#include "mesh/source.h"
#include "mesh/sphere.h"

#include <float.h>

static bool has_share(const MeshSource *source, bool is_blended) {
    for (size_t i = 0; i < source->mesh_count; i++)
        if (source->usages[i].blended == is_blended && source_corner_count(&source->meshes[i]) > 0)
            return true;
    return false;
}

static tuss_result take_share(Scratch *scratch, const MeshSource *whole, bool is_blended, MeshSource *share) {
    tuss_mesh_desc *meshes;
    MeshUsage *usages;
    TRY(SCRATCH_NEW(scratch, meshes, whole->mesh_count));
    TRY(SCRATCH_NEW(scratch, usages, whole->mesh_count));
    for (size_t i = 0; i < whole->mesh_count; i++) {
        const MeshUsage *usage = &whole->usages[i];
        meshes[i] = usage->blended == is_blended ? whole->meshes[i] : (tuss_mesh_desc){0};
        usages[i] = usage->blended == is_blended ? *usage : (MeshUsage){.part = usage->part, .level = usage->level};
    }
    *share = *whole;
    share->meshes = meshes;
    share->usages = usages;
    return TUSS_OK;
}

static MeshBounds join_bounds(MeshBounds a, MeshBounds b) {
    Box box = EMPTY_BOX;
    for (int side = -1; side <= 1; side += 2) {
        box_add(&box, add_scaled3(xyz(a.box_center), xyz(a.box_extent), (float)side));
        box_add(&box, add_scaled3(xyz(b.box_center), xyz(b.box_extent), (float)side));
    }
    float3 center = box_center(box);
    float3 rounding = scale3(larger3(abs3(box.low), abs3(box.high)), 4 * FLT_EPSILON);
    float3 extent = add3(scale3(sub3(box.high, box.low), 0.5f), rounding);
    return (MeshBounds){sphere_around((float4[]){a.sphere, b.sphere}, 2), extend(center, 0), extend(extent, 0)};
}

static tuss_result prepare_shares(Scratch *scratch, const tuss_cache *cache, tuss_path path, const MeshSource *sources,
                                  size_t count, PreparedMesh *solid, PreparedMesh *blended) {
    MeshSource *solid_sources;
    MeshSource *blended_sources;
    TRY(SCRATCH_NEW(scratch, solid_sources, count));
    TRY(SCRATCH_NEW(scratch, blended_sources, count));
    for (size_t i = 0; i < count; i++) {
        solid_sources[i] = sources[i];
        if (has_share(&sources[i], true)) {
            TRY(take_share(scratch, &sources[i], false, &solid_sources[i]));
            TRY(take_share(scratch, &sources[i], true, &blended_sources[i]));
        }
    }
    TRY(mesh_prepare(scratch->host, cache, TUSS_PATH_LISTS, blended_sources, count, blended));
    TRY(mesh_prepare(scratch->host, cache, path, solid_sources, count, solid));
    for (size_t i = 0; i < count; i++)
        if (has_share(&sources[i], true))
            solid[i].bounds = blended[i].bounds =
                has_share(&sources[i], false) ? join_bounds(solid[i].bounds, blended[i].bounds) : blended[i].bounds;
    return TUSS_OK;
}

tuss_result mesh_prepare_divided(const tuss_host *host, const tuss_cache *cache, tuss_path path,
                                 const MeshSource *sources, size_t count, PreparedMesh *solid, PreparedMesh *blended) {
    bool blends = false;
    for (size_t i = 0; i < count; i++) {
        blended[i] = (PreparedMesh){0};
        blends |= has_share(&sources[i], true);
    }
    if (!blends)
        return mesh_prepare(host, cache, path, sources, count, solid);
    Scratch scratch = {.host = host};
    tuss_result result = prepare_shares(&scratch, cache, path, sources, count, solid, blended);
    scratch_free(&scratch);
    for (size_t i = 0; result != TUSS_OK && i < count; i++)
        mesh_free(host, &blended[i]);
    return result;
}

float3 mesh_part_center(const PreparedMesh *mesh, uint32_t part) {
    const MeshChain *chain = &mesh->chain;
    const MeshLevel *level = &chain->levels[mesh->parts[part].first_level];
    while (level->index_count == 0)
        level++;
    Box box = EMPTY_BOX;
    for (uint32_t i = 0; i < level->index_count; i++) {
        size_t index = (size_t)level->first_vertex + chain->indices[level->first_index + i];
        const Vertex *vertex =
            mesh->parts[part].is_rich ? &chain->rich_vertices[index].vertex : &chain->lean_vertices[index];
        box_add(&box, make3(vertex->x, vertex->y, vertex->z));
    }
    return box_center(box);
}
