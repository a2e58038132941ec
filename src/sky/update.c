/* Runs the stages of stages.h when the sky has changed: in shaders, or on a device without compute, here. */
#include "sky/sky.h"

extern const GpuShader shader_sky_paint, shader_sky_blur, shader_sky_project;

/* Light snaps after a longer jump than these. */
#define LONGEST_STEP_SECONDS 1.0
#define LONGEST_STEP_HOURS 1.0

/* By then, the slowest band is within a thousandth. */
#define SETTLING_SECONDS 9.0

/* Clouds drift through their whole pattern in this much of the scene's time, and also once a day. */
#define CLOUD_REPEAT_SECONDS 40000.0

static uint16_t pack_half(float value) {
    return (uint16_t)((bits_of_float(clamped(value, 0, 65504) * 0x1p-112f) + 0x1000) >> 13);
}

SkyTexel sky_pack_texel(float3 color) {
    return (SkyTexel){{pack_half(color.x), pack_half(color.y), pack_half(color.z), pack_half(1)}};
}

void sky_lay_cells(float4 cells[SKY_CELLS]) {
    for (uint32_t cell = 0; cell < SKY_CELLS; cell++) {
        float low = sky_row_edge(cell / SKY_CELL_COLUMNS * SKY_CELL_SIDE);
        float high = sky_row_edge((cell / SKY_CELL_COLUMNS + 1) * SKY_CELL_SIDE);
        float across = ((float)(cell % SKY_CELL_COLUMNS) + 0.5f) * SKY_CELL_SIDE / SKY_COLUMNS;
        cells[cell] =
            extend(sky_direction(across, (low + high) / 2), (high - low) * SKY_TURN * SKY_CELL_SIDE / SKY_COLUMNS);
    }
}

static tuss_result paint_on_cpu(tuss_sky *sky) {
    for (uint32_t row = 0; row < SKY_ROWS && sky->atmosphere; row++)
        for (uint32_t column = 0; column < SKY_COLUMNS; column++)
            sky->texels[row][column] =
                sky_pack_texel(sky_paint(sky->vectors, ((float)column + 0.5f) / SKY_COLUMNS, row));
    for (uint32_t cell = 0; cell < SKY_CELLS && sky->atmosphere; cell++)
        sky->vectors[SAMPLES_AT + cell] = extend(sky_sample(sky->vectors, cell), 1);
    for (uint32_t texel = 0; texel < SKY_PADDED_COLUMNS * SKY_CELL_ROWS; texel++) {
        float3 color = sky_blur(sky->vectors, sky_padded_cell(texel));
        sky->vectors[BLURRED_AT + sky_padded_cell(texel)] = extend(color, 1);
        sky->texels[SKY_ROWS + texel / SKY_PADDED_COLUMNS][texel % SKY_PADDED_COLUMNS] = sky_pack_texel(color);
    }
    return gpu_texture_write(sky->renderer->device, sky->light.image, sky->texels);
}

static void project_on_cpu(const tuss_sky *sky, bool is_upper, ColorHarmonics *eased) {
    ColorHarmonics light = {0};
    for (uint32_t column = 0; column < SKY_CELL_COLUMNS; column++)
        light = colors_add(light, sky_project(sky->vectors, column, is_upper), 1);
    Flaws flaws = {0};
    for (uint32_t column = 0; column < SKY_CELL_COLUMNS; column++)
        flaws = flaws_add(flaws, sky_find_flaws(sky->vectors, light, column, is_upper));
    *eased =
        sky_ease(*eased, sky_settle(light, flaws, !is_upper && sky->desc.limits_band_2), sky->vectors[EASING_AT].x);
}

static tuss_result upload_vectors(tuss_sky *sky, size_t first, size_t end) {
    return gpu_buffer_write(sky->renderer->device, sky->memory, first * sizeof(float4), sky->vectors + first,
                            (end - first) * sizeof(float4));
}

static tuss_result paint_on_gpu(tuss_sky *sky) {
    tuss_device *device = sky->renderer->device;
    GpuArguments arguments = {{{GPU_WRITE, sky->memory}, {GPU_IMAGE, .texture = sky->light.image}}};
    if (sky->is_stale) {
        TRY(upload_vectors(sky, CELLS_AT, BLURRED_AT));
        TRY(gpu_texture_write(device, sky->light.image, sky->texels));
    }
    TRY(upload_vectors(sky, sky->atmosphere ? SLICE_AT : EASING_AT, SKY_VECTORS));
    if (sky->atmosphere)
        gpu_dispatch(
            device,
            &(GpuDispatch){&shader_sky_paint, arguments, {(SKY_CELLS + SKY_COLUMNS * SKY_ROWS) / SKY_GROUP_SIZE}});
    gpu_dispatch(device,
                 &(GpuDispatch){&shader_sky_blur, arguments, {SKY_PADDED_COLUMNS * SKY_CELL_ROWS / SKY_GROUP_SIZE}});
    return TUSS_OK;
}

static void project(tuss_sky *sky) {
    if (!sky->memory) {
        project_on_cpu(sky, false, &sky->light.ambient.all);
        project_on_cpu(sky, true, &sky->light.ambient.upper);
        return;
    }
    GpuArguments arguments = {{{GPU_READ, sky->memory}, {GPU_WRITE, sky->light.ambient_buffer}}};
    gpu_dispatch(sky->renderer->device, &(GpuDispatch){&shader_sky_project, arguments, {2}});
}

static tuss_result repaint(tuss_sky *sky) {
    (sky->atmosphere ? daylight_describe : panorama_describe)(sky);
    for (int i = 0; i < 3; i++)
        sky->light.lighting.background[i] = sky->light.lighting.sky[i];
    sky->light.panorama = sky->panorama ? sky->panorama->texture : NULL;
    sky->light.scenery.haze = scale4(make4(0.8f, 1, 1.35f, 0), 1 / sky->desc.haze_distance);
    return sky->memory ? paint_on_gpu(sky) : paint_on_cpu(sky);
}

static double fraction_of(double value) {
    return value - floor(value);
}

tuss_result sky_update(tuss_sky *sky, bool is_still) {
    const tuss_renderer *renderer = sky->renderer;
    double seconds = isnan(renderer->scene->time) ? (double)renderer->frame_count / 60 : renderer->scene->time;
    double days = (sky->time.hours + sky->time.hours_a_second * seconds) / 24;
    double hours = isfinite(days) ? 24 * fraction_of(days) : 0;
    double step = seconds - sky->seconds;
    bool has_changed = sky->is_stale || (sky->atmosphere && hours != sky->hours);
    bool is_paused = has_changed && step == 0; /* so easing would never end */
    bool snaps = is_paused || is_still || !sky->has_light || step < 0 || step > LONGEST_STEP_SECONDS ||
                 (sky->atmosphere && fabs(remainder(hours - sky->hours, 24)) > LONGEST_STEP_HOURS);
    double unchanged = has_changed ? 0 : sky->seconds_unchanged;
    bool eases = unchanged < SETTLING_SECONDS && (snaps || step > 0);
    if (eases)
        unchanged = snaps ? SETTLING_SECONDS : unchanged + step;
    sky->vectors[EASING_AT] = make4(unchanged < SETTLING_SECONDS ? (float)step : -1, sky->desc.limits_band_2, 0, 0);

    double hours_before = sky->hours;
    sky->hours = hours;
    tuss_result result = has_changed            ? repaint(sky)
                         : eases && sky->memory ? upload_vectors(sky, EASING_AT, SKY_VECTORS)
                                                : TUSS_OK;
    sky->light.scenery.cloud_drift = (float)fraction_of(seconds / CLOUD_REPEAT_SECONDS + hours / 24);
    if (result == TUSS_OK && eases)
        project(sky);
    tuss_result dispatched = gpu_take_failure(renderer->device);
    if (result != TUSS_OK || dispatched != TUSS_OK) {
        sky->hours = hours_before;
        sky->is_stale = has_changed;
        return result != TUSS_OK ? result : dispatched;
    }
    sky->seconds = seconds;
    sky->seconds_unchanged = unchanged;
    sky->has_light = true;
    sky->is_stale = false;
    return TUSS_OK;
}
