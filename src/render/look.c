#include "render/renderer.h"

#include "base/check.h"

#include <string.h>

_Static_assert(TUSS_LOOK_PARAMETER_LIMIT == LOOK_PARAMETERS && GPU_OVERLAY_BINDINGS == 1 + TUSS_LOOK_TEXTURE_COUNT,
               "the shaders of a look count on these");

#define REACH_LIMIT 1e12f

float look_reach(const tuss_renderer *renderer) {
    return renderer->desc.look && renderer->desc.look->moves_vertices ? renderer->desc.look_reach : 0;
}

tuss_result look_create(tuss_renderer *renderer) {
    const tuss_host *host = &renderer->device->host;
    const tuss_look *given = renderer->desc.look;
    UserLook *look = &renderer->look;
    if (!given)
        return TUSS_OK;
    if (!given->version || strcmp(given->version, tuss_version_string()) != 0)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "the look was built for version %s of the library, and this is %s",
                    given->version ? given->version : "0", tuss_version_string());
    TRY(check_floats(host, "look_reach", &renderer->desc.look_reach, 1, 0, REACH_LIMIT));
    if (given->moves_vertices && renderer->desc.look_reach == 0)
        return FAIL(host, TUSS_ERROR_ARGUMENT,
                    "the look has a vertex function, so look_reach must say how far it moves");

    look->table = GPU_TABLE_OF(float4, "parameters", GPU_ACCOUNT_MATERIALS);
    TRY(gpu_table_reserve(renderer->device, &look->table, 1 + LOOK_PARAMETERS));
    ((float4 *)gpu_table_append(&look->table, 1 + LOOK_PARAMETERS))->x = look_reach(renderer);
    look->overlay = (GpuOverlay){given->shaders, given->shader_count};
    return TUSS_OK;
}

void look_destroy(tuss_renderer *renderer) {
    gpu_table_free(renderer->device, &renderer->look.table);
}

tuss_result look_begin_frame(tuss_renderer *renderer) {
    UserLook *look = &renderer->look;
    const Materials *materials = &renderer->materials;
    if (!renderer->desc.look)
        return TUSS_OK;
    TRY(gpu_table_upload(renderer->device, &look->table));
    look->overlay.bindings[0] = gpu_table_binding(&look->table);
    for (size_t i = 0; i < TUSS_LOOK_TEXTURE_COUNT; i++) {
        tuss_texture id = look->textures[i];
        look->overlay.bindings[1 + i] = (GpuBinding){
            GPU_SAMPLE, .texture = id.generation ? materials->textures.data[id.index].image : materials->white};
    }
    gpu_set_overlay(renderer->device, &look->overlay);
    return TUSS_OK;
}

/* Returns the next vector. */
static size_t copy_to_light(GpuTable *light, size_t first, const void *from, size_t size) {
    for (const char *vector = from; vector < (const char *)from + size; vector += sizeof(float4), first++)
        if (memcmp((const char *)light->records + first * sizeof(float4), vector, sizeof(float4)) != 0)
            memcpy(gpu_table_edit(light, first, 1), vector, sizeof(float4));
    return first;
}

tuss_result look_add_to_light(tuss_renderer *renderer) {
    UserLook *look = &renderer->look;
    const Materials *materials = &renderer->materials;
    GpuTable *light = &renderer->light.table;
    if (!renderer->desc.look || gpu_can(renderer->device, GPU_STORAGE_TABLES))
        return TUSS_OK;
    const size_t maps_size = MAP_COUNT * sizeof(MaterialMap);
    size_t next = light->count;
    size_t end = next + look->table.count + materials->records.count * (sizeof(Material) + maps_size) / sizeof(float4);
    TRY(gpu_table_reserve(renderer->device, light, end));
    light->count = MAX(next, look->vectors_in_light);
    gpu_table_append(light, end - light->count);
    look->vectors_in_light = end;

    next = copy_to_light(light, next, look->table.records, look->table.count * sizeof(float4));
    for (uint32_t i = 0; i < materials->records.count; i++) {
        next = copy_to_light(light, next, material_at(materials, i), sizeof(Material));
        next = copy_to_light(light, next, material_map_at(materials, i, 0), maps_size);
    }
    return TUSS_OK;
}

static tuss_result check_look(const tuss_renderer *renderer) {
    if (!renderer || !renderer->desc.look)
        return FAIL(renderer ? &renderer->device->host : NULL, TUSS_ERROR_ARGUMENT, "the renderer has no look");
    return TUSS_OK;
}

tuss_result tuss_look_set_parameters(tuss_renderer *renderer, size_t first, const float (*parameters)[4],
                                     size_t count) {
    TRY(check_look(renderer));
    const tuss_host *host = &renderer->device->host;
    if (count > 0 && !parameters)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "parameters is NULL, but count is %zu", count);
    if (first > LOOK_PARAMETERS || count > LOOK_PARAMETERS - first)
        return FAIL(host, TUSS_ERROR_LIMIT, "%zu parameters from number %zu on are past the limit of %d", count, first,
                    TUSS_LOOK_PARAMETER_LIMIT);
    if (count > 0)
        memcpy(gpu_table_edit(&renderer->look.table, 1 + first, count), parameters, count * sizeof *parameters);
    return TUSS_OK;
}

tuss_result tuss_look_set_texture(tuss_renderer *renderer, uint32_t index, tuss_texture texture) {
    TRY(check_look(renderer));
    const tuss_host *host = &renderer->device->host;
    Materials *materials = &renderer->materials;
    bool is_none = texture.index == 0 && texture.generation == 0;
    if (index >= TUSS_LOOK_TEXTURE_COUNT)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "index is %.0f, but a look has %d textures", (double)index,
                    TUSS_LOOK_TEXTURE_COUNT);
    if (!is_none && !id_pool_holds(&materials->texture_ids, texture.index, texture.generation))
        return FAIL(host, TUSS_ERROR_STALE_ID, "the look's texture is not the renderer's");

    tuss_texture *held = &renderer->look.textures[index];
    if (held->generation)
        materials->textures.data[held->index].users--;
    if (!is_none)
        materials->textures.data[texture.index].users++;
    *held = texture;
    return TUSS_OK;
}
