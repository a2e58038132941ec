/* How badly faces would show the samples that lie on them. It is what the fit makes small. */
#ifndef MESH_MISFIT_H
#define MESH_MISFIT_H

#include "mesh/work.h"

/* The samples, by face. */
typedef struct Packs {
    struct Pack *list;
    uint32_t *starts; /* of each face's, and one for the end */
} Packs;

/* A face's plane and normals, as linear functions of the offset from one of its corners. */
typedef struct Facet {
    float3 origin, upward;
    float3 normal, gradients[3];
} Facet;

/* Two faces that meet at their origin. The second has the offsets that go along `across`. */
typedef struct Roof {
    Facet facets[2];
    float3 across;
} Roof;

tuss_result misfit_pack_samples(Work *work, Packs *packs);

/* If the roof took the place of these faces. */
float misfit_of(const Work *work, const Packs *packs, const uint32_t *faces, size_t count, const Roof *roof);

/* `corners` are those of the frame, and the facet starts from the one numbered `start`. */
static inline Facet misfit_facet(const Work *work, const Frame *frame, const uint32_t corners[3], int start) {
    Facet facet = {corner_position(work, corners[start]), frame->normal, corner_normal(work, corners[start])};
    frame_gradients(frame, corner_normal(work, corners[0]), corner_normal(work, corners[1]),
                    corner_normal(work, corners[2]), facet.gradients);
    return facet;
}

#endif
