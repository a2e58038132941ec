/* While the GPU draws one batch of views, the one before is handed to the writer's threads. */
#include "tool/commands.h"
#include "tool/instruments.h"
#include "tool/labels.h"
#include "tool/writer.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

typedef struct Shot {
    tuss_batch *batch;
    uint32_t frame;
    size_t first_view, view_count;
} Shot;

typedef struct Shoot {
    Stage *stage;
    Writer *writer;
    Shot drawing, drawn;
    uint64_t done; /* views, over all frames */
} Shoot;

enum { NUMBER_CAPACITY = 24 };

/* Without --frames, %d counts the cameras. One that has no name goes by its index, which is written to `digits`. */
static Naming naming_of(const Stage *stage, uint32_t frame, size_t view, char digits[NUMBER_CAPACITY]) {
    if (!stage->rig.cameras)
        return (Naming){frame};
    const char *name = stage->rig.cameras[view].name;
    snprintf(digits, NUMBER_CAPACITY, "%zu", view);
    return (Naming){stage->options->frames.count ? frame : (uint32_t)view, *name ? name : digits};
}

/* A name must stay in the folder that -o gives, and must not be taken for the index of a camera that has none. */
static bool check_camera_name(const Stage *stage, size_t view) {
    const Rig *rig = &stage->rig;
    const char *name = rig->cameras[view].name;
    const char *end = name;
    while (*end != '/' && !control_length(end))
        end++;
    if (*end || strcmp(name, ".") == 0 || strcmp(name, "..") == 0)
        return console_fail(stage->console, "%s: cameras[%zu].name is '%s', which cannot name a file; use %%d for %%s",
                            stage->options->cameras, view, name);
    char digits[NUMBER_CAPACITY];
    unsigned long other = strtoul(name, NULL, 10);
    if (other != view && other < rig->count && strcmp(name, naming_of(stage, 0, other, digits).camera) == 0)
        return console_fail(stage->console, "%s: cameras[%zu].name is '%s', which is what cameras[%lu] goes by",
                            stage->options->cameras, view, name, other);
    return true;
}

static bool check_camera_names(const Stage *stage) {
    const Options *options = stage->options;
    bool are_used = false;
    for (const Output *file = options->outputs.files; file < options->outputs.files + options->outputs.count; file++) {
        Placeholders has = output_placeholders(file);
        if (stage->rig.count > 1 && file->show != SHOW_NAMES && !has.has_camera &&
            (options->frames.count > 0 || !has.has_number))
            return console_fail(stage->console, "-o '%s': %zu cameras need %s in the name", file->pattern,
                                stage->rig.count, options->frames.count ? "%s" : "%s, %d or %04d");
        are_used |= has.has_camera;
    }
    for (size_t view = 0; are_used && view < stage->rig.count; view++)
        if (!check_camera_name(stage, view))
            return false;
    return true;
}

/* Before the slow work: the folders of every frame of the first camera, and of every camera in the first frame. */
static bool check_files(const Stage *stage) {
    const Options *options = stage->options;
    char digits[NUMBER_CAPACITY];
    if (stage->rig.cameras && !check_camera_names(stage))
        return false;
    for (size_t view = 0; view < stage->rig.count; view++)
        for (uint32_t i = 0; i == 0 || (view == 0 && i < options->frames.count); i++)
            if (!outputs_check_folders(stage->console, &options->outputs,
                                       naming_of(stage, options->frames.first + i, view, digits)))
                return false;
    return true;
}

/* Takes over the text. */
static bool write_label(const Shoot *shoot, char *text, const char *path) {
    bool is_added = text ? writer_add_text(shoot->writer, text, path)
                         : console_fail(shoot->stage->console, "out of memory for %s", path);
    free(text);
    return is_added;
}

static const char *camera_name(const Stage *stage, size_t view) {
    if (stage->rig.cameras)
        return stage->rig.cameras[view].name;
    return stage->flight.follows_scene ? source_camera_name(&stage->source, stage->flight.index) : "";
}

static bool write_file(const Shoot *shoot, const Shot *shot, size_t index, const Output *output) {
    const Stage *stage = shoot->stage;
    size_t number = shot->first_view + index;
    const tuss_view *view = stage->rig.views[number];
    char digits[NUMBER_CAPACITY];
    char path[PATH_CAPACITY];
    if (!output_path(stage->console, output, naming_of(stage, shot->frame, number, digits), path))
        return false;
    if (output->show >= SHOW_LISTS)
        return instruments_write(shoot->stage, number, shot->frame, output->show, shoot->writer, path);
    if (output->show == SHOW_NAMES)
        return write_label(shoot, label_ids(&stage->source), path);
    if (output->show == SHOW_CAMERA)
        return write_label(shoot, label_camera(view, camera_name(stage, number), shot->frame), path);
    tuss_view_desc desc = tuss_view_get(view);
    tuss_image image = {output->show, desc.width, desc.height, tuss_batch_get(shot->batch, index, output->show)};
    return writer_add_image(shoot->writer, &image, path);
}

/* Those of the outputs whose --show lies from `least` to `most`. */
static bool write_files(const Shoot *shoot, const Shot *shot, unsigned least, unsigned most) {
    const Outputs *outputs = &shoot->stage->options->outputs;
    for (size_t index = 0; index < shot->view_count; index++)
        for (const Output *output = outputs->files; output < outputs->files + outputs->count; output++)
            if (output->show >= least && output->show <= most && !write_file(shoot, shot, index, output))
                return false;
    return true;
}

static bool write_images(Shoot *shoot) {
    const Stage *stage = shoot->stage;
    if (tuss_batch_wait(shoot->drawn.batch) != TUSS_OK ||
        !write_files(shoot, &shoot->drawn, TUSS_OUTPUT_COLOR, TUSS_OUTPUT_ID))
        return false;
    shoot->done += shoot->drawn.view_count;
    console_progress(stage->console, "rendering", shoot->done, stage->flight.frames.count * stage->rig.count);
    return true;
}

/* A camera's label is written at once, since its view will have moved on by the time that the images arrive. */
static bool shoot_frame(Shoot *shoot, uint32_t frame) {
    const Stage *stage = shoot->stage;
    uint32_t images = outputs_image_bits(&stage->options->outputs);
    for (size_t first = 0; first < stage->rig.count; first += shoot->drawn.view_count) {
        Shot shot = {shoot->drawing.batch, frame, first, rig_group_size(&stage->rig, first)};
        if ((images && tuss_batch_draw(shot.batch, stage->rig.views + first, shot.view_count, images) != TUSS_OK) ||
            !rig_release_group(&stage->rig, stage->scene, first, shot.view_count) ||
            !write_files(shoot, &shot, SHOW_CAMERA, SHOW_CAMERA) || !write_files(shoot, &shot, SHOW_LISTS, UINT_MAX) ||
            !write_images(shoot))
            return false;
        shoot->drawing = shoot->drawn;
        shoot->drawn = shot;
    }
    return true;
}

/* With history, a frame depends on all before it. Drawing them from frame 0 makes any part of a film match the whole.
 */
static bool catch_up(const Shoot *shoot) {
    Stage *stage = shoot->stage;
    uint32_t end = stage->options->temporal ? stage->flight.frames.first : 0;
    for (uint32_t frame = 0; frame < end; frame++) {
        if (!stage_aim(stage, frame, true))
            return false;
        for (size_t first = 0, count; first < stage->rig.count; first += count) {
            count = rig_group_size(&stage->rig, first);
            if (tuss_batch_draw(shoot->drawing.batch, stage->rig.views + first, count, 0) != TUSS_OK)
                return false;
        }
        console_progress(stage->console, "catching up", frame + 1, end);
    }
    return true;
}

static bool shoot_all(Shoot *shoot) {
    Stage *stage = shoot->stage;
    Frames frames = stage->flight.frames;
    if (tuss_batch_create(stage->renderer, &shoot->drawing.batch) != TUSS_OK ||
        tuss_batch_create(stage->renderer, &shoot->drawn.batch) != TUSS_OK ||
        !write_files(shoot, &(Shot){.frame = frames.first, .view_count = 1}, SHOW_NAMES, SHOW_NAMES) ||
        !catch_up(shoot))
        return false;
    for (uint32_t frame = frames.first; frame < frames.first + frames.count; frame++)
        if (!stage_aim(stage, frame, stage->options->temporal) || !shoot_frame(shoot, frame))
            return false;
    return write_images(shoot);
}

static bool check_names_exist(const Stage *stage) {
    const Outputs *outputs = &stage->options->outputs;
    for (size_t i = 0; i < outputs->count; i++)
        if (outputs->files[i].show == SHOW_NAMES && !stage->source.gltf && !stage->source.world)
            return console_fail(stage->console, "--show names: %s has no nodes; only a glTF file or a world has",
                                stage->options->source);
    return true;
}

bool command_render(Stage *stage) {
    uint32_t images = outputs_image_bits(&stage->options->outputs);
    if (!check_files(stage) || !stage_open(stage, images > TUSS_OUTPUT_BIT(TUSS_OUTPUT_COLOR)) ||
        !check_names_exist(stage))
        return false;
    Shoot shoot = {stage, writer_open(stage->console)};
    if (!shoot.writer)
        return false;
    bool is_drawn = shoot_all(&shoot);
    tuss_batch_destroy(shoot.drawing.batch);
    tuss_batch_destroy(shoot.drawn.batch);
    return writer_close(shoot.writer) && is_drawn;
}
