/* Turns the API's descriptions into what a slot holds, and back. */
#include "scene/record.h"

#include "base/transform.h"
#include "scene/slots.h"

static float size_of(const tuss_transform *transform) {
    return transform_has_unit_scale(transform) ? 1.0f : fabsf(transform->scale[0]);
}

static bool needs_affine(const tuss_transform *transform, const ModelNotes *model) {
    float size = size_of(transform);
    float tolerance = UNIFORM_TOLERANCE * size;
    for (int i = 0; i < 3; i++)
        if (fabsf(fabsf(transform->scale[i]) - fabsf(transform->scale[0])) > tolerance ||
            fabsf(transform->shear[i]) > tolerance)
            return true;
    return !size_suits_record(size, model);
}

static void pack_affine(const tuss_transform *transform, SlotContent *content) {
    double columns[3][3];
    basis_from_transform(transform, columns);
    int *grid[3] = {&content->instance.x, &content->instance.y, &content->instance.z};
    float4 *rows[3] = {&content->affine.x, &content->affine.y, &content->affine.z};
    for (int i = 0; i < 3; i++) {
        *grid[i] = (int)round(transform->position[i] / GRID_STEP);
        double rest = transform->position[i] - *grid[i] * (double)GRID_STEP;
        *rows[i] = make4((float)columns[0][i], (float)columns[1][i], (float)columns[2][i], (float)rest);
    }
}

/* A scale whose signs differ is a half turn about the odd axis out, times a scale whose signs agree. */
static void fold_signs(const float scale[3], double q[4]) {
    for (int axis = 0; axis < 3; axis++) {
        int next = (axis + 1) % 3;
        int last = (axis + 2) % 3;
        if ((scale[next] < 0) == (scale[last] < 0) && (scale[axis] < 0) != (scale[next] < 0)) {
            const double old[4] = {q[0], q[1], q[2], q[3]};
            q[axis] = old[3];
            q[next] = old[last];
            q[last] = -old[next];
            q[3] = -old[axis];
        }
    }
}

static void pack_rotation(const tuss_transform *transform, Instance *instance) {
    const float *given = transform->rotation;
    double q[4] = {given[0], given[1], given[2], given[3]};
    double square = q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3];
    if (square == 0)
        square = q[3] = 1;
    fold_signs(transform->scale, q);

    double shrink = 1 / sqrt(square);
    float4 unit = make4((float)(q[0] * shrink), (float)(q[1] * shrink), (float)(q[2] * shrink), (float)(q[3] * shrink));
    rotation_pack(unit, 1, instance);
}

void transform_pack(const tuss_scene *scene, const tuss_transform *transform, SlotContent *content) {
    Instance *instance = &content->instance;
    *instance = (Instance){.model_and_flags = instance->model_and_flags & ~INSTANCE_TRANSFORM_FLAGS};
    const float *scale = transform->scale;
    bool is_mirrored = ((scale[0] < 0) != (scale[1] < 0)) != (scale[2] < 0);
    if (is_mirrored)
        instance->model_and_flags |= INSTANCE_MIRRORED;
    if (needs_affine(transform, scene_model_notes(scene, instance->model_and_flags))) {
        instance->model_and_flags |= INSTANCE_AFFINE;
        pack_affine(transform, content);
        return;
    }
    position_pack(transform->position, instance);
    pack_rotation(transform, instance);
    instance->scale = is_mirrored ? -size_of(transform) : size_of(transform);
}

tuss_transform transform_unpack(const SlotContent *content) {
    Instance instance = content->instance;
    Affine affine = {{.x = 1}, {.y = 1}, {.z = 1}};
    if (instance.model_and_flags & INSTANCE_DRIVEN)
        affine = affine_moved(affine, instance_offset(instance));
    else
        affine = instance.model_and_flags & INSTANCE_AFFINE ? content->affine : instance_affine(instance);
    const double grid[3] = {instance.x, instance.y, instance.z};
    const float4 rows[3] = {affine.x, affine.y, affine.z};
    double matrix[16] = {0};
    for (int i = 0; i < 3; i++) {
        matrix[i] = rows[i].x;
        matrix[4 + i] = rows[i].y;
        matrix[8 + i] = rows[i].z;
        matrix[12 + i] = grid[i] * GRID_STEP + rows[i].w;
    }
    return tuss_transform_from_matrix(matrix);
}

void traits_pack(const tuss_traits *traits, SlotContent *content) {
    float3 tint = make3(traits->tint[0], traits->tint[1], traits->tint[2]);
    bool is_tinted = tint.x != 0 || tint.y != 0 || tint.z != 0;
    content->traits = (Traits){is_tinted ? pack_tint(tint) : NO_TINT, traits->user_value, traits->draw_distance,
                               traits->layers ? traits->layers : 1};
    content->instance.model_and_flags &= ~INSTANCE_HAS_TRAITS;
    if (!traits_are_default(traits))
        content->instance.model_and_flags |= INSTANCE_HAS_TRAITS;
}
