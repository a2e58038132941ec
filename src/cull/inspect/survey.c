/* Sets views up to be judged by another, and surveys: a view with its tests off, which gets every candidate of every
 * producer, and takes notes in place of drawing. */
#include "cull/inspect/inspect.h"

#include <string.h>

extern const GpuShader shader_map_cells;

/* Beside the cells, a map has room for this many patches. */
enum { MAP_PATCHES = 1 << 15 };

_Static_assert(sizeof(Notes) == NOTES_WORDS * sizeof(uint32_t) &&
                   sizeof(BoxOutline) == OUTLINE_WORDS * sizeof(uint32_t) &&
                   sizeof(Finding) == FINDING_WORDS * sizeof(uint32_t) &&
                   sizeof(tuss_tally) == TALLY_WORDS * sizeof(uint32_t),
               "notes are counted in words");
_Static_assert(TUSS_VERDICT_COUNT == VERDICT_COUNT && TUSS_COLORING_WEIGHT_SUM == COLORING_WEIGHT_SUM &&
                   TUSS_KIND_COUNT == KIND_OF_CELLS,
               "shaders know the API's numbers");

/* An onlooker has its judge's eye as its origin. With the judge's pixels and memory too, every producer gives it the
 * levels that the judge has. */
static void look_on(View *view, const View *judge, float lod_error) {
    const uint32_t recalling = VIEW_RECALLS_LOD | VIEW_FADES;
    view->flags &= ~(recalling | VIEW_KEEPS_LOD);
    view->flags |= VIEW_TAKES_ALL | (judge->triangle_budget == 0 ? judge->flags & recalling : 0);
    view->layer_mask = UINT32_MAX;
    view->pixel_growth = judge->pixel_growth;
    view->pixel_base = judge->pixel_base;
    view->least_pixel = judge->least_pixel;
    view->lod_error = MAX(judge->lod_error, judge->triangle_budget > 0 ? lod_error : 0);
    view->zoom = judge->zoom;
    view->inverse_zoom = judge->inverse_zoom;
    view->leader_pixels = extend(xyz(judge->leader_pixels), view->lod_error);
    view->lod_at = judge->lod_at;
    view->lod_entries = judge->lod_entries;
    view->lod_stamp = judge->lod_stamp;
    view->fade_step = judge->fade_step;
    view->first_cascade = judge->first_cascade;
    view->cascade_count = judge->cascade_count;
}

void inspect_attach(Culler *culler, const CullFrame *frame) {
    View *records = culler->views.records;
    culler->is_inspected = false;
    for (uint32_t i = 0; i < frame->view_count; i++) {
        const ViewInstruments *instruments = &frame->views[i].view->instruments;
        if (!instruments->are_on)
            continue;
        uint32_t judge = i;
        for (uint32_t other = 0; instruments->judge && other < frame->view_count; other++)
            judge = frame->views[other].view == instruments->judge ? other : judge;
        if (judge != i)
            look_on(&records[i], &records[judge], instruments->budgeted_error);
        uint32_t idle = frame->views[i].has_sequel || frame->untested ? NOTES_BOUNDS : 0;
        records[i].instruments = (instruments->bits & ~idle) | judge << JUDGE_SHIFT;
        records[i].notes_at = (uint32_t)instruments->notes.first;
        culler->is_inspected = true;
    }
}

tuss_result notes_open(Culler *culler, Notes notes, uint32_t entry_words, Range *words) {
    tuss_device *device = culler->scene->device;
    LodMemory *memory = &culler->scene->lod_memory;
    uint64_t room = device->limits.binding_bytes / sizeof(uint32_t) - memory->ranges.end;
    if (room < NOTES_WORDS + entry_words)
        return FAIL(&device->host, TUSS_ERROR_LIMIT, "the instruments' notes are past the device's binding limit");
    notes.capacity = (uint32_t)MIN(notes.capacity, (room - NOTES_WORDS) / entry_words);
    TRY(lod_memory_take(culler, NOTES_WORDS + (uint64_t)notes.capacity * entry_words, words));
    if (culler->is_on_cpu) {
        memcpy(memory->words.data + words->first, &notes, sizeof notes);
        return TUSS_OK;
    }
    return gpu_buffer_write(device, memory->buffer, words->first * sizeof(uint32_t), &notes, sizeof notes);
}

static void record_cells(Producer *producer, Culler *culler, const CullJob *job, CullParameters *parameters,
                         GpuArguments *arguments) {
    (void)producer;
    arguments->parameters = parameters;
    arguments->parameter_bytes = sizeof *parameters;
    arguments->bindings[CULL_BINDING_FIRST_FREE] = gpu_table_binding(&culler->scene->pages.data[job->page].cells);
    gpu_dispatch(culler->scene->device,
                 &(GpuDispatch){&shader_map_cells, *arguments, {MIN(job->run_count, CULL_MAX_GROUPS)}});
}

static tuss_result offer_all(Culler *surveyor, const CullSurvey *survey, Range words) {
    View view = *culler_view(survey->culler, survey->view);
    view.flags &= VIEW_FLIPPED | VIEW_RECALLS_LOD | VIEW_FADES;
    view.flags |= VIEW_TAKES_ALL;
    view.layer_mask = UINT32_MAX;
    view.instruments = survey->what;
    view.notes_at = (uint32_t)words.first;
    TRY(gpu_table_reserve(surveyor->scene->device, &surveyor->views, 1));
    *(View *)gpu_table_put(&surveyor->views, 0, 1) = view;

    surveyor->stored = stored_producer();
    if (survey->what == NOTES_MAP) {
        surveyor->stored.record = record_cells;
        surveyor->stored.cull_on_cpu = inspect_cells_on_cpu;
    }
    surveyor->pass_count = 1;
    surveyor->is_inspected = true;
    surveyor->uses_lod_memory = survey->culler->uses_lod_memory;
    CullFrame frame = *survey->frame;
    frame.views += survey->view;
    frame.view_count = 1;
    TRY(culler_prepare(surveyor, &frame));

    surveyor->pyramid = survey->culler->pyramid;
    culler_cull(surveyor, 0);
    surveyor->pyramid = NULL;
    return TUSS_OK;
}

tuss_result survey_record(Culler *surveyor, const CullSurvey *survey, Parcel *notes) {
    tuss_scene *scene = surveyor->scene;
    const View *judge = culler_view(survey->culler, survey->view);
    Notes header = survey->notes;
    header.judge_flags = judge->flags;
    header.judge_layers = judge->layer_mask;
    header.capacity = survey->what == NOTES_FINDINGS ? TUSS_EXPLANATION_LIMIT
                      : survey->what == NOTES_MAP    ? (uint32_t)(scene->slot_count / CELL_INSTANCES + MAP_PATCHES)
                                                     : 1;
    uint32_t entry_words = survey->what == NOTES_FINDINGS ? FINDING_WORDS
                           : survey->what == NOTES_MAP    ? MAP_ENTRY_WORDS
                                                          : CENSUS_COPIES * CENSUS_WORDS;
    Range words = {0};
    tuss_result result = notes_open(surveyor, header, entry_words, &words);
    if (result == TUSS_OK)
        result = offer_all(surveyor, survey, words);
    GpuRange bytes = {words.first * sizeof(uint32_t), words.count * sizeof(uint32_t)};
    if (result == TUSS_OK)
        result = surveyor->is_on_cpu
                     ? parcel_from_memory(scene->device, scene->lod_memory.words.data + words.first, bytes.size, notes)
                     : parcel_from_buffer(scene->device, scene->lod_memory.buffer, bytes, notes);
    ranges_give(&scene->lod_memory.ranges, words);
    return result;
}
