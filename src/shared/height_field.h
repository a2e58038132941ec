/* A grid of heights, and how to sample it.
 *
 * Level n keeps every 2^n-th sample of every 2^n-th row, and the last of each. A level is cut into square tiles, each
 * of which holds its samples, then the least and the greatest sample of each of its four blocks of cells, and on level
 * 0 a bit for each sample that is a hole. */
#ifndef SHARED_HEIGHT_FIELD_H
#define SHARED_HEIGHT_FIELD_H

#include "shared/view.h"

#define HEIGHT_LEVEL_LIMIT 19u
#define HEIGHT_TILE 16u /* samples a side */
#define HEIGHT_BLOCK 8u /* cells a side */
#define HEIGHT_TILE_SAMPLES 256u
#define HEIGHT_TILE_VALUES 264u
#define HEIGHT_HOLE_WORDS 8u

/* Positions are taken from an anchor: a sample near the eye, whose column and row are multiples of this. */
#define ANCHOR_CELLS 32

RECORD(HeightField) {
    /* The point of the world grid at the first sample and a height of 0, and how far past it that is. */
    int grid_x;
    int grid_y;
    int grid_z;
    uint value_shift; /* 0 for floats, and 1 for two 16-bit values a word */
    float4 grid_offset;

    /* From one anchor to the next: whole steps of the grid, and metres more. */
    int pitch_x;
    int pitch_z;
    float pitch_rest_x;
    float pitch_rest_z;

    float spacing_x;
    float spacing_z;
    float scale; /* a height is (value - bias) * scale metres */
    float bias;

    uint last_column;
    uint last_row;
    uint level_count;
    uint unused_0;
};

/* Where a level's tiles lie. If only some are there, `first_word` is where the first would be, modulo 2^32. */
RECORD(HeightLevel) {
    uint first_word;
    uint tile_words;
    uint row_words;
    uint number;
};

/* In C, the functions that read take the words. A shader defines height_word. */
#ifdef VULKAN
#define HEIGHT_WORDS
#define WITH_HEIGHT_WORDS
uint height_word(uint at);
#else
#define HEIGHT_WORDS const uint *words,
#define WITH_HEIGHT_WORDS words,
#define height_word(at) words[at]
#endif

FUNCTION uint lesser(uint a, uint b) {
    return a < b ? a : b;
}

/* A level's last column or row. */
FUNCTION uint height_last(uint finest_last, uint level) {
    return ((finest_last - 1u) >> level) + 1u;
}

FUNCTION uint height_tile_at(HeightLevel level, uint column, uint row) {
    return level.first_word + row / HEIGHT_TILE * level.row_words + column / HEIGHT_TILE * level.tile_words;
}

/* These two are places among a tile's values. */
FUNCTION uint height_sample_place(uint column, uint row) {
    return row % HEIGHT_TILE * HEIGHT_TILE + column % HEIGHT_TILE;
}

FUNCTION uint height_bounds_place(uint column, uint row) {
    return HEIGHT_TILE_SAMPLES + row / HEIGHT_BLOCK % 2u * 4u + column / HEIGHT_BLOCK % 2u * 2u;
}

FUNCTION uint height_hole_word_at(HeightField field, HeightLevel finest, uint column, uint row) {
    return height_tile_at(finest, column, row) + (HEIGHT_TILE_VALUES >> field.value_shift) +
           height_sample_place(column, row) / 32u;
}

/* A value less the bias. */
FUNCTION float height_value(HEIGHT_WORDS HeightField field, uint tile, uint place) {
    uint word = height_word(tile + (place >> field.value_shift));
    return field.value_shift == 0u ? float_from_bits(word) : to_float(word >> place % 2u * 16u & 0xffffu) - field.bias;
}

/* Likewise. The column and the row are the level's own, and lie within it. */
FUNCTION float height_sample(HEIGHT_WORDS HeightField field, HeightLevel level, uint column, uint row) {
    return height_value(WITH_HEIGHT_WORDS field, height_tile_at(level, column, row), height_sample_place(column, row));
}

FUNCTION bool height_is_hole(HEIGHT_WORDS HeightField field, HeightLevel finest, uint column, uint row) {
    uint word = height_word(height_hole_word_at(field, finest, column, row));
    return (word >> height_sample_place(column, row) % 32u & 1u) != 0u;
}

/* A cell of level 0, and shares of it from 0 to 1. */
STRUCT(HeightPoint) {
    uint column;
    uint row;
    float across;
    float down;
};

FUNCTION bool height_lacks_cell(HEIGHT_WORDS HeightField field, HeightLevel finest, uint column, uint row) {
    bool lacks = false;
    for (uint corner = 0u; corner < 4u; corner++)
        lacks = height_is_hole(WITH_HEIGHT_WORDS field, finest, column + corner % 2u, row + corner / 2u) || lacks;
    return lacks;
}

/* A cell's samples, row by row. */
FUNCTION float4 height_corners(HEIGHT_WORDS HeightField field, HeightLevel level, uint column, uint row) {
    return make4(height_sample(WITH_HEIGHT_WORDS field, level, column, row),
                 height_sample(WITH_HEIGHT_WORDS field, level, column + 1u, row),
                 height_sample(WITH_HEIGHT_WORDS field, level, column, row + 1u),
                 height_sample(WITH_HEIGHT_WORDS field, level, column + 1u, row + 1u));
}

/* How far a cell's two triangles are above its first corner. */
FUNCTION float height_rise(float4 corners, float across, float down) {
    return across * (corners.y - corners.x) + down * (corners.z - corners.x) +
           smaller(across, down) * ((corners.x - corners.y) + (corners.w - corners.z));
}

/* The weights of three samples in a quadratic B-spline, and in its derivative. */
STRUCT(HeightTaps) {
    uint before;
    uint middle;
    uint after;
    float3 weights;
    float3 slopes;
};

/* Past an edge, the ground is taken to run straight on. */
FUNCTION float3 height_fold(float3 weights, uint middle, uint last) {
    float before = middle == 0u ? weights.x : 0.0f;
    float after = middle == last ? weights.z : 0.0f;
    return add3(weights, scale3(make3(-1.0f, 2.0f, -1.0f), before + after));
}

FUNCTION HeightTaps height_taps(uint cell, float share, uint finest_last, uint level) {
    float place = (to_float(cell & ((1u << level) - 1u)) + share) / to_float(1u << level) + 0.5f;
    float t = place - floorf(place);
    uint last = height_last(finest_last, level);
    HeightTaps taps;
    taps.middle = (cell >> level) + to_uint(place);
    taps.before = taps.middle - lesser(taps.middle, 1u);
    taps.after = lesser(taps.middle + 1u, last);
    taps.weights =
        height_fold(make3(0.5f * (1.0f - t) * (1.0f - t), 0.5f + t - t * t, 0.5f * t * t), taps.middle, last);
    taps.slopes = height_fold(make3(t - 1.0f, 1.0f - 2.0f * t, t), taps.middle, last);
    return taps;
}

FUNCTION float3 height_row(HEIGHT_WORDS HeightField field, HeightLevel level, HeightTaps columns, uint row) {
    return make3(height_sample(WITH_HEIGHT_WORDS field, level, columns.before, row),
                 height_sample(WITH_HEIGHT_WORDS field, level, columns.middle, row),
                 height_sample(WITH_HEIGHT_WORDS field, level, columns.after, row));
}

/* A surface without creases near a level's samples: its height in y, in metres, and in x and z its slopes. */
FUNCTION float3 height_smooth(HEIGHT_WORDS HeightField field, HeightLevel level, HeightPoint point) {
    HeightTaps columns = height_taps(point.column, point.across, field.last_column, level.number);
    HeightTaps rows = height_taps(point.row, point.down, field.last_row, level.number);
    float3 middle = height_row(WITH_HEIGHT_WORDS field, level, columns, rows.middle);
    float3 base = make3(middle.y, middle.y, middle.y);
    float3 before = sub3(height_row(WITH_HEIGHT_WORDS field, level, columns, rows.before), base);
    float3 after = sub3(height_row(WITH_HEIGHT_WORDS field, level, columns, rows.after), base);
    middle = sub3(middle, base);
    float3 heights = make3(dot3(before, columns.weights), dot3(middle, columns.weights), dot3(after, columns.weights));
    float3 slopes = make3(dot3(before, columns.slopes), dot3(middle, columns.slopes), dot3(after, columns.slopes));
    float cells = to_float(1u << level.number);
    return scale3(make3(dot3(slopes, rows.weights) / (cells * field.spacing_x), base.x + dot3(heights, rows.weights),
                        dot3(heights, rows.slopes) / (cells * field.spacing_z)),
                  field.scale);
}

FUNCTION float3 height_normal(float slope_x, float slope_z) {
    float3 normal = make3(-slope_x, 1.0f, -slope_z);
    return scale3(normal, 1.0f / length3(normal));
}

STRUCT(HeightAnchor) {
    int column;
    int row;
    float3 position; /* at a height of 0, in the view's world */
};

FUNCTION int height_nearest_anchor(float metres, float spacing, uint last) {
    float anchors = metres / (to_float(ANCHOR_CELLS) * spacing) + 0.5f;
    int most = to_int(last) / ANCHOR_CELLS;
    return to_int(clamped(anchors, 0.0f, to_float(most)));
}

/* Offsets from it are small near the eye, and so precise however large the field is and wherever it lies. */
FUNCTION HeightAnchor height_anchor(HeightField field, View view) {
    float3 first = view_grid_point(view, field.grid_x, field.grid_y, field.grid_z);
    int x = height_nearest_anchor(-first.x, field.spacing_x, field.last_column);
    int z = height_nearest_anchor(-first.z, field.spacing_z, field.last_row);
    float3 rest = make3(to_float(x) * field.pitch_rest_x, 0.0f, to_float(z) * field.pitch_rest_z);
    HeightAnchor anchor;
    anchor.column = x * ANCHOR_CELLS;
    anchor.row = z * ANCHOR_CELLS;
    anchor.position =
        add3(view_grid_point(view, field.grid_x + x * field.pitch_x, field.grid_y, field.grid_z + z * field.pitch_z),
             add3(xyz(field.grid_offset), rest));
    return anchor;
}

#endif
