/* What vegetation's vertex and surface functions know: a table of a Wind, and then the species. A plant's user value is
 * the number of its species. */
#ifndef SHARED_PLANT_H
#define SHARED_PLANT_H

#include "shared/packing.h"

#define WIND_VECTORS 3u
#define SPECIES_VECTORS 11u

/* Gusts repeat after this many metres, and swaying after this many seconds, so that floats keep their precision. */
#define WIND_PERIOD 1024.0f
#define WIND_SECONDS 64.0f

RECORD(Wind) {
    float toward_x;
    float toward_z;
    float lean; /* from 0 to 1 */
    float gustiness;
    float4 drift; /* x and z of how far gusts have come, and of their velocity */
    float clock;
    uint unused_0;
    uint unused_1;
    uint unused_2;
};

/* A vertex's alpha is IMPOSTOR_ALPHA, or the openness of the sky to it, from 0 to 1, within one of two ranges. */
#define IMPOSTOR_ALPHA 0.0f
#define WOOD_ALPHA 0.06f
#define LEAF_ALPHA 0.55f
#define OPENNESS_ALPHA 0.44f

/* An impostor has a frame for each of 16 headings, in a row for each of four elevations, with these sines. */
#define IMPOSTOR_HEADINGS 16u
#define IMPOSTOR_RINGS 4u
#define IMPOSTOR_WIDENING 1.15f /* the most that a card is widened or narrowed, between two rings */
#define IMPOSTOR_SINES make4(0.05f, 0.42f, 0.74f, 0.95f)

/* Lengths are in the model's units. */
RECORD(Species) {
    float inverse_height;
    float sway;    /* how far its top leans at most */
    float flutter; /* how far a twig or a blade moves beyond that, along each axis */
    uint is_grass;

    float frequency;  /* of the sway, in turns a second; four times this is a multiple of 1 / WIND_SECONDS */
    float wave_count; /* of the flutter, in a unit */
    float inverse_reach;
    float translucency;

    float4 center; /* of its box; w is the greatest depth in its impostor */
    float radius;  /* around the vertical through that */
    float half_height;
    uint has_round_normals; /* its leaves' normals follow the crown, and are the same on both faces */
    uint impostor_material; /* all ones if it has none */
    float4 bottoms;         /* of each ring's frames, from the centre */
    float4 tops;
    float4 fills; /* the share of them that is covered */
    float4 reds;  /* their mean colours */
    float4 greens;
    float4 blues;

    float mip_bias; /* its impostor is read so many levels finer than is usual */
    uint unused_0;
    uint unused_1;
    uint unused_2;
};

/* How far a vertex can move. Leaning also lowers it, by at most a third as much. */
FUNCTION float plant_sway_limit(float sway, float flutter) {
    return 1.06f * sway + 1.53f * flutter;
}

FUNCTION float3 plant_unit(float3 direction) {
    return scale3(direction, 1.0f / larger(length3(direction), 1e-15f));
}

/* Out of the ellipsoid in its box, at an offset from the centre. A heading and a scale change nothing. */
FUNCTION float3 crown_outward(Species species, float3 offset) {
    float squash = species.radius / species.half_height;
    return plant_unit(make3(offset.x, offset.y * squash * squash, offset.z));
}

/* Leaves lean outward, which gives a crown its form where no shadow map resolves them. */
FUNCTION float3 leaf_normal(float3 own, float3 outward) {
    return plant_unit(add3(own, scale3(outward, 0.9f)));
}

/* Deep in a crown or a tuft, even the sun's light has mostly been past other leaves. This share of it is left. */
FUNCTION float leaf_dimming(float openness) {
    return 0.55f + 0.45f * openness;
}

/* Its neighbours hide the sky from a tuft's foot. `height` is a share of its own. */
FUNCTION float grass_openness(float own, float height) {
    return own * smaller(0.35f + 1.3f * height, 1.0f);
}

/* How far toward the viewer an impostor's card comes for each unit up the picture. It lies in the plane of that
 * ellipsoid's outline, so a tall tree's foot stays on the ground when it is seen from above. */
FUNCTION float impostor_tilt(Species species, float sine, float cosine) {
    EXACT float high = species.half_height * species.half_height;
    EXACT float wide = species.radius * species.radius;
    EXACT float tilt = sine * cosine * (high - wide) / (cosine * cosine * high + sine * sine * wide);
    return tilt;
}

/* A value of each ring, at the sine of an elevation. */
FUNCTION float between_rings(float4 values, float sine) {
    float4 sines = IMPOSTOR_SINES;
    EXACT float value = values.x + (values.y - values.x) * clamped((sine - sines.x) / (sines.y - sines.x), 0.0f, 1.0f) +
                        (values.z - values.y) * clamped((sine - sines.y) / (sines.z - sines.y), 0.0f, 1.0f) +
                        (values.w - values.z) * clamped((sine - sines.z) / (sines.w - sines.z), 0.0f, 1.0f);
    return value;
}

#endif
