// Reads a cluster's vertices, and interpolates them at a pixel.
#ifndef RENDER_CLUSTERS_DECODE_GLSL
#define RENDER_CLUSTERS_DECODE_GLSL

#include "render/clusters/memory.glsl"

#include "render/effect_surface.glsl"

layout(set = 1, binding = 0) uniform sampler2D textures[];

float read_color_alpha(uint texture_slot, vec2 uv, float level) {
    return textureLod(textures[nonuniformEXT(texture_slot)], uv, level).a;
}

// Drivers on the CPU share one pair of gradients among neighbouring threads, which here may hold unrelated triangles.
// A level is each thread's own, so for them the anisotropic taps are spelt out.
vec4 read_texture(MapPoint point) {
    const float TAPS = 4.0;
    uint slot = point.texture_slot;
    if ((VARIANT & VARIANT_GRADIENTS) != 0u)
        return textureGrad(textures[nonuniformEXT(slot)], point.uv, point.uv_dx, point.uv_dy);

    vec2 steps = texel_steps(point.uv_dx, point.uv_dy, point.texture_size);
    float longer = max(steps.x, steps.y);
    float width = max(min(steps.x, steps.y), longer / (TAPS * TAPS));
    vec2 line = (steps.x > steps.y ? point.uv_dx : point.uv_dy) * (1.0 - sqrt(max(width, 1.0) / max(longer, 1.0)));
    vec4 sum = vec4(0.0);
    // The optimiser loses nonuniformEXT when it unrolls a loop.
    [[dont_unroll]] for (float tap = 0.0; tap < TAPS; tap++) sum +=
        textureLod(textures[nonuniformEXT(slot)], point.uv + line * (tap / (TAPS - 1.0) - 0.5), 0.5 * log2(width));
    return sum / TAPS;
}

uint word_of(ClusterDraw draw, uint index) {
    return ConstantWordPointer(element(geometry(draw.words_at), index, 4u)).value;
}

uint triangle_bits(ClusterDraw draw, uint triangle) {
    return word_of(draw, 2u * vertex_count(draw) + triangle);
}

uvec3 unpack_corners(uint bits) {
    return uvec3(bits) >> uvec3(0u, 8u, 16u) & 0xffu;
}

uvec3 corners_of(ClusterDraw draw, uint triangle) {
    return unpack_corners(triangle_bits(draw, triangle));
}

uvec2 position_bits(ClusterDraw draw, uint vertex) {
    return ConstantPairPointer(element(geometry(draw.words_at), vertex, 8u)).value;
}

bool is_rich(ClusterDraw draw) {
    return (VARIANT & VARIANT_RICH) != 0u && draw_has(draw, DRAW_RICH);
}

// In the model's space. What the caller makes no use of is never loaded. `corner` is 3 * a triangle + 0, 1 or 2; only
// an anchored part's attributes depend on it.
MeshVertex read_vertex(Drawn drawn, uint index, uint corner, uvec2 bits) {
    ClusterDraw draw = drawn.draw;
    uvec3 point = uvec3(bits.x, bits.x >> 21 | bits.y << 11, bits.y >> 10) & (1u << CLUSTER_POSITION_BITS) - 1u;
    vec4 grid = cluster_model_of(drawn.visible).grid;
    precise vec3 position = fma(vec3(point), grid.www, grid.xyz);
    uint normals_at = 2u * vertex_count(draw) + triangle_count(draw);
    bool is_anchored = HAS_EFFECTS && draw_has(draw, DRAW_ANCHORED);
    uint extras_at = normals_at + vertex_count(draw);
    uint at = extras_at + (is_anchored ? CLUSTER_CORNER_WORDS * corner + 1u : CLUSTER_EXTRA_WORDS * index);
    MeshVertex vertex = lean_vertex(position, word_of(draw, is_anchored ? at - 1u : normals_at + index));
    if (is_rich(draw)) {
        uvec4 uvs = uvec4(word_of(draw, at), word_of(draw, at + 1u), word_of(draw, at + 2u), word_of(draw, at + 3u));
        enrich(vertex, uintBitsToFloat(uvs), word_of(draw, at + 4u), word_of(draw, at + 5u));
    }
    vertex.anchor = word_of(draw, normals_at + index);
    vertex.note = is_anchored ? word_of(draw, at + CLUSTER_EXTRA_WORDS) : 0u;
    return vertex;
}

// In the world, `ago` seconds back.
MeshVertex load_vertex(Drawn drawn, uint index, uint corner, uvec2 bits, float ago) {
    return world_vertex(drawn.visible, drawn.view, read_vertex(drawn, index, corner, bits), ago);
}

vec4 clip_position(Drawn drawn, uint vertex, uvec2 bits) {
    return project(drawn.view.clip_from_world, load_vertex(drawn, vertex, 0u, bits, 0.0).position);
}

// A triangle's attributes, a corner to a column.
struct Corners {
    mat3 positions;
    mat3 clips; // x, y and w
    mat3 normals;
    mat3x4 uvs, tangents, colors;
};

// A corner joins at the end and pushes the first out, so that a loop needs no index into registers.
void push_corner(Drawn drawn, uint index, uint corner, inout Corners corners) {
    MeshVertex vertex = load_vertex(drawn, index, corner, position_bits(drawn.draw, index), 0.0);
    corners.positions = mat3(corners.positions[1], corners.positions[2], vertex.position);
    corners.clips = mat3(corners.clips[1], corners.clips[2], project(drawn.view.clip_from_world, vertex.position).xyw);
    corners.normals = mat3(corners.normals[1], corners.normals[2], vertex.normal);
    corners.uvs = mat3x4(corners.uvs[1], corners.uvs[2], vertex.uvs);
    corners.tangents = mat3x4(corners.tangents[1], corners.tangents[2], vertex.tangent);
    corners.colors = mat3x4(corners.colors[1], corners.colors[2], vertex.color);
}

// Each copy of load_vertex holds every effect, and drivers take seconds to compile many.
Corners load_corners(Drawn drawn, uint triangle) {
    uint bits = triangle_bits(drawn.draw, triangle);
    Corners corners = Corners(mat3(0.0), mat3(0.0), mat3(0.0), mat3x4(0.0), mat3x4(0.0), mat3x4(0.0));
    if (HAS_EFFECTS) {
        [[dont_unroll]] for (uint i = 0u; i < 3u; i++)
            push_corner(drawn, bits >> 8u * i & 0xffu, 3u * triangle + i, corners);
    } else {
        [[unroll]] for (int i = 0; i < 3; i++) push_corner(drawn, unpack_corners(bits)[i], 0u, corners);
    }
    return corners;
}

// The perspective-correct weights of the corners at a pixel, and their derivatives.
struct Weights {
    vec3 at, dx, dy;
    bool is_clockwise;
};

// With the pixel as the origin, each weight is the area between the other two corners, in homogeneous coordinates. That
// needs no division by w, so it holds for a triangle that reaches behind the eye.
Weights weigh(View view, mat3 clips, ivec2 pixel) {
    precise vec2 pixel_size = 2.0 / vec2(view.width, view.height);
    precise vec2 center = (vec2(pixel) + 0.5) * pixel_size - 1.0;
    mat3 rows = transpose(clips);
    precise vec3 x = fma(rows[2], -center.xxx, rows[0]);
    precise vec3 y = fma(rows[2], -center.yyy, rows[1]);
    precise vec3 areas = exact_cross(x, y);
    precise vec3 areas_dx = exact_cross(y, rows[2]) * pixel_size.x;
    precise vec3 areas_dy = exact_cross(rows[2], x) * pixel_size.y;
    precise float total = areas.x + areas.y + areas.z;
    precise float share = abs(total) > 1e-36 ? 1.0 / total : 0.0;
    precise vec3 at = areas * share;
    precise vec3 dx = (areas_dx - at * (areas_dx.x + areas_dx.y + areas_dx.z)) * share;
    precise vec3 dy = (areas_dy - at * (areas_dy.x + areas_dy.y + areas_dy.z)) * share;

    // Snapping can give a sliver a pixel that lies well outside it.
    precise vec3 inside = clamp(at, 1e-9, 1.0);
    precise vec3 weights = inside * (1.0 / (inside.x + inside.y + inside.z));
    return Weights(weights, dx, dy, total > 0.0);
}

vec4 blend(mat3x4 values, vec3 weights) {
    precise vec4 sum = fma(values[0], weights.xxxx, fma(values[1], weights.yyyy, values[2] * weights.z));
    return sum;
}

SurfacePoint interpolate(Drawn drawn, Corners corners, ivec2 pixel) {
    Weights weights = weigh(drawn.view, corners.clips, pixel);
    bool is_front =
        !draw_has(drawn.draw, DRAW_TWO_SIDED) || weights.is_clockwise == draw_has(drawn.draw, DRAW_CLOCKWISE);
    SurfacePoint point = lean_point(corners.positions * weights.at, corners.normals * weights.at, is_front);
    mat2x3 sides = mat2x3(corners.positions[1] - corners.positions[0], corners.positions[2] - corners.positions[0]);
    point.position_dx = sides * weights.dx.yz;
    point.position_dy = sides * weights.dy.yz;
    if (!is_rich(drawn.draw))
        return point;

    point.is_rich = true;
    point.tangent = blend(corners.tangents, weights.at);
    point.uvs = blend(corners.uvs, weights.at);
    point.uvs_dx = blend(corners.uvs, weights.dx);
    point.uvs_dy = blend(corners.uvs, weights.dy);
    point.color = blend(corners.colors, weights.at);
    return point;
}

#endif
