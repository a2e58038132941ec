/* All else that lies over the picture: the selection, the legend, notices and the help. */
#include "viewer/viewer.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define NOTICE_SECONDS 4
#define ALARM_SECONDS 10

void notice_post(Viewer *viewer, bool is_alarm, const char *format, ...) {
    Notice *notice = &viewer->notice;
    va_list arguments;
    va_start(arguments, format);
    mtx_lock(&notice->lock);
    vsnprintf(notice->text, sizeof notice->text, format, arguments);
    notice->is_alarm = is_alarm;
    notice->seconds_left = is_alarm ? ALARM_SECONDS : NOTICE_SECONDS;
    mtx_unlock(&notice->lock);
    va_end(arguments);
}

static void show_row(const char *key, json_t *value) {
    char label[64];
    snprintf(label, sizeof label, "%s", key);
    for (char *mark = label; (mark = strchr(mark, '_'));)
        *mark = ' ';
    char *text = NULL;
    size_t size;
    FILE *stream = text_stream_open(&text, &size);
    if (stream) {
        print_value(stream, value);
        fclose(stream);
    }
    ui_cell();
    ui_text(UI_DIM, "%s", label);
    ui_cell();
    ui_text(UI_PLAIN, "%.255s", text ? text : "");
    free(text);
}

/* Each object among the members can be folded away. */
static void show_members(const char *name, json_t *object) {
    const char *key;
    json_t *value;
    if (ui_begin_table(name, 2, 2)) {
        json_object_foreach(object, key, value) {
            if (!json_is_object(value) && !json_is_object(json_array_get(value, 0)))
                show_row(key, value);
        }
        ui_end_table();
    }
    json_object_foreach(object, key, value) {
        bool is_list = json_is_object(json_array_get(value, 0));
        if (!(is_list || json_is_object(value)) || !ui_begin_fold(key, strcmp(key, "occlusion") == 0))
            continue;
        for (size_t i = 0; i < (is_list ? json_array_size(value) : 1); i++)
            show_members(key, is_list ? json_array_get(value, i) : value);
        ui_end_fold();
    }
}

void selection_show(const Viewer *viewer) {
    const Selection *selection = &viewer->selection;
    tuss_gltf_origin origin = source_find_origin(&viewer_stage(viewer)->source, selection->explanation.id);
    ui_swatch(tuss_verdict_swatch(selection->explanation.verdict).color);
    const char *name = origin.count > 0 ? origin.name : "";
    ui_text(UI_PLAIN, "id %u  %.*s", selection->explanation.id, (int)strcspn(name, "\r\n"), name);
    show_members("selection", selection->description);
}

/* Corner `number` of the selection's box, in the view's clip space. */
static void find_corner(const tuss_explanation *told, const tuss_view_matrices *matrices, int number, double clip[4]) {
    const double *model = told->world_from_model;
    const double *camera = matrices->world_from_view;
    double seen[4] = {0, 0, 0, 1};
    for (int row = 0; row < 3; row++) {
        double offset = model[12 + row] - camera[12 + row];
        for (int axis = 0; axis < 3; axis++)
            offset += model[4 * axis + row] * (number >> axis & 1 ? told->box.max : told->box.min)[axis];
        for (int axis = 0; axis < 3; axis++)
            seen[axis] += camera[4 * axis + row] * offset;
    }
    for (int row = 0; row < 4; row++) {
        clip[row] = 0;
        for (int column = 0; column < 4; column++)
            clip[row] += matrices->clip_from_view[4 * column + row] * seen[column];
    }
}

/* An end that is behind the near plane is moved onto it. */
static void place_end(const UiInput *input, const double end[4], const double other[4], float place[2]) {
    double height = end[3] - end[2];
    double share = height < 0 ? height / (height - (other[3] - other[2])) : 0;
    double w = end[3] + (other[3] - end[3]) * share;
    place[0] = (float)((1 + (end[0] + (other[0] - end[0]) * share) / w) * input->width / 2);
    place[1] = (float)((1 - (end[1] + (other[1] - end[1]) * share) / w) * input->height / 2);
}

static void outline_selection(const Viewer *viewer) {
    static const uint8_t color[3] = {255, 220, 90};
    tuss_view_matrices matrices = tuss_view_get_matrices(viewer_stage(viewer)->view);
    double corners[8][4];
    for (int i = 0; i < 8; i++)
        find_corner(&viewer->selection.explanation, &matrices, i, corners[i]);
    for (int edge = 0; edge < 24; edge++) {
        const double *from = corners[edge / 3];
        const double *to = corners[edge / 3 | 1 << edge % 3];
        if (from == to || (from[3] < from[2] && to[3] < to[2]))
            continue;
        float ends[2][2];
        place_end(&viewer->window.input, from, to, ends[0]);
        place_end(&viewer->window.input, to, from, ends[1]);
        ui_line(ends[0], ends[1], color);
    }
}

static void show_swatch(tuss_swatch swatch) {
    ui_same_line();
    ui_swatch(swatch.color);
    ui_text(UI_PLAIN, "%s ", swatch.label);
}

static void show_legends(const Viewer *viewer) {
    const tuss_instruments *instruments = &viewer->instruments;
    tuss_swatch swatch;
    if (instruments->coloring == TUSS_COLORING_PYRAMID)
        ui_text(UI_ACCENT, "pyramid, level %u ", instruments->pyramid_level);
    else if (instruments->coloring != TUSS_COLORING_NONE)
        ui_text(UI_ACCENT, "%s ", tuss_coloring_name(instruments->coloring));
    for (uint32_t i = 0; tuss_coloring_swatch(instruments->coloring, i, &swatch); i++)
        show_swatch(swatch);
    if (!instruments->is_frozen)
        return;
    bool has_clusters = tuss_renderer_get(viewer_stage(viewer)->renderer).path == TUSS_PATH_CLUSTERS;
    ui_text(UI_ACCENT, "frozen ");
    for (tuss_verdict verdict = TUSS_VERDICT_OUTSIDE; verdict < TUSS_VERDICT_COUNT && !instruments->hides_culled;
         verdict++)
        if (verdict != TUSS_VERDICT_VANISHED && (verdict != TUSS_VERDICT_FACING_AWAY || has_clusters))
            show_swatch(tuss_verdict_swatch(verdict));
}

static void show_foot(Viewer *viewer) {
    Notice *notice = &viewer->notice;
    mtx_lock(&notice->lock);
    notice->seconds_left -= fmin(viewer->window.input.seconds, 0.5);
    if (notice->seconds_left > 0 || viewer->instruments.coloring != TUSS_COLORING_NONE ||
        viewer->instruments.is_frozen) {
        ui_begin_panel((UiPanel){"Foot", {0.5f, 1}});
        if (notice->seconds_left > 0)
            ui_text(notice->is_alarm ? UI_ALARM : UI_PLAIN, "%s", notice->text);
        show_legends(viewer);
        ui_end_panel();
    }
    mtx_unlock(&notice->lock);
}

static void show_help(void) {
    static const char *const rows[][2] = {
        {"Drag", "Orbit what is under the cursor"},
        {"Click", "Explain what is there"},
        {"Shift or middle drag", "Pan"},
        {"X", "Freeze culling"},
        {"Wheel", "Zoom toward the cursor"},
        {"Z", "Freeze, and step back"},
        {"Right drag", "Look; the wheel sets the speed"},
        {"V", "Hide what is culled"},
        {"W A S D, arrows", "Fly; Shift is faster"},
        {"B", "Bounds"},
        {"Q E", "Down and up"},
        {"M", "Map from above"},
        {"F, double click", "Frame the selection"},
        {"0 to 9, [ ]", "Colour by"},
        {"Home", "Frame the scene"},
        {"- +", "The pyramid's level"},
        {"N", "The scene's next camera"},
        {"L", "Dump two frames' lists"},
        {"C", "Copy the camera as options"},
        {"P, F12", "Screenshot"},
        {"Space", "Play or pause"},
        {"Tab", "Panels"},
        {"Drop a file", "Open it"},
        {"F11", "Full screen"},
        {"H, F1", "This help"},
        {"Esc", "Deselect, and then quit"},
    };
    ui_begin_panel((UiPanel){"Help", {0.5f, 0.5f}, 46, true});
    if (ui_begin_table("keys", 4, 2)) {
        for (size_t i = 0; i < 2 * sizeof rows / sizeof *rows; i++) {
            ui_cell();
            ui_text(i % 2 == 0 ? UI_ACCENT : UI_PLAIN, "%s ", rows[i / 2][i % 2]);
        }
        ui_end_table();
    }
    ui_end_panel();
}

void overlays_show(Viewer *viewer) {
    if (viewer->selection.is_known)
        outline_selection(viewer);
    show_foot(viewer);
    if (viewer->shows_help)
        show_help();
}
