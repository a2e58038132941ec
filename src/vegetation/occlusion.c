/* Bakes a plant's occlusion of itself, from its depths as they are seen from all over the sky. */
#include "vegetation/bake.h"

#include "mesh/portrait.h"
#include "mesh/scratch.h"

enum { DIRECTIONS = 24, SIDE = 96 };

/* A vertex counts as hidden only this share of the plant's diagonal behind something else. */
#define DEPTH_SLACK 0.012f

/* Light that the leaves pass on reaches even the deepest, and one that sees most of the sky counts as open. */
#define LEAST_OPENNESS 0.25f
#define OPEN_SHARE 0.8f

typedef struct Sight {
    float seen, possible;
} Sight;

static void look_at_part(const Portrait *portrait, const FigurePart *part, bool is_leafy, float slack, Sight *sights) {
    for (size_t i = 0; i < part->vertices.count; i++) {
        const FigureVertex *vertex = &part->vertices.data[i];
        float3 place = portrait_project(portrait, vertex->position);
        size_t pixel = (size_t)clamped(place.y, 0, SIDE - 1) * SIDE + (size_t)clamped(place.x, 0, SIDE - 1);
        float weight = is_leafy ? 1 : larger(dot3(vertex->normal, portrait->framing.bearing.toward), 0.01f);
        sights[i].seen += place.z + slack >= portrait->pixels[pixel].nearness ? weight : 0;
        sights[i].possible += weight;
    }
}

static tuss_result bake(Scratch *scratch, Foliage *foliage, float *area_from_above) {
    Figure *figure = &foliage->source;
    const uint32_t part_count = figure->part_count;
    Portrait portrait = {SIDE, SIDE};
    Sight *sights[FIGURE_PART_LIMIT];
    TRY(SCRATCH_NEW(scratch, portrait.pixels, (size_t)SIDE * SIDE));
    for (uint32_t part = 0; part < part_count; part++)
        TRY(SCRATCH_NEW(scratch, sights[part], figure->parts[part].vertices.count));
    float slack = DEPTH_SLACK * length3(sub3(foliage->high, foliage->low));

    /* They spiral down from the zenith, spread evenly. */
    for (uint32_t i = 0; i < DIRECTIONS; i++) {
        Bearing bearing = bearing_from(GOLDEN_ANGLE * (float)i, asinf(1 - (float)i / (DIRECTIONS - 1)));
        Framing framing = portrait.framing = framing_around(bearing, foliage->low, foliage->high);
        float share = (float)portrait_draw(&portrait, figure) / (SIDE * SIDE);
        if (i == 0)
            *area_from_above = share * (framing.right - framing.left) * (framing.top - framing.bottom);
        for (uint32_t part = 0; part < part_count; part++)
            look_at_part(&portrait, &figure->parts[part], foliage_part_is_leafy(foliage, part), slack, sights[part]);
    }
    for (uint32_t part = 0; part < part_count; part++)
        for (size_t i = 0; i < figure->parts[part].vertices.count; i++) {
            float open = smaller(sights[part][i].seen / sights[part][i].possible / OPEN_SHARE, 1);
            figure->parts[part].vertices.data[i].color.w = LEAST_OPENNESS + (1 - LEAST_OPENNESS) * open;
        }
    return TUSS_OK;
}

tuss_result occlusion_bake(const tuss_host *host, Foliage *foliage, float *area_from_above) {
    Scratch scratch = {.host = host};
    tuss_result result = bake(&scratch, foliage, area_from_above);
    scratch_free(&scratch);
    return result;
}
