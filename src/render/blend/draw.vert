// The draw of a view counts the vertices of all its items in a row. Back faces are always culled, so a mirrored item,
// and the sweep over the backs of a two-sided one, take each triangle's corners in the other order.
#version 450

#define RICH
#define VARYING out
#include "render/blend/varyings.glsl"

#include "render/lists/emit.glsl"
#include "shared/blend.h"

TABLE(4, BlendPlace, place_at)
VECTOR_TABLE(5, geometry_vector)
READER(BlendLevel, blend_level_at, geometry_vector)
READER(PoolPlace, pool_place_at, first_table)

bool starts_by(uint place, BlendPlace start, uint triangle) {
    return place_at(place).first_triangle - start.first_triangle <= triangle;
}

// The last of the view's items that starts at or before a triangle. Where there are many, they are most often alike, so
// a guess comes before the search.
uint find_place(BlendPlace start, BlendPlace end, uint triangle) {
    uint count = end.item - start.item;
    float share = (float(triangle) + 0.5) / float(end.first_triangle - start.first_triangle);
    uint first = start.item + min(uint(share * float(count)), count - 1u);
    if (starts_by(first, start, triangle) && (first + 1u == end.item || !starts_by(first + 1u, start, triangle)))
        return first;
    for (first = start.item; count > 1u; count -= count / 2u)
        first += starts_by(first + count / 2u, start, triangle) ? count / 2u : 0u;
    return first;
}

MeshVertex fetch_vertex(BlendLevel level, uint corner) {
    uint index_at = level.first_index + corner;
    uint at = level.first_vertex + geometry_vector(index_at / 4u)[index_at % 4u] * level.vertex_vectors;
    uvec4 words = geometry_vector(at);
    MeshVertex vertex = lean_vertex(uintBitsToFloat(words.xyz), words.w);
    if (level.vertex_vectors > 1u) {
        uvec4 extra = geometry_vector(at + 2u);
        enrich(vertex, uintBitsToFloat(geometry_vector(at + 1u)), extra.x, extra.y);
        vertex.anchor = extra.z;
        vertex.note = extra.w;
    }
    return vertex;
}

void main() {
    BlendPlace start = place_at(parameters.range);
    uint triangle = uint(gl_VertexIndex) / 3u;
    uint corner = uint(gl_VertexIndex) % 3u;
    BlendPlace place = place_at(find_place(start, place_at(parameters.range + 1u), triangle));
    BlendLevel level = blend_level_at(place.level);
    if (HAS_EFFECTS && parameters.effect == POOLED_EFFECTS) {
        PoolPlace pooled = pool_place_at(level.effect);
        effect_starts = uvec2(pooled.first_start, pooled.second_start);
    } else if (HAS_EFFECTS &&
               (level.effect == 0u ? parameters.takes_unaffected == 0u : level.effect != parameters.effect)) {
        gl_Position = NOWHERE;
        return;
    }

    triangle -= place.first_triangle - start.first_triangle;
    bool is_back = level.sweeps > 1u && triangle < level.triangles;
    triangle -= triangle >= level.triangles ? level.triangles : 0u;
    Visible visible = visible_at(place.item);
    is_affected = level.effect != 0u;
    back_affected_starts = uvec4(is_back, is_affected, effect_starts);
    emit_vertex(visible, make_item(place.item, level.material, place.level << LABEL_LEVEL_BITS | uint(level.center.w)),
                fetch_vertex(level, 3u * triangle + (is_back != is_mirrored(visible) ? 2u - corner : corner)));
}
