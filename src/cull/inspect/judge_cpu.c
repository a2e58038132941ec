/* Gives judge.h the memory of a device without compute, which has no depth pyramid either. */
#include "cull/inspect/inspect.h"

#include "cull/cpu_context.h"

#include <string.h>

static Notes notes_of(const Context *context, View view) {
    Notes notes = {0};
    if (view.instruments & (NOTES_BOUNDS | IS_SURVEY))
        memcpy(&notes, context->words + view.notes_at, sizeof notes);
    return notes;
}

static void put_outline(const Context *context, uint at, BoxOutline outline) {
    memcpy(context->words + at, &outline, sizeof outline);
}

static void put_finding(const Context *context, uint at, Finding finding) {
    memcpy(context->words + at, &finding, sizeof finding);
}

#include "cull/inspect/judge.h"

static uint32_t pixel_of(float place, uint32_t side) {
    return (uint32_t)clamped((place + 1) * 0.5f * (float)side, 0, (float)side - 1);
}

static DepthTest find_footprint(const View *view, const Projective *clip, Box box) {
    DepthTest found = {view->width - 1, view->height - 1};
    for (int i = 0; i < 8; i++) {
        float3 side = make3(i & 1 ? 1.0f : -1.0f, i & 2 ? 1.0f : -1.0f, i & 4 ? 1.0f : -1.0f);
        float3 corner = add3(xyz(box.center), mul3(side, xyz(box.extent)));
        float w = row_times_point(clip->w, corner);
        if (!(w > 0))
            return (DepthTest){0, 0, view->width - 1, view->height - 1, .nearest = 2};
        uint32_t x = pixel_of(row_times_point(clip->x, corner) / w, view->width);
        uint32_t y = pixel_of(row_times_point(clip->y, corner) / w, view->height);
        found = (DepthTest){MIN(found.first_x, x), MIN(found.first_y, y), MAX(found.last_x, x), MAX(found.last_y, y),
                            .nearest = larger(found.nearest, row_times_point(clip->z, corner) / w)};
    }
    return found;
}

void inspect_describe(Culler *culler, size_t place, Model bounds, Traits traits) {
    culler->cpu.suspects[place] = (Suspect){bounds, traits, true};
}

bool inspect_on_cpu(Culler *culler, Visible *visible) {
    Context context = context_of(culler);
    const View view = *culler_view(culler, visible->view);
    LodSubject subject = {visible->world_from_model, visible->stretch, visible->key,
                          *scene_model(culler->scene, visible->model_and_flags)};
    Suspect suspect = {subject.model, {visible->tint, visible->user_value, 0, UINT32_MAX}};
    size_t place = (size_t)(visible - culler->cpu.visibles.data) - culler->cpu.visibles.count;
    if (place < CELL_INSTANCES && culler->cpu.suspects[place].is_described) {
        suspect = culler->cpu.suspects[place];
        culler->cpu.suspects[place].is_described = false;
    }
    if (!(view.instruments & (SHOWS_VERDICTS | NOTES_BOUNDS | IS_SURVEY)))
        return true;

    Notes notes = notes_of(&context, view);
    Finding finding =
        finding_of(subject, suspect.bounds, suspect.traits, visible->id, visible->model_and_flags, culler->cpu.kind);
    if (!is_asked_about(view, notes, finding, subject.stretch))
        return false;
    View judge = as_judge(view, notes, *culler_view(culler, view.instruments >> JUDGE_SHIFT));
    Clipper clipper = clipper_for_model(judge, subject.world_from_model, subject.stretch, finding.sphere);
    finding.verdict = verdict_before_depth(judge, clipper, finding);
    finding.depths = view.instruments & NOTES_FINDINGS ? find_footprint(&judge, &clipper.clip_from_model, finding.box)
                                                       : (DepthTest){0};
    visible->tint =
        conclude(&context, view, notes, finding, subject, (Lod){visible->lod_pose, .progress = visible->fade});
    visible->model_and_flags &= ~INSTANCE_HIDDEN;
    if (visible->tint == NOT_DRAWN)
        visible->world_from_model = (Affine){0}; /* it keeps its place, where blending would find it */
    return visible->tint != NOT_DRAWN;
}

void inspect_cells_on_cpu(Producer *producer, Culler *culler, uint32_t page, CellRun run) {
    (void)producer;
    Context context = context_of(culler);
    const View view = *culler_view(culler, run.view);
    const Notes notes = notes_of(&context, view);
    const View judge = as_judge(view, notes, view);
    for (uint32_t i = 0; i < run.cell_count; i++) {
        Cell cell = culler->scene->pages.data[page].cell_groups.data[run.first_cell + i].box;
        if ((cell.flags & (CELL_LIVE | CELL_UNBOUNDED)) == CELL_LIVE)
            note_on_map(&context, view, notes, cell_volume(judge, cell), KIND_OF_CELLS,
                        is_cell_in_view(judge, cell) ? VERDICT_DRAWN : VERDICT_OUTSIDE);
    }
}
