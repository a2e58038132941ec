#include "mesh/misfit.h"

#include "mesh/tuning.h"

enum { LANES = 4 };

/* Samples of one face, side by side so that they are judged at once. Those that only fill it up weigh nothing. */
typedef struct Pack {
    float position[3][LANES], normal[3][LANES], weight[LANES];
} Pack;

static inline void put_lane(float rows[3][LANES], size_t lane, float3 value) {
    rows[0][lane] = value.x;
    rows[1][lane] = value.y;
    rows[2][lane] = value.z;
}

static inline float3 get_lane(const float rows[3][LANES], size_t lane) {
    return make3(rows[0][lane], rows[1][lane], rows[2][lane]);
}

tuss_result misfit_pack_samples(Work *work, Packs *packs) {
    TRY(SCRATCH_NEW(work->scratch, packs->starts, work->face_count + 1));
    work_sort_samples(work);
    const uint32_t *starts = work->face_starts;
    for (uint32_t face = 0; face < work->face_count; face++)
        packs->starts[face + 1] = packs->starts[face] + DIVIDE_UP(starts[face + 1] - starts[face], LANES);
    TRY(SCRATCH_NEW(work->scratch, packs->list, packs->starts[work->face_count]));
    for (uint32_t face = 0; face < work->face_count; face++)
        for (uint32_t i = 0; i < starts[face + 1] - starts[face]; i++) {
            const Sample *sample = &work->samples[work->face_samples[starts[face] + i]];
            Pack *pack = &packs->list[packs->starts[face] + i / LANES];
            put_lane(pack->position, i % LANES, sample->position);
            put_lane(pack->normal, i % LANES, sample->normal);
            pack->weight[i % LANES] = sample->weight;
        }
    return TUSS_OK;
}

/* The normal, and in w the height above the face. */
static inline float4 facet_at(const Facet *facet, float3 offset) {
    return extend(add3(facet->normal, gradients_times(facet->gradients, offset)), dot3(facet->upward, offset));
}

/* Unrolled, the lanes would not be vectorised. */
static inline void add_misfits(const Work *work, const Packs *packs, uint32_t face, const Roof *roof,
                               float *restrict sums) {
    const Roof own = *roof;
    float length = FIT_NORMAL_WEIGHT * work->normal_length;
    for (const Pack *pack = packs->list + packs->starts[face]; pack < packs->list + packs->starts[face + 1]; pack++)
#pragma GCC unroll 1
        for (size_t lane = 0; lane < LANES; lane++) {
            float3 offset = sub3(get_lane(pack->position, lane), own.facets[0].origin);
            float second = dot3(offset, own.across) > 0 ? 1.0f : 0.0f;
            float4 found = add4(scale4(facet_at(&own.facets[0], offset), 1 - second),
                                scale4(facet_at(&own.facets[1], offset), second));
            float3 normal = scale3(xyz(found), 1 / sqrtf(squared3(xyz(found)) + 1e-36f));
            float squared_turn = squared3(sub3(normal, get_lane(pack->normal, lane)));
            float turn_cost = 2 * OUTLIER_TURN * sqrtf(OUTLIER_TURN * OUTLIER_TURN + squared_turn);
            sums[lane] += pack->weight[lane] * (found.w * found.w + length * length * turn_cost);
        }
}

float misfit_of(const Work *work, const Packs *packs, const uint32_t *faces, size_t count, const Roof *roof) {
    float sums[LANES] = {0};
    for (size_t i = 0; i < count; i++)
        add_misfits(work, packs, faces[i], roof, sums);
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}
