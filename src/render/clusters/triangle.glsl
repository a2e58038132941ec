// The rules of rasterisation: snapping, facing, the top-left rule and depth. Coverage is decided in integers and depth
// by one exact formula, so a pixel gets the same bits from a thread, a workgroup or the hardware.
#ifndef RENDER_CLUSTERS_TRIANGLE_GLSL
#define RENDER_CLUSTERS_TRIANGLE_GLSL

#include "render/clusters/memory.glsl"

const int SUBPIXEL_BITS = 8;
const int HALF_PIXEL = 128;

// Vertices may lie this many half views from the centre, which keeps the sides of a triangle within 2^23.
const float GUARD_BAND = 2.0;

// The x of a corner that is behind the near plane or outside the guard band.
const int UNCLIPPED = 0x7fffffff;

struct Corner {
    ivec2 point;
    float depth;
    float inverse_w;
};

Corner snap(View view, vec4 clip) {
    precise float inverse_w = 1.0 / clip.w;
    precise vec3 projected = clip.xyz * inverse_w;
    precise vec2 center = vec2(view.width, view.height) * float(HALF_PIXEL);
    precise vec2 point = fma(clamp(projected.xy, -GUARD_BAND, GUARD_BAND), center, center);
    return Corner(ivec2(roundEven(point)), min(projected.z, 1.0), inverse_w);
}

Corner snap_unless_clipped(View view, vec4 clip) {
    Corner corner = snap(view, clip);
    if (!(clip.z <= clip.w && max(abs(clip.x), abs(clip.y)) < GUARD_BAND * clip.w))
        corner.point.x = UNCLIPPED;
    return corner;
}

// The first pixel and the last whose centres are in the box around three points, and in the view.
ivec4 pixel_box(View view, ivec2 a, ivec2 b, ivec2 c) {
    return ivec4(max(min(a, min(b, c)) + (HALF_PIXEL - 1) >> SUBPIXEL_BITS, 0),
                 min(max(a, max(b, c)) - HALF_PIXEL >> SUBPIXEL_BITS, ivec2(view.width, view.height) - 1));
}

int64_t wide_cross(ivec2 a, ivec2 b) {
    return int64_t(a.x) * b.y - int64_t(a.y) * b.x;
}

float twice_area(Corner a, Corner b, Corner c) {
    return float(wide_cross(b.point - a.point, c.point - a.point));
}

// False if the triangle faces away, or its box holds no pixel.
bool may_show(Drawn drawn, Corner a, Corner b, Corner c) {
    ivec4 box = pixel_box(drawn.view, a.point, b.point, c.point);
    int64_t area = wide_cross(b.point - a.point, c.point - a.point);
    return box.x <= box.z && box.y <= box.w && area != 0l &&
           (area > 0l == draw_has(drawn.draw, DRAW_CLOCKWISE) || draw_has(drawn.draw, DRAW_TWO_SIDED));
}

// For one that may show.
Triangle set_up(Drawn drawn, Corner a, Corner b, Corner c) {
    float area = twice_area(a, b, c);
    bool is_clockwise = area > 0.0;
    vec2 to_b = vec2(b.point - a.point);
    vec2 to_c = vec2(c.point - a.point);
    precise vec2 slope =
        ((b.depth - a.depth) * vec2(to_c.y, -to_c.x) + (c.depth - a.depth) * vec2(-to_b.y, to_b.x)) * (1.0 / area);
    ivec2 second = is_clockwise ? b.point : c.point;
    ivec2 third = is_clockwise ? c.point : b.point;
    return Triangle(a.point.x, a.point.y, second.x, second.y, third.x, third.y, slope.x, slope.y, a.depth,
                    max(floatBitsToInt(min(a.depth, min(b.depth, c.depth))), 0),
                    max(floatBitsToInt(max(a.depth, max(b.depth, c.depth))), 0), drawn.visible.view);
}

// From corner a to the centre of a pixel.
ivec2 offset_to(Triangle triangle, ivec2 pixel) {
    return (pixel << SUBPIXEL_BITS) + HALF_PIXEL - ivec2(triangle.a_x, triangle.a_y);
}

// The bits of a float. Clamping keeps a sliver's depth inside its cluster's bounds, and makes what lies past the far
// plane 0, which is no surface.
uint depth_bits(Triangle triangle, vec2 offset) {
    precise float depth = fma(triangle.depth_dx, offset.x, fma(triangle.depth_dy, offset.y, triangle.depth));
    return uint(clamp(floatBitsToInt(depth), triangle.least_depth_bits, triangle.greatest_depth_bits));
}

// A pixel is covered if none of the three values is negative. They hold for a tile from where they were made.
struct Edges {
    ivec3 values, per_column, per_row;
};

// Pixel centres are whole pixels apart, so the low bits of an edge function never change, and can be dropped.
int edge_value(ivec2 side, ivec2 to_pixel, bool is_small) {
    int not_top_left = int(side.y > 0 || (side.y == 0 && side.x < 0));
    if (is_small)
        return side.x * to_pixel.y - side.y * to_pixel.x - not_top_left >> SUBPIXEL_BITS;
    return int(clamp(wide_cross(side, to_pixel) - not_top_left >> SUBPIXEL_BITS, -(1l << 30), 1l << 30));
}

// A small triangle spans under 64 pixels, so 32 bits are enough.
Edges edges_at(Triangle triangle, ivec2 pixel, bool is_small) {
    ivec2 ab = ivec2(triangle.b_x - triangle.a_x, triangle.b_y - triangle.a_y);
    ivec2 ca = ivec2(triangle.a_x - triangle.c_x, triangle.a_y - triangle.c_y);
    ivec2 bc = -ab - ca;
    ivec2 from_a = offset_to(triangle, pixel);
    return Edges(ivec3(edge_value(ab, from_a, is_small), edge_value(bc, from_a - ab, is_small),
                       edge_value(ca, from_a, is_small)),
                 -ivec3(ab.y, bc.y, ca.y), ivec3(ab.x, bc.x, ca.x));
}

bool covers(ivec3 values) {
    return (values.x | values.y | values.z) >= 0;
}

ivec4 pixel_box(View view, Triangle triangle) {
    return pixel_box(view, ivec2(triangle.a_x, triangle.a_y), ivec2(triangle.b_x, triangle.b_y),
                     ivec2(triangle.c_x, triangle.c_y));
}

ivec2 tiles_in(ivec4 box) {
    return (box.zw - box.xy) / TILE_PIXELS + 1;
}

// Tile `number` of a box, cut off at the box's edges.
ivec4 tile_box(ivec4 box, uint number) {
    uint across = uint(tiles_in(box).x);
    ivec2 first = box.xy + ivec2(number % across, number / across) * TILE_PIXELS;
    return ivec4(first, min(first + (TILE_PIXELS - 1), box.zw));
}

bool may_cover(Edges edges, ivec4 box) {
    return covers(edges.values + max(edges.per_column * (box.z - box.x), 0) + max(edges.per_row * (box.w - box.y), 0));
}

#endif
