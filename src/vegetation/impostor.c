/* Bakes a tree into frames of three maps:
 *
 *     colour    sRGB, and the coverage
 *     shape     the mean normal in the model's space, and the depth in front of the card; each around a half
 *     weights   the openness, the share that is leaves, and the weight
 *
 * The last two are multiplied by the weight. That is the coverage times the brightness, so that a white trunk among
 * dark leaves has its say in how their mix is lit. */
#include "vegetation/bake.h"

#include "mesh/portrait.h"

#include <stdatomic.h>

enum { FRAMES = IMPOSTOR_HEADINGS * IMPOSTOR_RINGS, SAMPLES = 2, LEAST_FRAME = 16, MOST_FRAME = 128 };

/* It takes over at about this many pixels for each metre of its size, within limits. So a shrub is a mesh until it is
 * too far for a change of frame to show. */
#define PIXELS_A_METRE 12.0f
#define LEAST_PIXELS 40.0f
#define MOST_PIXELS 112.0f

/* Finer texels keep trunks apart from crowns, whose mix would be lit and tone mapped as neither is. Small leaves would
 * sparkle in much finer ones, but a closed crown has none. */
#define LEAFY_MIP_BIAS 1.0f
#define CLOSED_MIP_BIAS 3.5f
#define CLOSED_FINENESS 2.0f

#define FRAME_MARGIN 1.04f /* keeps the frames apart in the mips */
#define LEAST_WEIGHT 0.3f
#define TURN 6.2831853f

static float *ring_of(float4 *values, uint32_t ring) {
    float *const rings[] = {&values->x, &values->y, &values->z, &values->w};
    return rings[ring];
}

static float ring_sine(uint32_t ring) {
    float4 sines = IMPOSTOR_SINES;
    return *ring_of(&sines, ring);
}

static void measure(const Figure *figure, Species *species) {
    for (const FigurePart *part = figure->parts; part < figure->parts + figure->part_count; part++)
        for (size_t i = 0; i < part->vertices.count; i++) {
            float3 offset = scale3(sub3(part->vertices.data[i].position, xyz(species->center)), FRAME_MARGIN);
            float radius = length3(make3(offset.x, 0, offset.z));
            species->radius = larger(species->radius, radius);
            species->center.w = larger(species->center.w, length3(offset));
            for (uint32_t ring = 0; ring < IMPOSTOR_RINGS; ring++) {
                float sine = ring_sine(ring);
                float up = offset.y * sqrtf(1 - sine * sine);
                *ring_of(&species->bottoms, ring) = smaller(*ring_of(&species->bottoms, ring), up - radius * sine);
                *ring_of(&species->tops, ring) = larger(*ring_of(&species->tops, ring), up + radius * sine);
            }
        }
}

static uint32_t frame_side(float texels) {
    uint32_t side = LEAST_FRAME;
    while (side < MOST_FRAME && 1.2f * (float)side < texels)
        side *= 2;
    return side;
}

/* How far a corner of the card gets from the centre: level in x, and upward in y. */
static float3 card_reach(const Species *species) {
    enum { STEPS = 180 };
    float3 reach = {0};
    for (int step = 0; step <= STEPS; step++) {
        float sine = sinf(TURN / 4 * (float)step / STEPS);
        float cosine = sqrtf(larger(1 - sine * sine, 0));
        float up = larger(between_rings(species->tops, sine), -between_rings(species->bottoms, sine));
        float nearer = up * impostor_tilt(*species, sine, cosine);
        reach.x = larger(reach.x, hypotf(IMPOSTOR_WIDENING * species->radius, nearer * cosine - up * sine));
        reach.y = larger(reach.y, fabsf(up * cosine + nearer * sine));
    }
    return scale3(reach, 1.05f);
}

void impostor_plan(const Foliage *foliage, Species *species, Impostor *impostor) {
    measure(&foliage->source, species);
    bool is_closed = foliage->leaves.list.count == 0;
    species->mip_bias = is_closed ? CLOSED_MIP_BIAS : LEAFY_MIP_BIAS;
    float size = larger(2 * species->radius, species->tops.x - species->bottoms.x);
    impostor->error = size / clamped(PIXELS_A_METRE * size, LEAST_PIXELS, MOST_PIXELS);
    float fineness = is_closed ? CLOSED_FINENESS : 1;
    impostor->frame_width = frame_side(fineness * 2 * species->radius / impostor->error);
    impostor->frame_height = frame_side(fineness * size / impostor->error);

    float3 reach = card_reach(species);
    impostor->low = sub3(xyz(species->center), make3(reach.x, reach.y, reach.x));
    impostor->high = add3(xyz(species->center), make3(reach.x, reach.y, reach.x));
    for (int corner = 0; corner < 4; corner++) {
        impostor->positions[corner][0] = species->center.x + (corner % 2 ? reach.x : -reach.x);
        impostor->positions[corner][1] = species->center.y + (corner / 2 ? reach.y : -reach.y);
        impostor->positions[corner][2] = species->center.z;
        impostor->colors[corner][0] = impostor->colors[corner][1] = impostor->colors[corner][2] = 1;
        impostor->colors[corner][3] = IMPOSTOR_ALPHA;
    }
}

tuss_mesh_desc impostor_describe(const Impostor *impostor, tuss_material material) {
    static const uint32_t indices[] = {0, 1, 2, 2, 1, 3};
    return (tuss_mesh_desc){.vertex_count = 4,
                            .positions = {impostor->positions[0]},
                            .uvs = {{impostor->uvs[0]}},
                            .colors = {impostor->colors[0]},
                            .indices = indices,
                            .index_count = COUNT_OF(indices),
                            .material = material};
}

typedef struct Baking {
    const tuss_host *host;
    const Foliage *foliage;
    const Figure *figure;
    const Species *species;
    Impostor *impostor;
    float4 means[FRAMES]; /* of the colour over all of a frame, and of the coverage */
    atomic_bool has_failed;
} Baking;

/* Sums over a texel's samples. */
typedef struct Texel {
    float3 color, normal;
    float depth, openness, leaves, weight, coverage;
} Texel;

static void add_sample(const Baking *baking, const Portrait *portrait, size_t pixel, Texel *texel) {
    const Bearing *bearing = &portrait->framing.bearing;
    FigureVertex sample = portrait_sample(portrait, baking->figure, pixel);
    float3 offset = sub3(sample.position, xyz(baking->species->center));
    bool is_leaf = foliage_part_is_leafy(baking->foliage, portrait->pixels[pixel].part);
    bool turns =
        !portrait_shows_front(portrait, baking->figure, pixel) && !(is_leaf && baking->species->has_round_normals);
    sample.normal = scale3(sample.normal, turns ? -1 : 1);
    float tilt = impostor_tilt(*baking->species, bearing->toward.y, bearing->up.y);
    texel->color = add3(texel->color, xyz(sample.color));
    float weight = clamped(0.5f * dot3(xyz(sample.color), make3(1, 1, 1)), LEAST_WEIGHT, 1);
    float3 normal = is_leaf ? leaf_normal(sample.normal, crown_outward(*baking->species, offset)) : sample.normal;
    float depth = dot3(offset, bearing->toward) - tilt * dot3(offset, bearing->up);
    texel->normal = add3(texel->normal, scale3(normal, weight));
    texel->depth += weight * depth / baking->species->center.w;
    texel->openness += weight * sample.color.w;
    texel->leaves += is_leaf ? weight : 0;
    texel->weight += weight;
    texel->coverage += 1;
}

static uint8_t byte_of(float value) {
    return (uint8_t)(clamped(value, 0, 1) * 255 + 0.5f);
}

static uint8_t signed_byte_of(float value) {
    return (uint8_t)(clamped(value, -1, 1) * 127 + 128.5f);
}

static uint8_t srgb_byte_of(float value) {
    return byte_of(value > 0.0031308f ? 1.055f * powf(value, 1 / 2.4f) - 0.055f : 12.92f * value);
}

static uint8_t *texel_in(const Impostor *impostor, size_t map, size_t column, size_t row) {
    return impostor->pixels + 4 * ((map * impostor->maps[0].height + row) * impostor->maps[0].width + column);
}

static void store_texel(const Impostor *impostor, uint32_t column, uint32_t row, Texel texel) {
    const float share = 1.0f / (SAMPLES * SAMPLES);
    float3 color = scale3(texel.color, 1 / larger(texel.coverage, 1));
    const uint8_t bytes[IMPOSTOR_MAPS][4] = {
        {srgb_byte_of(color.x), srgb_byte_of(color.y), srgb_byte_of(color.z), byte_of(share * texel.coverage)},
        {signed_byte_of(share * texel.normal.x), signed_byte_of(share * texel.normal.y),
         signed_byte_of(share * texel.normal.z), signed_byte_of(share * texel.depth)},
        {byte_of(share * texel.openness), byte_of(share * texel.leaves), byte_of(share * texel.weight), 255},
    };
    for (size_t map = 0; map < IMPOSTOR_MAPS; map++)
        for (size_t channel = 0; channel < 4; channel++)
            texel_in(impostor, map, column, row)[channel] = bytes[map][channel];
}

static Framing frame_of(Species species, uint32_t frame) {
    uint32_t ring = frame / IMPOSTOR_HEADINGS;
    Bearing bearing =
        bearing_from(TURN * (float)(frame % IMPOSTOR_HEADINGS) / IMPOSTOR_HEADINGS, asinf(ring_sine(ring)));
    float x = dot3(bearing.right, xyz(species.center));
    float y = dot3(bearing.up, xyz(species.center));
    return (Framing){bearing, x - species.radius, x + species.radius, y + *ring_of(&species.bottoms, ring),
                     y + *ring_of(&species.tops, ring)};
}

static void bake_frame(void *context, size_t frame) {
    Baking *baking = context;
    uint32_t width = baking->impostor->frame_width;
    uint32_t height = baking->impostor->frame_height;
    Portrait portrait = {SAMPLES * width, SAMPLES * height, NULL, frame_of(*baking->species, (uint32_t)frame)};
    portrait.pixels = host_allocate(baking->host, (size_t)portrait.width * portrait.height, sizeof *portrait.pixels);
    if (!portrait.pixels) {
        baking->has_failed = true;
        return;
    }
    portrait_draw(&portrait, baking->figure);
    float4 sum = {0};
    for (uint32_t row = 0; row < height; row++)
        for (uint32_t column = 0; column < width; column++) {
            Texel texel = {0};
            for (uint32_t i = 0; i < SAMPLES * SAMPLES; i++) {
                size_t pixel = (size_t)(row * SAMPLES + i / SAMPLES) * portrait.width + column * SAMPLES + i % SAMPLES;
                if (portrait.pixels[pixel].nearness > -INFINITY)
                    add_sample(baking, &portrait, pixel, &texel);
            }
            sum = add4(sum, extend(texel.color, texel.coverage));
            store_texel(baking->impostor, (uint32_t)frame % IMPOSTOR_HEADINGS * width + column,
                        (uint32_t)frame / IMPOSTOR_HEADINGS * height + row, texel);
        }
    baking->means[frame] = scale4(sum, 1 / (float)(portrait.width * portrait.height));
    host_free(baking->host, portrait.pixels);
}

static void sum_up_ring(const Baking *baking, uint32_t ring, Species *species) {
    const float least = 0.005f; /* a channel that is next to black gets no tint */
    float4 sum = {0};
    for (uint32_t heading = 0; heading < IMPOSTOR_HEADINGS; heading++)
        sum = add4(sum, baking->means[ring * IMPOSTOR_HEADINGS + heading]);
    *ring_of(&species->fills, ring) = sum.w / IMPOSTOR_HEADINGS;
    *ring_of(&species->reds, ring) = least + sum.x / larger(sum.w, 1e-20f);
    *ring_of(&species->greens, ring) = least + sum.y / larger(sum.w, 1e-20f);
    *ring_of(&species->blues, ring) = least + sum.z / larger(sum.w, 1e-20f);
}

tuss_result impostor_bake(const tuss_host *host, const Foliage *foliage, Species *species, Impostor *impostor) {
    uint32_t width = IMPOSTOR_HEADINGS * impostor->frame_width;
    uint32_t height = IMPOSTOR_RINGS * impostor->frame_height;
    size_t map_bytes = 4 * (size_t)width * height;
    if (!(impostor->pixels = host_allocate(host, IMPOSTOR_MAPS, map_bytes)))
        return TUSS_ERROR_HOST_MEMORY;
    for (size_t map = 0; map < IMPOSTOR_MAPS; map++)
        impostor->maps[map] = (tuss_texture_desc){.pixels = impostor->pixels + map * map_bytes,
                                                  .width = width,
                                                  .height = height,
                                                  .is_data = map != IMPOSTOR_COLOR,
                                                  .wrap_v = TUSS_WRAP_CLAMP,
                                                  .use = TUSS_TEXTURE_CUT_OUT};
    Baking baking = {host, foliage, &foliage->source, species, impostor};
    for (size_t i = 0; i < foliage->levels.count; i++)
        if (foliage->levels.data[i].error < impostor->error / (2 * SAMPLES))
            baking.figure = &foliage->levels.data[i];
    host_run_jobs(host, bake_frame, &baking, FRAMES);
    for (uint32_t ring = 0; ring < IMPOSTOR_RINGS; ring++)
        sum_up_ring(&baking, ring, species);
    return baking.has_failed ? TUSS_ERROR_HOST_MEMORY : TUSS_OK;
}
