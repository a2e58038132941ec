/* Questions about a frame: what each has the frame bring back, and the answer that is made of that. */
#include "render/instruments/inspector.h"

#include "render/clusters/clusters.h"

#include <stdlib.h>
#include <string.h>

static tuss_result check_question(const tuss_host *host, const tuss_question *question) {
    if ((unsigned)question->topic > TUSS_TOPIC_LISTS)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "topic is %d, which is no tuss_topic", (int)question->topic);
    const double places[] = {question->point[0], question->point[1], question->point[2], question->map_center[0],
                             question->map_center[1]};
    for (size_t i = 0; i < COUNT_OF(places); i++)
        if (!(fabs(places[i]) <= 2 * TUSS_WORLD_LIMIT))
            return FAIL(host, TUSS_ERROR_ARGUMENT, "%s has %g, which is outside the world",
                        i < 3 ? "point" : "map_center", places[i]);
    if (question->map_size != 0 && !(question->map_size >= 1e-9 && question->map_size <= 1e18))
        return FAIL(host, TUSS_ERROR_ARGUMENT, "map_size is %g, but must be 0, or from 1e-9 to 1e18",
                    question->map_size);
    return TUSS_OK;
}

tuss_result tuss_inspector_ask(tuss_inspector *inspector, const tuss_question *question) {
    if (!inspector || !question)
        return FAIL(inspector ? &inspector->renderer->device->host : NULL, TUSS_ERROR_ARGUMENT, "question is NULL");
    const tuss_host *host = &inspector->renderer->device->host;
    TRY(check_question(host, question));
    if (inspector->inquiry_count == TUSS_QUESTION_LIMIT)
        return FAIL(host, TUSS_ERROR_LIMIT, "%d answers are waiting to be taken, which is the limit",
                    TUSS_QUESTION_LIMIT);
    inspector->inquiries[inspector->inquiry_count++] = (Inquiry){*question};
    return TUSS_OK;
}

static Notes notes_for(const Inquiry *inquiry) {
    const tuss_question *question = &inquiry->question;
    if (question->topic == TUSS_TOPIC_MAP)
        return (Notes){.point = map_placement(inquiry)};
    double eye[3];
    view_point_in_world(&inquiry->view, make3(0, 0, 0), eye);
    const double *point = question->point;
    return (Notes){.id = question->id,
                   .key = question->key,
                   .has_key = question->has_key,
                   .has_point = question->has_point,
                   .point = {(float)(point[0] - eye[0]), (float)(point[1] - eye[1]), (float)(point[2] - eye[2])}};
}

static tuss_result record(tuss_renderer *renderer, const CullFrame *frame, uint32_t view, uint64_t most_visibles,
                          Inquiry *inquiry) {
    static const uint32_t surveys[] = {
        [TUSS_TOPIC_EXPLAIN] = NOTES_FINDINGS, [TUSS_TOPIC_CENSUS] = NOTES_CENSUS, [TUSS_TOPIC_MAP] = NOTES_MAP};
    const Culler *culler = &renderer->canvas.culler;
    tuss_topic topic = inquiry->question.topic;
    if (topic == TUSS_TOPIC_LISTS && renderer->desc.path == TUSS_PATH_CLUSTERS)
        TRY(parcel_from_buffer(renderer->device, workspace_of(renderer, &renderer->canvas)->counts,
                               (GpuRange){0, CULL_MAX_PASSES * sizeof(ClusterCounts)}, &inquiry->dispatches));
    if (topic == TUSS_TOPIC_LISTS)
        return list_copy_record(culler, view, UINT64_MAX, &inquiry->lists);
    if (topic == TUSS_TOPIC_EXPLAIN)
        TRY(list_copy_record(culler, view, most_visibles, &inquiry->lists));
    return survey_record(&renderer->instruments.surveyor,
                         &(CullSurvey){culler, frame, view, surveys[topic], notes_for(inquiry)}, &inquiry->notes);
}

tuss_result inquiry_record(tuss_renderer *renderer, const CullFrame *frame, uint32_t view, uint64_t most_visibles,
                           Inquiry *inquiry) {
    inquiry->frame = renderer->frame_count;
    inquiry->view = *culler_view(&renderer->canvas.culler, view);
    memcpy(inquiry->view_from_clip, frame->views[view].view->view_from_clip, sizeof inquiry->view_from_clip);
    tuss_result result = record(renderer, frame, view, most_visibles, inquiry);
    result = result == TUSS_OK ? gpu_failure(renderer->device) : result;
    if (result == TUSS_OK)
        inquiry->device_frame = renderer->device->frame;
    else
        inquiry_free(renderer->device, inquiry);
    return result;
}

void inquiry_free(tuss_device *device, Inquiry *inquiry) {
    parcel_free(device, &inquiry->notes);
    parcel_free(device, &inquiry->dispatches);
    list_copy_free(device, &inquiry->lists);
}

static float metres_of(const Inquiry *inquiry, float depth) {
    const double *inverse = inquiry->view_from_clip;
    double at = MIN(depth, 1);
    return depth > 0 ? (float)(-(inverse[10] * at + inverse[14]) / (inverse[11] * at + inverse[15])) : INFINITY;
}

static void describe_record(const View *view, const Finding *finding, tuss_explanation *told) {
    const float4 rows[3] = {finding->world_from_model.x, finding->world_from_model.y, finding->world_from_model.z};
    for (int row = 0; row < 3; row++) {
        told->world_from_model[row] = rows[row].x;
        told->world_from_model[4 + row] = rows[row].y;
        told->world_from_model[8 + row] = rows[row].z;
    }
    view_point_in_world(view, make3(rows[0].w, rows[1].w, rows[2].w), &told->world_from_model[12]);
    told->world_from_model[15] = 1;

    float3 tint = unpack_tint(finding->traits.tint);
    float4 low = sub4(finding->box.center, finding->box.extent);
    float4 high = add4(finding->box.center, finding->box.extent);
    const Traits *traits = &finding->traits;
    told->traits = (tuss_traits){{tint.x, tint.y, tint.z}, traits->user_value, traits->draw_distance, traits->layers};
    told->box = (tuss_box){{low.x, low.y, low.z}, {high.x, high.y, high.z}};
    memcpy(told->sphere, &finding->sphere, sizeof told->sphere);
}

static tuss_explanation explain(const Inquiry *inquiry, const Finding *finding) {
    const DepthTest *depths = &finding->depths;
    tuss_explanation told = {
        .kind = (tuss_kind)finding->kind,
        .id = finding->id,
        .key = finding->key,
        .model = finding->model_and_flags & INSTANCE_MODEL_MASK,
        .flags = (finding->model_and_flags & INSTANCE_USER_FLAGS) >> INSTANCE_MODEL_BITS,
        .verdict = (tuss_verdict)finding->verdict,
        .pass = inquiry->lists.is_whole ? TUSS_PASS_NONE : TUSS_PASS_UNKNOWN,
        .is_depth_tested = depths->is_made,
        .allowed_error = finding->detail.allowed_error,
        .level_error = finding->detail.level_error,
        .level = finding->detail.level,
        .level_count = finding->detail.level_count,
        .triangles = finding->detail.triangles,
        .fade = finding->fade,
    };
    describe_record(&inquiry->view, finding, &told);
    if (finding->verdict != VERDICT_OUTSIDE) {
        told.rect = (tuss_rect){depths->first_x, depths->first_y, depths->last_x - depths->first_x + 1,
                                depths->last_y - depths->first_y + 1};
        told.nearest = metres_of(inquiry, depths->nearest);
    }
    if (depths->is_made) {
        told.pyramid_level = depths->level;
        told.farthest = metres_of(inquiry, depths->farthest);
    }
    return told;
}

static int compare_explanations(const void *first, const void *second) {
    const tuss_explanation *a = first;
    const tuss_explanation *b = second;
    if (a->verdict != b->verdict)
        return a->verdict < b->verdict ? -1 : 1;
    return (a->key > b->key) - (a->key < b->key);
}

static void answer_explain(const Inquiry *inquiry, const Notes *notes, tuss_explanation *told, tuss_answer *answer) {
    const ListCopy *lists = &inquiry->lists;
    for (size_t i = 0; i < notes->entry_count; i++)
        told[i] = explain(inquiry, (const Finding *)(notes + 1) + i);
    for (const tuss_listed *listed = lists->listed.data; listed < lists->listed.data + lists->listed.count; listed++)
        for (size_t i = 0; listed->id == notes->id && i < notes->entry_count; i++)
            told[i].pass = told[i].key == listed->key ? (int)listed->pass : told[i].pass;
    qsort(told, notes->entry_count, sizeof *told, compare_explanations);
    answer->explanations = told;
    answer->explanation_count = notes->entry_count;
    answer->matches = notes->offered;
}

static void answer_census(const Notes *notes, tuss_answer *answer) {
    const uint32_t *words = (const uint32_t *)(notes + 1);
    for (size_t copy = 0; copy < CENSUS_COPIES; copy++)
        for (size_t kind = 0; kind < TUSS_KIND_COUNT; kind++)
            for (size_t verdict = 0; verdict < TUSS_VERDICT_COUNT; verdict++) {
                tuss_tally *tally = &answer->census[kind][verdict];
                uint64_t *const sums[] = {&tally->instances, &tally->full_triangles, &tally->full_vertices,
                                          &tally->triangles, &tally->vertices};
                for (size_t i = 0; i < COUNT_OF(sums); i++, words += 2)
                    *sums[i] += (uint64_t)words[1] << 32 | words[0];
            }
}

static void answer_lists(const ListCopy *lists, const ClusterCounts *counts, tuss_dispatch *dispatches,
                         tuss_answer *answer) {
    answer->lists = (tuss_lists){lists->pass_count, lists->listed.data,  lists->commands.data,  lists->items.data,
                                 dispatches,        lists->listed.count, lists->commands.count, lists->items.count};
    for (uint32_t pass = 0; counts && pass < lists->pass_count; pass++) {
        const struct {
            const char *name;
            WorkCount work;
        } queues[] = {{"spans", counts[pass].spans},
                      {"compute clusters", counts[pass].compute_draws},
                      {"hardware clusters", counts[pass].hardware_draws},
                      {"spilled instances", counts[pass].spills},
                      {"tiles", counts[pass].tiles}};
        for (size_t i = 0; i < COUNT_OF(queues); i++) {
            WorkCount work = queues[i].work;
            dispatches[answer->lists.dispatch_count++] =
                (tuss_dispatch){pass, queues[i].name, {work.groups_x, work.groups_y, work.groups_z}, work.count};
        }
        dispatches[answer->lists.dispatch_count - 1].count = counts[pass].tile_total;
    }
}

/* Room for any one answer. */
typedef union AnswerMemory {
    tuss_explanation explanations[TUSS_EXPLANATION_LIMIT];
    uint8_t map[TUSS_MAP_SIDE * TUSS_MAP_SIDE][4];
    tuss_dispatch dispatches[CULL_MAX_PASSES * sizeof(ClusterCounts) / sizeof(WorkCount)];
} AnswerMemory;

tuss_result tuss_inspector_take(tuss_inspector *inspector, const tuss_answer **answer) {
    if (!inspector || !answer)
        return FAIL(inspector ? &inspector->renderer->device->host : NULL, TUSS_ERROR_ARGUMENT, "answer is NULL");
    tuss_device *device = inspector->renderer->device;
    Inquiry *oldest = inspector->inquiries;
    *answer = NULL;
    if (inspector->inquiry_count == 0 || oldest->device_frame == 0 ||
        !gpu_has_finished(device, oldest->device_frame, false))
        return TUSS_OK;
    if (!inspector->answer_memory &&
        !(inspector->answer_memory = host_allocate(&device->host, 1, sizeof(AnswerMemory))))
        return TUSS_ERROR_HOST_MEMORY;
    const Notes *notes = parcel_open(device, &oldest->notes);
    const ClusterCounts *dispatches = parcel_open(device, &oldest->dispatches);
    TRY(gpu_take_failure(device));
    TRY(list_copy_unpack(device, &oldest->lists));

    Inquiry *inquiry = &inspector->answered;
    inquiry_free(device, inquiry);
    *inquiry = *oldest;
    memmove(oldest, oldest + 1, --inspector->inquiry_count * sizeof *oldest);
    AnswerMemory *memory = inspector->answer_memory;
    tuss_answer *made = &inspector->answer;
    *made = (tuss_answer){inquiry->question, inquiry->frame};
    if (inquiry->question.topic == TUSS_TOPIC_EXPLAIN) {
        answer_explain(inquiry, notes, memory->explanations, made);
    } else if (inquiry->question.topic == TUSS_TOPIC_CENSUS) {
        answer_census(notes, made);
    } else if (inquiry->question.topic == TUSS_TOPIC_MAP) {
        map_paint(&inquiry->view, notes, memory->map);
        made->map = memory->map[0];
    } else {
        answer_lists(&inquiry->lists, dispatches, memory->dispatches, made);
    }
    *answer = made;
    return TUSS_OK;
}
