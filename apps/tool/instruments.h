/* The instruments, as `render --show` and `info --explain` give them. Functions that return false have said why. */
#ifndef TOOL_INSTRUMENTS_H
#define TOOL_INSTRUMENTS_H

#include "tool/report.h"
#include "tool/writer.h"

#include <tussock/instruments.h>

/* What --show and the options ask for. It leaves the frozen camera alone, unless --freeze gives one. */
bool instruments_choose(const Stage *stage, unsigned show, uint32_t frame, tuss_instruments *instruments);

/* A place behind and above a camera, from which to look at its frustum. */
tuss_camera instruments_onlooker(const Stage *stage, const tuss_camera *frozen);

/* For a map that holds the whole scene. */
tuss_question instruments_map_question(const Stage *stage);

/* Writes one of the rig's views as an instrument shows it. The stage is aimed at `frame`, and stays so. */
bool instruments_write(Stage *stage, size_t view, uint32_t frame, unsigned show, Writer *writer, const char *path);

/* explain.c */
/* Its bounding sphere in the world. Returns the radius. */
double explanation_sphere(const tuss_explanation *told, double center[3]);
json_t *explanation_describe(const Stage *stage, const tuss_explanation *told);
bool command_explain(Stage *stage);

/* dump.c: writes the first of two frames, or the second. It returns false if the stream has failed. */
bool dump_lists(FILE *stream, bool is_first, uint32_t frame, const tuss_lists *lists);

#endif
