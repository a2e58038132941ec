#include "render/renderer.h"

#include "base/check.h"
#include "shared/canopy.h"

static const tuss_lighting afternoon = {
    .toward_sun = {-0.45f, 0.72f, 0.53f},
    .sun = {0.86f, 0.81f, 0.72f},
    .sky = {0.40f, 0.46f, 0.56f},
    .ground = {0.22f, 0.20f, 0.17f},
    .background = {0.42f, 0.56f, 0.76f},
};

/* Under this a picture shows the base colours, and that of plain earth where there is nothing. */
static const tuss_lighting white = {.sky = {1, 1, 1}, .ground = {1, 1, 1}, .background = {0.17f, 0.17f, 0.13f}};

void light_create(tuss_renderer *renderer) {
    Light *light = &renderer->light;
    *light = (Light){afternoon, .table = GPU_TABLE_OF(float4, "cascades", GPU_ACCOUNT_LISTS)};
    canvas_create(renderer, &light->shadows, true);
}

void light_destroy(tuss_renderer *renderer) {
    canvas_destroy(renderer, &renderer->light.shadows);
    gpu_texture_destroy(renderer->device, &renderer->light.blank);
    gpu_table_free(renderer->device, &renderer->light.table);
}

tuss_lighting tuss_renderer_get_lighting(const tuss_renderer *renderer) {
    return renderer->light.given;
}

tuss_result tuss_renderer_set_lighting(tuss_renderer *renderer, const tuss_lighting *lighting) {
    if (!renderer || !lighting)
        return FAIL(renderer ? &renderer->device->host : NULL, TUSS_ERROR_ARGUMENT, "lighting is NULL");
    const tuss_host *host = &renderer->device->host;
    const struct {
        const char *name;
        const float *values;
    } colors[] = {{"sun", lighting->sun},
                  {"sky", lighting->sky},
                  {"ground", lighting->ground},
                  {"background", lighting->background}};
    for (size_t i = 0; i < COUNT_OF(colors); i++)
        TRY(check_floats(host, colors[i].name, colors[i].values, 3, 0, FLT_MAX));
    TRY(check_floats(host, "toward_sun", lighting->toward_sun, 3, -1e18f, 1e18f));
    TRY(check_floats(host, "haze_distance", &lighting->haze_distance, 1, 0, INFINITY));
    renderer->light.given = *lighting;
    return TUSS_OK;
}

const tuss_lighting *light_in_force(const Light *light) {
    return light->shows_colors ? &white : light->sky ? &light->sky->lighting : &light->given;
}

void store_harmonics(Harmonics from, float *to, size_t stride) {
    const float values[] = {from.low.w,  from.low.x,  from.low.y,  from.low.z, from.high.x,
                            from.high.y, from.high.z, from.high.w, from.last};
    for (size_t i = 0; i < COUNT_OF(values); i++)
        to[i * stride] = values[i];
}

float3 light_toward_sun(const Light *light) {
    float length = length3(load_float3(light_in_force(light)->toward_sun));
    return length > 0 ? scale3(load_float3(light_in_force(light)->toward_sun), 1 / length) : make3(0, 1, 0);
}

tuss_result light_begin(tuss_renderer *renderer) {
    GpuTable *table = &renderer->light.table;
    table->count = 0;
    TRY(gpu_table_reserve(renderer->device, table, sizeof(Lighting) / sizeof(float4)));
    gpu_table_append(table, sizeof(Lighting) / sizeof(float4));
    return look_add_to_light(renderer);
}

bool light_shows_sky(const tuss_renderer *renderer) {
    return renderer->light.sky && !renderer->desc.plain && !renderer->light.shows_colors;
}

static bool has_probes(const tuss_renderer *renderer) {
    return renderer->light.probes && !renderer->desc.plain && !renderer->light.shows_colors;
}

static GpuBinding probe_binding(const tuss_renderer *renderer) {
    return gpu_table_binding(has_probes(renderer) ? renderer->light.probes : &renderer->materials.records);
}

tuss_result light_upload(tuss_renderer *renderer) {
    Light *light = &renderer->light;
    const tuss_lighting *given = light_in_force(light);
    bool has_haze = given->haze_distance > FLT_MIN && !renderer->desc.plain;
    Lighting *lighting = light->table.records;
    *lighting = (Lighting){
        .toward_sun = extend(light_toward_sun(light), renderer->desc.no_tone_mapping),
        .sun = extend(load_float3(given->sun), 0),
        .sky = extend(load_float3(given->sky), 0),
        .ground = extend(load_float3(given->ground), 0),
        .background = extend(load_float3(given->background), has_haze ? 1 / given->haze_distance : 0),
        .shadow_width = light->shadows.width,
        .shadow_height = light->shadows.height,
    };
    gpu_split_address(light->shadows.depth.buffer, &lighting->shadow_low, &lighting->shadow_high);
    if (renderer->desc.plain)
        lighting->sky = lighting->ground = scale4(add4(lighting->sky, lighting->ground), 0.5f);
    if (light_shows_sky(renderer)) {
        lighting->ambient = light->sky->ambient;
        lighting->scenery = light->sky->scenery;
    } else {
        lighting->ambient.upper = colors_constant(xyz(lighting->sky));
    }

    /* Shaders need their images, even if they never read them. */
    TRY(gpu_texture_resize(renderer->device, &(GpuTextureDesc){GPU_USAGE_FILTERED, GPU_FORMAT_RGBA16_FLOAT, 1, 1},
                           &light->blank));
    GpuTextureDesc unread = {GPU_USAGE_TARGET, GPU_FORMAT_DEPTH32, 1, 1};
    if (renderer->desc.path == TUSS_PATH_LISTS && !light->shadows.depth.texture)
        TRY(gpu_texture_create(renderer->device, &unread, &light->shadows.depth.texture));
    TRY(gpu_table_upload(renderer->device, &light->table));
    if (light_shows_sky(renderer) && light->sky->ambient_buffer)
        gpu_copy_to_table(renderer->device, light->sky->ambient_buffer, sizeof(Ambient), light->table.buffer);
    return cascades_follow_budgets(renderer);
}

static GpuBinding sky_binding(const tuss_renderer *renderer) {
    const Light *light = &renderer->light;
    return (GpuBinding){GPU_SAMPLE, .texture = light_shows_sky(renderer) ? light->sky->image : light->blank};
}

void light_bind(const tuss_renderer *renderer, GpuArguments *arguments) {
    const Light *light = &renderer->light;
    arguments->bindings[BINDING_LIGHT] = gpu_table_binding(&light->table);
    if (light->shadows.depth.texture)
        arguments->bindings[BINDING_SHADOWS] = (GpuBinding){GPU_COMPARE, .texture = light->shadows.depth.texture};
    arguments->variant |= renderer->instruments.variant;
    arguments->bindings[BINDING_CANOPY] = gpu_read_table(light->canopy ? light->canopy : light->table.buffer);
    arguments->variant |=
        (light->has_shadows ? LIGHT_HAS_SHADOWS : 0) | (light->canopy && !light->shows_colors ? LIGHT_HAS_CANOPY : 0);
    arguments->bindings[BINDING_SKY] = sky_binding(renderer);
    arguments->bindings[BINDING_PROBES] = probe_binding(renderer);
    arguments->variant |=
        (light_shows_sky(renderer) ? LIGHT_HAS_SKY : 0) | (has_probes(renderer) ? LIGHT_HAS_PROBES : 0);
}

void light_bind_background(const tuss_renderer *renderer, GpuArguments *arguments) {
    light_bind(renderer, arguments);
    arguments->bindings[BINDING_PANORAMA] = sky_binding(renderer);
    if (light_shows_sky(renderer) && renderer->light.sky->panorama)
        arguments->bindings[BINDING_PANORAMA].texture = renderer->light.sky->panorama;
}

size_t light_list_uses(const tuss_renderer *renderer, GpuBinding uses[MAX_LIGHT_USES]) {
    const DepthSource *shadows = &renderer->light.shadows.depth;
    size_t count = 0;
    uses[count++] = gpu_table_binding(&renderer->light.table);
    if (renderer->light.canopy)
        uses[count++] = gpu_read_table(renderer->light.canopy);
    uses[count++] = sky_binding(renderer);
    uses[count++] = probe_binding(renderer);
    if (shadows->texture)
        uses[count++] = (GpuBinding){GPU_COMPARE, .texture = shadows->texture};
    else if (shadows->buffer)
        uses[count++] = (GpuBinding){GPU_READ, shadows->buffer};
    return count;
}
