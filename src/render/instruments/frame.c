/* Sets a frame's views up for their instruments, and once they are drawn, adds what lies over their pictures, what
 * answers their questions, and the self-check. */
#include "render/instruments/inspector.h"

#include "base/transform.h"

#include <string.h>

/* Lists are copied with room for this many times what was last visible, and then some. */
enum { GROWTH_ALLOWED = 4, SPARE_VISIBLES = 1 << 16 };

tuss_result instruments_add_views(tuss_renderer *renderer, tuss_view *const **views, size_t *count) {
    Instruments *instruments = &renderer->instruments;
    if (instruments->inspectors.count == 0)
        return TUSS_OK;
    TRY(cameras_check(renderer, *views, *count));
    TRY(ARRAY_RESERVE(&renderer->device->host, instruments->views, *count + instruments->inspectors.count));
    instruments->views.count = *count;
    for (size_t i = 0; i < *count; i++) {
        const tuss_inspector *inspector = (instruments->views.data[i] = (*views)[i])->instruments.inspector;
        if (!inspector || !inspector->frozen)
            continue;
        tuss_view_desc desc = inspector->view->desc;
        desc.camera = inspector->instruments.frozen_camera;
        TRY(tuss_view_set(inspector->frozen, &desc));
        instruments->views.data[instruments->views.count++] = inspector->frozen;
    }
    *views = instruments->views.data;
    *count = instruments->views.count;
    return TUSS_OK;
}

static const tuss_frame_stats *latest_stats(tuss_renderer *renderer) {
    for (size_t i = 0; i < GPU_FRAMES_IN_FLIGHT; i++)
        stats_collect(renderer, &renderer->pending[i], false);
    const tuss_frame_stats *latest = renderer->finished;
    for (size_t i = 0; i < STATS_KEPT; i++)
        latest = renderer->finished[i].frame > latest->frame ? &renderer->finished[i] : latest;
    return latest;
}

/* The onlooker moves to the frozen eye, and its own place becomes part of its projection. Both views then work on the
 * same numbers, so they agree on every verdict and level. */
static void move_to_frozen_eye(tuss_inspector *inspector) {
    tuss_view *view = inspector->view;
    Lens *own = &inspector->own_lens;
    own->desc = view->desc;
    memcpy(own->clip_from_view, view->clip_from_view, sizeof own->clip_from_view);
    memcpy(own->view_from_clip, view->view_from_clip, sizeof own->view_from_clip);

    const double *eye = inspector->instruments.frozen_camera.position;
    double basis[3][3];
    basis_from_rotation(own->desc.camera.rotation, basis);
    for (int row = 0; row < 4; row++)
        for (int axis = 0; axis < 3; axis++) {
            const double *clip = own->clip_from_view + row;
            double along = clip[0] * basis[0][axis] + clip[4] * basis[1][axis] + clip[8] * basis[2][axis];
            view->clip_from_view[4 * axis + row] = along;
            view->clip_from_view[12 + row] += along * (eye[axis] - own->desc.camera.position[axis]);
        }
    matrix_invert(view->clip_from_view, view->view_from_clip);
    view->desc.camera = (tuss_camera){{eye[0], eye[1], eye[2]}, .projection = TUSS_PROJECTION_MATRIX};
    view->desc.culling = TUSS_CULLING_FULL;
    view->desc.triangle_budget = 0;
    view->desc.shadows.off = true;
    view->instruments.judge = inspector->frozen;
    view->instruments.budgeted_error = latest_stats(inspector->renderer)->lod_error;
    inspector->frozen->instruments.is_judge = true;
}

static void put_back(tuss_inspector *inspector) {
    tuss_view *view = inspector->view;
    if (view->instruments.judge) {
        view->desc = inspector->own_lens.desc;
        memcpy(view->clip_from_view, inspector->own_lens.clip_from_view, sizeof view->clip_from_view);
        memcpy(view->view_from_clip, inspector->own_lens.view_from_clip, sizeof view->view_from_clip);
    }
    ranges_give(&view->scene->lod_memory.ranges, view->instruments.notes);
    view->instruments = (ViewInstruments){inspector};
}

static bool shows_anything(const tuss_instruments *given) {
    return given->coloring != TUSS_COLORING_NONE || given->shows_bounds || given->is_frozen;
}

static bool has_questions(const tuss_inspector *inspector) {
    return inspector->inquiry_count > 0 && inspector->inquiries[inspector->inquiry_count - 1].device_frame == 0;
}

static tuss_result switch_on(tuss_inspector *inspector, Camera *camera) {
    tuss_renderer *renderer = inspector->renderer;
    const tuss_instruments *given = &inspector->instruments;
    ViewInstruments *own = &inspector->view->instruments;
    /* Verifying compares with a frame in which nothing is culled. */
    bool hides = given->is_frozen && given->hides_culled && !renderer->keeps_depth;
    own->are_on = true;
    own->bits = (uint32_t)given->coloring | (given->is_frozen ? SHOWS_VERDICTS : 0) | (hides ? HIDES_CULLED : 0) |
                (given->shows_bounds ? NOTES_BOUNDS : 0);
    renderer->instruments.variant = INSTRUMENTED;
    renderer->instruments.counts_overdraw |= given->coloring == TUSS_COLORING_OVERDRAW;
    if (given->is_frozen) {
        move_to_frozen_eye(inspector);
        camera->has_cut = false;
    }
    Notes outlines = {OUTLINE_VERTICES, .capacity = TUSS_BOUNDS_LIMIT};
    return given->shows_bounds ? notes_open(&renderer->canvas.culler, outlines, OUTLINE_WORDS, &own->notes) : TUSS_OK;
}

/* Instruments work on what the frame's last round leaves, so their views are in every round. */
static void align_rounds(tuss_renderer *renderer) {
    Camera *end = renderer->cameras.data + renderer->cameras.count;
    uint32_t rounds = 1;
    for (Camera *camera = renderer->cameras.data; camera < end; camera++) {
        camera->is_still &= !camera->view->instruments.is_judge;
        rounds = MAX(rounds, camera->view->instruments.is_judge ? 1 : camera->rounds);
    }
    for (Camera *camera = renderer->cameras.data; camera < end; camera++) {
        const ViewInstruments *own = &camera->view->instruments;
        if (own->are_on || own->is_judge || (own->inspector && has_questions(own->inspector)))
            camera->rounds = rounds;
    }
}

static void collect_check(tuss_renderer *renderer) {
    Instruments *instruments = &renderer->instruments;
    if (instruments->check.device_frame == 0 ||
        !gpu_has_finished(renderer->device, instruments->check.device_frame, false))
        return;
    /* If memory runs out, that is logged and this check is lost. */
    self_check_compare(renderer->device, &instruments->check, &instruments->check_sums);
    self_check_free(renderer->device, &instruments->check);
}

/* The views take turns. The CPU's lists have keys only if a view is inspected. */
static void choose_checked_view(tuss_renderer *renderer) {
    Instruments *instruments = &renderer->instruments;
    collect_check(renderer);
    instruments->frames_to_check -= instruments->frames_to_check > 0;
    if (instruments->check_sums.frames == 0 || instruments->frames_to_check > 0 || instruments->check.device_frame != 0)
        return;
    tuss_view *view = renderer->cameras.data[instruments->check.turn % renderer->cameras.count].view;
    view = view->instruments.inspector ? inspector_subject(view->instruments.inspector) : view;
    view->instruments.are_on |= renderer->canvas.culler.is_on_cpu;
    instruments->checked = view;
}

tuss_result instruments_begin(tuss_renderer *renderer, bool untested) {
    Instruments *instruments = &renderer->instruments;
    if (!untested)
        choose_checked_view(renderer);
    if (instruments->inspectors.count == 0)
        return TUSS_OK;
    for (Camera *camera = renderer->cameras.data; camera < renderer->cameras.data + renderer->cameras.count; camera++) {
        tuss_inspector *inspector = camera->view->instruments.inspector;
        if (inspector && shows_anything(&inspector->instruments))
            TRY(switch_on(inspector, camera));
        else if (inspector && has_questions(inspector))
            camera->view->instruments.are_on |= renderer->canvas.culler.is_on_cpu;
    }
    align_rounds(renderer);
    return instruments->counts_overdraw ? overdraw_reserve(renderer) : TUSS_OK;
}

static bool find_on_canvas(const Canvas *canvas, const tuss_view *view, uint32_t *number) {
    for (*number = 0; *number < canvas->views.count; ++*number)
        if (canvas->views.data[*number].view == view)
            return true;
    return false;
}

static uint64_t most_visibles(tuss_renderer *renderer) {
    const tuss_frame_stats *stats = latest_stats(renderer);
    return stats->frame > 0 ? GROWTH_ALLOWED * stats->visible_instances + SPARE_VISIBLES : UINT64_MAX;
}

static tuss_result finish_view(tuss_inspector *inspector, const CullFrame *frame) {
    tuss_renderer *renderer = inspector->renderer;
    uint32_t view;
    uint32_t judge;
    if (!find_on_canvas(&renderer->canvas, inspector->view, &view) ||
        !find_on_canvas(&renderer->canvas, inspector_subject(inspector), &judge)) {
        if (!inspector->has_warned)
            host_log(&renderer->device->host, TUSS_LOG_WARNING,
                     "the frame's shadows take turns, and only the last views have instruments; draw fewer at once");
        inspector->has_warned = true;
        return TUSS_OK;
    }
    TRY(overlay_draw(inspector, view, judge));
    for (Inquiry *inquiry = inspector->inquiries; inquiry < inspector->inquiries + inspector->inquiry_count; inquiry++)
        if (inquiry->device_frame == 0)
            TRY(inquiry_record(renderer, frame, judge, most_visibles(renderer), inquiry));
    return TUSS_OK;
}

static tuss_result start_check(tuss_renderer *renderer, const CullFrame *frame) {
    Instruments *instruments = &renderer->instruments;
    uint32_t view;
    instruments->check.turn++;
    if (!find_on_canvas(&renderer->canvas, instruments->checked, &view))
        return TUSS_OK;
    instruments->check.frame = renderer->frame_count;
    instruments->frames_to_check = instruments->check_sums.frames;
    tuss_result result =
        self_check_record(&renderer->canvas.culler, frame, view, most_visibles(renderer), &instruments->check);
    result = result == TUSS_OK ? gpu_failure(renderer->device) : result;
    if (result != TUSS_OK)
        self_check_free(renderer->device, &instruments->check);
    return result;
}

static tuss_result finish(tuss_renderer *renderer) {
    Canvas *canvas = &renderer->canvas;
    canvas->views.count = canvas->culler.views.count; /* those of the last round, which are still in place */
    const CullFrame frame = {canvas->views.data, canvas->views.count, renderer->producers.data,
                             renderer->producers.count};
    gpu_group_begin(renderer->device, "instruments");
    gpu_mute_marks(renderer->device, true);
    for (size_t i = 0; i < renderer->cameras.count; i++) {
        tuss_inspector *inspector = renderer->cameras.data[i].view->instruments.inspector;
        if (inspector && (shows_anything(&inspector->instruments) || has_questions(inspector)))
            TRY(finish_view(inspector, &frame));
    }
    gpu_mute_marks(renderer->device, false);
    gpu_group_end(renderer->device);
    return renderer->instruments.checked ? start_check(renderer, &frame) : TUSS_OK;
}

tuss_result instruments_end(tuss_renderer *renderer, bool untested, tuss_result result) {
    Instruments *instruments = &renderer->instruments;
    if (instruments->inspectors.count == 0 && !instruments->checked)
        return result;
    if (result == TUSS_OK && !untested)
        result = finish(renderer);
    for (size_t i = 0; i < instruments->inspectors.count; i++)
        put_back(instruments->inspectors.data[i]);
    for (size_t i = 0; i < renderer->cameras.count; i++)
        renderer->cameras.data[i].view->instruments.are_on = false;
    instruments->variant = 0;
    instruments->counts_overdraw = false;
    instruments->checked = NULL;
    return result;
}

tuss_result tuss_renderer_set_self_check(tuss_renderer *renderer, uint32_t frames) {
    if (!renderer)
        return TUSS_ERROR_ARGUMENT;
    renderer->instruments.check_sums.frames = renderer->instruments.frames_to_check = frames;
    return TUSS_OK;
}

tuss_self_check tuss_renderer_get_self_check(tuss_renderer *renderer) {
    collect_check(renderer);
    return renderer->instruments.check_sums;
}
