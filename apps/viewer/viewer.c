/* The viewer's start, and its frames. */
#include "viewer/viewer.h"

#include "tool/commands.h"
#include "tool/light.h"

#include <GLFW/glfw3.h>
#include <math.h>
#include <stdlib.h>

/* A frame that takes longer counts as this long, so that a stall does not throw the camera. */
#define LONGEST_STEP 0.25

/* The library chooses the device and the tier, as for every other command. The window is then opened for that one's
 * API. */
static bool open_screen(Viewer *viewer, const Stage *stage) {
    const Options *options = stage->options;
    tuss_device_desc desc = stage_device_desc(stage);
    tuss_device *device;
    if (tuss_device_create(&desc, &device) != TUSS_OK)
        return false;
    tuss_device_info chosen = *tuss_device_get_info(device);
    tuss_device_destroy(device);
    desc.number = chosen.number;

    bool is_unfit = true;
    if (chosen.tier < 2) {
        if (!window_open(viewer->console, options, false, &viewer->window))
            return false;
        viewer->screen =
            screen_open_vulkan(viewer->console, viewer->window.handle, &desc, options->device > 0, &is_unfit);
        if (is_unfit && (desc.forces_tier || options->device > 0))
            return console_fail(viewer->console,
                                "%s cannot draw into a window with Vulkan; try --tier 2, or 'tussock render'",
                                chosen.name);
    }
    if (!is_unfit)
        return viewer->screen;
    window_close(&viewer->window);
    return window_open(viewer->console, options, true, &viewer->window) &&
           (viewer->screen = screen_open_gles(viewer->console, viewer->window.handle, &desc));
}

static bool find_camera(Viewer *viewer, tuss_camera *camera) {
    Stage *stage = viewer_stage(viewer);
    if (viewer->camera == FREE_CAMERA) {
        *camera = navigator_camera(&viewer->navigator);
        camera->far_plane =
            viewer->options.far_plane > camera->near_plane ? (float)viewer->options.far_plane : camera->far_plane;
        return true;
    }
    Flight flight = {.follows_scene = true, .index = viewer->camera - 1};
    double seconds = stage->source.info.duration > 0 ? fmod(viewer->flight_seconds, stage->source.info.duration) : 0;
    return flight_camera_at(&flight, stage->options, &stage->source, seconds, camera);
}

/* Shadows reach as far as suits where the camera is, in steps, so that they keep still. */
static void roam(Viewer *viewer, tuss_view_desc *desc) {
    const Stage *stage = viewer_stage(viewer);
    const tuss_camera *camera = viewer->instruments.is_frozen ? &viewer->instruments.frozen_camera : &desc->camera;
    float distance = light_shadow_distance(stage->options, &stage->source.info, camera);
    if (distance > 1.4f * desc->shadows.distance || distance < desc->shadows.distance / 1.4f)
        desc->shadows.distance = distance;
}

static bool aim(Viewer *viewer, uint32_t frame) {
    Stage *stage = viewer_stage(viewer);
    const Options *options = &viewer->options;
    double seconds = viewer->is_playing ? fmin(viewer->window.input.seconds, LONGEST_STEP) : 0;
    viewer->seconds += seconds;
    viewer->flight_seconds += viewer->is_flying ? seconds : 0;
    double duration = stage->source.player ? stage->source.info.duration : 0;
    bool is_scripted = options->frames.count > 0;
    if (is_scripted
            ? !stage_aim(stage, frame, true)
            : !stage_pose(stage, viewer->seconds, duration > 0 ? fmod(viewer->seconds, duration) : viewer->seconds))
        return false;

    tuss_view_desc desc = tuss_view_get(stage->view);
    desc.width = viewer->window.input.width;
    desc.height = viewer->window.input.height;
    desc.culling = (tuss_culling)options->culling;
    desc.triangle_budget = (uint32_t)options->triangle_budget;
    desc.fade_seconds = viewer->is_playing ? 0 : -1; /* they run by the scene's time */
    if (!is_scripted && !find_camera(viewer, &desc.camera))
        return false;
    if (!is_scripted && viewer->camera == FREE_CAMERA)
        roam(viewer, &desc);
    viewer->instruments.keeps_data = viewer->hand.is_picking;
    return tuss_view_set(stage->view, &desc) == TUSS_OK && stage_set_lod_error(stage, options->lod_error) &&
           tuss_inspector_set(viewer->exhibit->inspector, &viewer->instruments) == TUSS_OK;
}

static bool show_frame(Viewer *viewer, uint32_t frame) {
    const UiInput *input = &viewer->window.input;
    ui_begin_frame(viewer->ui, input);
    bool is_fine = controls_update(viewer);
    viewer->readings.wants_census = false;
    if (viewer->shows_panels) {
        figures_show(viewer);
        settings_show(viewer);
    }
    is_fine = is_fine && aim(viewer, frame);
    overlays_show(viewer);
    Stage *stage = viewer_stage(viewer);
    ScreenFrame shown = {input->width, input->height, stage->renderer, stage->view, ui_end_frame(viewer->ui)};
    if (!is_fine || !readings_ask(viewer) || !viewer->screen->show(viewer->screen, &shown))
        return false;
    if (viewer->wants_screenshot)
        screenshot_save(viewer);
    viewer->wants_screenshot = false;
    return readings_take(viewer);
}

/* A scene that cannot be loaded the other way goes on as it was. */
static void reload(Viewer *viewer) {
    unsigned errors = viewer->console->errors;
    if (!exhibit_load(viewer, &viewer->options, true)) {
        viewer->options.path = viewer->exhibit->options.path;
        viewer->options.raster = viewer->exhibit->options.raster;
    }
    viewer->console->errors = errors;
    viewer->wants_reload = false;
}

static bool run(Viewer *viewer) {
    const Frames frames = viewer->options.frames;
    for (uint32_t done = 0;
         !glfwWindowShouldClose(viewer->window.handle) && (frames.count == 0 || done < frames.count);) {
        if (viewer->window.dropped.count > 0)
            exhibit_load_dropped(viewer);
        if (viewer->wants_reload)
            reload(viewer);
        if (window_begin_frame(&viewer->window) && !show_frame(viewer, frames.first + done++))
            return false;
    }
    return true;
}

static void on_log(void *viewer, tuss_log_level level, const char *message) {
    notice_post(viewer, level != TUSS_LOG_NOTICE, "%s", message);
}

static bool choose_instruments(Viewer *viewer) {
    Stage *stage = viewer_stage(viewer);
    const Options *options = &viewer->options;
    unsigned show = options->outputs.show_count > 0 ? options->outputs.shows[0].show : TUSS_OUTPUT_COLOR;
    viewer->shows_map = show == SHOW_MAP;
    if (!flight_camera(&stage->flight, options, &stage->source, options->frames.first,
                       &viewer->instruments.frozen_camera) ||
        !instruments_choose(stage, show, options->frames.first, &viewer->instruments))
        return false;
    if (viewer->instruments.is_frozen && !options->freeze.name && !options->freeze.is_placed)
        controls_step_back(viewer);
    return true;
}

bool command_view(Stage *stage) {
    Viewer *viewer = malloc(sizeof *viewer);
    if (!viewer)
        return console_fail(stage->console, "out of memory for the viewer");
    *viewer = (Viewer){stage->console,       .thread = thrd_current(),    .is_playing = true,
                       .shows_panels = true, .navigator.speed_factor = 1, .readings.map_zoom = 1};
    mtx_init(&viewer->notice.lock, mtx_plain);
    stage->console->listener = (tuss_host){viewer, .log = on_log, .progress = exhibit_show_progress};
    viewer->ui = ui_create();
    bool is_done = window_system_start(stage->console) && open_screen(viewer, stage) &&
                   exhibit_load(viewer, stage->options, false) && choose_instruments(viewer) && run(viewer);
    exhibit_close(viewer);
    if (viewer->screen)
        viewer->screen->destroy(viewer->screen);
    stage->console->listener = (tuss_host){0};
    window_close(&viewer->window);
    window_system_stop();
    ui_destroy(viewer->ui);
    paths_free(&viewer->paths);
    mtx_destroy(&viewer->notice.lock);
    free(viewer);
    return is_done;
}
