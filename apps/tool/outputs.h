/* The files that `render` writes: which image goes where, and under what name in each frame. */
#ifndef TOOL_OUTPUTS_H
#define TOOL_OUTPUTS_H

#include "tool/console.h"

#include <limits.h>
#include <tussock/renderer.h>

#define OUTPUT_LIMIT 16

typedef struct Output {
    const char *pattern;
    tuss_output show;
    bool has_show;
} Output;

/* The counts go on past the limit, so that outputs_settle can refuse them. */
typedef struct Outputs {
    Output files[OUTPUT_LIMIT];
    size_t count;
    struct {
        tuss_output show;
        size_t files_before;
    } shows[OUTPUT_LIMIT];
    size_t show_count;
} Outputs;

/* The words of --show, by tuss_output. */
extern const char *const output_names[];

void outputs_add_file(Outputs *outputs, const char *pattern);
void outputs_add_show(Outputs *outputs, tuss_output show);

/* Gives each --show to its file and checks the names. Returns false, having said why, on wrong usage. */
bool outputs_settle(Console *console, Outputs *outputs, bool is_sequence);

/* Whether the frame's files look as if they can be written. */
bool outputs_check_folders(Console *console, const Outputs *outputs, uint32_t frame);

/* %d and %0Nd become the frame's number and %% a per cent sign; all else stands for itself. */
bool output_path(Console *console, const Output *output, uint32_t frame, char path[PATH_MAX]);

#endif
