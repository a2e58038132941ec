/* Checks and packs many transforms in one reading. A run of them is spread into an array for each number, so that the
 * compiler vectorises the arithmetic. */
#include "base/platform.h"
#include "scene/record.h"
#include "scene/slots.h"

typedef struct Lanes {
    double position[3][RUN_LENGTH];
    float rotation[4][RUN_LENGTH];
    float scale[3][RUN_LENGTH];
    float shear[3][RUN_LENGTH];
} Lanes;

/* Lanes past `count` repeat the last transform. */
static inline void spread(const tuss_transform *transforms, size_t stride, size_t count, Lanes *restrict lanes) {
    for (size_t i = 0; i < RUN_LENGTH; i++) {
        const tuss_transform *transform = strided_at(transforms, stride, sizeof *transforms, MIN(i, count - 1));
        const tuss_transform *ahead =
            strided_at(transforms, stride, sizeof *transforms, MIN(i + RUN_LENGTH, count - 1));
        PREFETCH(ahead);
        PREFETCH(ahead + 1);
        for (size_t axis = 0; axis < 3; axis++) {
            lanes->position[axis][i] = transform->position[axis];
            lanes->scale[axis][i] = transform->scale[axis];
            lanes->shear[axis][i] = transform->shear[axis];
        }
        for (size_t axis = 0; axis < 4; axis++)
            lanes->rotation[axis][i] = transform->rotation[axis];
    }
}

/* Returns true for all but the most extreme of good transforms. */
VECTORISED static bool pack_lanes(const tuss_transform *transforms, size_t stride, size_t count,
                                  PackedRun *restrict run) {
    Lanes lanes;
    spread(transforms, stride, count, &lanes);
    uint32_t doubts = 0;
    for (size_t i = 0; i < RUN_LENGTH; i++) {
        const double position[3] = {lanes.position[0][i], lanes.position[1][i], lanes.position[2][i]};
        float4 q = make4(lanes.rotation[0][i], lanes.rotation[1][i], lanes.rotation[2][i], lanes.rotation[3][i]);
        float size = lanes.scale[0][i];
        float3 shear = abs3(make3(lanes.shear[0][i], lanes.shear[1][i], lanes.shear[2][i]));
        float3 stretch = abs3(make3(0, lanes.scale[1][i] - size, lanes.scale[2][i] - size));
        float skew = (stretch.y + stretch.z) + (shear.x + shear.y + shear.z);
        float worst_skew = larger(larger(stretch.y, stretch.z), larger(shear.x, larger(shear.y, shear.z)));
        float turn = (fabsf(q.x) + fabsf(q.y)) + (fabsf(q.z) + fabsf(q.w));
        float distance = (float)(fabs(position[0]) + fabs(position[1]) + fabs(position[2]));
        doubts += distance + fabsf(size) + skew + turn < 0.99f * (float)TUSS_WORLD_LIMIT ? 0u : 1u;

        bool is_turned = (turn > 1e-10f) & (turn < 1e10f);
        bool is_usual = (worst_skew <= UNIFORM_TOLERANCE * size) & (is_turned | (turn == 0));
        q = make4(is_turned ? q.x : 0, is_turned ? q.y : 0, is_turned ? q.z : 0, is_turned ? q.w : 1);
        Instance instance;
        position_pack(position, &instance);
        rotation_pack(q, (q.x * q.x + q.y * q.y) + (q.z * q.z + q.w * q.w), &instance);
        /* Stored as words of one type, records are transposed by a few shuffles. */
        const uint32_t words[] = {(uint32_t)instance.x,
                                  (uint32_t)instance.y,
                                  (uint32_t)instance.z,
                                  instance.fine,
                                  instance.rotation_low,
                                  instance.rotation_high,
                                  bits_of_float(is_usual ? (size == 0 ? 1 : size) : 0),
                                  0};
        for (size_t word = 0; word < COUNT_OF(words); word++)
            run->words[i][word] = words[word];
    }
    return doubts == 0;
}

tuss_result run_pack(const tuss_scene *scene, const tuss_transform *transforms, size_t stride, size_t first,
                     size_t count, PackedRun *run) {
    if (pack_lanes(strided_at(transforms, stride, sizeof *transforms, first), stride, count - first, run))
        return TUSS_OK;
    for (size_t i = first; i < MIN(first + RUN_LENGTH, count); i++)
        TRY(check_transform(scene, strided_at(transforms, stride, sizeof *transforms, i), i));
    return TUSS_OK;
}

void run_take(const tuss_scene *scene, Instance packed, const tuss_transform *transform, SlotContent *content) {
    packed.model_and_flags = content->instance.model_and_flags & ~INSTANCE_TRANSFORM_FLAGS;
    float reach = scene->catalog.notes.data[packed.model_and_flags & INSTANCE_MODEL_MASK].reach;
    if (size_suits_record(packed.scale, scene_model(scene, packed.model_and_flags)->sphere.w, reach))
        content->instance = packed;
    else
        transform_pack(scene, transform, content);
}
