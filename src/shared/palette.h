/* The instruments' colours, in sRGB, for their pictures and their legends alike. */
#ifndef SHARED_PALETTE_H
#define SHARED_PALETTE_H

#include "shared/instruments.h"

#define LEVEL_COLORS 8u
#define MOST_OVERDRAW 32.0f
#define OCTAVES_OF_HUE 10.0f

/* Light that may be negative is shown as 0.5 + this much of it. */
#define SIGNED_GAIN 2.0f

/* Under this, probes are too sparse. */
#define SPARSE_WEIGHT 0.01f

FUNCTION float3 color_of_hex(uint hex) {
    return scale3(make3(to_float(hex >> 16), to_float(hex >> 8 & 255u), to_float(hex & 255u)), 1.0f / 255.0f);
}

FUNCTION float hue_channel(float turns) {
    return 0.14f + 0.82f * clamped(fabsf(6.0f * (turns - floorf(turns)) - 3.0f) - 1.0f, 0.0f, 1.0f);
}

/* From red through green and blue, and at one turn back to red. */
FUNCTION float3 color_of_hue(float turns) {
    return make3(hue_channel(turns), hue_channel(turns + 2.0f / 3.0f), hue_channel(turns + 1.0f / 3.0f));
}

/* From blue at 0 to red at 1. */
FUNCTION float3 color_of_heat(float share) {
    return color_of_hue((1.0f - clamped(share, 0.0f, 1.0f)) * 2.0f / 3.0f);
}

FUNCTION float3 color_of_number(uint number) {
    uint hash = hash_on(hash_on(number, 1u), 2u);
    float3 pure = color_of_hue(to_float(hash >> 16) / 65536.0f);
    float3 pale = mix3(pure, make3(1.0f, 1.0f, 1.0f), to_float(hash & 255u) / 640.0f);
    return scale3(pale, 1.0f - to_float(hash >> 8 & 255u) / 800.0f);
}

/* Hues are stretched where the eye tells them apart best, between red and yellow. Each lap is paler. */
FUNCTION float3 color_of_level(uint level) {
    float share = to_float(level % LEVEL_COLORS) / to_float(LEVEL_COLORS);
    float3 pure = color_of_hue(share < 0.25f ? share * 2.0f / 3.0f : share * 1.1f - 0.08f);
    uint lap = level / LEVEL_COLORS;
    return mix3(make3(1.0f, 1.0f, 1.0f), pure, 1.0f / to_float(1u + lap));
}

FUNCTION float3 color_of_verdict(uint verdict) {
    return color_of_hex(verdict == VERDICT_DRAWN      ? 0x46d264u
                        : verdict == VERDICT_OUTSIDE  ? 0x5078d2u
                        : verdict == VERDICT_HIDDEN   ? 0xeb4b3cu
                        : verdict == VERDICT_TOO_FAR  ? 0xf0c832u
                        : verdict == VERDICT_LEFT_OUT ? 0xb45ae6u
                        : verdict == VERDICT_VANISHED ? 0x3cd2d2u
                                                      : 0xf5912du);
}

FUNCTION float3 color_of_rasterizer(uint rasterizer) {
    return color_of_hex(rasterizer == RASTERIZER_HARDWARE  ? 0xf5a032u
                        : rasterizer == RASTERIZER_COMPUTE ? 0x3ca0f0u
                                                           : 0xf03cc8u);
}

FUNCTION float3 color_of_overdraw(float count) {
    return count > 0.0f ? color_of_heat(log2f(count) / log2f(MOST_OVERDRAW)) : make3(0.0f, 0.0f, 0.0f);
}

/* The hue goes round, so that it suits a scene of any size. */
FUNCTION float3 color_of_distance(float metres) {
    return color_of_hue(log2f(metres) / OCTAVES_OF_HUE);
}

FUNCTION float3 color_of_weight(float weight) {
    float grey = sqrtf(clamped(weight, 0.0f, 1.0f));
    return weight < SPARSE_WEIGHT ? color_of_hex(0xf028c8u) : make3(grey, grey, grey);
}

#endif
