#include "tool/shots.h"

#include "demos/maths.h"
#include "tool/light.h"

#include <math.h>
#include <string.h>

enum { SHOT_FRAMES = 16 };

#define USUAL_FOV (GLM_PIf / 3)

/* One view in one frame. */
typedef struct Take {
    const Stage *stage;
    Dice dice; /* the same in every frame of the shot */
    float extent;
    float progress; /* through the shot, from 0 to 1 */
    tuss_view_desc desc;
} Take;

/* `purpose` is 0 for the scene, and then a view's number from 1. */
static Dice dice_for(const Options *options, uint32_t frame, size_t purpose) {
    return (Dice){options->seed << 40 ^ (uint64_t)purpose << 20 ^ frame / SHOT_FRAMES};
}

/* Each factor of two is as likely as any other. */
static float roll_scale(Dice *dice, float least, float most) {
    return expf(roll(dice, logf(least), logf(most)));
}

/* A pyramid is likeliest to go wrong on sides that are tiny, or next to a power of two. */
static uint32_t roll_side(Dice *dice, uint32_t most) {
    uint32_t side = most - roll_below(dice, most - most / 4);
    if (roll_chance(dice, 0.05f))
        side = 1 + roll_below(dice, 8);
    else if (roll_chance(dice, 0.3f))
        side = (1u << ilogb(side)) + roll_below(dice, 3) - 1;
    return side < 1 ? 1 : side > most ? most : side;
}

/* Near one of the scene's own cameras, where there is most to see and to hide, or anywhere in and around its bounds. */
static bool place_eye(Take *take) {
    const Stage *stage = take->stage;
    const tuss_gltf_info *info = &stage->source.info;
    tuss_camera *camera = &take->desc.camera;
    Flight flight = stage->flight;
    flight.index = roll_below(&take->dice, info->cameras);
    if (!flight_camera_at(&flight, stage->options, &stage->source, roll(&take->dice, 0, 1) * info->duration, camera))
        return false;
    bool is_anywhere = roll_chance(&take->dice, flight.follows_scene ? 0.3f : 0.8f);
    vec3s aside = roll_direction(&take->dice);
    aside = times(aside, take->extent * roll_scale(&take->dice, 1e-4f, 0.1f));
    vec3s travel = roll_direction(&take->dice);
    travel = times(travel, take->progress * take->extent * roll_scale(&take->dice, 1e-5f, 0.3f));
    double target[3];
    for (int i = 0; i < 3; i++) {
        double length = info->bounds_max[i] - info->bounds_min[i];
        if (is_anywhere)
            camera->position[i] = info->bounds_min[i] + length * roll(&take->dice, -0.2f, 1.2f);
        camera->position[i] += aside.raw[i];
        target[i] = info->bounds_min[i] + length * roll(&take->dice, 0, 1);
    }
    if (is_anywhere || roll_chance(&take->dice, 0.4f))
        tuss_camera_look_at(camera, camera->position, target);
    for (int i = 0; i < 3; i++)
        camera->position[i] = fmin(fmax(camera->position[i] + travel.raw[i], -TUSS_WORLD_LIMIT), TUSS_WORLD_LIMIT);
    return true;
}

static void turn_eye(Take *take) {
    float *rotation = take->desc.camera.rotation;
    versors held = {{rotation[0], rotation[1], rotation[2], rotation[3]}};
    float tilt = roll_chance(&take->dice, 0.2f) ? roll(&take->dice, 0, TURN) : 0;
    float angle = tilt + take->progress * roll_scale(&take->dice, 1e-3f, TURN);
    versors turned = glms_quat_mul(glms_quat_normalize(held), glms_quatv(angle, roll_direction(&take->dice)));
    memcpy(rotation, turned.raw, sizeof turned.raw);
}

/* A zoom raises the error with it, since a frame that is not culled would else draw all the scene at full detail. */
static void choose_lens(Take *take) {
    tuss_view_desc *desc = &take->desc;
    tuss_camera *camera = &desc->camera;
    float usual_pixel = 2 * tanf(USUAL_FOV / 2) / (float)take->stage->options->size[1];
    float pixel;
    camera->near_plane = take->extent * roll_scale(&take->dice, 1e-5f, 1e-2f);
    camera->far_plane = roll_chance(&take->dice, 0.5f) ? INFINITY : take->extent * roll_scale(&take->dice, 0.2f, 4);
    if (roll_chance(&take->dice, 0.2f)) {
        camera->projection = TUSS_PROJECTION_ORTHOGRAPHIC;
        camera->height = take->extent * roll_scale(&take->dice, 1e-2f, 2);
        camera->near_plane -= roll_chance(&take->dice, 0.5f) ? take->extent / 8 : 0;
        camera->far_plane = fminf(camera->far_plane, 4 * take->extent);
        pixel = camera->height / (take->extent / 4) / (float)desc->height;
    } else {
        camera->projection = TUSS_PROJECTION_PERSPECTIVE;
        camera->vertical_fov = glm_rad(roll_chance(&take->dice, 0.3f) ? roll(&take->dice, 2, 170) : 60);
        pixel = 2 * tanf(camera->vertical_fov / 2) / (float)desc->height;
    }
    float coarser = roll_scale(&take->dice, 1, 4) * fmaxf(usual_pixel / pixel, 1);
    float error = (float)take->stage->options->lod_error;
    desc->lod_error = error > 0 ? error * coarser : TUSS_LOD_FULL_DETAIL;
}

/* Moves the picture off centre, shears it, may mirror it, and tilts the near plane as a mirror's camera does. */
static bool skew_lens(Take *take, tuss_view *view) {
    tuss_view_matrices matrices = tuss_view_get_matrices(view);
    vec3s shift = roll_point(&take->dice);
    vec3s shear = times(roll_point(&take->dice), 0.3f);
    double mirror = roll_chance(&take->dice, 0.5f) ? -1 : 1;
    tuss_camera camera = take->desc.camera;
    double tilt = camera.projection == TUSS_PROJECTION_PERSPECTIVE && isfinite(camera.far_plane)
                      ? shear.z * camera.near_plane / camera.far_plane
                      : 0;
    camera.projection = TUSS_PROJECTION_MATRIX;
    for (int at = 0; at < 16; at += 4) {
        const double *column = &matrices.clip_from_view[at];
        camera.clip_from_view[at] = (float)(mirror * column[0] + shear.x * column[1] + shift.x * column[3]);
        camera.clip_from_view[at + 1] = (float)(column[1] + shear.y * column[0] + shift.y * column[3]);
        camera.clip_from_view[at + 2] = (float)(column[2] + tilt * column[0]);
        camera.clip_from_view[at + 3] = (float)column[3];
    }
    return tuss_view_set_camera(view, &camera) == TUSS_OK;
}

static void choose_shadows(Take *take) {
    const Options *options = take->stage->options;
    tuss_shadows *shadows = &take->desc.shadows;
    uint32_t cascades = 1 + roll_below(&take->dice, TUSS_CASCADE_LIMIT);
    uint32_t size = 64 + roll_below(&take->dice, options->size[1]);
    shadows->cascades = options->cascades ? (uint32_t)options->cascades : cascades;
    shadows->size = options->shadow_size ? (uint32_t)options->shadow_size : size;
    shadows->distance = light_shadow_distance(options, &take->stage->source.info, &take->desc.camera);
}

/* Most views past the first have no pixels, so the count of views changes too. */
static bool aim_view(const Stage *stage, uint32_t frame, size_t index) {
    const Options *options = stage->options;
    const tuss_gltf_info *info = &stage->source.info;
    tuss_view *view = stage->rig.views[index];
    Take take = {stage, dice_for(options, frame, index + 1), .progress = (float)(frame % SHOT_FRAMES) / SHOT_FRAMES,
                 .desc = tuss_view_get(view)};
    for (int i = 0; i < 3; i++)
        take.extent = fmaxf(take.extent, (float)(info->bounds_max[i] - info->bounds_min[i]));
    take.extent = take.extent > 0 ? take.extent : 1;
    take.desc.width = index == 0 || roll_chance(&take.dice, 0.2f) ? roll_side(&take.dice, options->size[0]) : 0;
    take.desc.height = roll_side(&take.dice, options->size[1]);
    take.desc.no_history = roll_chance(&take.dice, 0.03f);
    if (!place_eye(&take))
        return false;
    turn_eye(&take);
    choose_lens(&take);
    choose_shadows(&take);
    if (roll_below(&take.dice, (size_t)4 * SHOT_FRAMES) == frame % SHOT_FRAMES || options->cut)
        tuss_view_reset_history(view);
    return tuss_view_set(view, &take.desc) == TUSS_OK && (!roll_chance(&take.dice, 0.25f) || skew_lens(&take, view));
}

bool shots_aim(Stage *stage, uint32_t frame) {
    Dice dice = dice_for(stage->options, frame, 0);
    double seconds = roll(&dice, 0, 1) * stage->source.info.duration + (double)(frame % SHOT_FRAMES) / FRAMES_A_SECOND;
    if (!stage_pose(stage, seconds, seconds))
        return false;
    tuss_lighting lighting = tuss_renderer_get_lighting(stage->renderer);
    vec3s sun = roll_direction(&dice);
    sun.y = fabsf(sun.y);
    if (!stage->options->sun.has_direction)
        memcpy(lighting.toward_sun, sun.raw, sizeof sun.raw);
    bool is_aimed = tuss_renderer_set_lighting(stage->renderer, &lighting) == TUSS_OK;
    for (size_t i = 0; i < stage->rig.count && is_aimed; i++)
        is_aimed = aim_view(stage, frame, i);
    return is_aimed;
}
