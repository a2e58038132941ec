/* MSFT_lod: joins the members of each node's levels into one model, which nodes with the same levels share. */
#include "io/gltf/reader.h"

#include <math.h>
#include <stdlib.h>

#define XXH_INLINE_ALL /* for a hash state on the stack */
#include <xxhash.h>

/* Coverages become errors that are one pixel long in a view this high. */
#define VIEW_HEIGHT 1080.0

/* What tuss_model_create takes, with room for each level's error to be a step more than the last. */
#define LEAST_ERROR 1e-30
#define GREATEST_ERROR 1e14
#define LEAST_ERROR_STEP 1.01f

/* The placements of one node's members, by level. */
typedef struct Chain {
    Placement *members;
    size_t count;
    uint32_t root;
    const Matrix *frame; /* as in Model: that of its first member */
    XXH128_hash_t hash;  /* of all that decides its model */
} Chain;

typedef ARRAY(Chain) Chains;

static Matrix chain_from_member(const tuss_gltf *gltf, const Chain *chain, const Placement *placement) {
    const Matrix *frame = gltf->models.data[placement->model].frame;
    if (!frame && !chain->frame)
        return placement->member->root_from_node;
    const Matrix *root = &gltf->nodes[chain->root].world;
    Matrix world = frame ? *frame : matrix_multiply(root, &placement->member->root_from_node);
    return matrix_between(chain->frame ? chain->frame : root, &world);
}

static XXH128_hash_t hash_chain(const tuss_gltf *gltf, const Chain *chain) {
    const NodeDetails *details = gltf->nodes[chain->root].details;
    XXH3_state_t state;
    XXH3_INITSTATE(&state);
    XXH3_128bits_reset(&state);
    XXH3_128bits_update(&state, &details->lod_count, sizeof details->lod_count);
    XXH3_128bits_update(&state, details->coverages, (details->lod_count + 1) * sizeof *details->coverages);
    for (const Placement *placement = chain->members; placement < chain->members + chain->count; placement++) {
        const uint32_t facts[] = {placement->model, placement->member->level};
        Matrix matrix = chain_from_member(gltf, chain, placement);
        XXH3_128bits_update(&state, facts, sizeof facts);
        XXH3_128bits_update(&state, &matrix, sizeof matrix);
    }
    return XXH3_128bits_digest(&state);
}

static tuss_result list_chains(Reader *reader, Chains *chains) {
    tuss_gltf *gltf = reader->gltf;
    for (size_t first = 0, end = 1; first < gltf->placements.count; first = end++) {
        Placement *members = gltf->placements.data;
        if (!members[first].member)
            continue;
        uint32_t root = members[first].member->root;
        while (end < gltf->placements.count && members[end].member && members[end].member->root == root)
            end++;
        Chain chain = {members + first, end - first, root, gltf->models.data[members[first].model].frame};
        chain.hash = hash_chain(gltf, &chain);
        TRY(ARRAY_PUSH(&reader->quiet, *chains, chain));
    }
    return TUSS_OK;
}

static int compare_chains(const void *first, const void *second) {
    return XXH128_cmp(&((const Chain *)first)->hash, &((const Chain *)second)->hash);
}

static tuss_result add_member(Reader *reader, const Chain *chain, const Placement *placement, Box *box) {
    tuss_gltf *gltf = reader->gltf;
    const Model *source = &gltf->models.data[placement->model];
    Matrix matrix = chain_from_member(gltf, chain, placement);
    bool is_moved = !matrix_equal(&matrix, &MATRIX_IDENTITY);
    if (!is_moved)
        box_merge(box, &source->box);
    for (size_t i = 0; i < source->mesh_count; i++) {
        tuss_mesh_desc mesh = gltf->meshes.data[source->first_mesh + i];
        if (is_moved)
            TRY(mesh_bake(reader, &matrix, &mesh, box));
        TRY(ARRAY_PUSH(&reader->quiet, gltf->meshes, mesh));
    }
    if (!box_is_within_limit(box))
        return READER_FAIL(reader, TUSS_ERROR_LIMIT,
                           "nodes[%u], in a level of nodes[%u], is past the limit of %g from it", placement->node,
                           chain->root, POSITION_LIMIT);
    return TUSS_OK;
}

static void set_errors(const double *coverages, double diameter, tuss_level_desc *levels, size_t count) {
    for (size_t i = 0; i < count; i++) {
        float error = (float)fmin(fmax(diameter / (coverages[i] * VIEW_HEIGHT), LEAST_ERROR), GREATEST_ERROR);
        levels[i].error = i > 0 ? fmaxf(error, LEAST_ERROR_STEP * levels[i - 1].error) : error;
    }
}

static tuss_result add_model(Reader *reader, const Chain *chain) {
    tuss_gltf *gltf = reader->gltf;
    const NodeDetails *details = gltf->nodes[chain->root].details;
    size_t level_count = details->lod_count + (details->coverages[details->lod_count] > 0);
    tuss_level_desc *levels = reader_allocate_zeroed(reader, level_count, sizeof *levels);
    TRY(reader_status(reader));
    Model model = {.first_mesh = gltf->meshes.count,
                   .box = box_empty(),
                   .levels = levels,
                   .level_count = level_count,
                   .frame = chain->frame};
    uint64_t triangles = 0;
    double diameter = 0; /* of the finest level that shows anything */
    for (const Placement *placement = chain->members; placement < chain->members + chain->count; placement++) {
        const Model *source = &gltf->models.data[placement->model];
        uint32_t level = placement->member->level;
        triangles += source->triangles;
        if (triangles > TUSS_MODEL_TRIANGLE_LIMIT)
            return READER_FAIL(reader, TUSS_ERROR_LIMIT, "nodes[%u] and its levels are past the limit of %d triangles",
                               chain->root, TUSS_MODEL_TRIANGLE_LIMIT);
        if (gltf->meshes.count + source->mesh_count > 2 * (size_t)PRIMITIVE_LIMIT)
            return READER_FAIL(reader, TUSS_ERROR_LIMIT,
                               "nodes[%u] takes the scene's levels past the limit of %d primitives", chain->root,
                               PRIMITIVE_LIMIT);
        TRY(add_member(reader, chain, placement, &model.box));
        *(level == 0 ? &model.mesh_count : &levels[level - 1].mesh_count) += source->mesh_count;
        model.triangles += level == 0 ? source->triangles : 0;
        diameter = level == chain->members->member->level ? box_diagonal(&model.box) : diameter;
    }
    set_errors(details->coverages, diameter, levels, level_count);
    return ARRAY_PUSH(&reader->quiet, gltf->models, model);
}

static tuss_result join_chains(Reader *reader, Chains *chains) {
    tuss_gltf *gltf = reader->gltf;
    TRY(list_chains(reader, chains));
    if (chains->count == 0)
        return TUSS_OK;
    qsort(chains->data, chains->count, sizeof *chains->data, compare_chains);
    for (const Chain *chain = chains->data; chain < chains->data + chains->count; chain++) {
        if (chain == chains->data || compare_chains(chain - 1, chain) != 0)
            TRY(add_model(reader, chain));
        chain->members[0] = (Placement){.node = chain->root, .model = (uint32_t)gltf->models.count - 1};
    }
    size_t kept = 0;
    for (size_t i = 0; i < gltf->placements.count; i++)
        if (!gltf->placements.data[i].member)
            gltf->placements.data[kept++] = gltf->placements.data[i];
    gltf->placements.count = kept;
    return TUSS_OK;
}

tuss_result lod_join(Reader *reader) {
    Chains chains = {0};
    tuss_result result = join_chains(reader, &chains);
    ARRAY_FREE(&reader->quiet, chains);
    return result;
}
