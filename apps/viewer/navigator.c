#include "viewer/navigator.h"

#include <math.h>
#include <string.h>

#define STEEPEST (89.5 * M_PI / 180)
#define ZOOM_A_STEP 0.8
#define REACHES_A_SECOND 0.4
#define LEAST_REACH 1e-4

/* In which a glide, a zoom or a change of speed has gone 63% of its way. */
#define EASING_SECONDS 0.07

enum { RIGHT, UP, FORWARD };

static void find_axes(const Navigator *navigator, double axes[3][3]) {
    double yaw = navigator->yaw;
    double pitch = navigator->pitch;
    const double found[3][3] = {{cos(yaw), 0, -sin(yaw)},
                                {sin(yaw) * sin(pitch), cos(pitch), cos(yaw) * sin(pitch)},
                                {-sin(yaw) * cos(pitch), sin(pitch), -cos(yaw) * cos(pitch)}};
    memcpy(axes, found, sizeof found);
}

/* The pivot, along the camera's axes. */
static void find_pivot(const Navigator *navigator, double seen[3]) {
    double axes[3][3];
    find_axes(navigator, axes);
    for (int axis = 0; axis < 3; axis++) {
        seen[axis] = 0;
        for (int i = 0; i < 3; i++)
            seen[axis] += axes[axis][i] * (navigator->pivot[i] - navigator->eye[i]);
    }
}

/* From `origin` along the camera's axes, but not out of the world. */
static void step(const Navigator *navigator, const double origin[3], const double by[3], double point[3]) {
    double axes[3][3];
    find_axes(navigator, axes);
    for (int i = 0; i < 3; i++) {
        double place = origin[i] + by[RIGHT] * axes[RIGHT][i] + by[UP] * axes[UP][i] + by[FORWARD] * axes[FORWARD][i];
        point[i] = fmax(fmin(place, TUSS_WORLD_LIMIT), -TUSS_WORLD_LIMIT);
    }
}

static bool is_flat(const Navigator *navigator) {
    return navigator->lens.projection == TUSS_PROJECTION_ORTHOGRAPHIC;
}

/* Metres from the picture's bottom to its top, at a depth. */
static double height_at(const Navigator *navigator, double depth) {
    return is_flat(navigator) ? navigator->lens.height : 2 * tan(navigator->lens.vertical_fov / 2.0) * depth;
}

/* Looking straight up or down, the heading is that of the camera's top. */
static void take_heading(Navigator *navigator, const float rotation[4]) {
    double x = rotation[0];
    double y = rotation[1];
    double z = rotation[2];
    double w = x == 0 && y == 0 && z == 0 ? 1 : rotation[3];
    const double back[3] = {2 * (x * z + w * y), 2 * (y * z - w * x), w * w - x * x - y * y + z * z};
    double pitch = atan2(-back[1], hypot(back[0], back[2]));
    navigator->pitch = fmax(fmin(pitch, STEEPEST), -STEEPEST);
    navigator->yaw =
        fabs(pitch) < STEEPEST ? atan2(back[0], back[2]) : atan2(2 * (w * y - x * z), w * w + x * x - y * y - z * z);
}

void navigator_start(Navigator *navigator, const tuss_camera *camera) {
    *navigator = (Navigator){*camera, .reach = navigator->reach, .speed_factor = navigator->speed_factor};
    tuss_camera *lens = &navigator->lens;
    if (camera->projection == TUSS_PROJECTION_MATRIX) {
        float scale = fabsf(camera->clip_from_view[5]);
        bool is_perspective = camera->clip_from_view[11] != 0;
        *lens = (tuss_camera){.projection = is_perspective ? TUSS_PROJECTION_PERSPECTIVE : TUSS_PROJECTION_ORTHOGRAPHIC,
                              .vertical_fov = scale > 0 ? 2 * atanf(1 / scale) : 0,
                              .height = scale > 0 ? 2 / scale : 0};
    }
    lens->vertical_fov = lens->vertical_fov > 0 ? lens->vertical_fov : (float)(M_PI / 3);
    lens->height = lens->height > 0 ? lens->height : 2;
    memcpy(navigator->eye, camera->position, sizeof navigator->eye);
    take_heading(navigator, camera->rotation);
    navigator_point_at(navigator, (const double[2]){0}, navigator->pivot);
}

/* Wherever the user goes, no far plane cuts the scene off, and the near one keeps clear of what is being looked at. */
tuss_camera navigator_camera(const Navigator *navigator) {
    tuss_camera camera = navigator->lens;
    double yaw = navigator->yaw / 2;
    double pitch = navigator->pitch / 2;
    const double rotation[4] = {cos(yaw) * sin(pitch), sin(yaw) * cos(pitch), -sin(yaw) * sin(pitch),
                                cos(yaw) * cos(pitch)};
    for (int i = 0; i < 4; i++)
        camera.rotation[i] = (float)rotation[i];
    memcpy(camera.position, navigator->eye, sizeof camera.position);
    if (!is_flat(navigator)) {
        camera.near_plane = (float)fmin(camera.near_plane > 0 ? camera.near_plane : 0.1, navigator->reach / 200);
        camera.far_plane = 0;
    }
    return camera;
}

void navigator_point_at(const Navigator *navigator, const double place[2], double point[3]) {
    double height = height_at(navigator, navigator->reach);
    step(navigator, navigator->eye, (const double[]){place[0] * height, -place[1] * height, navigator->reach}, point);
}

void navigator_set_pivot(Navigator *navigator, const double point[3]) {
    memcpy(navigator->pivot, point, sizeof navigator->pivot);
    double seen[3];
    find_pivot(navigator, seen);
    navigator->reach = fmax(fabs(seen[FORWARD]), LEAST_REACH);
}

static void turn(Navigator *navigator, const double motion[2], double radians) {
    navigator->yaw -= motion[0] * radians;
    navigator->pitch = fmax(fmin(navigator->pitch - motion[1] * radians, STEEPEST), -STEEPEST);
    navigator->is_gliding = false;
}

/* The pivot keeps its place in the picture. */
void navigator_orbit(Navigator *navigator, const double motion[2]) {
    double seen[3];
    find_pivot(navigator, seen);
    turn(navigator, motion, M_PI);
    step(navigator, navigator->pivot, (const double[]){-seen[RIGHT], -seen[UP], -seen[FORWARD]}, navigator->eye);
}

void navigator_look(Navigator *navigator, const double motion[2]) {
    turn(navigator, motion, 1.6 * navigator->lens.vertical_fov);
}

/* The pivot stays under the cursor. */
void navigator_pan(Navigator *navigator, const double motion[2]) {
    double height = height_at(navigator, navigator->reach);
    step(navigator, navigator->eye, (const double[]){-motion[0] * height, motion[1] * height, 0}, navigator->eye);
    navigator->is_gliding = false;
}

void navigator_frame(Navigator *navigator, const double center[3], double radius, double aspect) {
    double room = 1.1 * fmax(radius, LEAST_REACH);
    double half_angle = atan(tan(navigator->lens.vertical_fov / 2.0) * fmin(aspect, 1));
    navigator->reach = is_flat(navigator) ? room + fabsf(navigator->lens.near_plane) : room / sin(half_angle);
    navigator->lens.height = (float)(2 * room / fmin(aspect, 1));
    memcpy(navigator->pivot, center, sizeof navigator->pivot);
    step(navigator, center, (const double[]){0, 0, -navigator->reach}, navigator->destination);
    navigator->is_gliding = true;
}

void navigator_glide_to(Navigator *navigator, const tuss_camera *camera) {
    take_heading(navigator, camera->rotation);
    memcpy(navigator->destination, camera->position, sizeof navigator->destination);
    navigator->is_gliding = true;
}

static void zoom(Navigator *navigator, double steps) {
    double factor = fmax(pow(ZOOM_A_STEP, steps), LEAST_REACH / navigator->reach);
    factor = fmin(factor, TUSS_WORLD_LIMIT / navigator->reach);
    double seen[3];
    find_pivot(navigator, seen);
    const double by[] = {seen[RIGHT] * (1 - factor), seen[UP] * (1 - factor),
                         is_flat(navigator) ? 0 : seen[FORWARD] * (1 - factor)};
    step(navigator, navigator->eye, by, navigator->eye);
    if (is_flat(navigator))
        navigator->lens.height = (float)fmin(fmax(navigator->lens.height * factor, LEAST_REACH), TUSS_WORLD_LIMIT);
    else
        navigator->reach *= factor;
}

static void fly(Navigator *navigator, const double thrust[3], double share, double seconds) {
    double speed = REACHES_A_SECOND * navigator->reach * navigator->speed_factor;
    double *velocity = navigator->velocity;
    for (int i = 0; i < 3; i++) {
        velocity[i] += (thrust[i] - velocity[i]) * share;
        velocity[i] = fabs(velocity[i]) < 1e-3 && thrust[i] == 0 ? 0 : velocity[i];
        navigator->is_gliding &= thrust[i] == 0;
    }
    navigator->eye[1] += velocity[UP] * speed * seconds;
    step(navigator, navigator->eye,
         (const double[]){velocity[RIGHT] * speed * seconds, 0, velocity[FORWARD] * speed * seconds}, navigator->eye);
}

void navigator_advance(Navigator *navigator, const double thrust[3], double seconds) {
    double share = 1 - exp(-seconds / EASING_SECONDS);
    fly(navigator, thrust, share, seconds);
    if (navigator->zoom != 0) {
        double steps = fabs(navigator->zoom) < 0.01 ? navigator->zoom : navigator->zoom * share;
        navigator->zoom -= steps;
        navigator->is_gliding = false;
        zoom(navigator, steps);
    }
    if (!navigator->is_gliding)
        return;
    double left = 0;
    for (int i = 0; i < 3; i++)
        left = hypot(left, navigator->destination[i] - navigator->eye[i]);
    navigator->is_gliding = left > 1e-4 * navigator->reach;
    for (int i = 0; i < 3; i++)
        navigator->eye[i] += (navigator->destination[i] - navigator->eye[i]) * (navigator->is_gliding ? share : 1);
}
