#include "tool/commands.h"
#include "tool/instruments.h"

enum { DEVICE_LIMIT = 64 };

static json_t *describe_device(const tuss_device_info *info) {
    json_t *device = json_object();
    put_count(&device, "number", info->number);
    put_text(&device, "name", info->name);
    put_text(&device, "driver", info->driver);
    put_text(&device, "api", info->api);
    put(&device, "tier", info->tier >= 0 ? json_integer(info->tier) : json_null());
    put_text(&device, "missing", info->missing);
    json_t *capabilities = json_array();
    for (uint32_t bit = 1; bit <= TUSS_CAPABILITY_ALL; bit *= 2)
        if (info->capabilities & bit)
            append(&capabilities, text_value(tuss_capability_name(bit)));
    put(&device, "capabilities", capabilities);
    put(&device, "software", json_boolean(info->is_software));
    put(&device, "clusters", json_boolean(info->has_clusters));
    put_count(&device, "memory_bytes", info->memory_bytes);
    return device;
}

static bool list_devices(Stage *stage) {
    tuss_device_info infos[DEVICE_LIMIT];
    size_t count;
    if (tuss_device_list(&stage->console->host, infos, DEVICE_LIMIT, &count) != TUSS_OK)
        return false;
    json_t *devices = json_array();
    for (size_t i = 0; i < count && i < DEVICE_LIMIT; i++)
        append(&devices, describe_device(&infos[i]));
    json_t *report = json_object();
    put_text(&report, "version", tuss_version_string());
    put(&report, "devices", devices);
    return report_print(stage, report);
}

static json_t *describe_point(const double point[3]) {
    return json_pack("[fff]", point[0], point[1], point[2]);
}

static json_t *describe_pair(const double pair[2]) {
    return json_pack("[ff]", pair[0], pair[1]);
}

static tuss_heightmap_info find_terrain(const Source *source) {
    if (!source->demo || !source->terrain)
        return tuss_heightmap_get_info(source_heightmap(source));
    tuss_terrain_info info = tuss_terrain_get_info(source->terrain);
    return (tuss_heightmap_info){.width = info.width,
                                 .height = info.height,
                                 .spacing = {info.spacing[0], info.spacing[1]},
                                 .height_min = info.bounds_min[1],
                                 .height_max = info.bounds_max[1]};
}

static json_t *describe_terrain(const tuss_heightmap_info *info) {
    json_t *terrain = json_object();
    put_count(&terrain, "width", info->width);
    put_count(&terrain, "height", info->height);
    put(&terrain, "spacing", describe_pair(info->spacing));
    put_number(&terrain, "height_min", info->height_min);
    put_number(&terrain, "height_max", info->height_max);
    put_count(&terrain, "files", info->files);
    put_count(&terrain, "filled_samples", info->filled_samples);
    put_count(&terrain, "hole_samples", info->hole_samples);
    put(&terrain, "epsg", info->epsg ? json_integer(info->epsg) : json_null());
    put(&terrain, "map_min", info->has_coordinates ? describe_pair(info->map_min) : json_null());
    put(&terrain, "map_max", info->has_coordinates ? describe_pair(info->map_max) : json_null());
    return terrain;
}

static json_t *describe_scene(const Stage *stage) {
    const tuss_gltf_info *info = &stage->source.info;
    json_t *report = json_object();
    put_text(&report, "scene", stage->options->source);
    put_count(&report, "scenes", info->scenes);
    put_count(&report, "nodes", info->nodes);
    put_count(&report, "instances", info->instances);
    put_count(&report, "models", info->models);
    put_count(&report, "materials", info->materials);
    put_count(&report, "textures", info->textures);
    put_count(&report, "model_triangles", info->model_triangles);
    put_count(&report, "instance_triangles", info->instance_triangles);
    put(&report, "bounds_min", describe_point(info->bounds_min));
    put(&report, "bounds_max", describe_point(info->bounds_max));
    json_t *cameras = json_array();
    for (uint32_t i = 0; i < info->cameras; i++)
        append(&cameras, text_value(source_camera_name(&stage->source, i)));
    put(&report, "cameras", cameras);
    put_count(&report, "animations", info->animations);
    put_number(&report, "duration_s", info->duration);
    tuss_heightmap_info terrain = find_terrain(&stage->source);
    if (terrain.width > 0)
        put(&report, "terrain", describe_terrain(&terrain));
    return report;
}

bool command_info(Stage *stage) {
    if (stage->options->explained)
        return command_explain(stage);
    if (!stage->options->source)
        return list_devices(stage);
    /* A demo exists only once it has been built on a device. */
    console_hold(stage->console);
    bool known = source_open(stage->console, stage->options, &stage->source) &&
                 (!stage->source.demo || stage_load(stage, false));
    console_release(stage->console);
    return known && report_print(stage, describe_scene(stage));
}
