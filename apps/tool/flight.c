#include "tool/flight.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DEGREES (M_PI / 180)

enum { TURN_FRAMES = 240, STILL_BENCH_FRAMES = 240, STILL_VERIFY_FRAMES = 3 };

static bool fail_unknown_camera(Console *console, const Options *options, const Source *source) {
    char list[2048] = "none; give X,Y,Z:X,Y,Z";
    size_t length = 0;
    for (uint32_t i = 0; i < source->info.cameras; i++) {
        if (length > sizeof list - 256) {
            snprintf(list + length, sizeof list - length, " and %u more", source->info.cameras - i);
            break;
        }
        length += (size_t)snprintf(list + length, sizeof list - length, "%s%u '%.200s'", i ? ", " : "", i,
                                   source_camera_name(source, i));
    }
    return console_fail(console, "--camera '%s': %s has no such camera; it has %s", options->camera.name,
                        options->source, list);
}

/* A name wins over an index. */
static bool find_camera(Console *console, const Options *options, const Source *source, uint32_t *index) {
    const char *name = options->camera.name;
    for (*index = 0; *index < source->info.cameras; ++*index)
        if (strcmp(name, source_camera_name(source, *index)) == 0)
            return true;
    unsigned long long number = strtoull(name, NULL, 10);
    if (name[strspn(name, "0123456789")] || number >= source->info.cameras)
        return fail_unknown_camera(console, options, source);
    *index = (uint32_t)number;
    return true;
}

static bool check_overrides(Console *console, const Options *options, const Source *source, uint32_t index) {
    tuss_camera camera;
    if (!source_camera(source, index, 0, &camera))
        return false;
    if (options->fov_degrees > 0 && camera.projection != TUSS_PROJECTION_PERSPECTIVE)
        return console_fail(console, "--fov %g: the camera is %s", options->fov_degrees,
                            camera.projection == TUSS_PROJECTION_MATRIX ? "given by a matrix" : "orthographic");
    if (options->far_plane > 0 && camera.projection == TUSS_PROJECTION_MATRIX)
        return console_fail(console, "--far %g: the camera is given by a matrix", options->far_plane);
    if (options->far_plane > 0 && (float)options->far_plane <= camera.near_plane)
        return console_fail(console, "--far %g: the camera's near plane is at %g", options->far_plane,
                            camera.near_plane);
    return true;
}

static bool is_for_stills(const Options *options) {
    return options->command != COMMAND_BENCH && options->command != COMMAND_VERIFY;
}

static double default_frame_count(const Options *options, double duration) {
    if (is_for_stills(options))
        return 1;
    if (options->turn)
        return TURN_FRAMES;
    if (duration > 0)
        return round(duration * FRAMES_A_SECOND) + 1;
    return options->command == COMMAND_BENCH ? STILL_BENCH_FRAMES : STILL_VERIFY_FRAMES;
}

bool flight_plan(Console *console, const Options *options, const Source *source, Flight *flight) {
    *flight = (Flight){options->frames, .follows_scene = source->info.cameras > 0 && !options->camera.is_placed};
    if (source->has_tour && (!is_for_stills(options) || options->frames.count > 0))
        flight->index = TOUR_FLIGHT;
    if (options->camera.name && !find_camera(console, options, source, &flight->index))
        return false;
    if (flight->follows_scene && !check_overrides(console, options, source, flight->index))
        return false;
    if (flight->frames.count > 0)
        return true;
    double count = default_frame_count(options, source->info.duration);
    if (count > LAST_FRAME_LIMIT + 1)
        return console_fail(console, "%s: the flight lasts %g s; choose a part of it with --frames", options->source,
                            source->info.duration);
    flight->frames.count = (uint32_t)count;
    return true;
}

typedef struct Box {
    double centre[3], half[3];
    double radius;
} Box;

/* A scene with no extent is treated as a cube of two metres. */
static Box scene_box(const tuss_gltf_info *info) {
    Box box;
    for (int i = 0; i < 3; i++) {
        box.centre[i] = (info->bounds_max[i] + info->bounds_min[i]) / 2;
        box.half[i] = (info->bounds_max[i] - info->bounds_min[i]) / 2;
    }
    if (box.half[0] + box.half[1] + box.half[2] < 1e-12)
        box.half[0] = box.half[1] = box.half[2] = 1;
    box.radius = hypot(hypot(box.half[0], box.half[1]), box.half[2]);
    return box;
}

/* How far the box reaches from its centre along `side * across + slope * back`. */
static double reach(const Box *box, const double across[3], double side, const double back[3], double slope) {
    double sum = 0;
    for (int i = 0; i < 3; i++)
        sum += box->half[i] * fabs(side * across[i] + slope * back[i]);
    return sum;
}

/* Backs away until the box lies within the four sides of the frustum, with a margin. Returns whether the camera is
 * still within the world. */
static bool frame_box(const Box *box, double aspect, tuss_camera *camera) {
    const double yaw = 25 * DEGREES;
    const double pitch = 18 * DEGREES;
    const double back[3] = {sin(yaw) * cos(pitch), sin(pitch), cos(yaw) * cos(pitch)};
    const double axes[2][3] = {{cos(yaw), 0, -sin(yaw)}, {-sin(yaw) * sin(pitch), cos(pitch), -cos(yaw) * sin(pitch)}};
    double distance = 0;
    double target[3] = {box->centre[0], box->centre[1], box->centre[2]};
    for (int axis = 0; axis < 2; axis++) {
        double slope = 0.92 * tan(camera->vertical_fov / 2.0) * (axis == 0 ? aspect : 1);
        double one_way = reach(box, axes[axis], 1, back, slope);
        double other_way = reach(box, axes[axis], -1, back, slope);
        distance = fmax(distance, (one_way + other_way) / (2 * slope));
        for (int i = 0; i < 3; i++)
            target[i] += axes[axis][i] * (one_way - other_way) / 2;
    }
    double eye[3];
    for (int i = 0; i < 3; i++)
        eye[i] = target[i] + back[i] * distance;
    tuss_camera_look_at(camera, eye, target);
    return fmax(fmax(fabs(eye[0]), fabs(eye[1])), fabs(eye[2])) <= TUSS_WORLD_LIMIT;
}

/* Reversed float depth is precise at any ratio of the planes, so both keep well clear of the scene. */
static void fit_planes(const Box *box, double far_override, tuss_camera *camera) {
    double gap = 0;
    for (int i = 0; i < 3; i++)
        gap = hypot(gap, fmax(fabs(camera->position[i] - box->centre[i]) - box->half[i], 0));
    double far_plane = far_override > 0 ? far_override : 2 * gap + 4 * box->radius;
    double near_plane = fmax(gap / 100, fmin(box->radius / 1000, 0.1));
    camera->near_plane = (float)fmin(near_plane, far_plane / 100);
    camera->far_plane = (float)far_plane;
}

static tuss_camera own_camera(const Options *options, const tuss_gltf_info *info) {
    Box box = scene_box(info);
    double degrees = options->camera.is_placed ? 60 : 40;
    tuss_camera camera = {.vertical_fov =
                              (float)((options->fov_degrees > 0 ? options->fov_degrees : degrees) * DEGREES)};
    if (options->camera.is_placed) {
        tuss_camera_look_at(&camera, options->camera.eye, options->camera.target);
    } else {
        /* A scene that nearly fills the world leaves no room to back away, and needs a wider lens. */
        double aspect = (double)options->size[0] / options->size[1];
        while (!frame_box(&box, aspect, &camera) && options->fov_degrees == 0 && camera.vertical_fov < 165 * DEGREES)
            camera.vertical_fov += (float)(10 * DEGREES);
    }
    fit_planes(&box, options->far_plane, &camera);
    return camera;
}

/* Turns to the left about the world's vertical. */
static void turn(float rotation[4], double angle) {
    bool is_none = rotation[0] == 0 && rotation[1] == 0 && rotation[2] == 0 && rotation[3] == 0;
    const double before[4] = {rotation[0], rotation[1], rotation[2], is_none ? 1 : rotation[3]};
    const double crossed[4] = {before[2], before[3], -before[0], -before[1]};
    for (int i = 0; i < 4; i++)
        rotation[i] = (float)(cos(angle / 2) * before[i] + sin(angle / 2) * crossed[i]);
}

bool flight_camera(const Flight *flight, const Options *options, const Source *source, uint32_t frame,
                   tuss_camera *camera) {
    return flight_camera_at(flight, options, source, (double)frame / FRAMES_A_SECOND, camera);
}

bool flight_camera_at(const Flight *flight, const Options *options, const Source *source, double seconds,
                      tuss_camera *camera) {
    if (!flight->follows_scene)
        *camera = own_camera(options, &source->info);
    else if (!source_camera(source, flight->index, options->turn ? 0 : seconds, camera))
        return false;
    if (options->fov_degrees > 0)
        camera->vertical_fov = (float)(options->fov_degrees * DEGREES);
    if (options->far_plane > 0)
        camera->far_plane = (float)options->far_plane;
    if (options->turn)
        turn(camera->rotation, 360 * DEGREES * seconds * FRAMES_A_SECOND / TURN_FRAMES);
    return true;
}
