// What a pixel shows where nothing is: a photograph, or the sky with its sun, moon, stars and clouds.
#ifndef RENDER_BACKGROUND_GLSL
#define RENDER_BACKGROUND_GLSL

#include "render/tone.glsl"

layout(binding = 8) uniform sampler2D binding_8;

// Both look half as large again as they are, as they do to the eye.
const float DISC_RADIUS = 0.0072;
const float CLOUD_REPEAT = 256.0;

// From 0 to 1.
vec3 lattice_noise(uvec3 point) {
    uint hash = hash_on(hash_on(hash_on(hash_on(7u, point.x), point.y), point.z), 0u);
    return vec3(uvec3(hash, hash >> 10, hash >> 20) & 1023u) / 1023.0;
}

// The value, and its slopes along both axes.
vec3 smooth_noise(vec2 point) {
    uvec2 low = uvec2(ivec2(floor(point))) % uint(CLOUD_REPEAT);
    uvec2 high = (low + 1u) % uint(CLOUD_REPEAT);
    vec4 corners = vec4(lattice_noise(uvec3(low, 0u)).x, lattice_noise(uvec3(high.x, low.y, 0u)).x,
                        lattice_noise(uvec3(low.x, high.y, 0u)).x, lattice_noise(uvec3(high, 0u)).x);
    vec2 within = fract(point);
    vec2 share = within * within * (3.0 - 2.0 * within);
    vec2 rows = mix(corners.xz, corners.yw, share.x);
    vec2 slopes = vec2(mix(corners.y - corners.x, corners.w - corners.z, share.y), rows.y - rows.x);
    return vec3(mix(rows.x, rows.y, share.y), slopes * 6.0 * within * (1.0 - within));
}

// A cubic B-spline from four bilinear taps, after Sigg and Hadwiger, "Fast Third-Order Texture Filtering", 2005.
vec3 smooth_sky(vec3 direction) {
    const vec2 SIZE = vec2(SKY_COLUMNS, SKY_ROWS);
    vec2 place = vec2(sky_across(direction), sky_up(direction.y)) * SIZE - 0.5;
    vec2 t = fract(place);
    vec2 s = 1.0 - t;
    vec2 second = 4.0 - 3.0 * t * t * (1.0 + s);
    vec2 low_weight = s * s * s + second;
    vec2 low = (place - t - 0.5 + second / low_weight) / SIZE;
    vec2 high = (place - t + 1.5 + t * t * t / (6.0 - low_weight)) / SIZE;
    return mix(mix(sharp_sky(high.x, high.y), sharp_sky(low.x, high.y), low_weight.x / 6.0),
               mix(sharp_sky(high.x, low.y), sharp_sky(low.x, low.y), low_weight.x / 6.0), low_weight.y / 6.0);
}

float disc_cover(float angle, float pixel) {
    return clamp(0.5 + (DISC_RADIUS - angle) / pixel, 0.0, 1.0) * min(DISC_RADIUS / pixel, 1.0);
}

// One star may lie in each cube of a lattice that turns with the sun.
vec3 starlight(Scenery scenery, vec3 direction, float pixel) {
    const float CELLS = 70.0;
    vec3 side = normalize(cross(scenery.pole.xyz, scenery.toward_sun.xyz) + vec3(1e-6, 0.0, 0.0));
    vec3 point = direction * mat3(scenery.pole.xyz, side, cross(scenery.pole.xyz, side)) * CELLS;
    uvec3 cell = uvec3(point + 2.0 * CELLS);
    vec3 star = floor(point) + 0.25 + 0.5 * lattice_noise(cell);
    vec3 traits = lattice_noise(cell + 1000u);
    float width = clamp(0.6 * pixel * CELLS, 0.02, 0.1);
    float miss = distance(normalize(star) * CELLS, point) / width;
    float brightness = step(abs(length(star) - CELLS), 0.2) * 0.012 / (0.012 + traits.x) * min(0.0016 / pixel, 1.0);
    return mix(vec3(1.0, 0.8, 0.6), vec3(0.7, 0.85, 1.1), traits.y) * (brightness * exp(-miss * miss));
}

vec3 add_heavens(Scenery scenery, vec3 light, vec3 direction, float pixel) {
    float from_sun = distance(direction, scenery.toward_sun.xyz);
    vec3 off_moon = direction + scenery.toward_sun.xyz;
    float from_moon = length(off_moon);
    float moon = disc_cover(from_moon / 1.6, pixel / 1.6);
    if (moon > 0.0) {
        vec2 face = vec2(off_moon.x + off_moon.z, off_moon.y) / DISC_RADIUS + 9.0;
        moon *= 0.55 + 0.45 * smoothstep(0.3, 0.6, 0.7 * smooth_noise(1.2 * face).x + 0.3 * smooth_noise(3.0 * face).x);
    } else if (scenery.moon_disc.w > 0.0) {
        light += scenery.moon_disc.w * smoothstep(0.02, 0.3, direction.y) * starlight(scenery, direction, pixel);
    }
    float sun = 40.0 * disc_cover(from_sun, pixel) + 0.8 * exp(-from_sun / 0.012) + 0.08 * exp(-from_sun / 0.06);
    moon += 0.06 * scenery.moon_disc.w * exp(-from_moon / 0.025);
    return light + (scenery.sun_disc.rgb * sun + scenery.moon_disc.rgb * moon) * smoothstep(-0.004, 0.004, direction.y);
}

// A layer of noise on a dome. Its slope toward the light says how much cloud the light has come through.
vec3 add_clouds(Lighting lighting, vec3 light, vec3 clear_sky, vec3 direction, float pixel) {
    const mat2 OCTAVE = mat2(2.0, 1.0, -1.0, 2.0);
    float away = 2.6 / (direction.y + 0.12);
    vec2 point = direction.xz * away + vec2(lighting.scenery.cloud_drift * CLOUD_REPEAT, 0.0);
    vec2 toward_light = lighting.toward_sun.xz - direction.xz * lighting.toward_sun.y;
    float footprint = 0.25 * pixel * away * away;
    float density = 0.0;
    float slope = 0.0;
    float weight = 0.5;
    for (int i = 0; i < 6 && footprint < 1.0; i++) {
        vec3 noise = (smooth_noise(point) - vec3(0.5, 0.0, 0.0)) * weight * smooth_step(1.0, 0.4, footprint);
        density += noise.x;
        slope += dot(noise.yz, toward_light) * weight;
        point = OCTAVE * point + 17.3;
        toward_light = OCTAVE * toward_light;
        footprint *= 2.24;
        weight *= 0.52;
    }
    float depth = density + 0.5 * lighting.scenery.cloud_light.w - 0.25;
    float lit = exp(-4.0 * max(depth, 0.0)) * clamp(0.7 - 1.3 * slope, 0.25, 1.2);
    float onward = max(dot(direction, lighting.scenery.toward_sun.xyz), 0.0);
    vec3 glow = lighting.scenery.cloud_light.rgb * lit * (0.9 + 0.8 * pow(onward, 12.0));
    vec3 cloud = sky_as_shown(lighting.scenery, 0.6 * colors_mean(lighting.ambient.upper) + glow) + 0.2 * clear_sky;
    return mix(light, cloud, smoothstep(0.0, 0.16, depth) * smoothstep(0.0, 0.16, direction.y));
}

vec3 sky_behind(Lighting lighting, vec3 direction, float pixel) {
    Scenery scenery = lighting.scenery;
    if (scenery.panorama_texels > 0.0) {
        vec2 place = vec2(sky_across(direction) + scenery.panorama_turns, acos(direction.y) * (2.0 / SKY_TURN));
        return textureLod(binding_8, place, max(log2(pixel * scenery.panorama_texels), 0.0)).rgb;
    }
    vec3 clear_sky = sky_as_shown(scenery, smooth_sky(direction));
    vec3 light = add_heavens(scenery, clear_sky, direction, pixel);
    bool has_clouds = scenery.cloud_light.w > 0.0 && direction.y > 0.0;
    return has_clouds ? add_clouds(lighting, light, clear_sky, direction, pixel) : light;
}

// Linear, within 0..1. Noise of one step of sRGB hides the bands of 8 bits.
vec3 background(Lighting lighting, View view, uvec2 pixel) {
    if (!has_sky())
        return min(lighting.background.rgb, 1.0);
    vec4 near = view_unproject(view, float(pixel.x) + 0.5, float(pixel.y) + 0.5, 1.0);
    vec3 direction = clamp(normalize(near.xyz / near.w * view.viewpoint.w - view.viewpoint.xyz), -1.0, 1.0);
    vec3 color = tone_map(lighting, sky_behind(lighting, direction, max(view.pixel_growth, 1e-5)));
    vec3 srgb_step = max(2.275 * pow(color, vec3(0.583)), 1.0 / 12.92) / 255.0;
    return clamp(color + srgb_step * (lattice_noise(uvec3(pixel, 1u)).x - 0.5), 0.0, 1.0);
}

#endif
