/* Which patches a view draws, and how far each has morphed. Like src/shared, this is both C and GLSL.
 *
 * A node is split once its error is more than is allowed at its nearest point. Its children then start with its shape,
 * and have their own when its error is 4/3 of what is allowed. A node's wide error is over 4/3 of the errors of its
 * children and of those beside them, and its wide box holds theirs, after Lindstrom and Pascucci, "Visualization of
 * Large Terrains Made Easy", 2001. So before a node splits, its parent and the parents of its neighbours have morphed
 * in full: neighbours differ by at most one level, and each node can be judged alone.
 *
 * A node is judged several times, by itself, its children and its neighbours' children, and all must agree. ESSL may
 * fuse a product with a sum in one place and not in another, so no product here that is rounded goes into a sum. */
#ifndef TERRAIN_CHOICE_H
#define TERRAIN_CHOICE_H

#include "shared/frustum.h"
#include "shared/lod.h"
#include "shared/terrain.h"

/* In C, the functions that read nodes take them. A shader defines node_at. */
#ifdef VULKAN
#define NODES
#define WITH_NODES
#else
#define NODES const PatchNode *nodes,
#define WITH_NODES nodes,
#define node_at(index) nodes[index]
#endif

#define ERROR_GROWTH 1.34f

/* A producer's cell is a square of this many nodes a side, all of one level. */
#define CELL_SIDE_SHIFT 3u
#define CELL_SIDE 8u

FUNCTION PatchPlace patch_in_cell(uint cell_key, uint number) {
    PatchPlace cell = patch_of_key(cell_key);
    return patch_place(cell.level, cell.x * CELL_SIDE + number % CELL_SIDE, cell.z * CELL_SIDE + number / CELL_SIDE);
}

FUNCTION uint tree_columns(PatchTree tree, uint level) {
    return height_last(tree.field.last_column, level + tree.patch_shift);
}

FUNCTION uint tree_rows(PatchTree tree, uint level) {
    return height_last(tree.field.last_row, level + tree.patch_shift);
}

FUNCTION bool tree_has(PatchTree tree, PatchPlace place) {
    return place.x < tree_columns(tree, place.level) && place.z < tree_rows(tree, place.level);
}

FUNCTION uint tree_first_node(PatchTree tree, uint level) {
    uint first = 0u;
    for (uint finer = 0u; finer < level; finer++)
        first += tree_columns(tree, finer) * tree_rows(tree, finer);
    return first;
}

/* `first` is that of the level. */
FUNCTION uint tree_node_index(PatchTree tree, uint first, PatchPlace place) {
    return first + place.z * tree_columns(tree, place.level) + place.x;
}

/* One terrain as one view sees it. */
STRUCT(Sight) {
    PatchTree tree;
    View view;
    HeightAnchor anchor;
    float3 eye;      /* from the anchor: in cells along x and z, and in metres up */
    float lod_error; /* in pixels */
};

/* A cascade takes its camera's levels, so that the ground never shadows itself where it should not. */
FUNCTION Sight make_sight(PatchTree tree, View view) {
    Sight sight;
    sight.tree = tree;
    sight.view = view_as_leader(view);
    sight.anchor = height_anchor(tree.field, view);
    float3 position = sight.anchor.position;
    sight.eye = make3(-position.x / tree.field.spacing_x, -position.y, -position.z / tree.field.spacing_z);
    sight.lod_error = sight.view.lod_error * tree.error_factor;
    return sight;
}

/* With 12 bits left, a square is exact. */
FUNCTION float short_square(float value) {
    float cut = float_from_bits(bits_of_float(value) & 0xfffff000u);
    return cut * cut;
}

FUNCTION float gap_to(float low, float high, float eye) {
    return larger(larger(low - eye, eye - high), 0.0f);
}

/* To a node's square, widened by `margin` cells, between two heights. */
FUNCTION float patch_distance(Sight sight, PatchPlace place, int margin, float low, float high) {
    int side = 1 << (place.level + sight.tree.patch_shift);
    int column = to_int(place.x) * side - sight.anchor.column;
    int row = to_int(place.z) * side - sight.anchor.row;
    float x = gap_to(to_float(column - margin), to_float(column + side + margin), sight.eye.x);
    float z = gap_to(to_float(row - margin), to_float(row + side + margin), sight.eye.z);
    EXACT float squares = short_square(x * sight.tree.field.spacing_x) + short_square(gap_to(low, high, sight.eye.y)) +
                          short_square(z * sight.tree.field.spacing_z);
    return sqrtf(squares);
}

/* What is allowed at a distance, over an error. Below 1, the error is too large. */
FUNCTION float allowed_share(Sight sight, float distance, float error) {
    EXACT float share = error > 0.0f ? sight.lod_error * view_pixel_size(sight.view, distance) / error : 1e30f;
    return share;
}

/* How far a node's wide box reaches past it, in cells. */
FUNCTION int patch_margin(PatchTree tree, uint level) {
    return ((1 << level) - 1) << tree.patch_shift;
}

FUNCTION float patch_share(Sight sight, PatchPlace place, PatchNode node) {
    float own = patch_distance(sight, place, 0, node.low, node.high);
    float wide = patch_distance(sight, place, patch_margin(sight.tree, place.level), node.wide_low, node.wide_high);
    return smaller(allowed_share(sight, own, node.error), allowed_share(sight, wide, node.wide_error));
}

/* The weight of the children's own shape. At 0, the node is not split. */
FUNCTION uint morph_for(float share) {
    return lesser(4u * MORPH_ONE - to_uint(smaller(share, 1.0f) * to_float(4u * MORPH_ONE)), MORPH_ONE);
}

/* What is outside the tree, or above it, holds nothing back. */
FUNCTION float share_at(NODES Sight sight, uint first, PatchPlace place) {
    if (place.level > sight.tree.top_level || !tree_has(sight.tree, place))
        return 0.0f;
    return patch_share(sight, place, node_at(tree_node_index(sight.tree, first, place)));
}

/* A node that may be drawn. It is if its parent is split and it is not. */
STRUCT(Patch) {
    PatchPlace place;
    PatchNode node;
    uint first_parent; /* of its level */
    float share;
    float parent_share;
};

/* `first` is that of the level, and the place is in the tree. */
FUNCTION Patch patch_judge(NODES Sight sight, uint first, PatchPlace place) {
    Patch judged;
    judged.place = place;
    judged.node = node_at(tree_node_index(sight.tree, first, place));
    judged.first_parent = first + tree_columns(sight.tree, place.level) * tree_rows(sight.tree, place.level);
    judged.share = place.level > 0u ? patch_share(sight, place, judged.node) : 1e30f;
    judged.parent_share =
        share_at(WITH_NODES sight, judged.first_parent, patch_place(place.level + 1u, place.x / 2u, place.z / 2u));
    return judged;
}

/* At this error, or at a larger one that a budget might bring. */
FUNCTION bool patch_may_be_chosen(Patch judged) {
    return judged.parent_share < 1.0f && judged.node.model != NO_PATCH_MODEL;
}

FUNCTION bool patch_is_chosen(Patch judged) {
    return patch_may_be_chosen(judged) && !(judged.share < 1.0f);
}

/* Three weights: inside the patch, and on the two edges that it shares with the children of other parents, the first of
 * which runs along z. Each edge takes the lesser weight of its two sides. */
FUNCTION uint patch_morphs(NODES Sight sight, Patch judged) {
    PatchPlace place = judged.place;
    uint x = place.x / 2u;
    uint z = place.z / 2u;
    uint level = place.level + 1u;
    uint own = morph_for(judged.parent_share);
    uint beside = morph_for(
        share_at(WITH_NODES sight, judged.first_parent, patch_place(level, place.x % 2u == 0u ? x - 1u : x + 1u, z)));
    uint beyond = morph_for(
        share_at(WITH_NODES sight, judged.first_parent, patch_place(level, x, place.z % 2u == 0u ? z - 1u : z + 1u)));
    return own | lesser(own, beside) << MORPH_BITS | lesser(own, beyond) << 2u * MORPH_BITS;
}

/* From the anchor. */
FUNCTION Box patch_box(Sight sight, PatchPlace place, PatchNode node) {
    HeightField field = sight.tree.field;
    uint shift = place.level + sight.tree.patch_shift;
    int end_column = to_int(lesser((place.x + 1u) << shift, field.last_column));
    int end_row = to_int(lesser((place.z + 1u) << shift, field.last_row));
    return box_between(
        field,
        make3(to_float(to_int(place.x << shift) - sight.anchor.column), node.low,
              to_float(to_int(place.z << shift) - sight.anchor.row)),
        make3(to_float(end_column - sight.anchor.column), node.high, to_float(end_row - sight.anchor.row)));
}

/* All patches of a view have this one transform, so that the vertices which they share get the same bits. */
FUNCTION Affine patch_transform(Sight sight) {
    Affine affine;
    affine.x = make4(1.0f, 0.0f, 0.0f, sight.anchor.position.x);
    affine.y = make4(0.0f, 1.0f, 0.0f, sight.anchor.position.y);
    affine.z = make4(0.0f, 0.0f, 1.0f, sight.anchor.position.z);
    return affine;
}

/* The first step of a triangle budget at which a node is whole, as in budget_step_for. */
FUNCTION uint patch_budget_step(float share, float margin) {
    return share * budget_factor(BUDGET_STEPS - 1u) < 1.0f ? BUDGET_STEPS : budget_step_for(1.0f, share, margin);
}

FUNCTION BudgetSpan patch_budget_span(PatchTree tree, Patch judged) {
    BudgetSpan span;
    span.first = patch_budget_step(judged.share, -BUDGET_MARGIN);
    span.end = patch_budget_step(judged.parent_share, BUDGET_MARGIN);
    span.triangles = 2u << 2u * tree.patch_shift;
    return span;
}

/* What the effect is told beside the key. */
STRUCT(PatchWords) {
    uint morphs;
    uint anchor;
    uint reach; /* the bits of a float: how far the patch is above or below a height of 0 */
};

FUNCTION PatchWords patch_words(NODES Sight sight, Patch judged) {
    PatchWords words;
    words.morphs = patch_morphs(WITH_NODES sight, judged);
    words.anchor = to_uint(sight.anchor.column / ANCHOR_CELLS) | to_uint(sight.anchor.row / ANCHOR_CELLS) << 16;
    words.reach = bits_of_float(larger(-judged.node.low, judged.node.high));
    return words;
}

FUNCTION uint patch_id(PatchTree tree, PatchPlace place) {
    return tree.id != 0u ? tree.id : patch_key(place);
}

#endif
