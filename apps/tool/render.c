#include "tool/commands.h"

#include <stdlib.h>
#include <tussock/image.h>

static bool save(Stage *stage, const Output *output, uint32_t frame) {
    char path[PATH_MAX];
    if (!output_path(stage->console, output, frame, path))
        return false;
    void *pixels = stage_read(stage, output->show);
    tuss_image image = {output->show, stage->options->size[0], stage->options->size[1], pixels};
    bool saved = pixels && tuss_image_save(&stage->console->host, &image, path) == TUSS_OK;
    free(pixels);
    return saved;
}

static bool needs_data_outputs(const Outputs *outputs) {
    for (size_t i = 0; i < outputs->count; i++)
        if (outputs->files[i].show != TUSS_OUTPUT_COLOR)
            return true;
    return false;
}

bool command_render(Stage *stage) {
    const Options *options = stage->options;
    const Outputs *outputs = &options->outputs;
    for (uint32_t i = 0; i == 0 || i < options->frames.count; i++)
        if (!outputs_check_folders(stage->console, outputs, options->frames.first + i))
            return false;
    if (!stage_open(stage, needs_data_outputs(outputs)))
        return false;
    Frames frames = stage->flight.frames;
    for (uint32_t i = 0; i < frames.count; i++) {
        if (!stage_draw(stage, frames.first + i, options->temporal))
            return false;
        for (size_t k = 0; k < outputs->count; k++)
            if (!save(stage, &outputs->files[k], frames.first + i))
                return false;
        console_progress(stage->console, "rendering", i + 1, frames.count);
    }
    return true;
}
