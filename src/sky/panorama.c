/* Makes a sky of a photograph: finds its sun, takes that out, and shrinks the rest to the sky's image. */
#include "sky/sky.h"

#include <string.h>

#define BRIGHTEST_VALUE 1e9f

/* A sun is what stands out, within this many radians of the brightest pixel, from the ring around that. */
#define SUN_REACH 0.09f
#define RING_REACH 0.12f
#define SUN_CONTRAST 20

/* A level surface's brightness is left as it is between these. */
#define DARKEST_LEVEL 0.1f
#define BRIGHTEST_LEVEL 2.0f

typedef struct Sun {
    float3 center;
    float3 ring; /* the mean colour there */
    bool exists;
} Sun;

static float clean(float value) {
    return value > 0 ? smaller(value, BRIGHTEST_VALUE) : 0;
}

static float3 pixel_at(const tuss_panorama *picture, uint32_t column, uint32_t row) {
    const float *pixel = picture->pixels + 3 * ((size_t)row * picture->width + column);
    return make3(clean(pixel[0]), clean(pixel[1]), clean(pixel[2]));
}

/* The y of a place between the top, at 0, and the bottom. */
static double y_at(const tuss_panorama *picture, double row) {
    return cos(SKY_TURN / 2 * row / picture->height);
}

static float pixel_solid_angle(const tuss_panorama *picture, uint32_t row) {
    return (float)((y_at(picture, row) - y_at(picture, row + 1)) * SKY_TURN / picture->width);
}

static float3 pixel_direction(const tuss_panorama *picture, uint32_t column, uint32_t row) {
    return sky_direction(((float)column + 0.5f) / (float)picture->width, (float)y_at(picture, row + 0.5));
}

/* A small picture's sun is a few pixels wide, whatever angle that is. */
static float reach_scale(const tuss_panorama *picture) {
    return larger(SKY_TURN / (float)picture->height / SUN_REACH, 1);
}

static bool row_is_near(const tuss_panorama *picture, uint32_t row, float3 center) {
    return fabs(acos(y_at(picture, row + 0.5)) - acos((double)center.y)) < RING_REACH * reach_scale(picture);
}

static float angle_from(const tuss_panorama *picture, uint32_t column, uint32_t row, float3 center) {
    return length3(sub3(pixel_direction(picture, column, row), center)) / reach_scale(picture);
}

static Sun find_sun(const tuss_panorama *picture) {
    Sun sun = {make3(0, 1, 0)};
    float peak = 0;
    for (uint32_t row = 0; row < picture->height; row++)
        for (uint32_t column = 0; column < picture->width; column++)
            if (luminance_of(pixel_at(picture, column, row)) > peak) {
                peak = luminance_of(pixel_at(picture, column, row));
                sun.center = pixel_direction(picture, column, row);
            }
    float4 sum = {0};
    for (uint32_t row = 0; row < picture->height; row++)
        for (uint32_t column = 0; column < picture->width && row_is_near(picture, row, sun.center); column++) {
            float angle = angle_from(picture, column, row, sun.center);
            if (angle >= SUN_REACH && angle < RING_REACH)
                sum = add4(sum, scale4(extend(pixel_at(picture, column, row), 1), pixel_solid_angle(picture, row)));
        }
    sun.ring = scale3(xyz(sum), sum.w > 0 ? 1 / sum.w : 0);
    sun.exists = sum.w > 0 && peak > SUN_CONTRAST * luminance_of(sun.ring);
    return sun;
}

/* Adds a row's pixels, without the sun, to the sky's columns, and its sunlight to the panorama's. A pixel is shared
 * between the columns that it overlaps. */
static void shrink_row(const tuss_sky_desc *desc, Sun sun, uint32_t row, float3 columns[SKY_COLUMNS],
                       Panorama *panorama) {
    const tuss_panorama *picture = &desc->panorama;
    bool is_near = sun.exists && row_is_near(picture, row, sun.center);
    double width = (double)SKY_COLUMNS / picture->width;
    double turns = -desc->heading / SKY_TURN;
    double start = (turns - floor(turns)) * SKY_COLUMNS;
    for (uint32_t column = 0; column < picture->width; column++) {
        float3 color = pixel_at(picture, column, row);
        if (is_near && angle_from(picture, column, row, sun.center) < SUN_REACH) {
            float3 kept =
                make3(smaller(color.x, sun.ring.x), smaller(color.y, sun.ring.y), smaller(color.z, sun.ring.z));
            float3 light = scale3(sub3(color, kept), pixel_solid_angle(picture, row) * 2 / SKY_TURN);
            float3 toward =
                sky_direction((float)(turns + (column + 0.5) / picture->width), (float)y_at(picture, row + 0.5));
            panorama->sun = add3(panorama->sun, light);
            panorama->toward_sun = add3(panorama->toward_sun, scale3(toward, luminance_of(light)));
            color = kept;
        }
        double left = start + column * width;
        for (uint32_t to = (uint32_t)left; to < left + width; to++) {
            double overlap = MIN(left + width, to + 1) - MAX(left, to);
            columns[to % SKY_COLUMNS] = add3(columns[to % SKY_COLUMNS], scale3(color, (float)overlap));
        }
    }
}

static void shrink(const tuss_sky_desc *desc, Panorama *panorama) {
    Sun sun = find_sun(&desc->panorama);
    for (uint32_t row = 0; row < desc->panorama.height; row++) {
        float3 columns[SKY_COLUMNS] = {0};
        shrink_row(desc, sun, row, columns, panorama);
        double top = y_at(&desc->panorama, row);
        double bottom = y_at(&desc->panorama, row + 1);
        for (uint32_t to = 0; to < SKY_ROWS; to++) {
            double low = sky_row_edge(to);
            double high = sky_row_edge(to + 1);
            float share = (float)((MIN(top, high) - MAX(bottom, low)) / (high - low));
            for (uint32_t column = 0; column < SKY_COLUMNS && share > 0; column++)
                panorama->texels[to][column] = add3(panorama->texels[to][column], scale3(columns[column], share));
        }
    }
    float length = length3(panorama->toward_sun);
    panorama->toward_sun = length > 0 ? scale3(panorama->toward_sun, 1 / length) : make3(0, 1, 0);
}

/* The brightness of a white surface that faces up or down, without the sun. */
static float3 level_light(const Panorama *panorama, bool faces_up) {
    float3 sum = {0};
    for (uint32_t row = faces_up ? SKY_ROWS / 2 : 0; row < (faces_up ? SKY_ROWS : SKY_ROWS / 2); row++) {
        float low = sky_row_edge(row);
        float high = sky_row_edge(row + 1);
        for (uint32_t column = 0; column < SKY_COLUMNS; column++)
            sum = add3(sum, scale3(panorama->texels[row][column], fabsf(high * high - low * low) / SKY_COLUMNS));
    }
    return sum;
}

/* Returns the factor. */
static float expose(Panorama *panorama, float stops) {
    float sun = luminance_of(panorama->sun);
    float level = larger(luminance_of(level_light(panorama, true)) + sun * larger(panorama->toward_sun.y, 0.5f),
                         luminance_of(level_light(panorama, false)));
    float gain = exp2f(stops) * (level > 1e-12f ? clamped(level, DARKEST_LEVEL, BRIGHTEST_LEVEL) / level : 1);
    panorama->sun = scale3(panorama->sun, gain);
    for (uint32_t row = 0; row < SKY_ROWS; row++)
        for (uint32_t column = 0; column < SKY_COLUMNS; column++)
            panorama->texels[row][column] = scale3(panorama->texels[row][column], gain);
    return gain;
}

/* Each texel is the mean of the pixels that it touches. */
static void fill_level(const tuss_panorama *picture, float gain, uint32_t width, uint32_t height, SkyTexel *texels) {
    for (uint32_t y = 0; y < height; y++)
        for (uint32_t x = 0; x < width; x++) {
            float4 sum = {0};
            for (uint32_t row = y * picture->height / height; row * height < (y + 1) * picture->height; row++)
                for (uint32_t column = x * picture->width / width; column * width < (x + 1) * picture->width; column++)
                    sum = add4(sum, extend(pixel_at(picture, column, row), 1));
            *texels++ = sky_pack_texel(scale3(xyz(sum), gain / sum.w));
        }
}

/* The smallest level suits a view of some 40 pixels. */
static tuss_result create_texture(tuss_device *device, const tuss_panorama *picture, float gain, GpuTexture **texture) {
    const uint32_t least_width = 256;
    GpuTextureDesc desc = {GPU_USAGE_MATERIAL, GPU_FORMAT_RGBA16_FLOAT, picture->width, picture->height,
                           .wrap_v = GPU_WRAP_CLAMP};
    while (MAX(desc.width, desc.height) > device->limits.texture_side) {
        desc.width = MAX(desc.width / 2, 1);
        desc.height = MAX(desc.height / 2, 1);
    }
    SkyTexel *texels = host_allocate(&device->host, (size_t)desc.width * (2 * desc.height + 1), sizeof *texels);
    if (!texels)
        return TUSS_ERROR_HOST_MEMORY;
    desc.pixels = texels;
    for (SkyTexel *level = texels; desc.levels == 0 || desc.width >> desc.levels >= least_width; desc.levels++) {
        uint32_t width = desc.width >> desc.levels;
        uint32_t height = MAX(desc.height >> desc.levels, 1);
        fill_level(picture, gain, width, height, level);
        level += (size_t)width * height;
    }
    tuss_result result = gpu_texture_create(device, &desc, texture);
    host_free(&device->host, texels);
    return result;
}

tuss_result panorama_create(tuss_device *device, const tuss_sky_desc *desc, Panorama **panorama) {
    Panorama *self = host_allocate_zeroed(&device->host, 1, sizeof *self);
    if (!self)
        return TUSS_ERROR_HOST_MEMORY;
    shrink(desc, self);
    tuss_result result = create_texture(device, &desc->panorama, expose(self, desc->exposure), &self->texture);
    if (result == TUSS_OK)
        *panorama = self;
    else
        host_free(&device->host, self);
    return result;
}

void panorama_destroy(tuss_device *device, Panorama *panorama) {
    if (panorama)
        gpu_texture_destroy(device, &panorama->texture);
    host_free(&device->host, panorama);
}

void panorama_describe(tuss_sky *sky) {
    const Panorama *panorama = sky->panorama;
    float4 *samples = sky->vectors + SAMPLES_AT;
    memset(samples, 0, sizeof *samples * (size_t)SKY_CELLS);
    for (uint32_t row = 0; row < SKY_ROWS; row++) {
        float solid_angle = (sky_row_edge(row + 1) - sky_row_edge(row)) * SKY_TURN / SKY_COLUMNS;
        for (uint32_t column = 0; column < SKY_COLUMNS; column++) {
            uint32_t cell = row / SKY_CELL_SIDE * SKY_CELL_COLUMNS + column / SKY_CELL_SIDE;
            float share = solid_angle / sky->vectors[CELLS_AT + cell].w;
            samples[cell] = add4(samples[cell], scale4(extend(panorama->texels[row][column], 1), share));
            sky->texels[row][column] = sky_pack_texel(panorama->texels[row][column]);
        }
    }

    tuss_lighting *lighting = &sky->light.lighting;
    store_float3(panorama->toward_sun, lighting->toward_sun);
    store_float3(panorama->sun, lighting->sun);
    store_float3(level_light(panorama, true), lighting->sky);
    store_float3(level_light(panorama, false), lighting->ground);
    sky->light.scenery = (Scenery){.panorama_turns = sky->desc.heading / SKY_TURN,
                                   .panorama_texels = (float)panorama->texture->desc.width / SKY_TURN,
                                   .shown_gain = make4(1, 1, 1, 0),
                                   .shown_saturation = 1};
}
