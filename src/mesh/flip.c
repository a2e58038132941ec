/* Turns the diagonal between two faces wherever the samples then fit better. */
#include "mesh/misfit.h"

/* The two faces of an edge. The edge runs from corner 0 to corner 1; 2 is the apex of its face, and 3 of its twin's. */
typedef struct Quad {
    uint32_t corners[4];
    uint32_t faces[2];
} Quad;

/* The quad's corners that make up each face once it is flipped. */
static const int flipped[2][3] = {{0, 3, 2}, {1, 2, 3}};

static bool has_edge(const Work *work, uint32_t a, uint32_t b) {
    uint32_t from = work->points[a].is_hub ? b : a;
    uint32_t to = work->points[a].is_hub ? a : b;
    for (uint32_t at = work->points[from].first_corner; at != NONE; at = work->corners[at].ring_next)
        if (work->corners[next_corner(at)].point == to || work->corners[previous_corner(at)].point == to)
            return true;
    return false;
}

/* A seam or a hard edge stays, and so does any edge that paint is interpolated along. */
static bool can_flip(const Work *work, const Quad *quad, Frame frames[2]) {
    const Corner *corners = work->corners;
    uint32_t twin = corners[quad->corners[0]].twin;
    uint32_t apexes[2] = {corners[quad->corners[2]].point, corners[quad->corners[3]].point};
    if (corners[quad->corners[0]].wedge != corners[next_corner(twin)].wedge ||
        corners[quad->corners[1]].wedge != corners[twin].wedge || wedge_is_painted(work, corners[twin].wedge) ||
        apexes[0] == apexes[1] || (work->points[apexes[0]].is_locked && work->points[apexes[1]].is_locked))
        return false;
    float3 before = add3(work->frames[quad->faces[0]].normal, work->frames[quad->faces[1]].normal);
    for (int side = 0; side < 2; side++) {
        const uint32_t three[3] = {quad->corners[flipped[side][0]], quad->corners[flipped[side][1]],
                                   quad->corners[flipped[side][2]]};
        frames[side] = frame_make(corner_position(work, three[0]), corner_position(work, three[1]),
                                  corner_position(work, three[2]));
        float3 shading =
            add3(corner_normal(work, three[0]), add3(corner_normal(work, three[1]), corner_normal(work, three[2])));
        if (frames[side].area == 0 || face_folds(before, frames[side].normal, shading))
            return false;
    }
    return squared3(before) > 1 && dot3(frames[0].normal, frames[1].normal) > 0 &&
           !has_edge(work, apexes[0], apexes[1]);
}

static float present_misfit(const Work *work, const Packs *packs, uint32_t face) {
    Facet facet = misfit_facet(work, &work->frames[face], (uint32_t[]){3 * face, 3 * face + 1, 3 * face + 2}, 0);
    return misfit_of(work, packs, &face, 1, &(Roof){{facet, facet}});
}

static float flipped_misfit(const Work *work, const Packs *packs, const Quad *quad, const Frame frames[2]) {
    Roof roof = {.across = add3(frames[0].toward[0], frames[0].toward[1])};
    for (int side = 0; side < 2; side++) {
        const uint32_t three[3] = {quad->corners[flipped[side][0]], quad->corners[flipped[side][1]],
                                   quad->corners[flipped[side][2]]};
        roof.facets[side] = misfit_facet(work, &frames[side], three, 1 + side); /* the quad's corner 3 */
    }
    return misfit_of(work, packs, quad->faces, 2, &roof);
}

static void flip(Work *work, const Quad *quad) {
    Corner old[4];
    for (int k = 0; k < 4; k++)
        old[k] = work->corners[quad->corners[k]];
    for (int side = 0; side < 2; side++)
        for (uint32_t k = 0; k < 3; k++) {
            Corner *corner = &work->corners[3 * quad->faces[side] + k];
            corner->point = old[flipped[side][k]].point;
            corner->wedge = old[flipped[side][k]].wedge;
        }
}

/* Flips are chosen first and made afterwards, each face in one at most, so that rings and twins hold meanwhile. */
tuss_result work_flip_edges(Work *work) {
    float *misfits; /* of each face; negative once it is taken */
    Quad *quads;
    TRY(SCRATCH_NEW(work->scratch, misfits, work->face_count));
    TRY(SCRATCH_NEW(work->scratch, quads, work->face_count / 2));
    Packs packs;
    TRY(misfit_pack_samples(work, &packs));
    for (uint32_t face = 0; face < work->face_count; face++)
        misfits[face] = present_misfit(work, &packs, face);
    uint32_t count = 0;
    for (uint32_t corner = 0; corner < 3 * work->face_count; corner++) {
        uint32_t twin = work->corners[corner].twin;
        if (twin == NONE || twin < corner || misfits[corner / 3] < 0 || misfits[twin / 3] < 0)
            continue;
        Quad quad = {{corner, next_corner(corner), previous_corner(corner), previous_corner(twin)},
                     {corner / 3, twin / 3}};
        float limit = 0.999f * (misfits[quad.faces[0]] + misfits[quad.faces[1]]);
        Frame frames[2];
        if (can_flip(work, &quad, frames) && flipped_misfit(work, &packs, &quad, frames) < limit) {
            quads[count++] = quad;
            misfits[quad.faces[0]] = misfits[quad.faces[1]] = -1;
        }
    }
    for (uint32_t i = 0; i < count; i++)
        flip(work, &quads[i]);
    work_link(work);
    work_settle_samples(work);
    return TUSS_OK;
}
