/* The shapes that all plants are made of. */
#include "demos/meadow/meadow.h"

#define BARK_METRES 3.0f /* along a limb, in one repeat of the texture */

Stem grow_stem(Dice *dice, Shoot shoot) {
    Stem stem = {{shoot.from}, shoot.segments};
    vec3s direction = shoot.direction;
    float step = 1 / (float)shoot.segments;
    for (uint32_t i = 0; i < shoot.segments; i++) {
        direction = plus(direction, times(shoot.bend, (float)(2 * i + 1) * step * step));
        direction = glms_normalize(plus(direction, times(roll_point(dice), shoot.wander)));
        stem.points[i + 1] = plus(stem.points[i], times(direction, shoot.length * step));
    }
    return stem;
}

static uint32_t segment_at(const Stem *stem, float share) {
    return (uint32_t)fminf(share * (float)stem->segments, (float)stem->segments - 1);
}

vec3s stem_point(const Stem *stem, float share) {
    uint32_t i = segment_at(stem, share);
    return mix(stem->points[i], stem->points[i + 1], share * (float)stem->segments - (float)i);
}

vec3s stem_direction(const Stem *stem, float share) {
    uint32_t i = segment_at(stem, share);
    return glms_normalize(minus(stem->points[i + 1], stem->points[i]));
}

vec3s leaning(float heading, float angle) {
    return xyz(sinf(heading) * sinf(angle), cosf(angle), cosf(heading) * sinf(angle));
}

/* A birch turns white once a limb is as thick as a wrist, and dark and rough again at its foot. */
static vec3s limb_color(float radius, vec3s position) {
    vec3s color = mix(xyz(0.12f, 0.075f, 0.055f), grey(1), ease(0.014f, 0.04f, radius));
    float rough = 0.4f + 1.6f * noise(14 * position.x + 50, 14 * position.z + 50, 3, 0);
    return mix(color, xyz(0.13f, 0.12f, 0.1f), ease(0.06f, 0.14f, radius) * ease(rough, 0, position.y));
}

void draw_limb(Workshop *workshop, const Stem *stem, float radius, uint32_t sides) {
    vec3s across = xyz(0.8f, 0.01f, 0.6f);
    float along = roll(&workshop->dice, 0, BARK_METRES);
    for (uint32_t ring = 0; ring <= stem->segments; ring++) {
        float share = (float)ring / (float)stem->segments;
        vec3s center = stem->points[ring];
        vec3s direction = stem_direction(stem, share);
        across = glms_normalize(minus(across, times(direction, glms_dot(across, direction))));
        vec3s beside = glms_cross(direction, across);
        float own = radius * (0.06f + 0.94f * powf(1 - share, 0.9f)) * (1 + 0.35f * ease(1.1f, -0.3f, center.y));
        along += ring > 0 ? glms_vec3_distance(center, stem->points[ring - 1]) : 0;
        for (uint32_t side = 0; side <= sides; side++) {
            float angle = TURN * (float)(side % sides) / (float)sides;
            vec3s normal = plus(times(across, cosf(angle)), times(beside, sinf(angle)));
            vec3s position = plus(center, times(normal, own));
            vec2s uv = {{(float)side / (float)sides, along / BARK_METRES}};
            uint32_t last = workshop_vertex(workshop, (Vertex){position, normal, uv, limb_color(own, position)});
            if (ring > 0 && side > 0) {
                workshop_triangle(workshop, last - sides - 2, last - sides - 1, last);
                workshop_triangle(workshop, last - sides - 2, last, last - 1);
            }
        }
    }
}

void draw_ribbon(Workshop *workshop, const Stem *stem, vec3s across, vec3s foot_color, vec3s tip_color) {
    for (uint32_t i = 0; i <= 2 * stem->segments; i++) {
        uint32_t rung = i / 2;
        float share = (float)rung / (float)stem->segments;
        vec3s position = plus(stem->points[rung], times(across, (i % 2 ? 0.5f : -0.5f) * (1 - share * share)));
        vec3s normal = glms_normalize(glms_cross(glms_normalize(across), stem_direction(stem, share)));
        uint32_t last =
            workshop_vertex(workshop, (Vertex){position, normal, .color = mix(foot_color, tip_color, share)});
        if (i >= 2)
            workshop_triangle(workshop, last - 2 + i % 2, last - 1 - i % 2, last);
    }
}

void draw_kite(Workshop *workshop, Kite kite) {
    vec3s across = glms_normalize(glms_cross(kite.along, kite.facing));
    vec3s normal = glms_cross(across, kite.along);
    vec3s widest = plus(plus(kite.from, times(kite.along, 0.38f * kite.length)), times(normal, 0.12f * kite.width));
    uint32_t foot = workshop_vertex(workshop, (Vertex){kite.from, normal, .color = kite.color});
    workshop_vertex(workshop, (Vertex){plus(kite.from, times(kite.along, kite.length)), normal, .color = kite.color});
    for (int side = 1; side >= -1; side -= 2) {
        vec3s tilted = glms_normalize(minus(normal, times(across, 0.4f * (float)side)));
        workshop_vertex(
            workshop, (Vertex){plus(widest, times(across, kite.width / 2 * (float)side)), tilted, .color = kite.color});
    }
    workshop_triangle(workshop, foot, foot + 2, foot + 1);
    workshop_triangle(workshop, foot, foot + 1, foot + 3);
}
