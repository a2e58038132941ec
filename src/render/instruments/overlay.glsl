// What all that is drawn over a finished picture sees.
#ifndef RENDER_INSTRUMENTS_OVERLAY_GLSL
#define RENDER_INSTRUMENTS_OVERLAY_GLSL

#include "gpu/table.glsl"
#include "render/srgb.glsl"
#include "shared/palette.h"

PARAMETERS(OverlayParameters)

layout(constant_id = 0) const uint VARIANT = 0u;

TABLE(0, View, view_at)

// From sRGB to what the image takes.
vec4 overlay_color(vec3 color, float alpha) {
    return alpha * vec4((VARIANT & OVERLAY_ENCODES) != 0u ? color : decode_srgb(color), 1.0);
}

#endif
