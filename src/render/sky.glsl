// What surfaces get from the sky's image: reflections and haze.
#ifndef RENDER_SKY_GLSL
#define RENDER_SKY_GLSL

#include "shared/light.h"
#include "shared/view.h"

layout(binding = 15) uniform sampler2D binding_15;

bool has_sky() {
    return (VARIANT & LIGHT_HAS_SKY) != 0u;
}

float sky_across(vec3 direction) {
    return atan(direction.z, direction.x == 0.0 ? 1e-20 : direction.x) / SKY_TURN + 0.5;
}

// The inverse of sky_elevation.
float sky_up(float y) {
    return 0.5 + 0.5 * sign(y) * sqrt(asin(min(abs(y), 1.0)) * (4.0 / SKY_TURN));
}

// `place` counts texels.
vec3 sky_texel(vec2 place) {
    return textureLod(binding_15, place / vec2(SKY_COLUMNS, SKY_IMAGE_ROWS), 0.0).rgb;
}

vec3 sharp_sky(float across, float up) {
    return sky_texel(vec2(across * float(SKY_COLUMNS), min(up * float(SKY_ROWS), float(SKY_ROWS) - 0.5)));
}

vec3 blurred_sky(float across, float up) {
    return sky_texel(
        vec2(across * float(SKY_CELL_COLUMNS) + 1.0, max(up * float(SKY_CELL_ROWS), 0.5) + float(SKY_ROWS)));
}

// The sky from sharp, through blurred, to as a matte surface sees it.
vec3 sky_reflection(Lighting lighting, vec3 direction, float roughness) {
    float matte_share = smoothstep(0.3, 0.75, roughness);
    vec3 matte = max(colors_dot(lighting.ambient.all, harmonics_matte(direction)), 0.0);
    if (matte_share == 1.0)
        return matte;
    float across = sky_across(direction);
    float up = sky_up(direction.y);
    return mix(mix(sharp_sky(across, up), blurred_sky(across, up), smoothstep(0.05, 0.3, roughness)), matte,
               matte_share);
}

// The eye sees more in a bright sky than a display can show, so it is dimmed as by a graduated filter.
vec3 sky_as_shown(Scenery scenery, vec3 color) {
    color = max(mix(vec3(luminance_of(color)), color, scenery.shown_saturation), 0.0) * scenery.shown_gain.rgb;
    return color / (1.0 + scenery.shown_compression * (0.5 * luminance_of(color) + 0.5 * max(color.r, color.b)));
}

// Air thins with height. Near air glows with the light that surfaces get, and far air has the colour of the sky behind
// it, so that the land meets the background.
vec3 add_air(Lighting lighting, View view, vec3 light, vec3 position) {
    const float SCALE_HEIGHT = 3000.0;
    float eye_height = float(view.grid_y) * GRID_STEP;
    vec2 heights = max(vec2(eye_height, eye_height + position.y), 0.0) / SCALE_HEIGHT;
    float rise = max(abs(heights.x - heights.y), 1e-2);
    float density = exp(-min(heights.x, heights.y)) * (1.0 - exp(-rise)) / rise;
    float away = length(position);
    vec3 through = exp(-lighting.scenery.haze.rgb * (away * density));

    vec3 direction = position / max(away, 1e-6);
    vec3 near = colors_mean(lighting.ambient.upper) +
                lighting.sun.rgb * (vec3(0.07, 0.1, 0.15) + 0.5 * dust_phase(dot(direction, lighting.toward_sun.xyz)));
    vec3 far = sharp_sky(sky_across(direction), sky_up(max(direction.y, 0.0) + 0.1 * sqrt(through.g)));
    float farness = (1.0 - through.g) * (1.0 - direction.y * direction.y); // straight down there is no azimuth
    return mix(mix(sky_as_shown(lighting.scenery, near), sky_as_shown(lighting.scenery, far), farness), light, through);
}

#endif
