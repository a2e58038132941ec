// Fills the tiles of the queued large triangles. Each workgroup takes an equal run of them, 8 x 8 pixels at a time.
#version 460

#include "render/clusters/queues.glsl"

#include "render/clusters/plot.glsl"

const int STEP = 8;

layout(local_size_x = STEP, local_size_y = STEP) in;

uint find_triangle(uint tile, uint count) {
    uint first = 0u;
    for (; count > 1u; count -= count / 2u)
        if (large_pointer(first + count / 2u).value.first_tile <= tile)
            first += count / 2u;
    return first;
}

void main() {
    uint count = min(counts[parameters.pass].large_triangles, parameters.large_capacity);
    uint total = large_pointer(count - 1u).value.end_tile;
    uint share = (total - 1u) / gl_NumWorkGroups.x + 1u;
    uint tile = gl_WorkGroupID.x * share;
    uint end = min(tile + share, total);
    uint index = find_triangle(tile, count);
    do {
        LargeTriangle large = large_pointer(index).value;
        Drawn drawn = Drawn(large.draw, visible_pointer(large.draw.visible).value, view_at(large.triangle.view));
        MaskPlanes planes = MaskPlanes(vec4(0.0), vec4(0.0), vec4(0.0));
        if (HAS_MASKS)
            planes = planes_pointer(index).value;
        Stamp stamp = make_stamp(drawn, large.triangle, planes, large.pixel_word, large.detail);
        ivec4 box = pixel_box(drawn.view, large.triangle);
        for (; tile < min(large.end_tile, end); tile++)
            fill_tile(drawn, stamp, large.triangle, tile_box(box, tile - large.first_tile),
                      ivec2(gl_LocalInvocationID.xy), STEP);
        index++;
    } while (tile < end);
}
