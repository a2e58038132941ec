// Writes a triangle's covered pixels into the visibility buffer.
#ifndef RENDER_CLUSTERS_PLOT_GLSL
#define RENDER_CLUSTERS_PLOT_GLSL

#include "render/clusters/decode.glsl"
#include "render/clusters/floor.glsl"
#include "render/clusters/triangle.glsl"

const bool HAS_MASKS = (VARIANT & VARIANT_MASKS) != 0u;

// If w varies by more than this share over a large triangle, each of its pixels finds its own mip.
const float EVEN_DEPTH = 0.1;

// What a triangle leaves in its pixels; see LargeTriangle. All but the first two count only if it is masked.
struct Stamp {
    uint pixel_word;
    uint detail;
    MaskPlanes planes;
    Mask mask; // at its middle
    bool is_even;
};

bool is_masked(ClusterDraw draw) {
    return HAS_MASKS && draw_has(draw, DRAW_MASKED);
}

// `masks` has each corner's MaskPoint.at.
MaskPlanes mask_planes(Corner a, Corner b, Corner c, mat3 masks) {
    precise vec4 at = vec4(masks[0], 1.0) * a.inverse_w;
    precise vec4 along_b = vec4(masks[1], 1.0) * b.inverse_w - at;
    precise vec4 along_c = vec4(masks[2], 1.0) * c.inverse_w - at;
    precise float share = 1.0 / twice_area(a, b, c);
    precise vec2 to_b = vec2(b.point - a.point) * share;
    precise vec2 to_c = vec2(c.point - a.point) * share;
    precise vec4 dx = along_b * to_c.y - along_c * to_b.y;
    precise vec4 dy = along_c * to_b.x - along_b * to_c.x;
    return MaskPlanes(at, dx, dy);
}

vec4 planes_at(MaskPlanes planes, vec2 offset) {
    precise vec4 values = fma(planes.dx, offset.xxxx, fma(planes.dy, offset.yyyy, planes.at));
    return values;
}

MaskPoint mask_point_at(ClusterDraw draw, MaskPlanes planes, vec2 offset) {
    vec4 values = planes_at(planes, offset);
    precise float w = 1.0 / values.w;
    precise vec3 at = values.xyz * w;
    precise vec4 slopes = (vec4(planes.dx.xy, planes.dy.xy) - at.xyxy * vec2(planes.dx.w, planes.dy.w).xxyy) *
                          (w * float(2 * HALF_PIXEL));
    return MaskPoint(at, slopes.xy, slopes.zw, is_rich(draw));
}

Stamp make_stamp(Drawn drawn, Triangle triangle, MaskPlanes planes, uint pixel_word, uint detail) {
    Stamp stamp = Stamp(pixel_word, detail, planes, Mask(0u, NO_TEXTURE, 0.0, 0.0, vec2(0.0)), true);
    if (!is_masked(drawn.draw))
        return stamp;
    vec2 to_b = vec2(triangle.b_x - triangle.a_x, triangle.b_y - triangle.a_y);
    vec2 to_c = vec2(triangle.c_x - triangle.a_x, triangle.c_y - triangle.a_y);
    precise vec2 middle = (to_b + to_c) * (1.0 / 3.0);
    stamp.mask = mask_of(drawn.visible, drawn.draw.material, mask_point_at(drawn.draw, planes, middle));
    precise vec2 changes = vec2(planes_at(planes, to_b).w, planes_at(planes, to_c).w) - planes.at.w;
    stamp.is_even = max(abs(changes.x), abs(changes.y)) <= EVEN_DEPTH * planes.at.w;
    return stamp;
}

bool is_hole(Drawn drawn, Stamp stamp, vec2 offset, bool is_large) {
    MaskPoint point = mask_point_at(drawn.draw, stamp.planes, offset);
    if (is_large && !stamp.is_even)
        stamp.mask = mask_of(drawn.visible, drawn.draw.material, point);
    return margin_of(drawn.visible, stamp.mask, point.at) < 0.0;
}

bool is_dissolved(Drawn drawn, ivec2 pixel) {
    return (VARIANT & VARIANT_FADES) != 0u &&
           draw_has(drawn.draw,
                    fade_dither(uint(pixel.x), uint(pixel.y)) < drawn.visible.fade ? DRAW_FADES_OUT : DRAW_FADES_IN);
}

// `index` is the pixel's place in the buffer, and `offset` is that of offset_to.
void plot(Drawn drawn, Stamp stamp, Triangle triangle, ivec2 pixel, uint index, vec2 offset, bool is_large) {
    const bool RESOLVES = (VARIANT & VARIANT_RESOLVE) != 0u;
    uvec2 value = uvec2(stamp.pixel_word, depth_bits(triangle, offset));
    count_overdraw(index);
    if ((RESOLVES && pixel_pointer(index).value != packUint2x32(value)) || is_dissolved(drawn, pixel) ||
        (is_masked(drawn.draw) && is_hole(drawn, stamp, offset, is_large)))
        return;
    if (RESOLVES)
        atomicExchange(spilled_detail_pointer(index).value, stamp.detail);
    else
        raise_pixel(index, value);
}

// Threads that share a box take every `stride`th column and row, from `own` on. `edges` hold at the box's corner.
void fill_box(Drawn drawn, Stamp stamp, Triangle triangle, Edges edges, ivec4 box, ivec2 own, ivec2 stride,
              bool is_large) {
    box.xy += own;
    edges.values += own.x * edges.per_column + own.y * edges.per_row;
    vec2 row_offset = vec2(offset_to(triangle, box.xy));
    vec2 steps = vec2(stride << SUBPIXEL_BITS);
    uint first = pixel_index(drawn.view, box.xy);
    [[dont_unroll]] for (int y = box.y; y <= box.w; y += stride.y) {
        ivec3 values = edges.values;
        vec2 offset = row_offset;
        [[dont_unroll]] for (int x = 0; x <= box.z - box.x; x += stride.x) {
            if (covers(values))
                plot(drawn, stamp, triangle, ivec2(box.x + x, y), first + uint(x), offset, is_large);
            values += edges.per_column * stride.x;
            offset.x += steps.x;
        }
        edges.values += edges.per_row * stride.y;
        row_offset.y += steps.y;
        first += parameters.memory.pitch * uint(stride.y);
    }
}

void fill_tile(Drawn drawn, Stamp stamp, Triangle triangle, ivec4 tile, ivec2 own, int stride) {
    Edges edges = edges_at(triangle, tile.xy, false);
    if (may_cover(edges, tile) && !is_under_floor(drawn.view, tile, uint(triangle.greatest_depth_bits)))
        fill_box(drawn, stamp, triangle, edges, tile, own, ivec2(stride), true);
}

#endif
