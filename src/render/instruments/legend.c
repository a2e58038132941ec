/* The names and legends of the instruments. */
#include "render/instruments/inspector.h"

#include "shared/palette.h"

#include <stdio.h>

enum { OVERDRAW_SWATCHES = 6, DISTANCE_SWATCHES = 5 };

const char *tuss_coloring_name(tuss_coloring coloring) {
    static const char *const names[TUSS_COLORING_COUNT] = {
        "none",   "lod",    "instance", "batch",     "cluster", "patch",        "rasterizer",   "overdraw",  "pyramid",
        "band-0", "band-1", "band-2",   "bands-0-1", "probes",  "blind-probes", "least-weight", "weight-sum"};
    return (unsigned)coloring < TUSS_COLORING_COUNT ? names[coloring] : "unknown";
}

const char *tuss_kind_name(tuss_kind kind) {
    static const char *const names[TUSS_KIND_COUNT] = {"instance", "patch", "plant", "unit"};
    return (unsigned)kind < TUSS_KIND_COUNT ? names[kind] : "unknown";
}

void color_to_bytes(float3 color, uint8_t bytes[3]) {
    bytes[0] = (uint8_t)lroundf(255 * color.x);
    bytes[1] = (uint8_t)lroundf(255 * color.y);
    bytes[2] = (uint8_t)lroundf(255 * color.z);
}

static tuss_swatch named(const char *label, float3 color) {
    tuss_swatch swatch;
    (void)snprintf(swatch.label, sizeof swatch.label, "%s", label);
    color_to_bytes(color, swatch.color);
    return swatch;
}

static tuss_swatch numbered(double number, const char *unit, float3 color) {
    tuss_swatch swatch = named("", color);
    (void)snprintf(swatch.label, sizeof swatch.label, "%g%s", number, unit);
    return swatch;
}

tuss_swatch tuss_verdict_swatch(tuss_verdict verdict) {
    static const char *const names[TUSS_VERDICT_COUNT] = {"drawn",    "outside",  "hidden",     "too far",
                                                          "left out", "vanished", "facing away"};
    return named((unsigned)verdict < TUSS_VERDICT_COUNT ? names[verdict] : "unknown", color_of_verdict(verdict));
}

bool tuss_coloring_swatch(tuss_coloring coloring, uint32_t index, tuss_swatch *swatch) {
    static const char *const rasterizers[] = {"hardware", "compute", "compute, spilled"};
    static const float weights[] = {SPARSE_WEIGHT, 0.1f, 0.5f, 1};
    float doubled = exp2f((float)MIN(index, 31));
    bool is_weight = coloring == TUSS_COLORING_LEAST_WEIGHT || coloring == TUSS_COLORING_WEIGHT_SUM;
    if (coloring == TUSS_COLORING_LOD && index < LEVEL_COLORS)
        *swatch = numbered(index, "", color_of_level(index));
    else if (coloring == TUSS_COLORING_RASTERIZER && index < COUNT_OF(rasterizers))
        *swatch = named(rasterizers[index], color_of_rasterizer(index));
    else if (coloring == TUSS_COLORING_OVERDRAW && index < OVERDRAW_SWATCHES)
        *swatch = numbered(doubled, doubled < MOST_OVERDRAW ? "" : "+", color_of_overdraw(doubled));
    else if (coloring == TUSS_COLORING_PYRAMID && index < DISTANCE_SWATCHES)
        *swatch = numbered(doubled * doubled, " m", color_of_distance(doubled * doubled));
    else if ((coloring == TUSS_COLORING_BAND_1 || coloring == TUSS_COLORING_BAND_2) && index < 3)
        *swatch = numbered((index - 1.0) / 2 / SIGNED_GAIN, "", scale3(make3(0.5f, 0.5f, 0.5f), (float)index));
    else if (is_weight && index == 0)
        *swatch = named("too sparse", color_of_weight(0));
    else if (is_weight && index <= COUNT_OF(weights))
        *swatch = numbered(weights[index - 1], "", color_of_weight(weights[index - 1]));
    else
        return false;
    return true;
}
