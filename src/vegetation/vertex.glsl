// Sways plants in the wind, and turns their impostors toward the eye. The sway is a smooth function of the position in
// the model, so no part comes away from another, and all levels move alike.
#ifndef VEGETATION_VERTEX_GLSL
#define VEGETATION_VERTEX_GLSL

#include "shared/plant.h"

READER(Wind, wind_at, effect_first)
READER(Species, species_from, effect_first)

Species species_of(Visible visible) {
    return species_from(WIND_VECTORS + visible.user_value * SPECIES_VECTORS);
}

// Close to the cosine of so many turns.
vec4 plant_waves(vec4 turns) {
    EXACT vec4 folded = abs(2.0 * fract(turns) - 1.0);
    EXACT vec4 waves = folded * folded * (6.0 - 4.0 * folded) - 1.0;
    return waves;
}

// A level direction of the world in an upright model, no longer than it was.
vec2 plant_turn_back(Visible visible, vec2 direction) {
    Affine rows = visible.world_from_model;
    EXACT vec2 turned = (rows.x.xz * direction.x + rows.z.xz * direction.y) * (1.0 / visible.stretch);
    return turned;
}

// Three waves that drift with the wind, and the plant's own swing. Their lengths divide WIND_PERIOD.
vec4 plant_gusts(Visible visible, View view, Wind wind, Species species, float ago) {
    const int PERIOD_STEPS = int(WIND_PERIOD / GRID_STEP);
    EXACT vec2 eye = vec2(ivec2(view.grid_x, view.grid_z) & PERIOD_STEPS - 1) * GRID_STEP + view.grid_offset.xz;
    EXACT vec2 place =
        (vec2(visible.world_from_model.x.w, visible.world_from_model.z.w) + eye - wind.drift.xy + wind.drift.zw * ago) *
        (1.0 / WIND_PERIOD);
    EXACT float swing = (wind.clock - ago) * species.frequency + float(visible.key & 255u) * (1.0 / 256.0);
    EXACT vec4 turns = vec4(place.x * vec3(19.0, -23.0, 61.0) + place.y * vec3(11.0, 37.0, -47.0), swing);
    return plant_waves(turns);
}

// Within plant_sway_limit.
vec3 plant_sway(Visible visible, View view, Species species, vec3 position, bool flutters, float ago) {
    Wind wind = wind_at(0u);
    vec4 gusts = plant_gusts(visible, view, wind, species, ago);
    EXACT float push = wind.lean * (1.0 - wind.gustiness * (0.5 - dot3(gusts.xyz, vec3(0.24, 0.16, 0.1))));
    EXACT float height = clamp(position.y * species.inverse_height, 0.0, 1.0);
    EXACT float bend = species.sway * push * height * height * (0.8 + 0.2 * gusts.w);
    EXACT vec2 aside = plant_turn_back(visible, vec2(wind.toward_x, wind.toward_z)) * bend;
    EXACT vec3 sway = vec3(aside.x, -0.5 * bend * bend * species.inverse_height, aside.y);
    if (!flutters)
        return sway;

    // Boughs and tufts move with the first three of these, and single leaves with the last.
    EXACT vec4 turns = (wind.clock - ago) * species.frequency * vec4(2.0, 2.75, 2.25, 9.0) +
                       (position.x * vec4(0.9, 0.4, -0.5, 7.0) + position.y * vec4(0.3, -0.6, 0.4, 5.0) +
                        position.z * vec4(0.4, 0.8, 0.9, -6.0)) *
                           species.wave_count +
                       float(visible.key >> 8 & 255u) * (1.0 / 256.0);
    vec4 waves = plant_waves(turns);
    EXACT float outward = min((abs(position.x) + abs(position.z)) * species.inverse_reach, 1.0);
    EXACT float freedom = height * (species.is_grass != 0u ? height : outward);
    EXACT vec3 moved = sway + (waves.xyz * vec3(0.85, 0.4, 0.85) + 0.15 * waves.w) * (species.flutter * push * freedom);
    return moved;
}

// The nearest of an impostor's headings to a level direction of its model.
uint impostor_heading(vec2 toward) {
    const vec4 TANGENTS = vec4(0.198912, 0.668179, 1.496606, 5.027339);
    EXACT vec4 bounds = abs(toward.y) * TANGENTS;
    uvec4 past = uvec4(greaterThan(abs(toward.xxxx), bounds));
    uint heading = past.x + past.y + past.z + past.w;
    heading = toward.y < 0.0 ? IMPOSTOR_HEADINGS / 2u - heading : heading;
    return (toward.x < 0.0 ? IMPOSTOR_HEADINGS - heading : heading) % IMPOSTOR_HEADINGS;
}

// `past` has a 1 for each ring below the nearest.
float of_nearest_ring(vec4 values, vec3 past) {
    EXACT float value = values.x + dot3(values.yzw - values.xyz, past);
    return value;
}

// These two make the nearest ring's frame cover what the tree does at this elevation, in the same mean colour.
float impostor_widening(Species species, float sine, vec3 past) {
    EXACT vec4 spans = species.tops - species.bottoms;
    EXACT vec4 areas = species.fills * spans;
    EXACT float shown = of_nearest_ring(species.fills, past) * between_rings(spans, sine);
    EXACT float widening = between_rings(areas, sine) / max(shown, 1e-20);
    return clamp(widening, 1.0 / IMPOSTOR_WIDENING, IMPOSTOR_WIDENING);
}

float impostor_tint(vec4 means, float sine, vec3 past) {
    return between_rings(means, sine) / of_nearest_ring(means, past);
}

// Seen from below, it shows the frames that were taken from above.
MeshVertex impostor_corner(Visible visible, View view, Species species, MeshVertex vertex) {
    const vec4 SINES = IMPOSTOR_SINES;
    EXACT vec3 sight = view.viewpoint.xyz - place_position(visible, species.center.xyz) * view.viewpoint.w;
    EXACT float run = sqrt(sight.x * sight.x + sight.z * sight.z);
    EXACT vec2 slant = vec2(run, sight.y) * (1.0 / max(length3(sight), 1e-20));
    EXACT vec2 level = run > 1e-10 ? plant_turn_back(visible, sight.xz * (1.0 / run)) : vec2(0.0, 1.0);
    vec2 corner = vec2(greaterThan(vertex.position.xy, species.center.xy));

    float sine = abs(slant.y);
    vec3 past = vec3(greaterThan(vec3(sine), 0.5 * (SINES.xyz + SINES.yzw)));
    EXACT float across = species.radius * impostor_widening(species, sine, past) * (2.0 * corner.x - 1.0);
    EXACT float up = between_rings(corner.y > 0.0 ? species.tops : species.bottoms, sine);
    EXACT float nearer = up * impostor_tilt(species, slant.y, slant.x);
    EXACT vec2 aside = vec2(level.y, -level.x) * across + level * (nearer * slant.x - up * slant.y);
    EXACT vec3 position = species.center.xyz + vec3(aside.x, up * slant.x + nearer * slant.y, aside.y);

    EXACT vec2 uv = vec2(float(impostor_heading(level)) + corner.x, past.x + past.y + past.z + 1.0 - corner.y) *
                    vec2(1.0 / float(IMPOSTOR_HEADINGS), 1.0 / float(IMPOSTOR_RINGS));
    vertex.position = position;
    vertex.uvs = vec4(uv, 0.0, 0.0);
    vertex.color.rgb *= vec3(impostor_tint(species.reds, sine, past), impostor_tint(species.greens, sine, past),
                             impostor_tint(species.blues, sine, past));
    return vertex;
}

MeshVertex vegetation_vertex(Visible visible, View view, MeshVertex vertex, float ago) {
    Species species = species_of(visible);
    bool is_card = vertex.color.a < 0.5 * WOOD_ALPHA;
    if (is_card)
        vertex = impostor_corner(visible, view, species, vertex);
    EXACT vec3 position = vertex.position + plant_sway(visible, view, species, vertex.position, !is_card, ago);
    vertex.position = position;
    return place_vertex(visible, vertex);
}

// An impostor's own vertices lie so far out that their sphere holds its card, however that turns.
vec4 vegetation_bounds(Visible visible, View view, vec4 sphere) {
    Species species = species_of(visible);
    float height = clamp((sphere.y + sphere.w) * species.inverse_height, 0.0, 1.0);
    return vec4(sphere.xyz,
                sphere.w + wind_at(0u).lean * height * plant_sway_limit(species.sway * height, species.flutter));
}

#endif
