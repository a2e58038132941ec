#include "tool/commands.h"
#include "tool/quality.h"
#include "tool/report.h"

#include <stdlib.h>
#include <tussock/stats.h>

enum { WARM_UP_FRAMES = 20 };
#define WARM_UP_SECONDS 1.0 /* a GPU that idled through the load needs this long to raise its clock */

typedef struct Timing {
    tuss_frame_stats sum;
    uint64_t draw_calls, dispatches; /* their sums outgrow the members of `sum` */
    double *gpu_ms;                  /* of each frame */
    uint32_t count;
    uint32_t worst;   /* an index into `gpu_ms` */
    uint32_t untimed; /* frames that warmed up */

    tuss_batch *batches[2]; /* they take turns, if there are many views or images to copy */
    double seconds;         /* by the clock, for all frames */
} Timing;

static void add_frame(Timing *timing, const tuss_frame_stats *frame) {
    timing->gpu_ms[timing->count] = frame->gpu_ms;
    if (frame->gpu_ms > timing->gpu_ms[timing->worst])
        timing->worst = timing->count;
    timing->count++;
    timing->draw_calls += frame->draw_calls;
    timing->dispatches += frame->dispatches;
    tuss_frame_stats *sum = &timing->sum;
    sum->gpu_ms += frame->gpu_ms;
    sum->visibility_ms += frame->visibility_ms;
    sum->cpu_ms += frame->cpu_ms;
    for (int i = 0; i < TUSS_STAGE_COUNT; i++)
        sum->stage_ms[i] += frame->stage_ms[i];
    sum->tested_instances += frame->tested_instances;
    sum->early_instances += frame->early_instances;
    sum->visible_instances += frame->visible_instances;
    sum->lod_error += frame->lod_error;
    sum->is_over_budget |= frame->is_over_budget;
    sum->missed_parts += frame->missed_parts;
    sum->clusters += frame->clusters;
    sum->triangles += frame->triangles;
    sum->shadow_instances += frame->shadow_instances;
    sum->shadow_triangles += frame->shadow_triangles;
}

static void take_finished_frames(Stage *stage, Timing *timing) {
    tuss_frame_stats frame;
    while (timing->count < stage->flight.frames.count && tuss_renderer_take_stats(stage->renderer, &frame))
        if (frame.frame >= timing->untimed)
            add_frame(timing, &frame);
}

static bool draw(Stage *stage, const Timing *timing, uint32_t frame, uint32_t turn) {
    if (!timing->batches[0])
        return stage_draw(stage, frame, !stage->options->cut);
    return stage_aim(stage, frame, !stage->options->cut) &&
           tuss_batch_draw(timing->batches[turn % 2], stage->rig.views, stage->rig.count,
                           outputs_image_bits(&stage->options->outputs)) == TUSS_OK &&
           (turn == 0 || tuss_batch_wait(timing->batches[(turn + 1) % 2]) == TUSS_OK);
}

static bool warm_up(Stage *stage, Timing *timing) {
    double length = tuss_device_get_info(stage->device)->is_software ? 0 : WARM_UP_SECONDS;
    double end = 0;
    while (timing->untimed < WARM_UP_FRAMES || seconds_now() < end) {
        if (!draw(stage, timing, stage->flight.frames.first, timing->untimed++))
            return false;
        end = timing->untimed == WARM_UP_FRAMES ? seconds_now() + length : end;
        take_finished_frames(stage, timing);
    }
    return true;
}

/* Nothing waits for the latest frame, so that the GPU is as busy as in a game. The clock starts while the GPU still has
 * some of the warming up to do, which counts against it. */
static bool fly(Stage *stage, Timing *timing) {
    Frames frames = stage->flight.frames;
    uint32_t total = timing->untimed + frames.count;
    double start = seconds_now();
    for (uint32_t i = 0; i < frames.count; i++) {
        if (!draw(stage, timing, frames.first + i, timing->untimed + i))
            return false;
        take_finished_frames(stage, timing);
        console_progress(stage->console, "timing", i + 1, frames.count);
    }
    if (tuss_device_wait(stage->device) != TUSS_OK ||
        (timing->batches[0] && tuss_batch_wait(timing->batches[(total - 1) % 2]) != TUSS_OK))
        return false;
    timing->seconds = seconds_now() - start;
    take_finished_frames(stage, timing);
    return timing->count == frames.count ||
           console_fail(stage->console, "only %u of %u frames were timed", timing->count, frames.count);
}

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Sorts the frames' times. The percentile is by nearest rank. */
static void put_times(json_t **report, Timing *timing, uint32_t first_frame) {
    const tuss_frame_stats *sum = &timing->sum;
    uint32_t count = timing->count;
    qsort(timing->gpu_ms, count, sizeof *timing->gpu_ms, compare_doubles);
    json_t *gpu = json_object();
    put_number(&gpu, "mean", sum->gpu_ms / count);
    put_number(&gpu, "p95", timing->gpu_ms[(count * 95 + 99) / 100 - 1]);
    put_number(&gpu, "max", timing->gpu_ms[count - 1]);
    put(report, "gpu_ms", gpu);
    put_count(report, "worst_frame", first_frame + timing->worst);
    json_t *cpu = json_object();
    put_number(&cpu, "mean", sum->cpu_ms / count);
    put(report, "cpu_ms", cpu);
    put_number(report, "visibility_ms", sum->visibility_ms / count);
    json_t *stages = json_object();
    for (tuss_stage each = 0; each < TUSS_STAGE_COUNT; each++)
        put_number(&stages, tuss_stage_name(each), sum->stage_ms[each] / count);
    put(report, "stages_ms", stages);
}

static void put_counts(json_t **report, const Timing *timing) {
    const tuss_frame_stats *sum = &timing->sum;
    put_number(report, "draw_calls", (double)timing->draw_calls / timing->count);
    put_number(report, "dispatches", (double)timing->dispatches / timing->count);
    put_number(report, "tested_instances", (double)sum->tested_instances / timing->count);
    put_number(report, "early_instances", (double)sum->early_instances / timing->count);
    put_number(report, "visible_instances", (double)sum->visible_instances / timing->count);
    put_number(report, "missed_parts", (double)sum->missed_parts / timing->count);
    put_number(report, "lod_error_in_force", sum->lod_error / (double)timing->count);
    put(report, "over_budget", json_boolean(sum->is_over_budget));
    put_number(report, "clusters", (double)sum->clusters / timing->count);
    put_number(report, "triangles", (double)sum->triangles / timing->count);
    put_number(report, "shadow_instances", (double)sum->shadow_instances / timing->count);
    put_number(report, "shadow_triangles", (double)sum->shadow_triangles / timing->count);
}

static void put_memory(json_t **report, const Stage *stage) {
    tuss_memory_stats stats = tuss_device_get_memory(stage->device);
    put_count(report, "gpu_bytes", stats.total);
    json_t *memory = json_object();
    put_count(&memory, "instances", stats.instances);
    put_count(&memory, "models", stats.models);
    put_count(&memory, "materials", stats.materials);
    put_count(&memory, "lists", stats.lists);
    put_count(&memory, "images", stats.images);
    put_count(&memory, "total", stats.total);
    put(report, "memory", memory);
    put_number(report, "bytes_per_instance", (double)stats.instances / (double)stage->source.info.instances);
}

/* Normals are a data output, which would slow the timed frames, so the scene is loaded again. */
static bool put_quality(json_t **report, Stage *stage) {
    if (!stage_load(stage, true))
        return false;
    Frames frames = stage->flight.frames;
    const uint32_t chosen[3] = {frames.first, frames.first + frames.count / 2, frames.first + frames.count - 1};
    json_t *list = json_array();
    bool measured = true;
    for (int i = 0; i < 3 && measured; i++) {
        if (i > 0 && chosen[i] == chosen[i - 1])
            continue;
        Quality quality = {0};
        measured = quality_measure(stage, chosen[i], &quality);
        json_t *entry = json_object();
        put_count(&entry, "frame", chosen[i]);
        put_number(&entry, "moved_percent", quality.moved_percent);
        put_number(&entry, "normal_degrees", quality.normal_degrees);
        append(&list, entry);
    }
    put(report, "quality", list);
    return measured;
}

static bool create_batches(const Stage *stage, Timing *timing) {
    if (!stage->rig.is_own && stage->options->outputs.show_count == 0)
        return true;
    return tuss_batch_create(stage->renderer, &timing->batches[0]) == TUSS_OK &&
           tuss_batch_create(stage->renderer, &timing->batches[1]) == TUSS_OK;
}

static void destroy_batches(Timing *timing) {
    for (int i = 0; i < 2; i++) {
        tuss_batch_destroy(timing->batches[i]);
        timing->batches[i] = NULL;
    }
}

static bool report_timing(Stage *stage, Timing *timing) {
    json_t *report = report_begin(stage);
    put_times(&report, timing, stage->flight.frames.first);
    put_number(&report, "views_per_second", (double)stage->rig.count * timing->count / timing->seconds);
    put_counts(&report, timing);
    put_memory(&report, stage);
    put_number(&report, "load_s", stage->load_seconds);
    destroy_batches(timing);
    if (!stage->options->quality || put_quality(&report, stage))
        return report_print(stage, report);
    json_decref(report);
    return false;
}

bool command_bench(Stage *stage) {
    if (!stage_open(stage, outputs_image_bits(&stage->options->outputs) > TUSS_OUTPUT_BIT(TUSS_OUTPUT_COLOR)))
        return false;
    Timing timing = {.gpu_ms = calloc(stage->flight.frames.count, sizeof *timing.gpu_ms)};
    if (!timing.gpu_ms)
        return console_fail(stage->console, "out of memory for the times of %u frames", stage->flight.frames.count);
    bool done = create_batches(stage, &timing) && warm_up(stage, &timing) && fly(stage, &timing) &&
                report_timing(stage, &timing);
    destroy_batches(&timing);
    free(timing.gpu_ms);
    return done;
}
