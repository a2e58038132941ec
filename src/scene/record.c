/* Packs the API's transforms into records. */
#include "scene/slots.h"

#include "base/transform.h"

/* Past this, the squares in the bounds of a scaled model would leave the range of a float. */
#define SCALE_LIMIT 1e12

/* A packed position is off by up to 8 micrometres, and a packed rotation by about a microradian. Between these sizes,
 * that is under a thousandth of the radius and about a tenth of a millimetre. */
#define LEAST_PACKED_RADIUS 0.008f
#define GREATEST_PACKED_REACH 128.0f

const char *transform_find_fault(const tuss_transform *transform, double *value) {
    for (int i = 0; i < 3; i++) {
        *value = transform->position[i];
        if (!(fabs(*value) <= TUSS_WORLD_LIMIT))
            return "position";
        *value = transform->scale[i];
        if (!(fabs(*value) <= SCALE_LIMIT))
            return "scale";
        *value = transform->shear[i];
        if (!(fabs(*value) <= SCALE_LIMIT))
            return "shear";
    }
    for (int i = 0; i < 4; i++) {
        *value = transform->rotation[i];
        if (!isfinite(*value))
            return "rotation";
    }
    return NULL;
}

static float size_of(const tuss_transform *transform) {
    return transform_has_unit_scale(transform) ? 1.0f : fabsf(transform->scale[0]);
}

bool transform_needs_affine(const tuss_transform *transform, const Model *model) {
    /* A scale that came out of a matrix is uniform only to within rounding. */
    float size = size_of(transform);
    float tolerance = 1e-6f * size;
    for (int i = 0; i < 3; i++)
        if (fabsf(fabsf(transform->scale[i]) - fabsf(transform->scale[0])) > tolerance ||
            fabsf(transform->shear[i]) > tolerance)
            return true;
    return size * model->sphere.w < LEAST_PACKED_RADIUS ||
           size * (length3(xyz(model->sphere)) + model->sphere.w) > GREATEST_PACKED_REACH;
}

static int64_t round_to_integer(double value) {
    return (int64_t)(value + (value < 0 ? -0.5 : 0.5));
}

static void pack_affine(const tuss_transform *transform, SlotContent *content) {
    double columns[3][3];
    basis_from_transform(transform, columns);
    int *grid[3] = {&content->instance.x, &content->instance.y, &content->instance.z};
    float4 *rows[3] = {&content->affine.x, &content->affine.y, &content->affine.z};
    for (int i = 0; i < 3; i++) {
        *grid[i] = (int)round_to_integer(transform->position[i] / GRID_STEP);
        double rest = transform->position[i] - *grid[i] * (double)GRID_STEP;
        *rows[i] = make4((float)columns[0][i], (float)columns[1][i], (float)columns[2][i], (float)rest);
    }
}

static void pack_position(const double position[3], Instance *instance) {
    int *grid[3] = {&instance->x, &instance->y, &instance->z};
    for (int i = 0; i < 3; i++) {
        int64_t steps = round_to_integer(position[i] * (GRID_FINE_STEPS / (double)GRID_STEP));
        int64_t fine = steps & (GRID_FINE_STEPS - 1);
        *grid[i] = (int)((steps - fine) / GRID_FINE_STEPS);
        instance->fine |= (uint32_t)fine << 10 * i;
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

    uint32_t largest = 0;
    for (uint32_t i = 1; i < 4; i++)
        largest = fabs(q[i]) > fabs(q[largest]) ? i : largest;
    double to_steps = copysign(1 / (sqrt(square) * ROTATION_STEP), q[largest]);
    uint64_t bits = 0;
    for (uint32_t i = 0; i < 3; i++)
        bits |= (uint64_t)(q[i + (i >= largest)] * to_steps + (ROTATION_STEPS + 0.5)) << 21 * i;
    instance->rotation_low = (uint32_t)bits;
    instance->rotation_high = (uint32_t)(bits >> 32);
    instance->fine |= largest << 30;
}

void transform_pack(const tuss_transform *transform, const Model *model, SlotContent *content) {
    Instance *instance = &content->instance;
    *instance = (Instance){.model_and_flags = instance->model_and_flags & ~(INSTANCE_AFFINE | INSTANCE_MIRRORED)};
    const float *scale = transform->scale;
    bool is_mirrored = ((scale[0] < 0) != (scale[1] < 0)) != (scale[2] < 0);
    if (is_mirrored)
        instance->model_and_flags |= INSTANCE_MIRRORED;
    if (transform_needs_affine(transform, model)) {
        instance->model_and_flags |= INSTANCE_AFFINE;
        pack_affine(transform, content);
        return;
    }
    pack_position(transform->position, instance);
    pack_rotation(transform, instance);
    instance->scale = is_mirrored ? -size_of(transform) : size_of(transform);
}
