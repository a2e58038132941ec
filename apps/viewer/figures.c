/* The panel of figures: times, what is left at each step of culling, and memory. */
#include "viewer/viewer.h"

#include <math.h>
#include <stdlib.h>

/* Times are the mean of so many frames, so that they can be read. */
enum { MEAN_FRAMES = 20 };

static const uint8_t stage_colors[][3] = {{150, 155, 165}, {240, 200, 70},  {245, 145, 60},  {235, 90, 80},
                                          {220, 110, 200}, {90, 150, 240},  {70, 205, 215},  {120, 200, 100},
                                          {140, 120, 230}, {200, 215, 140}, {230, 170, 170}, {60, 160, 140},
                                          {180, 130, 80},  {170, 205, 245}, {235, 235, 235}, {110, 130, 60}};

_Static_assert(TUSS_STAGE_COUNT <= sizeof stage_colors / sizeof *stage_colors, "each stage has a colour");

/* `age` is 0 for the latest. */
static const tuss_frame_stats *frame_of(const Readings *readings, uint64_t age) {
    static const tuss_frame_stats none;
    return age < readings->frame_count ? &readings->frames[(readings->frame_count - 1 - age) % GRAPH_FRAMES] : &none;
}

static void count_cell(uint64_t count) {
    static const char units[] = "kMGTPE";
    double shown = (double)count;
    size_t unit = 0;
    for (shown /= 1000; shown >= 999.5; unit++)
        shown /= 1000;
    ui_cell();
    if (count < 10000)
        ui_right_text(UI_PLAIN, "%u", (unsigned)count);
    else
        ui_right_text(UI_PLAIN, "%.3g %c", shown, units[unit]);
}

static void head_row(const char *label) {
    ui_cell();
    ui_text(UI_DIM, "%s", label);
}

static int compare_floats(const void *first, const void *second) {
    return (*(const float *)first > *(const float *)second) - (*(const float *)first < *(const float *)second);
}

/* The top is a round number above nearly all frames, so that one slow frame does not flatten the rest. */
static void show_graph(const Readings *readings) {
    float values[GRAPH_FRAMES][TUSS_STAGE_COUNT];
    float totals[GRAPH_FRAMES];
    for (size_t i = 0; i < GRAPH_FRAMES; i++) {
        const tuss_frame_stats *frame = frame_of(readings, GRAPH_FRAMES - 1 - i);
        for (size_t stage = 0; stage < TUSS_STAGE_COUNT; stage++)
            values[i][stage] = (float)frame->stage_ms[stage];
        totals[i] = (float)frame->gpu_ms;
    }
    qsort(totals, GRAPH_FRAMES, sizeof *totals, compare_floats);
    float usual = fmaxf(1.25f * totals[GRAPH_FRAMES - 1 - (readings->frame_count > 8 ? 4 : 0)], 0.01f);
    float decade = powf(10, floorf(log10f(usual)));
    float top = decade * (usual > 5 * decade ? 10.0f : usual > 2 * decade ? 5.0f : 2.0f);
    ui_stacked_graph(values[0], GRAPH_FRAMES, TUSS_STAGE_COUNT, stage_colors, top);
}

static void show_times(const Readings *readings) {
    tuss_frame_stats mean = {0};
    uint64_t count = 0;
    for (double total = 0; count < MEAN_FRAMES && count < readings->frame_count && total < 500; count++)
        total += frame_of(readings, count)->gpu_ms;
    for (uint64_t age = 0; age < count; age++) {
        const tuss_frame_stats *frame = frame_of(readings, age);
        mean.gpu_ms += frame->gpu_ms / (double)count;
        mean.cpu_ms += frame->cpu_ms / (double)count;
        for (size_t stage = 0; stage < TUSS_STAGE_COUNT; stage++)
            mean.stage_ms[stage] += frame->stage_ms[stage] / (double)count;
    }
    ui_text(UI_PLAIN, "GPU %.2f ms    CPU %.2f ms    %.*f fps", mean.gpu_ms, mean.cpu_ms,
            readings->frame_seconds > 0.1 ? 1 : 0, readings->frame_seconds > 0 ? 1 / readings->frame_seconds : 0);
    show_graph(readings);
    if (!ui_begin_table("stages", 4, 2))
        return;
    for (tuss_stage stage = 0; stage < TUSS_STAGE_COUNT; stage++) {
        if (mean.stage_ms[stage] <= 0)
            continue;
        ui_cell();
        ui_swatch(stage_colors[stage]);
        ui_text(UI_DIM, "%s", tuss_stage_name(stage));
        ui_cell();
        ui_right_text(UI_PLAIN, "%.2f ", mean.stage_ms[stage]);
    }
    ui_end_table();
}

/* `verdicts` has a bit for each that counts. */
static tuss_tally sum_census(const Readings *readings, uint32_t verdicts) {
    tuss_tally sum = {0};
    for (size_t i = 0; i < TUSS_KIND_COUNT * TUSS_VERDICT_COUNT; i++) {
        const tuss_tally *tally = &readings->census[i / TUSS_VERDICT_COUNT][i % TUSS_VERDICT_COUNT];
        if (verdicts & 1u << i % TUSS_VERDICT_COUNT)
            sum = (tuss_tally){sum.instances + tally->instances, sum.full_triangles + tally->full_triangles,
                               sum.full_vertices + tally->full_vertices, sum.triangles + tally->triangles,
                               sum.vertices + tally->vertices};
    }
    return sum;
}

static void show_steps(const Readings *readings) {
    const uint32_t drawn = 1u << TUSS_VERDICT_DRAWN;
    const uint32_t seen = drawn | 1u << TUSS_VERDICT_VANISHED;
    const uint32_t in_frustum = seen | 1u << TUSS_VERDICT_HIDDEN;
    const struct {
        const char *label, *hint;
        uint32_t verdicts;
    } steps[] = {
        {"all", "The whole scene at full detail, with this view's patches and plants", UINT32_MAX},
        {"wanted", "Less what flags, layers and draw distances leave out", in_frustum | 1u << TUSS_VERDICT_OUTSIDE},
        {"in frustum", "Less what is outside the frustum", in_frustum},
        {"not hidden", "Less what is behind the depth pyramid", seen},
        {"at LOD", "At the levels of detail that were chosen, before clusters are culled", drawn}};
    if (!ui_begin_table("steps", 4, 4))
        return;
    ui_cell();
    for (size_t i = 0; i < 3; i++) {
        ui_cell();
        ui_right_text(UI_DIM, "%s", (const char *[]){"instances", "triangles", "vertices"}[i]);
    }
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        tuss_tally sum = sum_census(readings, steps[i].verdicts);
        head_row(steps[i].label);
        ui_hint(steps[i].hint);
        count_cell(sum.instances);
        count_cell(steps[i].verdicts == drawn ? sum.triangles : sum.full_triangles);
        count_cell(steps[i].verdicts == drawn ? sum.vertices : sum.full_vertices);
    }
    head_row("rasterised");
    ui_hint("What the frame itself counted; while culling is frozen, for both cameras");
    count_cell(frame_of(readings, 0)->visible_instances);
    count_cell(frame_of(readings, 0)->triangles);
    ui_end_table();
}

static void show_counts(const Readings *readings) {
    const tuss_frame_stats *frame = frame_of(readings, 0);
    const struct {
        const char *label;
        uint64_t count;
    } counts[] = {{"patches", readings->census[TUSS_KIND_PATCH][TUSS_VERDICT_DRAWN].instances},
                  {"clusters", frame->clusters},
                  {"early", frame->early_instances},
                  {"casters", frame->shadow_instances},
                  {"draw calls", frame->draw_calls},
                  {"dispatches", frame->dispatches}};
    if (!ui_begin_table("counts", 4, 2))
        return;
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        head_row(counts[i].label);
        count_cell(counts[i].count);
    }
    ui_end_table();
}

static void show_memory(const tuss_device *device) {
    tuss_memory_stats memory = tuss_device_get_memory(device);
    const char *const labels[] = {"instances", "models", "materials", "lists", "images", "in all"};
    const uint64_t bytes[] = {memory.instances, memory.models, memory.materials,
                              memory.lists,     memory.images, memory.total};
    if (!ui_begin_table("memory", 4, 2))
        return;
    for (size_t i = 0; i < sizeof bytes / sizeof *bytes; i++) {
        head_row(labels[i]);
        ui_cell();
        ui_right_text(UI_PLAIN, "%.1f", (double)bytes[i] / (1 << 20));
    }
    ui_end_table();
}

void figures_show(Viewer *viewer) {
    const tuss_device_info *device = tuss_device_get_info(viewer->screen->device);
    const UiInput *input = &viewer->window.input;
    Readings *readings = &viewer->readings;
    ui_begin_panel((UiPanel){"Figures", {0, 0}, 22});
    ui_text(UI_ACCENT, "%s", device->name);
    ui_hint(device->driver);
    ui_text(UI_DIM, "Tier %d, %s, %u x %u", device->tier,
            path_names[tuss_renderer_get(viewer_stage(viewer)->renderer).path], input->width, input->height);
    if (ui_section("Time", true))
        show_times(readings);
    readings->wants_census = ui_section("Culling", true);
    ui_hint("While this is open, the whole scene is counted once a second");
    if (readings->wants_census) {
        show_steps(readings);
        ui_gap();
        show_counts(readings);
    }
    if (ui_section("Memory, in MiB", true))
        show_memory(viewer->screen->device);
    ui_end_panel();
}
