/* What the ground looks like at a spot. It is both C and GLSL. The includer defines the type Painter, and:
 *
 *     float3       painter_smooth(Painter, HeightPoint, uint level)   height_smooth, on that level or the last one
 *     TerrainLayer painter_layer(Painter, uint index)
 *     float3       painter_texture(Painter, TerrainLayer)             of a layer that has one */
#ifndef TERRAIN_PAINT_H
#define TERRAIN_PAINT_H

#include "shared/terrain.h"
#include "terrain/noise.h"

STRUCT(Spot) {
    HeightPoint point;
    uint noise_x;
    uint noise_z;
    float blur;   /* in metres */
    float4 cover; /* the splat map's or the photograph's texel; 0 where there is none */
};

STRUCT(Paint) {
    float4 color; /* with the roughness in w */
    float bumpiness;
};

STRUCT(Painted) {
    Paint paint;
    float3 normal;
    float3 bumped_normal;
    float occlusion;
};

/* The lie of the land. */
STRUCT(Lie) {
    float3 ground; /* as height_smooth gives it */
    float slope;   /* in radians */
    float relief;  /* from -1 in a hollow to 1 on a ridge */
};

FUNCTION float paint_share(float value) {
    return clamped(value, 0.0f, 1.0f);
}

FUNCTION Paint make_paint(float4 color, float bumpiness) {
    Paint paint;
    paint.color = color;
    paint.bumpiness = bumpiness;
    return paint;
}

FUNCTION Paint mix_paints(Paint below, Paint above, float share) {
    return make_paint(add4(below.color, scale4(sub4(above.color, below.color), share)),
                      below.bumpiness + (above.bumpiness - below.bumpiness) * share);
}

/* From the level whose cells are about as large as the blur. Only in half of its range does it blend with the next. */
FUNCTION Lie paint_lie(Painter painter, HeightField field, TerrainLook look, Spot spot) {
    float spacing = sqrtf(field.spacing_x * field.spacing_z);
    float level = smaller(log2f(larger(1.2f * spot.blur / spacing, 1.0f)), to_float(HEIGHT_LEVEL_LIMIT));
    Lie lie;
    lie.ground = painter_smooth(painter, spot.point, to_uint(level));
    float coarser = 2.0f * (level - floorf(level)) - 1.0f;
    if (coarser > 0.0f)
        lie.ground = mix3(lie.ground, painter_smooth(painter, spot.point, to_uint(level) + 1u), coarser);
    lie.slope = atanf(length3(make3(lie.ground.x, 0.0f, lie.ground.z)));
    float above = lie.ground.y - painter_smooth(painter, spot.point, look.relief_level).y;
    lie.relief = clamped(6.0f * above / (spacing * to_float(1u << look.relief_level)), -1.0f, 1.0f) *
                 paint_share(to_float(look.relief_level) - level);
    return lie;
}

FUNCTION float band_share(float4 band, float value) {
    return paint_share(0.5f + (value - band.x) * band.y) * paint_share(0.5f + (band.z - value) * band.w);
}

/* Noise breaks a soft edge up into patches, and never reaches past it. */
FUNCTION float layer_share(TerrainLayer layer, Lie lie, float noise) {
    float share = band_share(layer.heights, lie.ground.y) * band_share(layer.slopes, lie.slope);
    return smooth_step(0.32f, 0.68f, share + 2.0f * noise * share * (1.0f - share));
}

FUNCTION Paint layer_paint(Painter painter, TerrainLayer layer, Lie lie, float3 noise) {
    float3 to_mottle = sub3(xyz(layer.mottle), xyz(layer.color));
    float grain = dot3(to_mottle, to_mottle) > 0.0f ? exp2f(0.9f * layer.mottle.w * noise.z) : 1.0f;
    float mottled = smooth_step(-0.8f, 0.8f, noise.x + 0.6f * lie.relief);
    float3 color = scale3(mix3(xyz(layer.color), xyz(layer.mottle), mottled), grain);
    if ((layer.map_and_channel & 255u) != 0u)
        color = mul3(color, painter_texture(painter, layer));
    return make_paint(extend(color, layer.color.w), layer.mottle.w);
}

FUNCTION float splat_weight(float4 splat, uint channel) {
    return channel == 1u ? splat.x : channel == 2u ? splat.y : channel == 3u ? splat.z : splat.w;
}

FUNCTION Paint paint_layers(Painter painter, uint layer_count, Lie lie, float3 noise, float4 splat) {
    Paint banded = make_paint(make4(0.0f, 0.0f, 0.0f, 0.0f), 0.0f);
    Paint splatted = banded;
    float total = 0.0f;
    for (uint i = 0u; i < layer_count; i++) {
        TerrainLayer layer = painter_layer(painter, i);
        uint channel = layer.map_and_channel >> 8;
        float share = layer_share(layer, lie, noise.y);
        float banded_share = i == 0u ? 1.0f : channel == 0u ? share : 0.0f;
        float weight = channel == 0u ? 0.0f : share * splat_weight(splat, channel);
        /* Draw lists take a texture's derivatives from neighbouring pixels, so all of those must read it. */
        if (banded_share + weight > 0.0f || (layer.map_and_channel & 255u) != 0u) {
            Paint paint = layer_paint(painter, layer, lie, noise);
            banded = mix_paints(banded, paint, banded_share);
            total += weight;
            if (weight > 0.0f)
                splatted = mix_paints(splatted, paint, weight / total);
        }
        /* A turn by the golden angle, so that no two layers vary alike. */
        noise = make3(-0.737f * noise.x - 0.675f * noise.y, 0.675f * noise.x - 0.737f * noise.y, noise.z);
    }
    return mix_paints(banded, splatted, smaller(total, 1.0f));
}

FUNCTION Painted paint_spot(Painter painter, HeightField field, TerrainLook look, Spot spot) {
    Lie lie = paint_lie(painter, field, look, spot);
    GroundNoise noise = ground_noise(spot.noise_x, spot.noise_z, spot.blur);
    float photographed = look.cover == COVER_PHOTOGRAPH ? spot.cover.w : 0.0f;
    Painted painted;
    painted.paint = mix_paints(paint_layers(painter, look.layer_count, lie, noise.values, spot.cover),
                               make_paint(extend(xyz(spot.cover), 1.0f), 0.0f), photographed);
    painted.normal = height_normal(lie.ground.x, lie.ground.z);
    float3 bumped = add3(lie.ground, scale3(noise.slopes, 0.5f * painted.paint.bumpiness / painted.normal.y));
    painted.bumped_normal = height_normal(bumped.x, bumped.z);
    painted.occlusion = 1.0f + 0.55f * smaller(lie.relief, 0.0f) * (1.0f - photographed);
    return painted;
}

#endif
