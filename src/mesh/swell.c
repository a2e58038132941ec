/* Each face grows toward the area of the samples that it stands for, by the least move of its corners. So a sliver that
 * was a pole gets wider and no longer, and a closed shape is blown up. */
#include "mesh/swell.h"

#include "mesh/portrait.h"
#include "mesh/scratch.h"
#include "mesh/tuning.h"

enum { VIEWS = 12, SIDE = 80, ROUNDS = 24 };

/* Of one anchor, in the model's space at rest. */
typedef struct Shift {
    float3 now, before;
    float3 push;
    float weight;
} Shift;

typedef struct Sweller {
    const Model *model;
    const Surface *surface;
    Shift *shifts; /* by anchor */
    Figure figure; /* its parts share the surface's vertices, and part 1 is two-sided */
    Portrait portrait;
    Box box; /* around the first pose */
} Sweller;

static uint32_t anchor_at(const Sweller *sweller, size_t corner) {
    return sweller->surface->vertices.data[sweller->surface->indices.data[corner]].anchorage.anchor;
}

static tuss_result sweller_open(Scratch *scratch, const Model *model, const Surface *surface, Sweller *sweller) {
    static const Swatch swatches[] = {{.usage.two_sided = false}, {.usage.two_sided = true}};
    *sweller = (Sweller){model, surface, NULL, {.swatches = swatches, .part_count = 2}, {SIDE, SIDE}, EMPTY_BOX};
    TRY(SCRATCH_NEW(scratch, sweller->shifts, model->motion->anchor_count));
    TRY(SCRATCH_NEW(scratch, sweller->portrait.pixels, (size_t)SIDE * SIDE));
    FigurePart *parts = sweller->figure.parts;
    TRY(SCRATCH_NEW(scratch, parts[0].vertices.data, surface->vertices.count));
    parts[1].vertices = parts[0].vertices;
    for (int i = 0; i < 2; i++)
        TRY(SCRATCH_NEW(scratch, parts[i].indices.data, surface->indices.count));
    for (size_t corner = 0; corner < surface->indices.count; corner++) {
        FigurePart *part = &parts[model->two_sided[surface_part(surface, corner / 3)]];
        part->indices.data[part->indices.count++] = surface->indices.data[corner];
    }
    for (uint32_t anchor = 0; anchor < model->motion->anchor_count; anchor++)
        box_add(&sweller->box, model->motion->positions[anchor]);
    return TUSS_OK;
}

/* Figures are mostly seen from the side, or from above at a slant. */
static float find_coverage(Sweller *sweller) {
    const MeshMotion *motion = sweller->model->motion;
    for (size_t i = 0; i < sweller->surface->vertices.count; i++) {
        uint32_t anchor = sweller->surface->vertices.data[i].anchorage.anchor;
        const float3 *rows = motion->rooms[anchor].rows;
        float3 shift = sweller->shifts[anchor].now;
        sweller->figure.parts[0].vertices.data[i].position =
            add3(motion->positions[anchor], make3(dot3(rows[0], shift), dot3(rows[1], shift), dot3(rows[2], shift)));
    }
    float coverage = 0;
    for (int view = 0; view < VIEWS; view++) {
        Bearing bearing = bearing_from(GOLDEN_ANGLE * (float)view, 0.07f * (float)view);
        Framing framing = sweller->portrait.framing = framing_around(bearing, sweller->box.low, sweller->box.high);
        coverage += (float)portrait_draw(&sweller->portrait, &sweller->figure) * (framing.right - framing.left) *
                    (framing.top - framing.bottom);
    }
    return coverage / (VIEWS * SIDE * SIDE);
}

tuss_result swell_measure(const tuss_host *host, const Model *model, const Surface *surface, float *coverage) {
    Scratch scratch = {.host = host};
    Sweller sweller;
    tuss_result result = sweller_open(&scratch, model, surface, &sweller);
    *coverage = result == TUSS_OK ? find_coverage(&sweller) : 0;
    scratch_free(&scratch);
    return result;
}

static void push_corners(const Sweller *sweller, size_t face, float growth) {
    const Surface *surface = sweller->surface;
    const Space *space = &sweller->model->space;
    float wanted = 0;
    for (uint32_t at = surface->sample_starts.data[face]; at < surface->sample_starts.data[face + 1]; at++)
        wanted += growth * surface->samples.data[at].weight;
    float3 corners[3];
    for (size_t k = 0; k < 3; k++)
        corners[k] = space_to_unit(space, add3(surface_position(surface, 3 * face + k),
                                               sweller->shifts[anchor_at(sweller, 3 * face + k)].now));
    float3 cross = triangle_cross(corners[0], corners[1], corners[2]);
    float area = length3(cross) / 2;
    float3 slopes[3]; /* of the area */
    float steepness = 1e-30f;
    for (size_t k = 0; k < 3; k++) {
        slopes[k] = scale3(cross3(unit3(cross), sub3(corners[(k + 2) % 3], corners[(k + 1) % 3])), 0.5f);
        steepness += squared3(slopes[k]);
    }
    for (size_t k = 0; k < 3; k++) {
        Shift *shift = &sweller->shifts[anchor_at(sweller, 3 * face + k)];
        shift->push = add_scaled3(shift->push, slopes[k], (wanted + area) * (wanted - area) / steepness);
        shift->weight += wanted + area;
    }
}

static float3 confine(const Sweller *sweller, const SurfaceVertex *vertex, float3 shift, float reach) {
    const Space *space = &sweller->model->space;
    const MeshRoom *room = &sweller->model->motion->rooms[vertex->anchorage.anchor];
    float3 rest = vertex_position(&vertex->vertex);
    float3 position = add_scaled3(rest, shift, reach / MAX(length3(shift), reach));
    position = box_clamp(space->box, box_clamp((Box){room->low, room->high}, position));
    bool is_inside = distance3(position, xyz(space->sphere)) < space->sphere.w * (1 - 1e-6f);
    return is_inside ? sub3(position, rest) : sweller->shifts[vertex->anchorage.anchor].now;
}

static void take_step(const Sweller *sweller, float growth, float reach) {
    const Surface *surface = sweller->surface;
    for (size_t face = 0; face < surface_triangle_count(surface); face++)
        push_corners(sweller, face, growth);
    for (size_t i = 0; i < surface->vertices.count; i++) {
        Shift *shift = &sweller->shifts[surface->vertices.data[i].anchorage.anchor];
        if (shift->weight == 0)
            continue;
        float3 pushed = add_scaled3(shift->now, shift->push, sweller->model->space.sphere.w / shift->weight);
        *shift = (Shift){confine(sweller, &surface->vertices.data[i], pushed, reach), shift->now};
    }
}

static tuss_result swell(Scratch *scratch, Swelling swelling, Surface *surface) {
    const Space *space = &swelling.model->space;
    Sweller sweller;
    TRY(sweller_open(scratch, swelling.model, surface, &sweller));
    float coverage = find_coverage(&sweller);
    float before = coverage;
    if (!(coverage < (1 - COVERAGE_MISS) * swelling.coverage && swelling.reach > 0))
        return TUSS_OK;
    for (int round = 0; round < ROUNDS && coverage < swelling.coverage; round++) {
        take_step(&sweller, 1 + SWELL_GROWTH * (float)round, swelling.reach * space->sphere.w);
        before = coverage;
        coverage = find_coverage(&sweller);
    }
    float share = coverage > swelling.coverage ? (swelling.coverage - before) / (coverage - before) : 1;
    for (SurfaceVertex *vertex = surface->vertices.data; vertex < surface->vertices.data + surface->vertices.count;
         vertex++) {
        const Shift *shift = &sweller.shifts[vertex->anchorage.anchor];
        float3 position =
            space_snap(space, add3(vertex_position(&vertex->vertex), mix3(shift->before, shift->now, share)));
        vertex->vertex = (Vertex){position.x, position.y, position.z, vertex->vertex.normal};
    }
    return TUSS_OK;
}

tuss_result swell_surface(const tuss_host *host, Swelling swelling, Surface *surface) {
    Scratch scratch = {.host = host};
    tuss_result result = swell(&scratch, swelling, surface);
    scratch_free(&scratch);
    return result;
}
