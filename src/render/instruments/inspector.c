/* An inspector's life and settings. */
#include "render/instruments/inspector.h"

#ifdef NDEBUG
#define FIRST_SELF_CHECK 0
#else
#define FIRST_SELF_CHECK TUSS_SELF_CHECK_DEFAULT
#endif

void instruments_create(tuss_renderer *renderer) {
    Instruments *instruments = &renderer->instruments;
    instruments->had_data = renderer->desc.data_outputs;
    instruments->check_sums.frames = instruments->frames_to_check = FIRST_SELF_CHECK;
    culler_create(&instruments->surveyor, renderer->scene, (CullerDesc){.is_survey = true});
}

static void free_images(tuss_renderer *renderer) {
    Instruments *instruments = &renderer->instruments;
    gpu_buffer_destroy(renderer->device, &instruments->outline_commands);
    gpu_buffer_destroy(renderer->device, &instruments->outlines);
    gpu_buffer_destroy(renderer->device, &instruments->overdraw_buffer);
    gpu_texture_destroy(renderer->device, &instruments->overdraw_image);
}

void instruments_destroy(tuss_renderer *renderer) {
    Instruments *instruments = &renderer->instruments;
    free_images(renderer);
    culler_destroy(&instruments->surveyor);
    self_check_free(renderer->device, &instruments->check);
    ARRAY_FREE(&renderer->device->host, instruments->inspectors);
    ARRAY_FREE(&renderer->device->host, instruments->views);
}

/* Lines are tested against an image of depths, which draw lists keep only with their data. */
static void settle_data_outputs(tuss_renderer *renderer) {
    const Instruments *instruments = &renderer->instruments;
    bool has_lists = renderer->desc.path == TUSS_PATH_LISTS;
    bool is_wanted = instruments->had_data;
    for (size_t i = 0; i < instruments->inspectors.count; i++) {
        const tuss_instruments *given = &instruments->inspectors.data[i]->instruments;
        is_wanted |=
            given->keeps_data || (has_lists && (given->shows_bounds || given->is_frozen || shows_probes(given)));
    }
    if (is_wanted == renderer->desc.data_outputs)
        return;
    renderer->desc.data_outputs = is_wanted;
    renderer->drawn.count = 0;
    gpu_texture_destroy(renderer->device, &renderer->images[PLANE_DEPTH]);
    gpu_texture_destroy(renderer->device, &renderer->images[PLANE_DATA]);
}

tuss_result tuss_inspector_create(tuss_renderer *renderer, tuss_view *view, tuss_inspector **inspector) {
    if (!renderer || !view || !inspector || view->scene != renderer->scene)
        return FAIL(renderer ? &renderer->device->host : NULL, TUSS_ERROR_ARGUMENT,
                    "inspector or view is NULL, or the view is of another scene");
    const tuss_host *host = &renderer->device->host;
    Instruments *instruments = &renderer->instruments;
    if (view->instruments.inspector)
        return FAIL(host, TUSS_ERROR_IN_USE, "the view has an inspector already");
    TRY(ARRAY_RESERVE(host, instruments->inspectors, instruments->inspectors.count + 1));
    tuss_inspector *self = host_allocate_zeroed(host, 1, sizeof *self);
    if (!self)
        return TUSS_ERROR_HOST_MEMORY;
    self->renderer = renderer;
    self->view = view;
    *inspector = view->instruments.inspector = instruments->inspectors.data[instruments->inspectors.count++] = self;
    return TUSS_OK;
}

void tuss_inspector_destroy(tuss_inspector *inspector) {
    if (!inspector)
        return;
    tuss_renderer *renderer = inspector->renderer;
    Instruments *instruments = &renderer->instruments;
    for (size_t i = 0; i < instruments->inspectors.count; i++)
        if (instruments->inspectors.data[i] == inspector)
            instruments->inspectors.data[i] = instruments->inspectors.data[--instruments->inspectors.count];
    settle_data_outputs(renderer);
    if (instruments->inspectors.count == 0)
        free_images(renderer);
    for (size_t i = 0; i < inspector->inquiry_count; i++)
        inquiry_free(renderer->device, &inspector->inquiries[i]);
    inquiry_free(renderer->device, &inspector->answered);
    inspector->view->instruments.inspector = NULL;
    tuss_view_destroy(inspector->frozen);
    host_free(&renderer->device->host, inspector->answer_memory);
    host_free(&renderer->device->host, inspector);
}

static tuss_result freeze(tuss_inspector *inspector, const tuss_camera *camera) {
    tuss_view_desc desc = inspector->view->desc;
    desc.camera = *camera;
    return inspector->frozen ? tuss_view_set(inspector->frozen, &desc)
                             : tuss_view_create(inspector->view->scene, &desc, &inspector->frozen);
}

tuss_result tuss_inspector_set(tuss_inspector *inspector, const tuss_instruments *instruments) {
    if (!inspector || !instruments)
        return FAIL(inspector ? &inspector->renderer->device->host : NULL, TUSS_ERROR_ARGUMENT, "instruments is NULL");
    const tuss_device *device = inspector->renderer->device;
    if ((unsigned)instruments->coloring >= TUSS_COLORING_COUNT)
        return FAIL(&device->host, TUSS_ERROR_ARGUMENT, "coloring is %d, which is no tuss_coloring",
                    (int)instruments->coloring);
    if (instruments->coloring == TUSS_COLORING_PYRAMID && !gpu_can(device, TUSS_CAPABILITY_COMPUTE))
        return FAIL(&device->host, TUSS_ERROR_UNSUPPORTED, "tier 3 has no depth pyramid to show");
    if (instruments->is_frozen) {
        TRY(freeze(inspector, &instruments->frozen_camera));
    } else {
        tuss_view_destroy(inspector->frozen);
        inspector->frozen = NULL;
    }
    inspector->instruments = *instruments;
    settle_data_outputs(inspector->renderer);
    return TUSS_OK;
}

tuss_instruments tuss_inspector_get(const tuss_inspector *inspector) {
    return inspector->instruments;
}
