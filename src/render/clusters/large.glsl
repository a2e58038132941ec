// Queues the triangles that are too large for one thread.
#ifndef RENDER_CLUSTERS_LARGE_GLSL
#define RENDER_CLUSTERS_LARGE_GLSL

#include "render/clusters/queues.glsl"

#include "render/clusters/plot.glsl"

// Enough to fill any device. More would only repeat the search for their first triangle.
const uint TILE_GROUPS = 8192u;

// The counters again, with tile_total and large_triangles as one.
layout(binding = 5, std430) buffer WideCounts {
    uint64_t wide_counts[];
};

// One atomic hands out both the triangles' numbers and their tiles, so the tiles of the queue are in order. Its last
// quarter is kept for those that would hold a thread up for long. Returns false if there is no room.
bool queue_large(LargeTriangle large, MaskPlanes planes, ivec4 box) {
    const uint COUNTS_SIZE = 12u;
    const uint TILE_TOTAL_AT = 10u;
    const uint FEW_TILES = 4u;
    uint tiles = uint(tiles_in(box).x * tiles_in(box).y);
    uint at = parameters.pass * COUNTS_SIZE + TILE_TOTAL_AT;
    uvec2 before = uvec2(0u);
    if (subgroupElect())
        before = unpackUint2x32(atomicAdd(wide_counts[at], 0ul));
    uint queued = subgroupBroadcastFirst(before.y);
    if (queued >= parameters.large_capacity || (tiles <= FEW_TILES && queued > parameters.large_capacity / 4u * 3u))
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
    if (is_masked(large.draw))
        planes_pointer(before.y).value = planes;
    if (before.x < TILE_GROUPS)
        atomicMax(counts[parameters.pass].tiles.groups_x, min(large.end_tile, TILE_GROUPS));
    return true;
}

// Its tiles are filled here, slowly, only if the queue is full.
void draw_large(Drawn drawn, LargeTriangle large, MaskPlanes planes, ivec4 box) {
    if (queue_large(large, planes, box))
        return;
    Stamp stamp = make_stamp(drawn, large.triangle, planes, large.pixel_word, large.detail);
    [[dont_unroll]] for (uint number = 0u; number < uint(tiles_in(box).x * tiles_in(box).y); number++)
        fill_tile(drawn, stamp, large.triangle, tile_box(box, number), ivec2(0), 1);
}

#endif
