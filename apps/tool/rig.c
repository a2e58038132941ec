#include "tool/rig.h"

#include "tool/light.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { GROUP_VIEWS = 1024, GROUP_PIXELS = 1 << 24 };

bool rig_open(Console *console, const Options *options, Rig *rig) {
    *rig = (Rig){.count = options->views ? (size_t)options->views : 1, .is_own = options->cameras || options->views};
    if (!options->cameras)
        return true;
    if (tuss_cameras_open(&console->host, options->cameras, &rig->file) != TUSS_OK)
        return false;
    rig->cameras = tuss_cameras_get(rig->file, &rig->count);
    return true;
}

void rig_close(Rig *rig) {
    tuss_cameras_close(rig->file);
}

static tuss_view_desc describe(const Options *options, const tuss_gltf_info *info, tuss_view_desc desc,
                               const tuss_named_camera *camera) {
    desc.no_history = options->command == COMMAND_RENDER ? !options->temporal : options->cut || options->views;
    if (camera) {
        desc.camera = camera->camera;
        desc.width = camera->width ? camera->width : desc.width;
        desc.height = camera->height ? camera->height : desc.height;
    } else {
        memcpy(desc.camera.position, info->bounds_min, sizeof desc.camera.position); /* none will see farther */
    }
    desc.shadows.distance = light_shadow_distance(options, info, &desc.camera);
    return desc;
}

bool rig_load(Console *console, const Options *options, const tuss_gltf_info *info, tuss_scene *scene,
              tuss_view **model, Rig *rig) {
    rig->views = rig->is_own ? calloc(rig->count, sizeof(tuss_view *)) : model;
    if (!rig->views)
        return console_fail(console, "out of memory for %zu views", rig->count);
    tuss_result result = TUSS_OK;
    for (size_t i = 0; rig->is_own && i < rig->count && result == TUSS_OK; i++) {
        char place[PATH_CAPACITY];
        snprintf(place, sizeof place, "%s: cameras[%zu]", rig->cameras ? options->cameras : "--views", i);
        console->subject = place;
        tuss_view_desc desc = describe(options, info, tuss_view_get(*model), rig->cameras ? &rig->cameras[i] : NULL);
        result = tuss_view_create(scene, &desc, &rig->views[i]);
        console->subject = NULL;
    }
    return result == TUSS_OK;
}

void rig_unload(Rig *rig) {
    for (size_t i = 0; rig->is_own && rig->views && i < rig->count; i++)
        tuss_view_destroy(rig->views[i]);
    if (rig->is_own)
        free(rig->views);
    rig->views = NULL;
}

/* From -1 to 1. The steps are the fractions of the roots of primes, whose multiples fill a cube evenly. */
static double spread(uint64_t number, int dimension) {
    static const double steps[] = {0.414213562373, 0.732050807569, 0.236067977500, 0.645751311065, 0.316624790355};
    double position = (double)number * steps[dimension];
    return 2 * (position - floor(position)) - 1;
}

bool rig_scatter(const Rig *rig, const Options *options, const tuss_gltf_info *info, uint32_t frame) {
    const double margin = 0.1; /* of the scene's extent, on each side */
    const double most_slope = 0.5;
    double extent = 0;
    for (int i = 0; i < 3; i++)
        extent = fmax(extent, info->bounds_max[i] - info->bounds_min[i]);
    for (size_t index = 0; index < rig->count; index++) {
        uint64_t number = (uint64_t)frame * rig->count + index + 1;
        double yaw = M_PI * spread(number, 3);
        const double ahead[3] = {sin(yaw), most_slope * spread(number, 4), cos(yaw)};
        tuss_camera camera = {.vertical_fov = (float)(options->fov_degrees * M_PI / 180),
                              .near_plane = (float)fmin(extent / 1000, 0.1),
                              .far_plane = (float)options->far_plane};
        tuss_camera_look_at(&camera, (const double[3]){0}, ahead);
        for (int i = 0; i < 3; i++) {
            double share = 0.5 + (0.5 - margin) * spread(number, i);
            camera.position[i] = info->bounds_min[i] + share * (info->bounds_max[i] - info->bounds_min[i]);
        }
        if (tuss_view_set_camera(rig->views[index], &camera) != TUSS_OK)
            return false;
    }
    return true;
}

size_t rig_group_size(const Rig *rig, size_t first) {
    uint64_t width = 0;
    uint64_t height = 0;
    size_t count = 0;
    for (; count < GROUP_VIEWS && first + count < rig->count; count++) {
        tuss_view_desc desc = tuss_view_get(rig->views[first + count]);
        width = desc.width > width ? desc.width : width;
        height = desc.height > height ? desc.height : height;
        if (count > 0 && (count + 1) * width * height > GROUP_PIXELS)
            break;
    }
    return count;
}

bool rig_release_group(const Rig *rig, tuss_scene *scene, size_t first, size_t count) {
    for (size_t i = first; count < rig->count && i < first + count; i++) {
        tuss_view_desc desc = tuss_view_get(rig->views[i]);
        if (!desc.no_history)
            continue;
        tuss_view_destroy(rig->views[i]);
        rig->views[i] = NULL;
        if (tuss_view_create(scene, &desc, &rig->views[i]) != TUSS_OK)
            return false;
    }
    return true;
}
