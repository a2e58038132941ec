/* KHR_lights_punctual: the scene's brightest directional light becomes the sun. */
#include "io/gltf/field.h"

#include <math.h>

#define EXTENSION "KHR_lights_punctual"

/* Exporters call the same daylight 1, 683 or 100,000 lux. So the picture is exposed for the sun, as a camera would do,
 * and only a sun under 1 lux looks dim. This leaves a white surface room for the sky's light. */
#define FULL_SUN 0.86

enum { LIGHT_DIRECTIONAL };

uint32_t light_read_index(const Field *node) {
    Field extension = field_extension(node, EXTENSION);
    uint64_t index = field_integer(&extension, "light", NONE);
    return (uint32_t)MIN(index, NONE);
}

/* Keeps the light if it is brighter than `most_lux`. */
static void read_directional(const Field *light, uint32_t node, double *most_lux) {
    double color[3] = {1, 1, 1};
    field_numbers(light, "color", 3, color);
    double intensity = field_number(light, "intensity", 1);
    if (MIN(MIN(color[0], color[1]), MIN(color[2], intensity)) < 0)
        field_fail(light, TUSS_ERROR_FORMAT, "has a negative color or intensity");
    double peak = MAX(MAX(color[0], color[1]), color[2]);
    double lux = intensity * peak;
    if (lux <= *most_lux)
        return;
    *most_lux = lux;
    Sun *sun = &light->reader->gltf->sun;
    sun->node = node;
    for (int i = 0; i < 3; i++)
        sun->color[i] = lux > 0 ? (float)(FULL_SUN * MIN(lux, 1) * color[i] / peak) : 0;
}

tuss_result lights_read(Reader *reader) {
    static const char *const types[] = {"directional", "point", "spot"};
    tuss_gltf *gltf = reader->gltf;
    double most_lux = -1;
    gltf->sun.node = NONE;
    for (size_t i = 0; i < gltf->info.nodes && reader_status(reader) == TUSS_OK; i++) {
        uint32_t node = reader->order[i];
        uint32_t index = gltf->nodes[node].details->light;
        if (index == NONE)
            continue;
        Field root = field_root(reader);
        Field extension = field_extension(&root, EXTENSION);
        Field lights = field_array(&extension, "lights");
        if (index >= json_array_size(lights.json))
            return READER_FAIL(reader, TUSS_ERROR_FORMAT, "nodes[%u] names the light %u, and the file has %zu", node,
                               index, json_array_size(lights.json));
        Field light = field_object_at(&lights, index);
        field_require(&light, "type");
        if (field_choice(&light, "type", types, COUNT_OF(types)) == LIGHT_DIRECTIONAL)
            read_directional(&light, node, &most_lux);
        reader->skipped_lights++;
    }
    reader->skipped_lights -= gltf->sun.node != NONE;
    node_follow(gltf, gltf->sun.node);
    return reader_status(reader);
}

bool tuss_gltf_get_sun(const tuss_gltf *gltf, double seconds, tuss_lighting *lighting) {
    if (!gltf || !lighting || gltf->sun.node == NONE)
        return false;
    /* It shines down its -Z. */
    Matrix world = node_follow_to(gltf, gltf->sun.node, isnan(seconds) ? 0 : seconds);
    const double *back = world.columns[2];
    double length = hypot(hypot(back[0], back[1]), back[2]);
    for (int i = 0; i < 3; i++) {
        lighting->toward_sun[i] = isnormal(length) ? (float)(back[i] / length) : (float)(i == 1);
        lighting->sun[i] = gltf->sun.color[i];
    }
    return true;
}
