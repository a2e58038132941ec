/* The views that the host draws, and what the renderer keeps for each. */
#ifndef RENDER_CAMERAS_H
#define RENDER_CAMERAS_H

#include "cull/view.h"

#include <tussock/renderer.h>

/* For the cluster path's antialiasing; see Temporal. */
typedef struct ColorHistory {
    GpuBuffer *memory;
    uint32_t width, height, entries;
    uint32_t stamp;               /* of the last frame */
    uint32_t frames;              /* or samples, that its colours are the mean of */
    uint64_t first_moves_edition; /* that it has followed */
    double eye[3];
    Projective clip_from_world;
} ColorHistory;

/* It belongs to its view. */
typedef struct Companion {
    tuss_view *cascades[TUSS_CASCADE_LIMIT];
    ColorHistory history, past_history; /* the second as it was before the last frame */
} Companion;

/* A view of this frame that has pixels. */
typedef struct Camera {
    tuss_view *view;
    Companion *companion;
    uint32_t x, y; /* in the frame's images */
    bool has_cut;

    /* It is drawn this many times, the last without jitter unless only colour is wanted. */
    uint32_t rounds;
    bool is_still;

    /* Its cascades lie in a block of the shadows' image, two to a row. */
    uint32_t cascade_count, cascade_size;
    uint32_t shadow_x, shadow_y;
    uint32_t first_cascade; /* a vector of the table of light */
    bool starts_group;      /* its cascades did not fit beside those of the cameras before it */
} Camera;

/* Cameras in a row, whose cascades share one image. */
typedef struct CameraGroup {
    Camera *first, *end;
} CameraGroup;

tuss_result cameras_check(const tuss_renderer *renderer, tuss_view *const *views, size_t count);

/* Checks the views, and gives those with pixels a Camera and a place. */
tuss_result cameras_place(tuss_renderer *renderer, tuss_view *const *views, size_t count);

/* Make a view, or all the frame's, forget a frame that has failed. The view has been placed in it. */
void camera_take_back(tuss_view *view);
void cameras_take_back(const tuss_renderer *renderer);

/* Notes the frame's views for reading. */
void cameras_remember(tuss_renderer *renderer, tuss_view *const *views, size_t count);

/* Puts the group's cameras that are drawn in a round on their canvas. Returns false if there are none. */
bool cameras_gather(tuss_renderer *renderer, CameraGroup group, uint32_t round);

#endif
