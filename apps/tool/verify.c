#include "tool/commands.h"
#include "tool/report.h"
#include "tool/shots.h"

#include <inttypes.h>

typedef struct Findings {
    tuss_verification sum;
    uint32_t different_frames;
    uint32_t first_different_frame;
    bool stopped_early;
} Findings;

static bool verify_views(Stage *stage, size_t first, size_t count, Findings *findings) {
    tuss_verification found;
    if (tuss_renderer_verify(stage->renderer, stage->rig.views + first, count, &found) != TUSS_OK)
        return false;
    findings->sum.pixels += found.pixels;
    findings->sum.samples += found.samples;
    findings->sum.casters_culled += found.casters_culled;
    findings->sum.casters_unculled += found.casters_unculled;
    findings->sum.different_depths += found.different_depths;
    findings->sum.different_ids += found.different_ids;
    findings->sum.instances_culled += found.instances_culled;
    findings->sum.instances_unculled += found.instances_unculled;
    return true;
}

static bool verify_frame(Stage *stage, uint32_t frame, Findings *findings) {
    if (!(stage->options->seed ? shots_aim(stage, frame) : stage_aim(stage, frame, !stage->options->cut)))
        return false;
    uint64_t before = findings->sum.different_depths;
    for (size_t first = 0, count; first < stage->rig.count; first += count) {
        count = rig_group_size(&stage->rig, first);
        if (!verify_views(stage, first, count, findings))
            return false;
    }
    if (findings->sum.different_depths > before && findings->different_frames++ == 0)
        findings->first_different_frame = frame;
    return true;
}

static json_t *describe(const Stage *stage, const Findings *findings) {
    uint32_t count = stage->flight.frames.count;
    json_t *report = report_begin(stage);
    put(&report, "stopped_early", json_boolean(findings->stopped_early));
    put_number(&report, "drawn_with_culling", (double)findings->sum.instances_culled / count);
    put_number(&report, "drawn_without_culling", (double)findings->sum.instances_unculled / count);
    put_number(&report, "casters_with_culling", (double)findings->sum.casters_culled / count);
    put_number(&report, "casters_without_culling", (double)findings->sum.casters_unculled / count);
    put_count(&report, "pixels", findings->sum.pixels);
    put_count(&report, "samples", findings->sum.samples);
    put_count(&report, "different_ids", findings->sum.different_ids);
    put_count(&report, "different_depths", findings->sum.different_depths);
    put_count(&report, "different_frames", findings->different_frames);
    put(&report, "identical", json_boolean(findings->different_frames == 0));
    return report;
}

bool command_verify(Stage *stage) {
    double start = seconds_now();
    double limit = stage->options->time_limit;
    if (!stage_open(stage, true))
        return false;
    Frames frames = stage->flight.frames;
    Findings findings = {0};
    for (uint32_t i = 0; i < frames.count && !findings.stopped_early; i++) {
        if (!verify_frame(stage, frames.first + i, &findings))
            return false;
        stage->flight.frames.count = i + 1;
        findings.stopped_early = limit > 0 && i + 1 < frames.count && seconds_now() - start > limit;
        console_progress(stage->console, "verifying", findings.stopped_early ? frames.count : i + 1, frames.count);
    }
    if (!report_print(stage, describe(stage, &findings)))
        return false;
    return findings.different_frames == 0 ||
           console_fail(stage->console, "culling changed the depth of %" PRIu64 " pixels, first in frame %u",
                        findings.sum.different_depths, findings.first_different_frame);
}
