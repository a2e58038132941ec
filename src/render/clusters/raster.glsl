// Rasterises a cluster with one workgroup: a thread takes a vertex, then a triangle. Large triangles are queued.
#ifndef RENDER_CLUSTERS_RASTER_GLSL
#define RENDER_CLUSTERS_RASTER_GLSL

#include "render/clusters/queues.glsl"

#include "render/clusters/clip.glsl"
#include "render/clusters/plot.glsl"

const uint RASTER_THREADS = 64u;

// The most pixels in the box of a triangle that its own thread fills.
const int THREAD_PIXELS = 128;

// Enough to fill any device. More would only repeat the search for their first triangle.
const uint TILE_GROUPS = 8192u;

layout(local_size_x = RASTER_THREADS) in;

// The counters again, with tile_total and large_triangles as one.
layout(binding = 5, std430) buffer WideCounts {
    uint64_t wide_counts[];
};

shared Corner cluster_corners[CLUSTER_VERTICES];

// It takes every `stride`th column and row, from the box's corner on.
void fill_box(Drawn drawn, Stamp stamp, Triangle triangle, Edges edges, ivec4 box, ivec2 stride) {
    vec2 first_offset = vec2(offset_to(triangle, box.xy));
    vec2 offset = first_offset;
    uint row = pixel_index(drawn.view, uvec2(0, box.y));
    for (int y = box.y; y <= box.w; y += stride.y) {
        ivec3 values = edges.values;
        offset.x = first_offset.x;
        [[dont_unroll]] for (int x = box.x; x <= box.z; x += stride.x) {
            if (covers(values))
                plot(drawn, stamp, ivec2(x, y), row + uint(x), depth_bits(triangle, offset));
            values += edges.per_column * stride.x;
            offset.x += float(2 * HALF_PIXEL * stride.x);
        }
        edges.values += edges.per_row * stride.y;
        offset.y += float(2 * HALF_PIXEL * stride.y);
        row += parameters.memory.pitch * uint(stride.y);
    }
}

// Each pixel of a mask waits for a texture. So in a masked cluster of few triangles, such as an impostor's, 2^this
// threads share each one.
uint team_shift(ClusterDraw draw) {
    return is_masked(draw) ? uint(clamp(5 - findMSB(triangle_count(draw) - 1u), 0, 5)) : 0u;
}

uint place_in_team(ClusterDraw draw) {
    return gl_LocalInvocationID.x & (1u << team_shift(draw)) - 1u;
}

// One atomic hands out both the triangles' numbers and their tiles, so the tiles of the queue are in order. Its last
// quarter is kept for those that would hold a thread up for long.
bool queue_large(LargeTriangle large, uint tiles) {
    const uint COUNTS_SIZE = 12u;
    const uint TILE_TOTAL_AT = 10u;
    const uint FEW_TILES = 4u;
    uint at = parameters.pass * COUNTS_SIZE + TILE_TOTAL_AT;
    uvec2 before = uvec2(0u);
    if (subgroupElect())
        before = unpackUint2x32(atomicAdd(wide_counts[at], 0ul));
    uint queued = subgroupBroadcastFirst(before.y);
    if (tiles <= FEW_TILES && queued > parameters.large_capacity / 4u * 3u)
        return false;
    uvec2 total = subgroupAdd(uvec2(tiles, 1u));
    if (subgroupElect())
        before = unpackUint2x32(atomicAdd(wide_counts[at], packUint2x32(total)));
    before = subgroupBroadcastFirst(before) + subgroupExclusiveAdd(uvec2(tiles, 1u));
    if (before.y >= parameters.large_capacity)
        return false;
    large.first_tile = before.x;
    large.end_tile = before.x + tiles;
    large_pointer(before.y).value = large;
    if (before.x < TILE_GROUPS)
        atomicMax(counts[parameters.pass].tiles.groups_x, min(large.end_tile, TILE_GROUPS));
    return true;
}

// Its tiles are filled here, slowly, only if the queue is full.
void draw_large(Drawn drawn, Triangle triangle, ivec4 box, uint pixel_word, uint detail) {
    uint tiles = uint(tiles_in(box).x * tiles_in(box).y);
    if (queue_large(LargeTriangle(triangle, drawn.draw, pixel_word, detail, 0u, 0u), tiles))
        return;
    Stamp stamp = make_stamp(drawn, pixel_word, detail);
    [[dont_unroll]] for (uint number = 0u; number < tiles; number++) {
        ivec4 tile = tile_box(box, number);
        Edges edges = edges_at(triangle, tile.xy, false);
        if (may_cover(edges, tile))
            fill_box(drawn, stamp, triangle, edges, tile, ivec2(1));
    }
}

bool is_small(Corner a, Corner b, Corner c, ivec4 box, int most_pixels) {
    ivec2 size = max(a.point, max(b.point, c.point)) - min(a.point, min(b.point, c.point));
    return max(size.x, size.y) < 64 << SUBPIXEL_BITS && (box.z - box.x + 1) * (box.w - box.y + 1) <= most_pixels;
}

// Returns whether the triangle is done, and not left for draw_awkward.
bool draw_small(Drawn drawn, uvec3 vertices, uint pixel_word, uint detail) {
    Corner a = cluster_corners[vertices.x];
    Corner b = cluster_corners[vertices.y];
    Corner c = cluster_corners[vertices.z];
    if (max(a.point.x, max(b.point.x, c.point.x)) == UNCLIPPED)
        return false;
    Triangle triangle;
    ivec4 box;
    if (!set_up(drawn, a, b, c, triangle, box))
        return true;
    int shift = int(team_shift(drawn.draw));
    if (!is_small(a, b, c, box, THREAD_PIXELS << shift))
        return false;
    int place = int(place_in_team(drawn.draw));
    ivec2 stride = ivec2(1) << ivec2(shift / 2, shift - shift / 2);
    box.xy += ivec2(place & stride.x - 1, place >> shift / 2);
    fill_box(drawn, make_stamp(drawn, pixel_word, detail), triangle, edges_at(triangle, box.xy, true), box, stride);
    return true;
}

// A large triangle, or one that must be clipped. It reloads all that it needs, so that the common case need not keep
// that in registers.
void draw_awkward(ClusterDraw draw, uvec3 vertices, uint pixel_word, uint detail) {
    Drawn drawn = expand(draw);
    Corner a = cluster_corners[vertices.x];
    Corner b = cluster_corners[vertices.y];
    Corner c = cluster_corners[vertices.z];
    bool is_clipped = max(a.point.x, max(b.point.x, c.point.x)) == UNCLIPPED;
    uint count = 3u;
    if (is_clipped) {
        mat3x4 clips = mat3x4(0.0);
        [[dont_unroll]] for (uint i = 0u; i < 3u; i++, vertices = vertices.yzx) clips =
            mat3x4(clips[1], clips[2], clip_position(drawn, vertices.x));
        count = clip_triangle(clips[0], clips[1], clips[2]);
    }
    [[dont_unroll]] for (uint last = 2u; last < count; last++) {
        if (is_clipped) {
            a = snap(drawn.view, polygon_corner(0u));
            b = snap(drawn.view, polygon_corner(last - 1u));
            c = snap(drawn.view, polygon_corner(last));
        }
        Triangle triangle;
        ivec4 box;
        if (set_up(drawn, a, b, c, triangle, box))
            draw_large(drawn, triangle, box, pixel_word, detail);
    }
}

// The whole workgroup calls this. `pixel_word` and `detail` are those of triangle 0.
void raster_cluster(ClusterDraw draw, uint pixel_word, uint detail) {
    Drawn drawn = expand(draw);
    [[dont_unroll]] for (uint i = gl_LocalInvocationID.x; i < vertex_count(draw); i += RASTER_THREADS)
        cluster_corners[i] = snap_unless_clipped(drawn.view, clip_position(drawn, i));
    barrier();
    uint first = gl_LocalInvocationID.x >> team_shift(draw);
    [[dont_unroll]] for (uint i = first; i < triangle_count(draw); i += RASTER_THREADS) {
        uvec3 vertices = corners_of(draw, i);
        uint own_word = pixel_word >= PIXEL_SPILLED ? pixel_word : pixel_word + i;
        if (!draw_small(drawn, vertices, own_word, detail + i) && place_in_team(draw) == 0u)
            draw_awkward(draw, vertices, own_word, detail + i);
    }
    barrier();
}

#endif
