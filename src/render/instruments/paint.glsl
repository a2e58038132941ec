// Gives a lit surface the colour that its view's instruments ask for.
#ifndef RENDER_INSTRUMENTS_PAINT_GLSL
#define RENDER_INSTRUMENTS_PAINT_GLSL

#include "render/instruments/light.glsl"
#include "render/srgb.glsl"
#include "shared/model.h"
#include "shared/palette.h"
#include "shared/terrain.h"

// What drew a pixel.
struct Piece {
    uint level;
    uint batch;
    uint cluster;
    uint rasterizer;
    uint verdict; // of the cluster
};

bool is_patch(Visible visible) {
#ifdef EFFECT_TERRAIN
    return IS_EFFECT(visible, EFFECT_TERRAIN);
#else
    return false;
#endif
}

// In sRGB; negative to leave the surface as it is.
vec3 paint_of(uint coloring, Visible visible, Piece piece) {
    uint verdict = visible.tint >= TINT_IS_VERDICT ? visible.tint - TINT_IS_VERDICT : piece.verdict;
    if (verdict != VERDICT_DRAWN)
        return color_of_verdict(verdict);
    if (coloring == COLORING_LOD)
        return color_of_level(is_patch(visible) ? patch_of_key(visible.key).level : piece.level);
    if (coloring == COLORING_PATCH && !is_patch(visible))
        return vec3(0.55);
    if (coloring == COLORING_RASTERIZER)
        return color_of_rasterizer(piece.rasterizer);
    if (coloring == COLORING_BATCH)
        return color_of_number(piece.batch);
    if (coloring == COLORING_CLUSTER)
        return color_of_number(hash_on(visible.key, piece.cluster));
    return coloring == COLORING_INSTANCE || coloring == COLORING_PATCH ? color_of_number(visible.key) : vec3(-1.0);
}

// A surface that faces the eye has the legend's colour. The rest is shaded by the eye and from above, so that shapes
// show in any light.
vec3 paint(View view, Visible visible, Piece piece, Surface surface, vec3 position, vec3 lit) {
    uint coloring = view.instruments & COLORING_MASK;
    vec3 color = paint_of(coloring, visible, piece);
    if (color.x < 0.0 && coloring < COLORING_BAND_0)
        return lit;
    if (color.x < 0.0) {
        vec3 normal = ambient_normal_of(surface);
        return color_of_light(coloring, view, position + surface.shift,
                              surface.ambient_normal == vec3(0.0) ? surface.bare_normal : normal, normal);
    }
    vec3 toward_eye = safe_normalize(view.viewpoint.xyz - position * view.viewpoint.w);
    float from_above = dot(surface.bare_normal, vec3(-0.48, 0.8, 0.36));
    float light = max(abs(dot(surface.bare_normal, toward_eye)), 0.9 * from_above * abs(from_above));
    return decode_srgb(color) * mix(0.2, 1.0, light);
}

// For draw lists and blending. `label` is that of an Item.
Piece listed_piece(uint label) {
    return Piece(label & (1u << LABEL_LEVEL_BITS) - 1u, label, label, RASTERIZER_HARDWARE, VERDICT_DRAWN);
}

#endif
