/* Loads scenes, as the other commands do, and shows how far that has come. */
#include "viewer/viewer.h"

#include <GLFW/glfw3.h>
#include <stdlib.h>
#include <string.h>

#define PROGRESS_SECONDS 0.05

static const char *file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash && slash[1] ? slash + 1 : path;
}

static void show_progress(Viewer *viewer, const char *task, float share) {
    /* A panel finds its size in its first frame, and shows from its second. */
    for (int frames = viewer->next_progress_seconds > 0 ? 1 : 2; frames > 0; frames--) {
        glfwPollEvents();
        if (glfwGetWindowAttrib(viewer->window.handle, GLFW_ICONIFIED) || !window_begin_frame(&viewer->window))
            return;
        const UiInput *input = &viewer->window.input;
        ui_begin_frame(viewer->ui, input);
        ui_begin_panel((UiPanel){"Loading", {0.5f, 0.5f}, 26});
        ui_text(UI_PLAIN, "Loading %s", file_name(viewer->loading));
        ui_progress(share);
        ui_text(UI_DIM, "%s", task);
        ui_end_panel();
        viewer->screen->show(viewer->screen,
                             &(ScreenFrame){input->width, input->height, .panels = ui_end_frame(viewer->ui)});
    }
    viewer->next_progress_seconds = seconds_now() + PROGRESS_SECONDS;
}

/* Jobs report from any thread, and the loading one is among them. */
void exhibit_show_progress(void *user, const char *task, uint64_t done, uint64_t total) {
    Viewer *viewer = user;
    if (thrd_equal(thrd_current(), viewer->thread) && viewer->loading && seconds_now() >= viewer->next_progress_seconds)
        show_progress(viewer, task, total > 0 ? (float)done / (float)total : 0);
}

/* The device is the screen's. */
static void destroy(Exhibit *exhibit) {
    if (!exhibit)
        return;
    tuss_inspector_destroy(exhibit->inspector);
    stage_unload(&exhibit->stage);
    exhibit->stage.device = NULL;
    stage_close(&exhibit->stage);
    free(exhibit);
}

void exhibit_close(Viewer *viewer) {
    readings_clear(viewer);
    selection_clear(viewer);
    viewer->hand = (Hand){0};
    viewer->has_set_time = false;
    destroy(viewer->exhibit);
    viewer->exhibit = NULL;
}

static bool start_afresh(Viewer *viewer) {
    Stage *stage = viewer_stage(viewer);
    char title[NOTICE_CAPACITY];
    snprintf(title, sizeof title, "%s - Tussock", file_name(stage->options->source));
    glfwSetWindowTitle(viewer->window.handle, title);
    viewer->seconds = viewer->flight_seconds = 0;
    viewer->is_flying = viewer->instruments.is_frozen = false;
    viewer->camera = stage->flight.follows_scene ? 1 + stage->flight.index : FREE_CAMERA;
    tuss_camera camera;
    if (!flight_camera(&stage->flight, stage->options, &stage->source, 0, &camera) ||
        tuss_view_set_camera(stage->view, &camera) != TUSS_OK)
        return false;
    navigator_start(&viewer->navigator, &camera);
    controls_measure_reach(viewer);
    return true;
}

bool exhibit_load(Viewer *viewer, const Options *options, bool keeps_place) {
    Exhibit *exhibit = malloc(sizeof *exhibit);
    if (!exhibit)
        return console_fail(viewer->console, "out of memory for %s", options->source);
    viewer->loading = options->source;
    viewer->next_progress_seconds = 0;
    show_progress(viewer, "reading", 0);

    *exhibit = (Exhibit){*options, {viewer->console, &exhibit->options, .device = viewer->screen->device}};
    if (viewer->window.input.width > 0) {
        exhibit->options.size[0] = viewer->window.input.width;
        exhibit->options.size[1] = viewer->window.input.height;
    }
    exhibit->options.has_size = true;
    Stage *stage = &exhibit->stage;
    bool is_loaded = rig_open(viewer->console, stage->options, &stage->rig) && stage_open(stage, false) &&
                     tuss_inspector_create(stage->renderer, stage->view, &exhibit->inspector) == TUSS_OK;
    if (is_loaded)
        show_progress(viewer, "preparing shaders", 1);
    viewer->loading = NULL;
    if (!is_loaded) {
        destroy(exhibit);
        return false;
    }
    exhibit_close(viewer);
    viewer->exhibit = exhibit;
    viewer->options = exhibit->options;
    return keeps_place || start_afresh(viewer);
}

/* What was said of the old scene and its camera does not go for the new one. A file that is refused is no failure of
 * the run. */
void exhibit_load_dropped(Viewer *viewer) {
    Paths paths = viewer->window.dropped;
    viewer->window.dropped = (Paths){0};
    Options options = viewer->options;
    options.source = paths.names[0];
    options.scene = options.asset_root = options.photograph = NULL;
    options.camera = options.freeze = (CameraChoice){0};
    options.fov_degrees = options.far_plane = 0;
    bool are_tiles = true;
    for (size_t i = 0; i < paths.count; i++)
        are_tiles &= tuss_heightmap_accepts(paths.names[i]);
    options.heightmap =
        are_tiles ? (tuss_heightmap_desc){.paths = (const char *const *)paths.names, .path_count = paths.count}
                  : (tuss_heightmap_desc){0};

    unsigned errors = viewer->console->errors;
    const Exhibit *old = viewer->exhibit;
    if (paths.count > 1 && !are_tiles)
        console_fail(viewer->console, "drop one scene at a time, or the tiles of one heightmap");
    else
        exhibit_load(viewer, &options, false);
    viewer->console->errors = errors;
    paths_free(viewer->exhibit != old ? &viewer->paths : &paths);
    viewer->paths = viewer->exhibit != old ? paths : viewer->paths;
}
