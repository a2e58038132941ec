// Writes a covered pixel into the visibility buffer.
#ifndef RENDER_CLUSTERS_PLOT_GLSL
#define RENDER_CLUSTERS_PLOT_GLSL

#include "render/clusters/decode.glsl"

// What a triangle leaves in its pixels; see LargeTriangle.
struct Stamp {
    uint pixel_word;
    uint detail;
    Corners corners; // only if it is masked
};

bool is_masked(ClusterDraw draw) {
    return (VARIANT & VARIANT_MASKS) != 0u && draw_has(draw, DRAW_MASKED);
}

Stamp make_stamp(Drawn drawn, uint pixel_word, uint detail) {
    Stamp stamp;
    stamp.pixel_word = pixel_word;
    stamp.detail = detail;
    if (is_masked(drawn.draw))
        stamp.corners = load_corners(drawn, detail % CLUSTER_TRIANGLES);
    return stamp;
}

bool is_hole(Drawn drawn, Corners corners, ivec2 pixel) {
    return mask_of(drawn.visible, drawn.view, drawn.draw.material, interpolate(drawn, corners, pixel)) < 0.0;
}

bool is_dissolved(Drawn drawn, ivec2 pixel) {
    return (VARIANT & VARIANT_FADES) != 0u &&
           draw_has(drawn.draw,
                    fade_dither(uint(pixel.x), uint(pixel.y)) < drawn.visible.fade ? DRAW_FADES_OUT : DRAW_FADES_IN);
}

// `index` is the pixel's place in the buffer. A stale read of it can only be too far, and so costs nothing but time.
void plot(Drawn drawn, Stamp stamp, ivec2 pixel, uint index, uint depth) {
    const bool RESOLVES = (VARIANT & VARIANT_RESOLVE) != 0u;
    uvec2 value = uvec2(stamp.pixel_word, depth);
    count_overdraw(index);
    if ((RESOLVES && pixel_pointer(index).value != packUint2x32(value)) || is_dissolved(drawn, pixel))
        return;
    if (is_masked(drawn.draw) && (depth_at(index) > depth || is_hole(drawn, stamp.corners, pixel)))
        return;
    if (RESOLVES)
        atomicExchange(spilled_detail_pointer(index).value, stamp.detail);
    else
        raise_pixel(index, value);
}

#endif
