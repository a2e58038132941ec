// Lifts a flat grid onto the heights. The first of the effect's tables is a page's tiles, and the second describes
// them.
//
// A vertex depends only on its sample and on a weight that both sides of an edge agree on, and not on its patch.
#ifndef TERRAIN_VERTEX_GLSL
#define TERRAIN_VERTEX_GLSL

#include "shared/frustum.h"
#include "shared/terrain.h"

READER(HeightField, terrain_field, effect_second)
READER(HeightLevel, terrain_level, effect_second)
READER(TerrainLook, terrain_look, effect_second)

uint height_word(uint at) {
    return effect_first_word(at);
}

// A visible patch. Its effect's words are those of PatchWords.
struct TerrainPatch {
    HeightField field;
    HeightLevel level;
    uint cells;  // along a side
    uvec2 place; // among the patches of its level
    uvec2 last;  // of its level's samples
    ivec2 anchor;
};

TerrainPatch terrain_patch(Visible visible) {
    HeightField field = terrain_field(PAGE_FIELD_AT);
    PatchPlace place = patch_of_key(visible.key);
    return TerrainPatch(field, terrain_level(PAGE_LEVELS_AT + place.level),
                        1u << terrain_look(PAGE_LOOK_AT).patch_shift, uvec2(place.x, place.z),
                        uvec2(height_last(field.last_column, place.level), height_last(field.last_row, place.level)),
                        ivec2(visible.effect_1 & 0xffffu, visible.effect_1 >> 16) * ANCHOR_CELLS);
}

// In the finest cells. What lies past the terrain's edge is on the edge.
vec2 terrain_cells_from_anchor(TerrainPatch drawn, uvec2 index) {
    uvec2 finest = min(index << drawn.level.number, uvec2(drawn.field.last_column, drawn.field.last_row));
    return vec2(ivec2(finest) - drawn.anchor);
}

// Likewise, with the sample's value in y.
vec3 terrain_sample(TerrainPatch drawn, uvec2 index) {
    vec2 cells = terrain_cells_from_anchor(drawn, index);
    index = min(index, drawn.last);
    return vec3(cells.x, height_sample(drawn.field, drawn.level, index.x, index.y), cells.y);
}

// A vertex that its parent lacks starts halfway between two that the parent has. On the parent's edge it starts on top
// of one of them, which stitches the edge to a coarser neighbour.
MeshVertex terrain_vertex(Visible visible, View view, MeshVertex vertex, float ago) {
    TerrainPatch drawn = terrain_patch(visible);
    uvec2 local = uvec2(vertex.position.xz);
    uvec2 index = drawn.place * drawn.cells + local;
    uvec2 odd = local % 2u;
    uvec2 edge = drawn.place % 2u * drawn.cells;
    uint side = local.x == edge.x && index.x < drawn.last.x   ? 1u
                : local.y == edge.y && index.y < drawn.last.y ? 2u
                                                              : 0u;
    uint weight = visible.effect_0 >> side * MORPH_BITS & MORPH_MASK;

    EXACT vec3 point = terrain_sample(drawn, index);
    if (weight < MORPH_ONE && odd != uvec2(0u)) {
        EXACT vec3 start =
            0.5 * (terrain_sample(drawn, index - odd) + terrain_sample(drawn, side == 0u ? index + odd : index - odd));
        point = start + (point - start) * (float(weight) * (1.0 / float(MORPH_ONE)));
    }
    EXACT vec3 metres = point * vec3(drawn.field.spacing_x, drawn.field.scale, drawn.field.spacing_z);
    vertex.position = place_position(visible, metres);
    vertex.normal = vec3(0.0, 1.0, 0.0);
    return vertex;
}

// A sphere is that of one block of the grid, or of all of it.
vec4 terrain_bounds(Visible visible, View view, vec4 sphere) {
    TerrainPatch drawn = terrain_patch(visible);
    bool is_block = sphere.w < float(HEIGHT_BLOCK);
    uint cells = is_block ? HEIGHT_BLOCK : drawn.cells;
    uvec2 first = drawn.place * drawn.cells + uvec2(sphere.xz) - cells / 2u;
    if (any(greaterThanEqual(first, drawn.last)))
        return vec4(0.0, 0.0, 0.0, -1e15); // its triangles have no area, and this is in no frustum

    vec2 heights = vec2(-1.0, 1.0) * uintBitsToFloat(visible.effect_2);
    if (is_block) {
        uint tile = height_tile_at(drawn.level, first.x, first.y);
        uint place = height_bounds_place(first.x, first.y);
        heights = vec2(height_value(drawn.field, tile, place), height_value(drawn.field, tile, place + 1u)) *
                  drawn.field.scale;
    }
    vec2 low = terrain_cells_from_anchor(drawn, first);
    vec2 high = terrain_cells_from_anchor(drawn, first + cells);
    Box box = box_between(drawn.field, vec3(low.x, heights.x, low.y), vec3(high.x, heights.y, high.y));
    return vec4(box.center.xyz, box.extent.w);
}

#endif
