/* Checks and packs many transforms in one reading. A run of them is spread into an array for each number, so that the
 * compiler vectorises the arithmetic. */
#include "base/platform.h"
#include "scene/record.h"
#include "scene/slots.h"

enum { FLOAT_PAIRS = (sizeof(tuss_transform) - offsetof(tuss_transform, rotation)) / sizeof(float[2]) };

/* Rotation, scale and shear are copied two floats at a time, since a shuffle parts a whole vector of such pairs. */
typedef struct Lanes {
    double position[3][RUN_LENGTH];
    float pairs[FLOAT_PAIRS][RUN_LENGTH][2];
} Lanes;

static inline void put(Lanes *restrict lanes, size_t i, const tuss_transform *transform) {
    const char *floats = (const char *)transform + offsetof(tuss_transform, rotation);
    for (size_t axis = 0; axis < 3; axis++)
        lanes->position[axis][i] = transform->position[axis];
    for (size_t pair = 0; pair < FLOAT_PAIRS; pair++)
        memcpy(lanes->pairs[pair][i], floats + pair * sizeof(float[2]), sizeof(float[2]));
}

/* Floats 0 to 3 are the rotation, 4 to 6 the scale, and 7 to 9 the shear. */
static inline float get(const Lanes *lanes, size_t i, size_t number) {
    return lanes->pairs[number / 2][i][number % 2];
}

/* Lanes past `count` repeat the first transform. Meanwhile it fetches the next run. */
static inline void spread(const tuss_transform *transforms, size_t stride, size_t count, Lanes *restrict lanes) {
    const size_t run_bytes = RUN_LENGTH * (stride ? stride : sizeof *transforms);
    for (size_t i = 0; i < MIN(count, RUN_LENGTH); i++) {
        const tuss_transform *transform = strided_at(transforms, stride, sizeof *transforms, i);
        prefetch_past(transform, run_bytes);
        prefetch_past(transform, run_bytes + sizeof *transform - 1);
        put(lanes, i, transform);
    }
    for (size_t i = count; i < RUN_LENGTH; i++)
        put(lanes, i, transforms);
}

/* Returns true for all but the most extreme of good transforms. */
VECTORISED static bool pack_lanes(const tuss_transform *transforms, size_t stride, size_t count,
                                  PackedRun *restrict run) {
    Lanes lanes;
    spread(transforms, stride, count, &lanes);
    uint32_t columns[RECORD_WORDS][RUN_LENGTH];
    uint32_t doubts = 0;
    for (size_t i = 0; i < RUN_LENGTH; i++) {
        const double position[3] = {lanes.position[0][i], lanes.position[1][i], lanes.position[2][i]};
        float4 q = make4(get(&lanes, i, 0), get(&lanes, i, 1), get(&lanes, i, 2), get(&lanes, i, 3));
        float size = get(&lanes, i, 4);
        float3 stretch = abs3(make3(0, get(&lanes, i, 5) - size, get(&lanes, i, 6) - size));
        float3 shear = abs3(make3(get(&lanes, i, 7), get(&lanes, i, 8), get(&lanes, i, 9)));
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
        const uint32_t words[] = {(uint32_t)instance.x,
                                  (uint32_t)instance.y,
                                  (uint32_t)instance.z,
                                  instance.fine,
                                  instance.rotation_low,
                                  instance.rotation_high,
                                  bits_of_float(is_usual ? (size == 0 ? 1 : size) : 0),
                                  0};
        for (size_t word = 0; word < COUNT_OF(words); word++)
            columns[word][i] = words[word];
    }
    /* In a loop of its own, this becomes a few shuffles. */
    for (size_t i = 0; i < RUN_LENGTH; i++)
        for (size_t word = 0; word < RECORD_WORDS; word++)
            run->words[i][word] = columns[word][i];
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
    if (size_suits_record(packed.scale, scene_model_notes(scene, packed.model_and_flags)))
        content->instance = packed;
    else
        transform_pack(scene, transform, content);
}
