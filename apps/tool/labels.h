/* The JSON files that go with images. Each function gives a text for the caller to free, or NULL without memory. */
#ifndef TOOL_LABELS_H
#define TOOL_LABELS_H

#include "tool/source.h"

/* A view's pose and projection, in the conventions of glTF and of OpenCV. */
char *label_camera(const tuss_view *view, const char *name, uint32_t frame);

/* The node behind each run of ids. */
char *label_ids(const Source *source);

#endif
