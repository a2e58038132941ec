/* The files that `render` writes: what goes where, and under what name for each frame and camera. */
#ifndef TOOL_OUTPUTS_H
#define TOOL_OUTPUTS_H

#include "tool/console.h"

#include <tussock/batch.h>

#define OUTPUT_LIMIT 16

/* What --show takes: any tuss_output, one of these, or SHOW_BOUNDS + a tuss_coloring. Instruments start at SHOW_LISTS.
 */
enum { SHOW_CAMERA = TUSS_OUTPUT_ID + 1, SHOW_NAMES, SHOW_LISTS, SHOW_MAP, SHOW_CULLING, SHOW_SURVIVORS, SHOW_BOUNDS };

typedef struct Output {
    const char *pattern;
    unsigned show;
    bool has_show;
} Output;

/* The counts go on past the limit, so that outputs_settle can refuse them. */
typedef struct Outputs {
    Output files[OUTPUT_LIMIT];
    size_t count;
    struct {
        unsigned show;
        size_t files_before;
    } shows[OUTPUT_LIMIT];
    size_t show_count;
} Outputs;

/* What tells one file of an output from the others. */
typedef struct Naming {
    uint32_t number;
    const char *camera; /* NULL without --cameras */
} Naming;

/* The word of --show; NULL past the last. */
const char *output_name(unsigned show);

void outputs_add_file(Outputs *outputs, const char *pattern);
void outputs_add_show(Outputs *outputs, unsigned show);

/* Gives each --show to its file and checks the names. Returns false, having said why, on wrong usage. */
bool outputs_settle(Console *console, Outputs *outputs, bool is_sequence);

/* The images that are asked for, as tuss_batch_draw takes them. */
uint32_t outputs_image_bits(const Outputs *outputs);

/* Whether the files look as if they can be written. */
bool outputs_check_folders(Console *console, const Outputs *outputs, Naming naming);

typedef struct Placeholders {
    bool has_number, has_camera;
} Placeholders;

Placeholders output_placeholders(const Output *output);

/* %d and %0Nd become the number, %s the camera if there is one, and %% a per cent sign; all else stands for itself. */
bool output_path(Console *console, const Output *output, Naming naming, char path[PATH_CAPACITY]);

/* In either case. `extension` is in lower case, with its dot. */
bool has_extension(const char *path, const char *extension);

#endif
