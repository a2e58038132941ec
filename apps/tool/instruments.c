/* Each instrument's picture is drawn in a view of its own, so that the other outputs are what they would be without it.
 */
#include "tool/instruments.h"

#include <math.h>
#include <stdlib.h>

/* After so many frames of one camera, its pyramid and its triangle budget no longer change. */
enum { SETTLING_FRAMES = 2 };

bool instruments_choose(const Stage *stage, unsigned show, uint32_t frame, tuss_instruments *instruments) {
    const Options *options = stage->options;
    instruments->coloring = show > SHOW_BOUNDS ? (tuss_coloring)(show - SHOW_BOUNDS) : TUSS_COLORING_NONE;
    instruments->pyramid_level = (uint32_t)options->pyramid_level;
    instruments->shows_bounds = options->bounds || show == SHOW_BOUNDS;
    instruments->is_frozen = show == SHOW_CULLING || show == SHOW_SURVIVORS;
    instruments->hides_culled = show == SHOW_SURVIVORS;
    if (!options->freeze.name && !options->freeze.is_placed)
        return true;
    Options frozen = *options;
    frozen.camera = options->freeze;
    Flight flight;
    instruments->is_frozen = true;
    return flight_plan(stage->console, &frozen, &stage->source, &flight) &&
           flight_camera(&flight, &frozen, &stage->source, frame, &instruments->frozen_camera);
}

static double scene_width(const Stage *stage) {
    const tuss_gltf_info *info = &stage->source.info;
    double width = fmax(info->bounds_max[0] - info->bounds_min[0], info->bounds_max[2] - info->bounds_min[2]);
    return width > 1e-6 ? width : 2;
}

/* A part of a large scene, or all the way across one that the camera is outside. */
static double usual_reach(const Stage *stage, const tuss_camera *camera) {
    const tuss_gltf_info *info = &stage->source.info;
    double gap = 0;
    for (int i = 0; i < 3; i++)
        gap = hypot(
            gap, fmax(fmax(info->bounds_min[i] - camera->position[i], camera->position[i] - info->bounds_max[i]), 0));
    double width = scene_width(stage);
    return gap + fmin(width / 2, 3 * sqrt(width) * (info->instances > 0 ? 1 : 8));
}

tuss_camera instruments_onlooker(const Stage *stage, const tuss_camera *frozen) {
    double reach = usual_reach(stage, frozen);
    const float *turn = frozen->rotation;
    double heading = atan2(2.0 * (turn[0] * turn[2] + turn[3] * turn[1]),
                           (double)(turn[3] * turn[3] - turn[0] * turn[0] - turn[1] * turn[1] + turn[2] * turn[2]));
    const double back[3] = {sin(heading), 0, cos(heading)};
    const double side[3] = {cos(heading), 0, -sin(heading)};
    double eye[3];
    double target[3];
    for (int i = 0; i < 3; i++) {
        eye[i] = frozen->position[i] + reach * (0.55 * back[i] + 0.25 * side[i] + (i == 1 ? 0.6 : 0));
        eye[i] = fmax(fmin(eye[i], TUSS_WORLD_LIMIT), -TUSS_WORLD_LIMIT);
        target[i] = frozen->position[i] - reach * 0.45 * back[i];
    }
    tuss_camera camera = {.near_plane = (float)(reach / 1000)};
    tuss_camera_look_at(&camera, eye, target);
    return camera;
}

tuss_question instruments_map_question(const Stage *stage) {
    const tuss_gltf_info *info = &stage->source.info;
    return (tuss_question){TUSS_TOPIC_MAP,
                           .map_center = {(info->bounds_min[0] + info->bounds_max[0]) / 2,
                                          (info->bounds_min[2] + info->bounds_max[2]) / 2},
                           .map_size = 1.04 * scene_width(stage)};
}

typedef struct Shot {
    Stage *stage;
    size_t number; /* of the rig's view */
    uint32_t frame;
    tuss_view *view;
    tuss_inspector *inspector;
    Writer *writer;
    const char *path;
} Shot;

static bool draw(const Shot *shot, int frames) {
    for (int i = 0; i < frames; i++)
        if (tuss_renderer_draw(shot->stage->renderer, &shot->view, 1) != TUSS_OK ||
            tuss_device_wait(shot->stage->device) != TUSS_OK)
            return false;
    return true;
}

static bool ask(const Shot *shot, tuss_question question, const tuss_answer **answer) {
    return tuss_inspector_ask(shot->inspector, &question) == TUSS_OK && draw(shot, 1) &&
           tuss_inspector_take(shot->inspector, answer) == TUSS_OK;
}

static bool write_picture(const Shot *shot, const tuss_instruments *instruments) {
    bool shows_pyramid = instruments->coloring == TUSS_COLORING_PYRAMID;
    if (!draw(shot, instruments->is_frozen || shows_pyramid ? SETTLING_FRAMES : 0))
        return false;
    if (!shows_pyramid)
        tuss_view_reset_history(shot->view);
    tuss_view_desc desc = tuss_view_get(shot->view);
    void *pixels = draw(shot, 1) ? stage_read_view(shot->stage, shot->view, TUSS_OUTPUT_COLOR) : NULL;
    bool is_added =
        pixels &&
        writer_add_image(shot->writer, &(tuss_image){TUSS_OUTPUT_COLOR, desc.width, desc.height, pixels}, shot->path);
    free(pixels);
    return is_added;
}

static bool write_map(const Shot *shot) {
    const tuss_answer *answer;
    return draw(shot, SETTLING_FRAMES - 1) && ask(shot, instruments_map_question(shot->stage), &answer) &&
           writer_add_image(shot->writer, &(tuss_image){TUSS_OUTPUT_COLOR, TUSS_MAP_SIDE, TUSS_MAP_SIDE, answer->map},
                            shot->path);
}

static bool dump_frame(const Shot *shot, uint32_t frame, FILE *stream) {
    const tuss_answer *answer;
    if (!stage_aim(shot->stage, frame, true))
        return false;
    tuss_camera camera = tuss_view_get(shot->stage->rig.views[shot->number]).camera;
    return tuss_view_set_camera(shot->view, &camera) == TUSS_OK &&
           ask(shot, (tuss_question){TUSS_TOPIC_LISTS}, &answer) &&
           (dump_lists(stream, frame == shot->frame, frame, &answer->lists) ||
            console_fail(shot->stage->console, "out of memory for %s", shot->path));
}

/* With --temporal, the first of the two frames has history too. */
static bool write_lists(const Shot *shot) {
    char *text = NULL;
    size_t size;
    FILE *stream = text_stream_open(&text, &size);
    if (!stream)
        return console_fail(shot->stage->console, "out of memory for %s", shot->path);
    bool is_dumped = draw(shot, shot->stage->options->temporal) && dump_frame(shot, shot->frame, stream) &&
                     dump_frame(shot, shot->frame + 1, stream);
    is_dumped = fclose(stream) == 0 && is_dumped && writer_add_text(shot->writer, text, shot->path);
    free(text);
    return is_dumped && stage_aim(shot->stage, shot->frame, true);
}

bool instruments_write(Stage *stage, size_t view, uint32_t frame, unsigned show, Writer *writer, const char *path) {
    const Options *options = stage->options;
    Shot shot = {stage, view, frame, .writer = writer, .path = path};
    tuss_view_desc desc = tuss_view_get(stage->rig.views[view]);
    tuss_instruments instruments = {.frozen_camera = desc.camera};
    if (!instruments_choose(stage, show, frame, &instruments))
        return false;
    if (instruments.is_frozen && !options->freeze.name && !options->freeze.is_placed)
        desc.camera = instruments_onlooker(stage, &instruments.frozen_camera);
    desc.no_history = false;
    bool is_written = tuss_view_create(stage->scene, &desc, &shot.view) == TUSS_OK &&
                      tuss_inspector_create(stage->renderer, shot.view, &shot.inspector) == TUSS_OK &&
                      tuss_inspector_set(shot.inspector, &instruments) == TUSS_OK &&
                      (show == SHOW_LISTS ? write_lists(&shot)
                       : show == SHOW_MAP ? write_map(&shot)
                                          : write_picture(&shot, &instruments));
    tuss_inspector_destroy(shot.inspector);
    tuss_view_destroy(shot.view);
    return is_written;
}
