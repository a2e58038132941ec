// Rasterises a cluster with one workgroup. Its threads take the vertices, then sift the triangles, and then share out
// those that are left. Large triangles are queued.
//
// Registers limit how many clusters are in flight. So each step loads afresh what it needs, and the few triangles that
// must be clipped, or that find the queue full, have a step of their own.
#ifndef RENDER_CLUSTERS_RASTER_GLSL
#define RENDER_CLUSTERS_RASTER_GLSL

#include "render/clusters/large.glsl"

#include "render/clusters/clip.glsl"
#include "render/clusters/survivors.glsl"

const uint RASTER_THREADS = 64u;

// The most pixels in the box of a triangle that one thread fills.
const int THREAD_PIXELS = 128;

layout(local_size_x = RASTER_THREADS) in;

shared vec3 cluster_positions[CLUSTER_VERTICES];
shared vec3 cluster_masks[HAS_MASKS ? CLUSTER_VERTICES : 1u];
shared ivec4 cluster_corners[CLUSTER_VERTICES]; // the bits of a Corner

vec3 mask_at_vertex(Drawn drawn, MeshVertex vertex) {
    SurfacePoint point = lean_point(vertex.position, vertex.normal, true);
    point.uvs = vertex.uvs;
    point.color = vertex.color;
    return mask_point_of(drawn.visible, drawn.draw.material, point).at;
}

void share_corner(View view, uint vertex, vec3 position) {
    Corner corner = snap_unless_clipped(view, project(view.clip_from_world, position));
    cluster_corners[vertex] = ivec4(corner.point, floatBitsToInt(vec2(corner.depth, corner.inverse_w)));
}

Corner shared_corner(uint vertex) {
    ivec4 bits = cluster_corners[vertex];
    return Corner(bits.xy, intBitsToFloat(bits.z), intBitsToFloat(bits.w));
}

void share_vertices(ClusterDraw draw) {
    Drawn drawn = expand(draw);
    [[dont_unroll]] for (uint i = gl_LocalInvocationID.x; i < vertex_count(draw); i += RASTER_THREADS) {
        MeshVertex vertex = load_vertex(drawn, i, 0u, position_bits(draw, i), 0.0);
        cluster_positions[i] = vertex.position;
        if (is_masked(draw))
            cluster_masks[i] = mask_at_vertex(drawn, vertex);
        if (!HAS_EFFECTS)
            share_corner(drawn.view, i, vertex.position);
    }
    if (!HAS_EFFECTS)
        return;
    View view = view_at(drawn.visible.view);
    [[dont_unroll]] for (uint i = gl_LocalInvocationID.x; i < vertex_count(draw); i += RASTER_THREADS)
        share_corner(view, i, cluster_positions[i]);
}

bool needs_clipping(Corner a, Corner b, Corner c) {
    return max(a.point.x, max(b.point.x, c.point.x)) == UNCLIPPED;
}

void sift(Drawn drawn, uint number, uint bits) {
    uvec3 vertices = unpack_corners(bits);
    Corner a = shared_corner(vertices.x);
    Corner b = shared_corner(vertices.y);
    Corner c = shared_corner(vertices.z);
    if (number < triangle_count(drawn.draw) && (needs_clipping(a, b, c) || may_show(drawn, a, b, c)))
        add_survivor(number, bits);
}

// An anchored part has its attributes at corners, and posing does not change its mask.
mat3 masks_of(Drawn drawn, uint survivor) {
    mat3 masks = mat3(0.0);
    uvec3 vertices = unpack_corners(survivor);
    if (!is_masked(drawn.draw))
        return masks;
    if ((VARIANT & VARIANT_ANCHORED_MASKS) == 0u || !draw_has(drawn.draw, DRAW_ANCHORED))
        return mat3(cluster_masks[vertices.x], cluster_masks[vertices.y], cluster_masks[vertices.z]);
    [[dont_unroll]] for (uint i = 0u; i < 3u; i++) {
        MeshVertex vertex = read_vertex(drawn, 0u, 3u * survivor_number(survivor) + i, uvec2(0u));
        masks = mat3(masks[1], masks[2], mask_at_vertex(drawn, vertex));
    }
    return masks;
}

// `words` has the pixel word and the detail of the cluster's triangle 0.
LargeTriangle describe_triangle(Drawn drawn, Corner a, Corner b, Corner c, uvec2 words, uint survivor) {
    words += uvec2(words.x < PIXEL_SPILLED, 1u) * survivor_number(survivor);
    return LargeTriangle(set_up(drawn, a, b, c), drawn.draw, words.x, words.y, 0u, 0u);
}

bool is_small(Corner a, Corner b, Corner c, ivec4 box, int most_pixels) {
    ivec2 size = max(a.point, max(b.point, c.point)) - min(a.point, min(b.point, c.point));
    return max(size.x, size.y) < 64 << SUBPIXEL_BITS && (box.z - box.x + 1) * (box.w - box.y + 1) <= most_pixels;
}

// Where few triangles are left, 2^this threads share each. Most clusters have small ones, and so keep half of their
// threads out of it; but those of few triangles have large ones, and each pixel of a mask waits for a texture.
int team_shift(ClusterDraw draw, uint count) {
    int threads_shift = is_masked(draw) || triangle_count(draw) <= RASTER_THREADS / 2u ? 6 : 5;
    return clamp(threads_shift - 1 - findMSB(count - 1u), 0, 5);
}

// Returns false to the first of the team if it is left for draw_clipped.
bool draw_unclipped(Drawn drawn, uvec2 words, uint survivor, int shift) {
    int place = int(gl_LocalInvocationID.x) & (1 << shift) - 1;
    uvec3 vertices = unpack_corners(survivor);
    Corner a = shared_corner(vertices.x);
    Corner b = shared_corner(vertices.y);
    Corner c = shared_corner(vertices.z);
    if (needs_clipping(a, b, c))
        return place != 0;
    ivec4 box = pixel_box(drawn.view, a.point, b.point, c.point);
    LargeTriangle own = describe_triangle(drawn, a, b, c, words, survivor);
    MaskPlanes planes = mask_planes(a, b, c, masks_of(drawn, survivor));
    if (!is_small(a, b, c, box, THREAD_PIXELS << shift))
        return place != 0 || queue_large(own, planes, box);
    ivec2 stride = ivec2(1) << ivec2(shift / 2, shift - shift / 2);
    fill_box(drawn, make_stamp(drawn, own.triangle, planes, own.pixel_word, own.detail), own.triangle,
             edges_at(own.triangle, box.xy, true), box, ivec2(place & stride.x - 1, place >> shift / 2), stride, false);
    return true;
}

// Clipping leaves a triangle as it is if it needs none.
void draw_clipped(ClusterDraw draw, uvec2 words, uint survivor) {
    Drawn drawn = expand(draw);
    uvec3 vertices = unpack_corners(survivor);
    mat3 masks = masks_of(drawn, survivor);
    Projective rows = drawn.view.clip_from_world;
    uint count = clip_triangle(ClipCorner(project(rows, cluster_positions[vertices.x]), masks[0]),
                               ClipCorner(project(rows, cluster_positions[vertices.y]), masks[1]),
                               ClipCorner(project(rows, cluster_positions[vertices.z]), masks[2]));
    [[dont_unroll]] for (uint last = 2u; last < count; last++) {
        Corner a = snap(drawn.view, polygon_corner(0u).clip);
        Corner b = snap(drawn.view, polygon_corner(last - 1u).clip);
        Corner c = snap(drawn.view, polygon_corner(last).clip);
        masks = mat3(polygon_corner(0u).mask, polygon_corner(last - 1u).mask, polygon_corner(last).mask);
        if (may_show(drawn, a, b, c))
            draw_large(drawn, describe_triangle(drawn, a, b, c, words, survivor), mask_planes(a, b, c, masks),
                       pixel_box(drawn.view, a.point, b.point, c.point));
    }
}

// The whole workgroup calls this, with a barrier between two calls. The words are those of triangle 0.
void raster_cluster(ClusterDraw draw, uint pixel_word, uint detail) {
    uint thread = gl_LocalInvocationID.x;
    uint last = triangle_count(draw) - 1u;
    uvec2 bits = uvec2(triangle_bits(draw, min(thread, last)), triangle_bits(draw, min(thread + RASTER_THREADS, last)));
    forget_survivors();
    share_vertices(draw);
    barrier();
    Drawn drawn = expand(draw);
    sift(drawn, thread, bits.x);
    if (last >= RASTER_THREADS)
        sift(drawn, thread + RASTER_THREADS, bits.y);
    barrier();

    uint count = survivor_count;
    int shift = team_shift(draw, count);
    uint left = 0u; // a bit for each of this thread's triangles
    [[dont_unroll]] for (uint i = thread >> shift; i < count;
                         i += RASTER_THREADS) if (!draw_unclipped(drawn, uvec2(pixel_word, detail), survivors[i],
                                                                  shift)) left |= 1u << i / RASTER_THREADS;
    [[dont_unroll]] for (uint i = thread >> shift; left != 0u; i += RASTER_THREADS, left >>= 1) if (left % 2u != 0u)
        draw_clipped(draw, uvec2(pixel_word, detail), survivors[i]);
}

#endif
