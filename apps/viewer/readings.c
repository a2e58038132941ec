/* What comes back from the library: statistics, answers and pictures. No answer is ever waited for. */
#include "viewer/viewer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <tussock/image.h>

enum { NAME_CAPACITY = 32, DUMPED_FRAMES = 2 };

/* Each of these tests the whole scene again, so they are asked only so often. */
static const double watch_seconds[TUSS_TOPIC_LISTS] = {
    [TUSS_TOPIC_EXPLAIN] = 0.3, [TUSS_TOPIC_CENSUS] = 1, [TUSS_TOPIC_MAP] = 0.1};

void selection_clear(Viewer *viewer) {
    json_decref(viewer->selection.description);
    viewer->selection = (Selection){0};
}

/* The point tells it from others of its id, until its key is known. */
void selection_make(Viewer *viewer, const tuss_hit *hit) {
    selection_clear(viewer);
    if (!hit)
        return;
    viewer->selection = (Selection){true, .question = {TUSS_TOPIC_EXPLAIN, hit->id, .has_point = true}};
    memcpy(viewer->selection.question.point, hit->position, sizeof hit->position);
    viewer->readings.watches[TUSS_TOPIC_EXPLAIN].next_seconds = 0;
}

/* The first name in the working folder that is not taken. */
static void find_name(const char *ending, char name[NAME_CAPACITY]) {
    unsigned number = 1;
    do
        snprintf(name, NAME_CAPACITY, "tussock-%04u.%s", number++, ending);
    while (path_exists(name));
}

/* A file that cannot be written is no failure of the run. */
void screenshot_save(Viewer *viewer) {
    Stage *stage = viewer_stage(viewer);
    tuss_view_desc desc = tuss_view_get(stage->view);
    unsigned errors = viewer->console->errors;
    char name[NAME_CAPACITY];
    find_name("png", name);
    void *pixels = stage_read(stage, TUSS_OUTPUT_COLOR);
    if (pixels && tuss_image_save(&viewer->console->host,
                                  &(tuss_image){TUSS_OUTPUT_COLOR, desc.width, desc.height, pixels}, name) == TUSS_OK)
        notice_post(viewer, false, "Saved %s", name);
    free(pixels);
    viewer->console->errors = errors;
}

void readings_start_dump(Viewer *viewer) {
    Readings *readings = &viewer->readings;
    if (!readings->dump && (readings->dump = text_stream_open(&readings->dump_text, &readings->dump_size)))
        readings->dumps_to_ask = readings->dumps_to_take = DUMPED_FRAMES;
}

static void take_dump(Viewer *viewer, const tuss_answer *answer) {
    Readings *readings = &viewer->readings;
    bool is_first = readings->dumps_to_take-- == DUMPED_FRAMES;
    bool is_whole = dump_lists(readings->dump, is_first, (uint32_t)answer->frame, &answer->lists);
    if (is_first)
        return;
    unsigned errors = viewer->console->errors;
    char name[NAME_CAPACITY];
    find_name("json", name);
    if (fclose(readings->dump) != 0 || !is_whole)
        console_fail(viewer->console, "out of memory for %s", name);
    else if (tuss_file_save(&viewer->console->host, readings->dump_text, readings->dump_size, name) == TUSS_OK)
        notice_post(viewer, false, "Saved %s", name);
    free(readings->dump_text);
    readings->dump_text = NULL;
    readings->dump = NULL;
    viewer->console->errors = errors;
}

void readings_clear(Viewer *viewer) {
    Readings *readings = &viewer->readings;
    if (readings->dump) {
        fclose(readings->dump);
        free(readings->dump_text);
    }
    *readings = (Readings){.map_zoom = readings->map_zoom};
}

static bool watch(Viewer *viewer, bool is_wanted, tuss_question question) {
    Watch *watched = &viewer->readings.watches[question.topic];
    if (!is_wanted || watched->is_waiting || viewer->window.seconds < watched->next_seconds)
        return true;
    *watched = (Watch){true, viewer->window.seconds + watch_seconds[question.topic]};
    return tuss_inspector_ask(viewer->exhibit->inspector, &question) == TUSS_OK;
}

/* The nearer it is zoomed, the more it follows the camera that culls. */
static tuss_question map_question(const Viewer *viewer) {
    const Stage *stage = viewer_stage(viewer);
    tuss_question question = instruments_map_question(stage);
    tuss_camera camera =
        viewer->instruments.is_frozen ? viewer->instruments.frozen_camera : tuss_view_get(stage->view).camera;
    double room = question.map_size * (1 - 1 / viewer->readings.map_zoom) / 2;
    for (int i = 0; i < 2; i++)
        question.map_center[i] += fmax(fmin(camera.position[2 * i] - question.map_center[i], room), -room);
    question.map_size /= viewer->readings.map_zoom;
    return question;
}

bool readings_ask(Viewer *viewer) {
    Readings *readings = &viewer->readings;
    if (readings->dumps_to_ask > 0) {
        readings->dumps_to_ask--;
        if (tuss_inspector_ask(viewer->exhibit->inspector, &(tuss_question){TUSS_TOPIC_LISTS}) != TUSS_OK)
            return false;
    }
    return watch(viewer, viewer->selection.is_made, viewer->selection.question) &&
           watch(viewer, readings->wants_census && readings->frame_count > 0, (tuss_question){TUSS_TOPIC_CENSUS}) &&
           watch(viewer, viewer->shows_map, map_question(viewer));
}

/* Of those whose bounds hold the point, the one that was drawn and has it nearest to its middle. */
static const tuss_explanation *find_meant(const tuss_answer *answer) {
    const tuss_explanation *best = answer->explanations;
    double least = INFINITY;
    for (const tuss_explanation *each = best; each < answer->explanations + answer->explanation_count; each++) {
        double center[3];
        explanation_sphere(each, center);
        const double *point = answer->question.point;
        double away = hypot(hypot(center[0] - point[0], center[1] - point[1]), center[2] - point[2]);
        best = each->verdict == answer->explanations->verdict && away < least ? each : best;
        least = best == each ? away : least;
    }
    return best;
}

/* What moves may have left the point, and a patch may have been split. */
static void take_explanation(Viewer *viewer, const tuss_answer *answer) {
    Selection *selection = &viewer->selection;
    tuss_question *question = &selection->question;
    if (!selection->is_made || answer->question.id != question->id || answer->question.has_key != question->has_key ||
        answer->question.point[0] != question->point[0])
        return;
    if (answer->explanation_count == 0 && !question->has_key && !question->has_point) {
        selection_clear(viewer);
    } else if (answer->explanation_count == 0) {
        question->has_point = question->has_key;
        question->has_key = false;
    } else {
        selection->explanation = *find_meant(answer);
        selection->is_known = question->has_key = true;
        question->has_point = false;
        question->key = selection->explanation.key;
        json_decref(selection->description);
        selection->description = explanation_describe(viewer_stage(viewer), &selection->explanation);
    }
}

static void take_answer(Viewer *viewer, const tuss_answer *answer) {
    Readings *readings = &viewer->readings;
    tuss_topic topic = answer->question.topic;
    if (topic == TUSS_TOPIC_LISTS) {
        take_dump(viewer, answer);
        return;
    }
    readings->watches[topic].is_waiting = false;
    readings->has_census |= topic == TUSS_TOPIC_CENSUS;
    readings->has_map |= topic == TUSS_TOPIC_MAP;
    if (topic == TUSS_TOPIC_EXPLAIN)
        take_explanation(viewer, answer);
    else if (topic == TUSS_TOPIC_CENSUS)
        memcpy(readings->census, answer->census, sizeof readings->census);
    else
        ui_set_image(viewer->ui, answer->map);
}

bool readings_take(Viewer *viewer) {
    Readings *readings = &viewer->readings;
    double seconds = viewer->window.input.seconds;
    readings->frame_seconds +=
        (seconds - readings->frame_seconds) * fmin(fmax(0.05, 4 * fmax(seconds, readings->frame_seconds)), 1);
    tuss_frame_stats stats;
    while (tuss_renderer_take_stats(viewer_stage(viewer)->renderer, &stats))
        readings->frames[readings->frame_count++ % GRAPH_FRAMES] = stats;
    for (;;) {
        const tuss_answer *answer;
        if (tuss_inspector_take(viewer->exhibit->inspector, &answer) != TUSS_OK)
            return false;
        if (!answer)
            return true;
        take_answer(viewer, answer);
    }
}
