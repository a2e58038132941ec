/* `info --explain`: all that has one id, as the GPU saw it. */
#include "tool/instruments.h"

#include <math.h>
#include <tussock/probes.h>

/* Without --frames, the camera stands for this many, after which what it draws no longer changes. */
enum { STILL_FRAMES = 3 };

static json_t *numbers_of(const double *numbers, size_t count) {
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        append(&array, isfinite(numbers[i]) ? json_real(numbers[i] + 0.0) : json_null());
    return array;
}

static json_t *triple_of(const float values[3]) {
    return numbers_of((const double[]){values[0], values[1], values[2]}, 3);
}

double explanation_sphere(const tuss_explanation *told, double center[3]) {
    const double *matrix = told->world_from_model;
    double stretch = 0;
    for (int i = 0; i < 3; i++) {
        center[i] = matrix[i] * told->sphere[0] + matrix[4 + i] * told->sphere[1] + matrix[8 + i] * told->sphere[2] +
                    matrix[12 + i];
        stretch = fmax(stretch, hypot(hypot(matrix[4 * i], matrix[4 * i + 1]), matrix[4 * i + 2]));
    }
    return stretch * told->sphere[3];
}

static const char *reason_for(const tuss_explanation *told) {
    static const char *const reasons[TUSS_VERDICT_COUNT] = {
        [TUSS_VERDICT_DRAWN] = "its bounds are in the frustum, and are not tested against the pyramid",
        [TUSS_VERDICT_OUTSIDE] = "its bounds lie outside the frustum",
        [TUSS_VERDICT_HIDDEN] = "its bounds lie behind all that is drawn under its rectangle",
        [TUSS_VERDICT_TOO_FAR] = "it is farther away than its draw distance",
        [TUSS_VERDICT_LEFT_OUT] = "its flags or its layers leave it out of this view",
        [TUSS_VERDICT_VANISHED] = "its level of detail has no triangles",
    };
    if (told->verdict == TUSS_VERDICT_DRAWN && told->pass == TUSS_PASS_NONE)
        return "it passes its own tests, but is in no list: its cell was culled, or the library has a fault";
    if (told->verdict == TUSS_VERDICT_DRAWN && told->is_depth_tested)
        return "its bounds reach in front of the farthest depth under its rectangle";
    if (told->verdict == TUSS_VERDICT_HIDDEN && told->pass >= 0)
        return "it was drawn before the pyramid that hides it was made";
    return reasons[told->verdict];
}

static json_t *describe_record(const tuss_explanation *told) {
    static const char *const flag_names[] = {"always visible", "skips occlusion", "casts no shadow",
                                             "receives no shadow", "hidden"};
    json_t *flags = json_array();
    for (size_t bit = 0; bit < sizeof flag_names / sizeof *flag_names; bit++)
        if (told->flags & 1u << bit)
            append(&flags, text_value(flag_names[bit]));
    json_t *record = json_object();
    put_count(&record, "key", told->key);
    put_count(&record, "model", told->model);
    put(&record, "position", numbers_of(told->world_from_model + 12, 3));
    put(&record, "x_axis", numbers_of(told->world_from_model, 3));
    put(&record, "y_axis", numbers_of(told->world_from_model + 4, 3));
    put(&record, "z_axis", numbers_of(told->world_from_model + 8, 3));
    put(&record, "flags", flags);
    put(&record, "tint", triple_of(told->traits.tint));
    put_count(&record, "layers", told->traits.layers);
    put_number(&record, "draw_distance", told->traits.draw_distance > 0 ? told->traits.draw_distance : INFINITY);
    put_count(&record, "user_value", told->traits.user_value);
    return record;
}

static json_t *describe_bounds(const tuss_explanation *told) {
    json_t *bounds = json_object();
    put(&bounds, "min", triple_of(told->box.min));
    put(&bounds, "max", triple_of(told->box.max));
    put(&bounds, "center", triple_of(told->sphere));
    put_number(&bounds, "radius", told->sphere[3]);
    return bounds;
}

static json_t *describe_occlusion(const tuss_explanation *told) {
    const tuss_rect *rect = &told->rect;
    bool is_in_view = rect->width > 0;
    json_t *occlusion = json_object();
    put(&occlusion, "rectangle",
        is_in_view ? json_pack("[iiii]", (int)rect->x, (int)rect->y, (int)rect->width, (int)rect->height)
                   : json_null());
    put(&occlusion, "tested", json_boolean(told->is_depth_tested));
    put(&occlusion, "pyramid_level", told->is_depth_tested ? json_integer(told->pyramid_level) : json_null());
    put_number(&occlusion, "nearest_m", is_in_view ? told->nearest : NAN);
    put_number(&occlusion, "farthest_under_m", told->is_depth_tested ? told->farthest : NAN);
    return occlusion;
}

static json_t *describe_lod(const tuss_explanation *told) {
    json_t *lod = json_object();
    put_count(&lod, "level", told->level);
    put_count(&lod, "levels", told->level_count);
    put_number(&lod, "error", told->level_error);
    put_number(&lod, "allowed_error", told->allowed_error);
    put_count(&lod, "triangles", told->triangles);
    put_number(&lod, "fade", told->fade);
    return lod;
}

/* Those that light a face that looks up, in the middle of its bounds. */
static json_t *describe_probes(const tuss_probes *probes, const tuss_explanation *told) {
    double center[3];
    explanation_sphere(told, center);
    tuss_probe_sample sample = tuss_probes_sample(probes, center, (const float[]){0, 1, 0});
    json_t *list = json_array();
    for (uint32_t i = 0; i < sample.count && i < TUSS_PROBE_SAMPLE_LIMIT; i++) {
        tuss_probe probe = {0};
        tuss_probes_get(probes, sample.indices[i], &probe);
        json_t *entry = json_object();
        put_count(&entry, "index", sample.indices[i]);
        put_number(&entry, "weight", sample.weights[i]);
        put(&entry, "position", numbers_of(probe.position, 3));
        append(&list, entry);
    }
    json_t *described = json_object();
    put_number(&described, "share", sample.share);
    put_number(&described, "darkness", sample.darkness);
    put(&described, "near", list);
    return described;
}

json_t *explanation_describe(const Stage *stage, const tuss_explanation *told) {
    const tuss_probes *probes = tuss_renderer_get_probes(stage->renderer);
    json_t *entry = json_object();
    put_text(&entry, "kind", tuss_kind_name(told->kind));
    put_text(&entry, "verdict", tuss_verdict_swatch(told->verdict).label);
    put_text(&entry, "because", reason_for(told));
    put(&entry, "pass", told->pass >= 0 ? json_integer(told->pass) : json_null());
    put(&entry, "occlusion", describe_occlusion(told));
    put(&entry, "lod", describe_lod(told));
    put(&entry, "bounds", describe_bounds(told));
    put(&entry, "record", describe_record(told));
    put(&entry, "probes", probes ? describe_probes(probes, told) : json_null());
    return entry;
}

static bool print_answer(const Stage *stage, uint32_t frame, const tuss_answer *answer) {
    uint32_t id = answer->question.id;
    if (answer->matches == 0)
        return console_fail(stage->console,
                            "--explain %u: nothing in %s has that id; 'render --show id' shows those that there are",
                            id, stage->options->source);
    tuss_gltf_origin origin = source_find_origin(&stage->source, id);
    json_t *instances = json_array();
    for (size_t i = 0; i < answer->explanation_count; i++)
        append(&instances, explanation_describe(stage, &answer->explanations[i]));
    json_t *report = json_object();
    put_text(&report, "scene", stage->options->source);
    put_count(&report, "frame", frame);
    put_count(&report, "id", id);
    put_text(&report, "name", origin.count > 0 ? origin.name : "");
    put_count(&report, "matches", answer->matches);
    put(&report, "instances", instances);
    return report_print(stage, report);
}

static bool explain(Stage *stage, tuss_inspector *inspector) {
    Frames frames = stage->flight.frames;
    uint32_t last = frames.first + frames.count - 1;
    uint32_t count = frames.count > 1 ? frames.count : STILL_FRAMES;
    for (uint32_t i = 0; i + 1 < count; i++)
        if (!stage_draw(stage, frames.count > 1 ? frames.first + i : last, true))
            return false;
    const tuss_answer *answer;
    return tuss_inspector_ask(inspector, &(tuss_question){TUSS_TOPIC_EXPLAIN, (uint32_t)stage->options->explained}) ==
               TUSS_OK &&
           stage_draw(stage, last, true) && tuss_device_wait(stage->device) == TUSS_OK &&
           tuss_inspector_take(inspector, &answer) == TUSS_OK && print_answer(stage, last, answer);
}

bool command_explain(Stage *stage) {
    tuss_inspector *inspector = NULL;
    bool is_done = stage_open(stage, false) &&
                   tuss_inspector_create(stage->renderer, stage->view, &inspector) == TUSS_OK &&
                   explain(stage, inspector);
    tuss_inspector_destroy(inspector);
    return is_done;
}
