/* A sky's life and settings. */
#include "sky/sky.h"

#include "base/check.h"

#include <inttypes.h>
#include <string.h>

#define DEFAULT_HOURS 15
#define DEFAULT_HAZE_DISTANCE 25000
#define DEFAULT_LATITUDE (SKY_TURN * 40 / 360)
#define DEFAULT_DECLINATION (SKY_TURN * 10 / 360)

static tuss_result check_desc(const tuss_host *host, const tuss_sky_desc *desc) {
    const tuss_panorama *panorama = &desc->panorama;
    uint32_t longer = MAX(panorama->width, panorama->height);
    if (panorama->pixels ? MIN(panorama->width, panorama->height) == 0 : longer > 0)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "a panorama needs pixels, a width and a height");
    if (longer > TUSS_PANORAMA_SIDE_LIMIT)
        return FAIL(host, TUSS_ERROR_LIMIT, "the panorama has %" PRIu32 " pixels a side, past the limit of %d", longer,
                    TUSS_PANORAMA_SIDE_LIMIT);
    const float right_angle = SKY_TURN / 4 + 1e-6f;
    TRY(check_floats(host, "heading", &desc->heading, 1, -1000, 1000));
    TRY(check_floats(host, "exposure", &desc->exposure, 1, -10, 10));
    TRY(check_floats(host, "haze_distance", &desc->haze_distance, desc->haze_distance != 0, 1e-3f, INFINITY));
    TRY(check_floats(host, "latitude", &desc->latitude, 1, -right_angle, right_angle));
    TRY(check_floats(host, "declination", &desc->declination, 1, -right_angle, right_angle));
    TRY(check_floats(host, "toward_sun", desc->toward_sun, 3, -1e18f, 1e18f));
    TRY(check_floats(host, "dust", &desc->dust, desc->dust != 0, 0.1f, 10));
    TRY(check_floats(host, "clouds", &desc->clouds, 1, 0, 1));
    return check_floats(host, "ground_color", desc->ground_color, 3, 0, 1);
}

static tuss_sky_desc with_defaults(tuss_sky_desc desc) {
    if (desc.latitude == 0 && desc.declination == 0) {
        desc.latitude = DEFAULT_LATITUDE;
        desc.declination = DEFAULT_DECLINATION;
    }
    if (desc.ground_color[0] + desc.ground_color[1] + desc.ground_color[2] == 0)
        store_float3(make3(0.17f, 0.17f, 0.13f), desc.ground_color);
    desc.haze_distance = desc.haze_distance > 0 ? desc.haze_distance : DEFAULT_HAZE_DISTANCE;
    desc.dust = desc.dust > 0 ? desc.dust : 1;
    desc.panorama = (tuss_panorama){0};
    return desc;
}

tuss_result tuss_sky_set(tuss_sky *sky, const tuss_sky_desc *desc) {
    if (!sky)
        return TUSS_ERROR_ARGUMENT;
    tuss_device *device = sky->renderer->device;
    desc = desc ? desc : &(const tuss_sky_desc){0};
    TRY(check_desc(&device->host, desc));
    tuss_sky_desc complete = with_defaults(*desc);
    Panorama *panorama = NULL;
    Atmosphere *atmosphere = NULL;
    if (desc->panorama.pixels)
        TRY(panorama_create(device, desc, &panorama));
    else if (sky->atmosphere && sky->desc.dust == complete.dust)
        atmosphere = sky->atmosphere;
    else if (!(atmosphere = atmosphere_create(&device->host, complete.dust)))
        return TUSS_ERROR_HOST_MEMORY;

    if (atmosphere != sky->atmosphere)
        host_free(&device->host, sky->atmosphere);
    panorama_destroy(device, sky->panorama);
    sky->atmosphere = atmosphere;
    sky->panorama = panorama;
    sky->desc = complete;
    sky->is_stale = true;
    return TUSS_OK;
}

static tuss_result begin_frame(Feature *feature, tuss_renderer *renderer) {
    bool is_still = renderer->cameras.count > 0;
    for (size_t i = 0; i < renderer->cameras.count; i++)
        is_still &= renderer->cameras.data[i].is_still;
    return sky_update((tuss_sky *)feature, is_still);
}

static void destroy(Feature *feature) {
    tuss_sky_destroy((tuss_sky *)feature);
}

static tuss_result start(tuss_sky *sky, const tuss_sky_desc *desc) {
    tuss_device *device = sky->renderer->device;
    TRY(tuss_sky_set(sky, desc));
    sky_lay_cells(sky->vectors + CELLS_AT);
    GpuTextureDesc image = {GPU_USAGE_FILTERED, GPU_FORMAT_RGBA16_FLOAT, SKY_COLUMNS, SKY_IMAGE_ROWS,
                            .wrap_v = GPU_WRAP_CLAMP};
    TRY(gpu_texture_create(device, &image, &sky->light.image));
    if (gpu_can(device, TUSS_CAPABILITY_COMPUTE)) {
        TRY(gpu_buffer_reserve(device, &sky->memory, GPU_ACCOUNT_IMAGES, sizeof sky->vectors, 0, 0));
        TRY(gpu_buffer_reserve(device, &sky->light.ambient_buffer, GPU_ACCOUNT_IMAGES, sizeof(Ambient), 0, 0));
    }
    return renderer_add_feature(sky->renderer, &sky->feature);
}

tuss_result tuss_sky_create(tuss_renderer *renderer, const tuss_sky_desc *desc, tuss_sky **sky) {
    if (!renderer || !sky)
        return FAIL(renderer ? &renderer->device->host : NULL, TUSS_ERROR_ARGUMENT, "tuss_sky_create: sky is NULL");
    if (renderer->light.sky)
        return FAIL(&renderer->device->host, TUSS_ERROR_IN_USE, "the renderer has a sky already");
    tuss_sky *self = host_allocate_zeroed(&renderer->device->host, 1, sizeof *self);
    if (!self)
        return TUSS_ERROR_HOST_MEMORY;
    self->feature = (Feature){.begin_frame = begin_frame, .destroy = destroy};
    self->renderer = renderer;
    self->time.hours = DEFAULT_HOURS;
    renderer->light.sky = &self->light;
    tuss_result result = start(self, desc);
    if (result == TUSS_OK)
        *sky = self;
    else
        tuss_sky_destroy(self);
    return result;
}

void tuss_sky_destroy(tuss_sky *sky) {
    if (!sky)
        return;
    tuss_device *device = sky->renderer->device;
    renderer_remove_feature(sky->renderer, &sky->feature);
    sky->renderer->light.sky = NULL;
    gpu_texture_destroy(device, &sky->light.image);
    gpu_buffer_destroy(device, &sky->light.ambient_buffer);
    gpu_buffer_destroy(device, &sky->memory);
    panorama_destroy(device, sky->panorama);
    host_free(&device->host, sky->atmosphere);
    host_free(&device->host, sky);
}

tuss_sky *tuss_renderer_get_sky(const tuss_renderer *renderer) {
    SkyLight *light = renderer ? renderer->light.sky : NULL;
    return light ? (tuss_sky *)((char *)light - offsetof(tuss_sky, light)) : NULL;
}

tuss_sky_desc tuss_sky_get(const tuss_sky *sky) {
    return sky ? sky->desc : (tuss_sky_desc){0};
}

tuss_result tuss_sky_set_time(tuss_sky *sky, tuss_sky_time time) {
    if (!sky)
        return TUSS_ERROR_ARGUMENT;
    if (!isfinite(time.hours) || !isfinite(time.hours_a_second))
        return FAIL(&sky->renderer->device->host, TUSS_ERROR_ARGUMENT,
                    "hours is %g and hours_a_second is %g, but both must be finite", time.hours, time.hours_a_second);
    sky->time = time;
    return TUSS_OK;
}

tuss_sky_time tuss_sky_get_time(const tuss_sky *sky) {
    return sky ? sky->time : (tuss_sky_time){0};
}

static tuss_result read_ambient(tuss_sky *sky, ColorHarmonics *ambient) {
    tuss_device *device = sky->renderer->device;
    GpuBuffer *readback = NULL;
    TRY(gpu_buffer_reserve(device, &readback, GPU_ACCOUNT_READBACK, sizeof *ambient, 0, 0));
    gpu_buffer_copy(device, sky->light.ambient_buffer, (GpuRange){0, sizeof *ambient}, readback, 0);
    tuss_result result = tuss_device_wait(device);
    if (result == TUSS_OK)
        memcpy(ambient, gpu_buffer_view(device, readback), sizeof *ambient);
    gpu_buffer_destroy(device, &readback);
    return result == TUSS_OK ? gpu_take_failure(device) : result;
}

tuss_result tuss_sky_get_light(tuss_sky *sky, tuss_sky_light *light) {
    if (!sky || !light)
        return FAIL(sky ? &sky->renderer->device->host : NULL, TUSS_ERROR_ARGUMENT, "light is NULL");
    TRY(sky_update(sky, false));
    ColorHarmonics ambient = sky->light.ambient.all;
    if (sky->light.ambient_buffer)
        TRY(read_ambient(sky, &ambient));

    light->hours = sky->hours;
    memcpy(light->toward_sun, sky->light.lighting.toward_sun, sizeof light->toward_sun);
    memcpy(light->sun, sky->light.lighting.sun, sizeof light->sun);
    float *first = (float *)light->ambient;
    store_harmonics(ambient.red, first, 3);
    store_harmonics(ambient.green, first + 1, 3);
    store_harmonics(ambient.blue, first + 2, 3);
    return TUSS_OK;
}
