#include "mesh/apart.h"

#include "mesh/scratch.h"

#include <string.h>

#define SHARED UINT32_MAX

/* The positions that the triangles of all meshes use. */
typedef struct Points {
    Welder welder;
    float3 *positions;
    uint32_t *owners; /* 1 + the one mesh that uses each, or SHARED */
    size_t count;
} Points;

static uint32_t *owner_at(Points *points, const MeshSource *whole, size_t mesh, size_t corner) {
    const Space exact = {0};
    float3 position = space_snap(&exact, source_position(&whole->meshes[mesh], corner));
    return &points->owners[welder_add(&points->welder, points->positions, &points->count, &position)];
}

static tuss_result pin_shared_points(Scratch *scratch, const MeshSource *whole, Points *points, Piece *pieces) {
    size_t most_points = 0;
    for (size_t mesh = 0; mesh < whole->mesh_count; mesh++)
        most_points += MIN(whole->meshes[mesh].vertex_count, source_corner_count(&whole->meshes[mesh]));
    TRY(SCRATCH_NEW(scratch, points->positions, most_points));
    TRY(SCRATCH_NEW(scratch, points->owners, most_points));
    TRY(welder_create(scratch->host, most_points, sizeof(float3), &points->welder));
    for (uint32_t mesh = 0; mesh < whole->mesh_count; mesh++)
        for (size_t corner = 0; corner < source_corner_count(&whole->meshes[mesh]); corner++) {
            uint32_t *owner = owner_at(points, whole, mesh, corner);
            *owner = *owner == 0 || *owner == mesh + 1 ? mesh + 1 : SHARED;
        }
    for (size_t mesh = 0; mesh < whole->mesh_count; mesh++) {
        const tuss_mesh_desc *desc = &whole->meshes[mesh];
        pieces[mesh].pinned = host_allocate_zeroed(scratch->host, desc->vertex_count, sizeof(bool));
        if (!pieces[mesh].pinned)
            return TUSS_ERROR_HOST_MEMORY;
        for (size_t corner = 0; corner < source_corner_count(desc); corner++)
            pieces[mesh].pinned[source_corner_vertex(desc, corner)] = *owner_at(points, whole, mesh, corner) == SHARED;
    }
    return TUSS_OK;
}

tuss_result apart_split(const tuss_host *host, const MeshSource *whole, Piece *pieces, MeshSource *sources) {
    Scratch scratch = {.host = host};
    Points points = {0};
    tuss_result result = pin_shared_points(&scratch, whole, &points, pieces);
    host_free(host, points.welder.slots);
    scratch_free(&scratch);
    for (size_t i = 0; i < whole->mesh_count; i++) {
        pieces[i].usage = whole->usages[i];
        pieces[i].usage.part = 0;
        sources[i] = (MeshSource){.meshes = &whole->meshes[i],
                                  .usages = &pieces[i].usage,
                                  .mesh_count = 1,
                                  .part_count = 1,
                                  .keeps_detail = whole->keeps_detail,
                                  .pinned = pieces[i].pinned};
    }
    return result;
}

static void add_counts(const MeshChain *chain, size_t counts[BLOCK_ARRAYS]) {
    counts[BLOCK_CHAIN_LEVELS] += chain->level_count;
    counts[BLOCK_LEAN_VERTICES] += chain->lean_vertex_count;
    counts[BLOCK_RICH_VERTICES] += chain->rich_vertex_count;
    counts[BLOCK_INDICES] += chain->index_count;
}

/* A coarse level keeps within its part's bounds, yet may leave those of the source, so all vertices count. */
static tuss_result bound_pieces(Scratch *scratch, const PreparedMesh *pieces, uint32_t count, size_t vertex_count,
                                Space *space) {
    float4 *points;
    TRY(SCRATCH_NEW(scratch, points, vertex_count));
    float4 *next = points;
    for (const PreparedMesh *piece = pieces; piece < pieces + count; piece++) {
        for (size_t i = 0; i < piece->chain.lean_vertex_count; i++)
            *next++ = extend(vertex_position(&piece->chain.lean_vertices[i]), 0);
        for (size_t i = 0; i < piece->chain.rich_vertex_count; i++)
            *next++ = extend(vertex_position(&piece->chain.rich_vertices[i].vertex), 0);
    }
    if (vertex_count > 0)
        space_bound(points, vertex_count, space);
    return TUSS_OK;
}

/* `before` counts what the parts before it hold. */
static void copy_piece(const PreparedMesh *piece, const size_t before[BLOCK_ARRAYS], MeshPart *part, Block *block) {
    const MeshChain *chain = &piece->chain;
    *part = piece->parts[0];
    part->first_level = (uint32_t)before[BLOCK_CHAIN_LEVELS];
    MeshLevel *levels = (MeshLevel *)block_array(block, BLOCK_CHAIN_LEVELS) + part->first_level;
    for (size_t i = 0; i < chain->level_count; i++) {
        levels[i] = chain->levels[i];
        levels[i].first_index += (uint32_t)before[BLOCK_INDICES];
        levels[i].first_vertex += (uint32_t)before[part->is_rich ? BLOCK_RICH_VERTICES : BLOCK_LEAN_VERTICES];
    }
    memcpy((Vertex *)block_array(block, BLOCK_LEAN_VERTICES) + before[BLOCK_LEAN_VERTICES], chain->lean_vertices,
           chain->lean_vertex_count * sizeof(Vertex));
    memcpy((RichVertex *)block_array(block, BLOCK_RICH_VERTICES) + before[BLOCK_RICH_VERTICES], chain->rich_vertices,
           chain->rich_vertex_count * sizeof(RichVertex));
    memcpy((uint32_t *)block_array(block, BLOCK_INDICES) + before[BLOCK_INDICES], chain->indices,
           chain->index_count * sizeof(uint32_t));
}

static tuss_result join(Scratch *scratch, const PreparedMesh *pieces, uint32_t count, Block **block) {
    size_t counts[BLOCK_ARRAYS] = {0};
    for (uint32_t i = 0; i < count; i++)
        add_counts(&pieces[i].chain, counts);
    Model model = {.part_count = count, .has_parts_apart = true};
    TRY(SCRATCH_NEW(scratch, model.parts, count));
    TRY(bound_pieces(scratch, pieces, count, counts[BLOCK_LEAN_VERTICES] + counts[BLOCK_RICH_VERTICES], &model.space));
    TRY(block_create(scratch->host, &model, counts, block));
    MeshPart *parts = block_array(*block, BLOCK_PARTS);
    size_t before[BLOCK_ARRAYS] = {0};
    for (uint32_t i = 0; i < count; i++) {
        copy_piece(&pieces[i], before, &parts[i], *block);
        add_counts(&pieces[i].chain, before);
    }
    return TUSS_OK;
}

tuss_result apart_join(const tuss_host *host, const PreparedMesh *pieces, uint32_t count, Block **block) {
    Scratch scratch = {.host = host};
    tuss_result result = join(&scratch, pieces, count, block);
    scratch_free(&scratch);
    return result;
}
