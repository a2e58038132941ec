/* Instances are never stored: they are described from the nodes and the file's own data, once to be checked and once
 * to be imported. */
#include "io/gltf/accessors.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#define INSTANCE_LIMIT (UINT64_C(1) << 31)

enum { INSTANCES_PER_JOB = 1 << 16, INSTANCES_PER_BATCH = 128 };

typedef struct Survey {
    Reader *reader;
    Box *boxes; /* one a job */
} Survey;

const char *copy_attribute_name(int part) {
    static const char *const names[TRS_PART_COUNT] = {"TRANSLATION", "ROTATION", "SCALE"};
    return names[part];
}

static const Placement *find_placement(const tuss_gltf *gltf, uint64_t instance) {
    const Placement *low = gltf->placements.data;
    for (size_t count = gltf->placements.count; count > 1; count -= count / 2)
        if (low[count / 2].first_instance <= instance)
            low += count / 2;
    return low;
}

/* Under a parent that only translates, the file's own rotation and scale come through exactly. */
static tuss_transform place(const Matrix *parent, bool only_translates, Trs trs) {
    if (only_translates) {
        for (int i = 0; i < 3; i++)
            trs.translation[i] += parent->columns[3][i];
        return trs_to_transform(&trs);
    }
    Matrix local = matrix_from_trs(&trs);
    Matrix world = matrix_multiply(parent, &local);
    return matrix_to_transform(&world);
}

static tuss_transform place_node(const tuss_gltf *gltf, const Node *node) {
    if (node->matrix)
        return matrix_to_transform(&node->world);
    const Matrix *parent = node->parent == NONE ? &MATRIX_IDENTITY : &gltf->nodes[node->parent].world;
    return place(parent, matrix_only_translates(parent), node->trs);
}

static Trs read_copy(const Floats copies[TRS_PART_COUNT], size_t index) {
    Trs trs = TRS_IDENTITY;
    for (int part = 0; part < TRS_PART_COUNT; part++)
        for (uint32_t i = 0; copies[part].data && i < trs_part_width(part); i++)
            trs_part(&trs, part)[i] = floats_at(&copies[part], index)[i];
    return trs;
}

static void describe_placement(const tuss_gltf *gltf, const Placement *placement, size_t first, size_t count,
                               tuss_instance_desc *descs) {
    const Node *node = &gltf->nodes[placement->node];
    const Matrix *frame = gltf->models.data[placement->model].frame;
    tuss_model model = {.index = placement->model};
    if (!placement->copies) {
        tuss_transform transform = frame ? matrix_to_transform(frame) : place_node(gltf, node);
        for (size_t i = 0; i < count; i++)
            descs[i] = (tuss_instance_desc){.transform = transform, .model = model};
        return;
    }
    const Matrix *parent = frame ? frame : &node->world;
    bool only_translates = matrix_only_translates(parent);
    for (size_t i = 0; i < count; i++) {
        Trs trs = read_copy(placement->copies, first + i);
        descs[i] = (tuss_instance_desc){.transform = place(parent, only_translates, trs), .model = model};
    }
}

void instances_describe(const tuss_gltf *gltf, uint64_t first, size_t count, tuss_instance_desc *descs) {
    const Placement *placement = find_placement(gltf, first);
    for (size_t done = 0; done < count; placement++) {
        size_t skipped = (size_t)(first + done - placement->first_instance);
        size_t taken = MIN(count - done, (size_t)placement->count - skipped);
        describe_placement(gltf, placement, skipped, taken, descs + done);
        done += taken;
    }
}

void instances_place(const Placement *placement, const Matrix *world, tuss_transform *transforms) {
    bool only_translates = matrix_only_translates(world);
    for (size_t i = 0; i < placement->count; i++)
        transforms[i] = placement->copies ? place(world, only_translates, read_copy(placement->copies, i))
                                          : matrix_to_transform(world);
}

static tuss_result read_copies(Reader *reader, Placement *placement) {
    const NodeDetails *details = reader->gltf->nodes[placement->node].details;
    size_t count;
    TRY(accessor_read_count(reader, details->copy_count_accessor, &count));
    placement->count = count;
    Floats *copies = reader_allocate(reader, TRS_PART_COUNT, sizeof *copies);
    TRY(reader_status(reader));
    placement->copies = copies;
    bool has_data = false;
    for (int part = 0; part < TRS_PART_COUNT; part++) {
        const char *name = copy_attribute_name(part);
        TRY(accessor_read_floats(reader, details->copy_accessors[part], name, SHAPE(trs_part_width(part)),
                                 &copies[part]));
        if (copies[part].data && copies[part].count != count)
            return READER_FAIL(reader, TUSS_ERROR_FORMAT, "nodes[%u] has %zu copies, and %zu elements of %s",
                               placement->node, count, copies[part].count, name);
        has_data |= copies[part].data != NULL;
    }
    if (has_data)
        return TUSS_OK;
    /* The count is that of an attribute of the application's own, and must have data behind it too. */
    Floats custom;
    const Shape any = {.least_width = 1, .most_width = 16};
    return accessor_read_floats(reader, details->copy_count_accessor, "copies", any, &custom);
}

static tuss_result count_instances(Reader *reader) {
    tuss_gltf *gltf = reader->gltf;
    for (size_t i = 0; i < gltf->placements.count; i++) {
        Placement *placement = &gltf->placements.data[i];
        placement->first_instance = gltf->info.instances;
        placement->count = 1;
        if (gltf->nodes[placement->node].details->copy_count_accessor != NONE)
            TRY(read_copies(reader, placement));
        gltf->info.instances += placement->count;
        if (gltf->info.instances > INSTANCE_LIMIT)
            return READER_FAIL(reader, TUSS_ERROR_LIMIT,
                               "nodes[%u] takes the scene past the limit of %" PRIu64 " instances", placement->node,
                               INSTANCE_LIMIT);
        gltf->info.instance_triangles += placement->count * gltf->models.data[placement->model].triangles;
    }
    return TUSS_OK;
}

/* Floats cannot overflow a double, so the sum is finite exactly when they all are. */
static bool is_finite(const tuss_transform *transform) {
    double sum = transform->rotation[3];
    for (int i = 0; i < 3; i++)
        sum += transform->position[i] + transform->rotation[i] + transform->scale[i] + transform->shear[i];
    return isfinite(sum);
}

static bool is_within_limits(const tuss_transform *transform) {
    for (int i = 0; i < 3; i++)
        if (fabsf(transform->scale[i]) > TUSS_SCALE_LIMIT || fabsf(transform->shear[i]) > TUSS_SCALE_LIMIT)
            return false;
    return is_in_world(transform->position);
}

static void refuse_instance(Reader *reader, uint64_t instance, const tuss_transform *transform) {
    const Placement *placement = find_placement(reader->gltf, instance);
    char copy[48] = "";
    if (placement->copies)
        (void)snprintf(copy, sizeof copy, ", copy %" PRIu64 ",", instance - placement->first_instance);
    const double *at = transform->position;
    if (!is_finite(transform))
        reader_fail(reader, TUSS_ERROR_FORMAT, "nodes[%u]%s has a NaN or infinite transform", placement->node, copy);
    else if (is_in_world(at))
        reader_fail(reader, TUSS_ERROR_LIMIT, "nodes[%u]%s has a scale past the limit of %g", placement->node, copy,
                    TUSS_SCALE_LIMIT);
    else
        reader_fail(reader, TUSS_ERROR_LIMIT,
                    "nodes[%u]%s is at %.9g, %.9g, %.9g, past the limit of %.0f m from the origin", placement->node,
                    copy, at[0], at[1], at[2], TUSS_WORLD_LIMIT);
}

static void survey_job(void *context, size_t job) {
    const Survey *survey = context;
    const tuss_gltf *gltf = survey->reader->gltf;
    uint64_t start = (uint64_t)job * INSTANCES_PER_JOB;
    uint64_t end = MIN(start + INSTANCES_PER_JOB, gltf->info.instances);
    Box bounds = box_empty();
    for (uint64_t first = start; first < end && reader_status(survey->reader) == TUSS_OK;
         first += INSTANCES_PER_BATCH) {
        tuss_instance_desc descs[INSTANCES_PER_BATCH];
        size_t count = (size_t)MIN(end - first, INSTANCES_PER_BATCH);
        instances_describe(gltf, first, count, descs);
        for (size_t i = 0; i < count; i++) {
            if (!is_finite(&descs[i].transform) || !is_within_limits(&descs[i].transform)) {
                refuse_instance(survey->reader, first + i, &descs[i].transform);
                return;
            }
            box_merge_placed(&bounds, &gltf->models.data[descs[i].model.index].box, &descs[i].transform);
        }
    }
    survey->boxes[job] = bounds;
}

tuss_result instances_read(Reader *reader) {
    tuss_gltf_info *info = &reader->gltf->info;
    TRY(count_instances(reader));
    size_t jobs = (size_t)DIVIDE_UP(info->instances, INSTANCES_PER_JOB);
    Survey survey = {reader, reader_allocate(reader, jobs, sizeof(Box))};
    TRY(reader_status(reader));
    host_run_jobs(&reader->gltf->host, survey_job, &survey, jobs);
    TRY(reader_status(reader));
    Box bounds = jobs ? box_empty() : (Box){0};
    for (size_t i = 0; i < jobs; i++)
        box_merge(&bounds, &survey.boxes[i]);
    for (int i = 0; i < 3; i++) {
        info->bounds_min[i] = bounds.min[i];
        info->bounds_max[i] = bounds.max[i];
    }
    return TUSS_OK;
}

tuss_gltf_origin tuss_gltf_find_origin(const tuss_gltf *gltf, uint32_t id) {
    if (!gltf || id == 0 || id > gltf->info.instances)
        return (tuss_gltf_origin){0};
    const Placement *placement = find_placement(gltf, id - 1);
    const Node *node = &gltf->nodes[placement->node];
    return (tuss_gltf_origin){.first_id = (uint32_t)placement->first_instance + 1,
                              .count = (uint32_t)placement->count,
                              .node = placement->node,
                              .name = node->name ? node->name : "",
                              .group = node->group ? node->group : ""};
}
