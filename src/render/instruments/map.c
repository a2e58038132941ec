/* Paints the map from above, from the rectangles that a survey noted. */
#include "render/instruments/inspector.h"

#include "shared/palette.h"

#include <string.h>

#define DEFAULT_MAP_METRES 1000.0

/* While it is being painted, a pixel's bytes hold a bit for each verdict of patches and of cells, these two flags, and
 * the fineness of its cells. */
enum { PATCHES, CELLS, EDGES, FINENESS };
enum { PATCH_EDGE = 1, CELL_EDGE = 2 };

/* A cell's fineness rises by one as its side shrinks fourfold. The coarsest cells are painted as a background. */
enum { COARSEST = 1, FINEST = 3 };

float4 map_placement(const Inquiry *inquiry) {
    const tuss_question *question = &inquiry->question;
    double eye[3];
    view_point_in_world(&inquiry->view, make3(0, 0, 0), eye);
    bool is_given = question->map_size > 0;
    double size = is_given ? question->map_size : DEFAULT_MAP_METRES;
    return make4((float)((is_given ? question->map_center[0] - eye[0] : 0) - size / 2), 0,
                 (float)((is_given ? question->map_center[1] - eye[2] : 0) - size / 2), (float)(TUSS_MAP_SIDE / size));
}

static void mark_cell(uint8_t marks[4], uint8_t bit, uint8_t fineness, bool is_edge) {
    if (fineness < marks[FINENESS])
        return;
    if (fineness > marks[FINENESS]) {
        marks[CELLS] = 0;
        marks[EDGES] &= PATCH_EDGE;
    }
    marks[FINENESS] = fineness;
    marks[CELLS] |= bit;
    marks[EDGES] |= is_edge ? CELL_EDGE : 0;
}

/* Patches abut, so two of their sides make all edges. Those that are too small to have an inside have none. */
static void mark(const uint32_t entry[MAP_ENTRY_WORDS], uint8_t (*pixels)[4]) {
    uint32_t left = entry[0] & 255;
    uint32_t top = entry[0] >> 8 & 255;
    uint32_t right = entry[0] >> 16 & 255;
    uint32_t bottom = entry[0] >> 24;
    bool has_edges = right > left + 2 && bottom > top + 2;
    uint8_t bit = (uint8_t)(1u << (entry[1] & 7));
    uint8_t fineness = FINEST;
    for (uint32_t side = MAX(right - left, bottom - top) / 32; side > 0 && fineness > COARSEST; side /= 4)
        fineness--;
    for (uint32_t y = top; y <= bottom; y++)
        for (uint32_t x = left; x <= right; x++) {
            uint8_t *marks = pixels[y * TUSS_MAP_SIDE + x];
            if (entry[1] >> 8 == KIND_OF_CELLS) {
                mark_cell(marks, bit, fineness, has_edges && (x == left || y == top || x == right || y == bottom));
            } else {
                marks[PATCHES] |= bit;
                marks[EDGES] |= has_edges && (x == left || y == top) ? PATCH_EDGE : 0;
            }
        }
}

/* Of all that lies over one spot, what came nearest to being drawn. */
static uint32_t foremost(uint8_t bits) {
    uint32_t verdict = !(bits & 1u << VERDICT_DRAWN) && (bits & 1u << VERDICT_HIDDEN) ? VERDICT_HIDDEN : VERDICT_DRAWN;
    while (!(bits & 1u << verdict))
        verdict++;
    return verdict;
}

static float3 color_of_marks(const uint8_t marks[4]) {
    float shade = marks[EDGES] & PATCH_EDGE ? 0.55f : marks[EDGES] ? 0.8f : 1;
    if (marks[FINENESS] > COARSEST || (marks[CELLS] && !marks[PATCHES]))
        return scale3(color_of_verdict(foremost(marks[CELLS])), marks[FINENESS] > COARSEST ? shade : 0.35f * shade);
    return marks[PATCHES] ? scale3(color_of_verdict(foremost(marks[PATCHES])), 0.6f * shade) : color_of_hex(0x14161au);
}

static void whiten(float x, float y, uint8_t (*pixels)[4]) {
    if (x >= 0 && y >= 0 && x < TUSS_MAP_SIDE && y < TUSS_MAP_SIDE)
        memset(pixels[(size_t)y * TUSS_MAP_SIDE + (size_t)x], UINT8_MAX, sizeof *pixels);
}

/* The left or right edge of the frustum, half way up. Its far end may lie at infinity. */
static void draw_edge(const View *view, float column, float4 placement, uint8_t (*pixels)[4]) {
    float4 near = view_unproject(*view, column, 0.5f * (float)view->height, 1);
    float4 far = view_unproject(*view, column, 0.5f * (float)view->height, 0);
    float3 start = scale3(xyz(near), 1 / near.w);
    float3 way = sub3(xyz(far), scale3(start, far.w));
    float span = larger(fabsf(way.x), fabsf(way.z));
    float length = far.w > 0 ? span / far.w * placement.w : INFINITY;
    start = scale3(sub3(start, xyz(placement)), placement.w);
    float skipped = larger(larger(fabsf(start.x), fabsf(start.z)) - TUSS_MAP_SIDE, 0);
    for (int i = 0; i < 4 * TUSS_MAP_SIDE && span > 0 && skipped + (float)i <= length; i++)
        whiten(start.x + way.x / span * (skipped + (float)i), start.z + way.z / span * (skipped + (float)i), pixels);
}

void map_paint(const View *view, const Notes *notes, uint8_t (*pixels)[4]) {
    memset(pixels, 0, TUSS_MAP_SIDE * TUSS_MAP_SIDE * sizeof *pixels);
    for (size_t i = 0; i < notes->entry_count; i++)
        mark((const uint32_t *)(notes + 1) + i * MAP_ENTRY_WORDS, pixels);
    for (size_t i = 0; i < TUSS_MAP_SIDE * TUSS_MAP_SIDE; i++) {
        color_to_bytes(color_of_marks(pixels[i]), pixels[i]);
        pixels[i][3] = UINT8_MAX;
    }
    draw_edge(view, 0, notes->point, pixels);
    draw_edge(view, (float)view->width, notes->point, pixels);
    for (int x = -1; x <= 1; x++)
        for (int y = -1; y <= 1; y++)
            whiten((float)x - notes->point.x * notes->point.w, (float)y - notes->point.z * notes->point.w, pixels);
}
