/* One view's instruments, and its questions on their way to being answered. */
#ifndef RENDER_INSTRUMENTS_INSPECTOR_H
#define RENDER_INSTRUMENTS_INSPECTOR_H

#include "render/renderer.h"

typedef struct Inquiry {
    tuss_question question;
    uint64_t device_frame; /* 0 until a frame has had the view */
    uint64_t frame;
    View view;
    double view_from_clip[16];
    Parcel notes, dispatches;
    ListCopy lists;
} Inquiry;

/* What an onlooker gives up for the length of a frame. */
typedef struct Lens {
    tuss_view_desc desc;
    double clip_from_view[16], view_from_clip[16];
} Lens;

struct tuss_inspector {
    tuss_renderer *renderer;
    tuss_view *view;
    tuss_view *frozen; /* or NULL */
    tuss_instruments instruments;
    Lens own_lens;
    bool has_warned;

    Inquiry inquiries[TUSS_QUESTION_LIMIT]; /* the oldest first */
    size_t inquiry_count;

    Inquiry answered;
    tuss_answer answer;
    void *answer_memory;
};

/* The view that is culled. */
static inline tuss_view *inspector_subject(const tuss_inspector *inspector) {
    return inspector->frozen ? inspector->frozen : inspector->view;
}

static inline bool shows_probes(const tuss_instruments *given) {
    return given->coloring == TUSS_COLORING_PROBES || given->coloring == TUSS_COLORING_BLIND_PROBES;
}

/* overlay.c: `view` and `judge` are numbers on the cameras' canvas. */
tuss_result overdraw_reserve(tuss_renderer *renderer);
tuss_result overlay_draw(const tuss_inspector *inspector, uint32_t view, uint32_t judge);

/* questions.c */
tuss_result inquiry_record(tuss_renderer *renderer, const CullFrame *frame, uint32_t view, uint64_t most_visibles,
                           Inquiry *inquiry);
void inquiry_free(tuss_device *device, Inquiry *inquiry);

/* map.c: `pixels` has room for the whole square. */
float4 map_placement(const Inquiry *inquiry);
void map_paint(const View *view, const Notes *notes, uint8_t (*pixels)[4]);

/* legend.c */
void color_to_bytes(float3 color, uint8_t bytes[3]);

#endif
