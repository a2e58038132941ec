/* Scattering by molecules and dust, and absorption by ozone, with multiple scattering after Hillaire, "A Scalable and
 * Production Ready Sky and Atmosphere Rendering Technique", 2020. Lengths are in kilometres. */
#include "sky/atmosphere.h"

enum {
    HEIGHTS = 32, /* of the direct light */
    ANGLES = 48,
    GLOW_HEIGHTS = 8, /* of the light that was scattered before */
    SUNS = 48,        /* of that, and of the slices */
    STEPS = 24,
    GLOW_STEPS = 12,
    GLOW_ELEVATIONS = 8,
    GLOW_AZIMUTHS = 3,
    OWN_TERMS = TERM_MOON_DUST,
};

#define GROUND_RADIUS 6360.0f
#define AIR_DEPTH 80.0f
#define EYE_HEIGHT 0.3f
#define GROUND_REFLECTANCE 0.2f
#define LOWEST_SUN (-0.33f) /* its y; twilight ends here */

struct Atmosphere {
    float dust;
    float3 direct[HEIGHTS][ANGLES];
    float3 glow[GLOW_HEIGHTS][SUNS];

    /* Each slice is divided by the luminance of its level light, which falls exponentially in twilight. */
    float log_luminances[SUNS];
    float3 level_lights[SUNS];
    float3 slices[SUNS][SLICE_POINTS][OWN_TERMS];
};

/* Each is a share of the light in a kilometre. */
typedef struct Medium {
    float3 air;
    float dust;
    float3 extinction;
} Medium;

static float3 grey(float value) {
    return make3(value, value, value);
}

static float3 fade_over(float3 depth) {
    return make3(expf(-depth.x), expf(-depth.y), expf(-depth.z));
}

static Medium medium_at(const Atmosphere *atmosphere, float height) {
    const float dust_albedo = 0.92f;
    Medium medium = {scale3(make3(5.8e-3f, 13.6e-3f, 33.1e-3f), expf(-height / 8)),
                     atmosphere->dust * 0.018f * expf(-height / 1.2f)};
    float3 ozone = scale3(make3(1.6e-3f, 1.9e-3f, 0.085e-3f), larger(1 - fabsf(height - 25) / 15, 0));
    medium.extinction = add3(add3(medium.air, ozone), grey(medium.dust / dust_albedo));
    return medium;
}

/* A line from a height, whose direction has this y. */
typedef struct Ray {
    float height, y;
    float length; /* to the ground or to space */
    bool meets_ground;
} Ray;

static float horizon_y(float height) {
    return -sqrtf(height * (2 * GROUND_RADIUS + height)) / (GROUND_RADIUS + height);
}

static Ray make_ray(float height, float y) {
    bool meets_ground = y < horizon_y(height) - 1e-6f;
    float along = (GROUND_RADIUS + height) * y;
    float end = meets_ground ? 0 : AIR_DEPTH;
    float root = sqrtf(larger(along * along + (end - height) * (2 * GROUND_RADIUS + end + height), 0));
    return (Ray){height, y, meets_ground ? -along - root : root - along, meets_ground};
}

static float height_along(Ray ray, float distance) {
    float radius = GROUND_RADIUS + ray.height;
    return clamped(sqrtf(radius * radius + distance * (distance + 2 * radius * ray.y)) - GROUND_RADIUS, 0, AIR_DEPTH);
}

/* A piece of a ray. They grow longer as the air grows thinner. */
typedef struct Step {
    float distance, height;
    float3 air, dust; /* the share of the light here that each scatters to the ray's start */
} Step;

/* Returns the share of the light at its end that gets to its start. */
static float3 march(const Atmosphere *atmosphere, Ray ray, Step *steps, int count) {
    float3 through = grey(1);
    for (int i = 0; i < count; i++) {
        float length = ray.length * (float)(2 * i + 1) / (float)(count * count);
        float distance = ray.length * (float)(i * i) / (float)(count * count) + length / 2;
        float height = height_along(ray, distance);
        Medium medium = medium_at(atmosphere, height);
        float3 half = fade_over(scale3(medium.extinction, length / 2));
        float3 after = mul3(through, mul3(half, half));
        float3 weight = scale3(add3(add3(through, after), scale3(mul3(through, half), 4)), length / 6); /* Simpson */
        steps[i] = (Step){distance, height, mul3(weight, medium.air), scale3(weight, medium.dust)};
        through = after;
    }
    return through;
}

/* Between two entries of a table. */
typedef struct Place {
    int first;
    float share;
} Place;

static Place place_at(float fraction, int count) {
    float index = clamped(fraction, 0, 1) * (float)(count - 1);
    int first = MIN((int)index, count - 2);
    return (Place){first, index - (float)first};
}

static float3 between(const float3 *values, Place place) {
    return mix3(values[place.first], values[place.first + 1], place.share);
}

static float table_height(size_t index, int count) {
    float root = (float)index / (float)(count - 1);
    return AIR_DEPTH * root * root;
}

/* Entries crowd around sunset. */
static float warp_sun(float y) {
    return y / (fabsf(y) + 0.25f);
}

static Place sun_place(float y) {
    return place_at((warp_sun(y) - warp_sun(LOWEST_SUN)) / (warp_sun(1) - warp_sun(LOWEST_SUN)), SUNS);
}

static float table_sun(size_t index) {
    float warped = warp_sun(LOWEST_SUN) + (warp_sun(1) - warp_sun(LOWEST_SUN)) * (float)index / (SUNS - 1);
    return smaller(0.25f * warped / (1 - fabsf(warped)), 1);
}

static float3 direct_light(const Atmosphere *atmosphere, float height, float y) {
    const float shadow_edge = 0.012f;
    float horizon = horizon_y(height);
    if (y <= horizon)
        return grey(0);
    Place row = place_at(sqrtf(height / AIR_DEPTH), HEIGHTS);
    Place angle = place_at(sqrtf((y - horizon) / (1 - horizon)), ANGLES);
    return scale3(mix3(between(atmosphere->direct[row.first], angle), between(atmosphere->direct[row.first + 1], angle),
                       row.share),
                  smooth_step(0, shadow_edge, y - horizon));
}

static float3 glow_at(const Atmosphere *atmosphere, float height, float y) {
    Place row = place_at(sqrtf(height / AIR_DEPTH), GLOW_HEIGHTS);
    Place sun = sun_place(y);
    return mix3(between(atmosphere->glow[row.first], sun), between(atmosphere->glow[row.first + 1], sun), row.share);
}

static float cosine_between(float first_y, float second_y, float azimuth_cosine) {
    return first_y * second_y + azimuth_cosine * sqrtf((1 - first_y * first_y) * (1 - second_y * second_y));
}

/* The sun's y as it is seen from a point of a ray. */
static float sun_along(Ray ray, float distance, float height, float sun_y, float cosine) {
    return ((GROUND_RADIUS + ray.height) * sun_y + distance * cosine) / (GROUND_RADIUS + height);
}

static void tabulate_direct(void *context, size_t row) {
    Atmosphere *atmosphere = context;
    float height = table_height(row, HEIGHTS);
    float horizon = horizon_y(height);
    for (int i = 0; i < ANGLES; i++) {
        float root = (float)i / (ANGLES - 1);
        Step steps[STEPS];
        atmosphere->direct[row][i] =
            march(atmosphere, make_ray(height, horizon + (1 - horizon) * root * root), steps, STEPS);
    }
}

/* Adds the mean radiance, after one scattering, of all rays with one elevation. Returns the share of a uniform glow
 * that they scatter back. */
static float3 add_first_order(const Atmosphere *atmosphere, Ray ray, float3 sums[SUNS]) {
    Step steps[GLOW_STEPS];
    float3 through = march(atmosphere, ray, steps, GLOW_STEPS);
    for (size_t i = 0; i < (size_t)SUNS * GLOW_AZIMUTHS; i++) {
        float sun_y = table_sun(i / GLOW_AZIMUTHS);
        float azimuth = SKY_TURN / 2 * ((float)(i % GLOW_AZIMUTHS) + 0.5f) / GLOW_AZIMUTHS;
        float cosine = cosine_between(ray.y, sun_y, cosf(azimuth));
        float end_y = sun_along(ray, ray.length, 0, sun_y, cosine);
        float3 sum = scale3(mul3(through, direct_light(atmosphere, 0, end_y)),
                            ray.meets_ground ? GROUND_REFLECTANCE * end_y : 0);
        for (const Step *step = steps; step < steps + GLOW_STEPS; step++) {
            float y = sun_along(ray, step->distance, step->height, sun_y, cosine);
            sum =
                add3(sum, scale3(mul3(add3(step->air, step->dust), direct_light(atmosphere, step->height, y)), 0.25f));
        }
        sums[i / GLOW_AZIMUTHS] = add3(sums[i / GLOW_AZIMUTHS], scale3(sum, 1.0f / GLOW_AZIMUTHS));
    }
    float3 returned = grey(0);
    for (const Step *step = steps; step < steps + GLOW_STEPS; step++)
        returned = add3(returned, add3(step->air, step->dust));
    return returned;
}

/* All further orders are a geometric series. */
static void tabulate_glow(void *context, size_t row) {
    Atmosphere *atmosphere = context;
    float height = clamped(table_height(row, GLOW_HEIGHTS), 0.01f, AIR_DEPTH - 0.01f);
    float3 sums[SUNS] = {0};
    float3 kept = grey(GLOW_ELEVATIONS);
    for (int i = 0; i < GLOW_ELEVATIONS; i++)
        kept =
            sub3(kept, add_first_order(atmosphere, make_ray(height, (float)(2 * i + 1) / GLOW_ELEVATIONS - 1), sums));
    for (int i = 0; i < SUNS; i++)
        atmosphere->glow[row][i] = mul3(sums[i], make3(1 / kept.x, 1 / kept.y, 1 / kept.z));
}

static float column_cosine(float column) {
    return 2 * column / (SLICE_COLUMNS - 1) - 1;
}

/* A light of colour 1 has an irradiance of pi. */
static void tabulate_row(void *context, size_t row) {
    Atmosphere *atmosphere = context;
    Ray ray = make_ray(EYE_HEIGHT, sky_row_y(SLICE_ROWS + (uint32_t)row));
    Step steps[STEPS];
    march(atmosphere, ray, steps, STEPS);
    for (size_t i = 0; i < (size_t)SUNS * SLICE_COLUMNS; i++) {
        float sun_y = table_sun(i / SLICE_COLUMNS);
        float cosine = cosine_between(ray.y, sun_y, column_cosine((float)(i % SLICE_COLUMNS)));
        float3 *terms = atmosphere->slices[i / SLICE_COLUMNS][row * SLICE_COLUMNS + i % SLICE_COLUMNS];
        for (const Step *step = steps; step < steps + STEPS; step++) {
            float y = sun_along(ray, step->distance, step->height, sun_y, cosine);
            float3 direct = scale3(direct_light(atmosphere, step->height, y), SKY_TURN / 2);
            float3 glow = glow_at(atmosphere, step->height, y);
            terms[TERM_AIR] = add3(terms[TERM_AIR], mul3(step->air, direct));
            terms[TERM_DUST] = add3(terms[TERM_DUST], mul3(step->dust, direct));
            terms[TERM_MULTIPLE] = add3(terms[TERM_MULTIPLE], mul3(add3(step->air, step->dust), glow));
        }
    }
}

/* Three bands of harmonics weigh the sky thus, and give the horizon more than a cosine does. */
static float3 integrate_level_light(const Atmosphere *atmosphere, size_t sun) {
    const int azimuths = 16;
    float3 sum = grey(1e-20f);
    for (uint32_t row = 0; row < SLICE_ROWS; row++) {
        float low = sky_row_edge(SLICE_ROWS + row);
        float high = sky_row_edge(SLICE_ROWS + row + 1);
        float y = sky_row_y(SLICE_ROWS + row);
        float weight = harmonics_dot(harmonics_matte(make3(0, 1, 0)), harmonics_basis(sky_direction(0, y))) *
                       (high - low) * SKY_TURN;
        for (int i = 0; i < azimuths; i++) {
            float azimuth_cosine = cosf(SKY_TURN / 2 * ((float)i + 0.5f) / (float)azimuths);
            float cosine = cosine_between(y, table_sun(sun), azimuth_cosine);
            Place column = place_at(0.5f + 0.5f * azimuth_cosine, SLICE_COLUMNS);
            const float3(*pair)[OWN_TERMS] = &atmosphere->slices[sun][row * SLICE_COLUMNS + (uint32_t)column.first];
            const float phases[] = {
                [TERM_AIR] = air_phase(cosine), [TERM_MULTIPLE] = 1, [TERM_DUST] = dust_phase(cosine)};
            for (int term = 0; term < OWN_TERMS; term++)
                sum = add3(sum, scale3(mix3(pair[0][term], pair[1][term], column.share),
                                       phases[term] * weight / (float)azimuths));
        }
    }
    return sum;
}

static void scale_point(float3 terms[OWN_TERMS], float factor) {
    for (int term = 0; term < OWN_TERMS; term++)
        terms[term] = scale3(terms[term], factor);
}

/* The arc of twilight is hundreds of times as bright as the rest of the sky, and would light all from one side. */
static void soften_slice(Atmosphere *atmosphere, size_t sun) {
    const float greatest_contrast = 1.5f;
    float limit = greatest_contrast * luminance_of(integrate_level_light(atmosphere, sun));
    float strength = smooth_step(0.02f, -0.08f, table_sun(sun));
    for (uint32_t point = 0; point < SLICE_POINTS; point++) {
        float3 *terms = atmosphere->slices[sun][point];
        float3 light = add3(scale3(add3(terms[TERM_AIR], terms[TERM_DUST]), air_phase(1)), terms[TERM_MULTIPLE]);
        scale_point(terms, 1 / (1 + strength * luminance_of(light) / limit));
    }
}

static void normalize_slice(void *context, size_t sun) {
    Atmosphere *atmosphere = context;
    soften_slice(atmosphere, sun);
    float3 level_light = integrate_level_light(atmosphere, sun);
    float luminance = luminance_of(level_light);
    atmosphere->log_luminances[sun] = logf(luminance);
    atmosphere->level_lights[sun] = scale3(level_light, 1 / luminance);
    for (uint32_t point = 0; point < SLICE_POINTS; point++)
        scale_point(atmosphere->slices[sun][point], 1 / luminance);
}

Atmosphere *atmosphere_create(const tuss_host *host, float dust) {
    Atmosphere *atmosphere = host_allocate_zeroed(host, 1, sizeof *atmosphere);
    if (!atmosphere)
        return NULL;
    atmosphere->dust = dust;
    host_run_jobs(host, tabulate_direct, atmosphere, HEIGHTS);
    host_run_jobs(host, tabulate_glow, atmosphere, GLOW_HEIGHTS);
    host_run_jobs(host, tabulate_row, atmosphere, SLICE_ROWS);
    host_run_jobs(host, normalize_slice, atmosphere, SUNS);
    return atmosphere;
}

float3 atmosphere_direct_light(const Atmosphere *atmosphere, float height, float y) {
    return direct_light(atmosphere, EYE_HEIGHT + height / 1000, y);
}

static float luminance_at(const Atmosphere *atmosphere, float y) {
    Place sun = sun_place(y);
    const float *logs = atmosphere->log_luminances + sun.first;
    return expf(logs[0] + (logs[1] - logs[0]) * sun.share) * smooth_step(LOWEST_SUN, LOWEST_SUN + 0.05f, y);
}

float3 atmosphere_level_light(const Atmosphere *atmosphere, float y) {
    return scale3(between(atmosphere->level_lights, sun_place(y)), luminance_at(atmosphere, y));
}

void atmosphere_add_slice(const Atmosphere *atmosphere, float y, float3 color, bool is_moon, float4 *slice) {
    Place sun = sun_place(y);
    color = scale3(color, luminance_at(atmosphere, y));
    for (uint32_t point = 0; point < SLICE_POINTS && y > LOWEST_SUN; point++) {
        uint32_t column = point % SLICE_COLUMNS;
        float4 *terms = slice + (size_t)(is_moon ? point + SLICE_COLUMNS - 1 - 2 * column : point) * SLICE_TERMS;
        for (uint32_t term = 0; term < OWN_TERMS; term++) {
            float3 light = mix3(atmosphere->slices[sun.first][point][term],
                                atmosphere->slices[sun.first + 1][point][term], sun.share);
            float4 *sum = &terms[is_moon && term == TERM_DUST ? TERM_MOON_DUST : term];
            *sum = add4(*sum, extend(mul3(light, color), 0));
        }
    }
}
