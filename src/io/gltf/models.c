/* One model for each mesh that the scene uses, and a further one for each other skin or set of weights on it,
 * and for each node whose weights are animated or whose mesh is skinned only in part. */
#include "io/gltf/primitive.h"

#include <stdlib.h>
#include <string.h>

/* Of all models. Many may share their accessors, so the work is not bounded by the size of the file. */
#define TRIANGLE_LIMIT (UINT64_C(1) << 32)

/* What decides a placement's model. */
typedef struct Use {
    uint32_t mesh, skin;
    uint32_t morphed_node; /* or NONE */
    uint32_t rigid_node;   /* which the primitives without joints follow, if others have some; or NONE */
    const double *weights; /* the node's own */
    size_t weight_count;
    Placement *placement;
} Use;

typedef struct Builder {
    Reader *reader;
    ARRAY(Use) uses;
    ARRAY(Rig) rigs; /* one a model */
    ARRAY(Primitive) primitives;
    bool has_draco;
} Builder;

static int compare_uses(const void *first, const void *second) {
    const Use *a = first;
    const Use *b = second;
    if (a->mesh != b->mesh)
        return a->mesh < b->mesh ? -1 : 1;
    if (a->skin != b->skin)
        return a->skin < b->skin ? -1 : 1;
    if (a->morphed_node != b->morphed_node)
        return a->morphed_node < b->morphed_node ? -1 : 1;
    if (a->rigid_node != b->rigid_node)
        return a->rigid_node < b->rigid_node ? -1 : 1;
    if (a->weight_count != b->weight_count)
        return a->weight_count < b->weight_count ? -1 : 1;
    return a->weight_count ? memcmp(a->weights, b->weights, a->weight_count * sizeof *a->weights) : 0;
}

/* A primitive without joints is placed as if its node had no skin. */
static Use use_of(Reader *reader, Placement *placement) {
    const Node *node = &reader->gltf->nodes[placement->node];
    const NodeDetails *details = node->details;
    Use use = {
        node->mesh, NONE, node->is_morphed ? placement->node : NONE, NONE, details->weights, details->weight_count,
        placement};
    if (details->skin == NONE)
        return use;
    const json_t *primitives = json_object_get(field_item(reader, "meshes", node->mesh).json, "primitives");
    size_t skinned = 0;
    for (size_t i = 0; i < json_array_size(primitives); i++)
        skinned += json_object_get(json_object_get(json_array_get(primitives, i), "attributes"), "JOINTS_0") != NULL;
    use.skin = skinned > 0 ? details->skin : NONE;
    use.rigid_node = skinned > 0 && skinned < json_array_size(primitives) ? placement->node : NONE;
    return use;
}

static tuss_result begin_model(Builder *builder, const Use *use) {
    Reader *reader = builder->reader;
    tuss_gltf *gltf = reader->gltf;
    Field mesh = field_item(reader, "meshes", use->mesh);
    Field primitives = field_array(&mesh, "primitives");
    Model model = {.box = box_empty()};
    Rig rig = {.weights = use->weights, .weight_count = use->weight_count, .is_morphed = use->morphed_node != NONE};
    if (rig.weight_count == 0)
        rig.weights = field_number_list(&mesh, "weights", &rig.weight_count);
    if (use->skin != NONE)
        TRY(rest_pose_read_skin(reader, use->skin, use->rigid_node, &rig, &model));
    model.weights = rig.weights;
    model.weight_count = rig.weight_count;

    size_t count = json_array_size(primitives.json);
    if (builder->primitives.count + count > PRIMITIVE_LIMIT)
        return FIELD_FAIL(&mesh, TUSS_ERROR_LIMIT, "takes the scene past the limit of %d primitives", PRIMITIVE_LIMIT);
    for (uint32_t i = 0; i < count; i++) {
        Primitive primitive = {.mesh = use->mesh, .index = i, .model = (uint32_t)gltf->models.count};
        TRY(primitive_begin(reader, &primitive));
        builder->has_draco |= primitive.compressed.data != NULL;
        TRY(ARRAY_PUSH(&reader->quiet, builder->primitives, primitive));
    }
    TRY(ARRAY_PUSH(&reader->quiet, builder->rigs, rig));
    TRY(ARRAY_PUSH(&reader->quiet, gltf->models, model));
    return reader_status(reader);
}

static tuss_result begin_models(Builder *builder) {
    tuss_gltf *gltf = builder->reader->gltf;
    TRY(ARRAY_RESERVE(&builder->reader->quiet, builder->uses, gltf->placements.count));
    Use *uses = builder->uses.data;
    for (size_t i = 0; i < gltf->placements.count; i++)
        uses[i] = use_of(builder->reader, &gltf->placements.data[i]);
    qsort(uses, gltf->placements.count, sizeof *uses, compare_uses);
    for (size_t i = 0; i < gltf->placements.count; i++) {
        if (i == 0 || compare_uses(&uses[i - 1], &uses[i]) != 0)
            TRY(begin_model(builder, &uses[i]));
        uses[i].placement->model = (uint32_t)gltf->models.count - 1;
    }
    return TUSS_OK;
}

static void decompress_job(void *context, size_t index) {
    Builder *builder = context;
    primitive_decompress(builder->reader, &builder->primitives.data[index]);
}

static void finish_job(void *context, size_t index) {
    Builder *builder = context;
    primitive_finish(builder->reader, &builder->primitives.data[index]);
}

static tuss_mesh_desc describe(const Primitive *primitive) {
    tuss_attribute attributes[SLOT_COUNT];
    for (Slot slot = 0; slot < SLOT_COUNT; slot++)
        attributes[slot] = floats_as_attribute(&primitive->attributes[slot]);
    return (tuss_mesh_desc){
        .vertex_count = primitive->indices ? primitive->vertex_count : 3 * primitive->triangle_count,
        .positions = attributes[SLOT_POSITION],
        .normals = attributes[SLOT_NORMAL],
        .tangents = attributes[SLOT_TANGENT],
        .uvs = {attributes[SLOT_UV_0], attributes[SLOT_UV_1]},
        .colors = attributes[SLOT_COLOR],
        .indices = primitive->indices,
        .index_count = primitive->indices ? 3 * primitive->triangle_count : 0,
        .material.index = primitive->material,
    };
}

static tuss_result read_primitives(Builder *builder) {
    Reader *reader = builder->reader;
    uint64_t total = 0;
    for (size_t i = 0; i < builder->primitives.count; i++) {
        Primitive *primitive = &builder->primitives.data[i];
        TRY(primitive_read(reader, primitive, &builder->rigs.data[primitive->model]));
        draco_free(primitive->draco);
        primitive->draco = NULL;
        Model *model = &reader->gltf->models.data[primitive->model];
        model->triangles += primitive->triangle_count;
        if (model->triangles > TUSS_MODEL_TRIANGLE_LIMIT)
            return READER_FAIL(reader, TUSS_ERROR_LIMIT, "meshes[%u] is past the limit of %d triangles",
                               primitive->mesh, TUSS_MODEL_TRIANGLE_LIMIT);
        total += primitive->triangle_count;
        if (total > TRIANGLE_LIMIT)
            return READER_FAIL(reader, TUSS_ERROR_LIMIT, "meshes[%u] takes the models past the limit of 2^32 triangles",
                               primitive->mesh);
    }
    return TUSS_OK;
}

static tuss_result gather_meshes(const Builder *builder) {
    Reader *reader = builder->reader;
    tuss_gltf *gltf = reader->gltf;
    /* For each material, 1 + the last model that used it. */
    uint32_t *last_users = reader_allocate_zeroed(reader, gltf->materials.count, sizeof *last_users);
    TRY(reader_status(reader));
    size_t part_count = 0;
    for (size_t i = 0; i < builder->primitives.count; i++) {
        const Primitive *primitive = &builder->primitives.data[i];
        if (primitive->triangle_count == 0)
            continue;
        Model *model = &gltf->models.data[primitive->model];
        if (model->mesh_count++ == 0) {
            model->first_mesh = gltf->meshes.count;
            part_count = 0;
        }
        part_count += last_users[primitive->material] != primitive->model + 1;
        last_users[primitive->material] = primitive->model + 1;
        if (part_count > TUSS_MODEL_PART_LIMIT)
            return READER_FAIL(reader, TUSS_ERROR_LIMIT, "meshes[%u] is past the limit of %d materials",
                               primitive->mesh, TUSS_MODEL_PART_LIMIT);
        box_merge(&model->box, &primitive->box);
        TRY(ARRAY_PUSH(&reader->quiet, gltf->meshes, describe(primitive)));
    }
    return TUSS_OK;
}

/* The meshes have been gathered, in the order of the primitives. */
static tuss_result gather_bindings(const Builder *builder) {
    for (size_t i = 0, meshes = 0; i < builder->primitives.count; i++) {
        const Primitive *primitive = &builder->primitives.data[i];
        meshes += primitive->triangle_count > 0;
        Model *model = &builder->reader->gltf->models.data[primitive->model];
        if (!primitive->binding)
            continue;
        if (!model->bindings)
            model->bindings = reader_allocate_zeroed(builder->reader, model->mesh_count, sizeof(Binding *));
        TRY(reader_status(builder->reader));
        model->bindings[meshes - 1 - model->first_mesh] = primitive->binding;
        model->target_count = MAX(model->target_count, primitive->binding->target_count);
    }
    return TUSS_OK;
}

/* A mesh such as a whole building, whose primitives are each much smaller than it, and on average worth a draw. */
static void find_parts_apart(const Builder *builder) {
    enum { LEAST_SIZE_RATIO = 3, LEAST_MEAN_TRIANGLES = 256 };
    tuss_gltf *gltf = builder->reader->gltf;
    for (size_t i = 0; i < gltf->models.count; i++) {
        Model *model = &gltf->models.data[i];
        model->parts_apart = model->mesh_count > 1 && model->mesh_count <= TUSS_MODEL_PART_LIMIT &&
                             model->triangles >= LEAST_MEAN_TRIANGLES * model->mesh_count;
    }
    for (size_t i = 0; i < builder->primitives.count; i++) {
        const Primitive *primitive = &builder->primitives.data[i];
        Model *model = &gltf->models.data[primitive->model];
        if (primitive->triangle_count > 0 &&
            LEAST_SIZE_RATIO * box_diagonal(&primitive->box) > box_diagonal(&model->box))
            model->parts_apart = false;
    }
}

static void drop_empty_placements(tuss_gltf *gltf) {
    size_t kept = 0;
    for (size_t i = 0; i < gltf->placements.count; i++)
        if (gltf->models.data[gltf->placements.data[i].model].triangles > 0)
            gltf->placements.data[kept++] = gltf->placements.data[i];
    gltf->placements.count = kept;
}

static tuss_result drop_unused_models(Reader *reader) {
    tuss_gltf *gltf = reader->gltf;
    uint32_t *moved = reader_allocate_zeroed(reader, gltf->models.count, sizeof *moved); /* at first, 1 if it is used */
    TRY(reader_status(reader));
    for (size_t i = 0; i < gltf->placements.count; i++)
        moved[gltf->placements.data[i].model] = 1;
    for (size_t i = 0; i < gltf->models.count; i++) {
        if (!moved[i])
            continue;
        moved[i] = gltf->info.models++;
        gltf->models.data[moved[i]] = gltf->models.data[i];
        gltf->info.model_triangles += gltf->models.data[i].triangles;
    }
    gltf->models.count = gltf->info.models;
    for (size_t i = 0; i < gltf->placements.count; i++)
        gltf->placements.data[i].model = moved[gltf->placements.data[i].model];
    return TUSS_OK;
}

static tuss_result build(Builder *builder) {
    const tuss_host *host = &builder->reader->gltf->host;
    TRY(begin_models(builder));
    if (builder->has_draco)
        host_run_jobs(host, decompress_job, builder, builder->primitives.count);
    TRY(read_primitives(builder));
    host_run_jobs(host, finish_job, builder, builder->primitives.count);
    TRY(gather_meshes(builder));
    TRY(gather_bindings(builder));
    find_parts_apart(builder);
    drop_empty_placements(builder->reader->gltf);
    TRY(reader_status(builder->reader));
    TRY(lod_join(builder->reader));
    return drop_unused_models(builder->reader);
}

tuss_result models_read(Reader *reader) {
    if (reader->gltf->placements.count == 0)
        return TUSS_OK;
    Builder builder = {.reader = reader};
    tuss_result result = build(&builder);
    for (size_t i = 0; i < builder.primitives.count; i++)
        draco_free(builder.primitives.data[i].draco);
    ARRAY_FREE(&reader->quiet, builder.uses);
    ARRAY_FREE(&reader->quiet, builder.rigs);
    ARRAY_FREE(&reader->quiet, builder.primitives);
    return result;
}
