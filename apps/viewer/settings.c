/* The panel of settings and instruments. */
#include "viewer/viewer.h"

#include <math.h>
#include <string.h>
#include <tussock/sky.h>
#include <tussock/vegetation.h>

#define DEGREES (M_PI / 180)

enum { LISTED_CAMERAS = 64, LABEL_CAPACITY = 128 };

/* In a label, Dear ImGui hides all that follows ##. */
static const char *camera_label(const char *name, uint32_t index, char label[LABEL_CAPACITY]) {
    snprintf(label, LABEL_CAPACITY, "camera %u", index);
    for (size_t length = 0; *name && length + 2 < LABEL_CAPACITY; name++) {
        label[length++] = (char)(control_length(name) ? '?' : *name);
        if (name[0] == '#' && name[1] == '#')
            label[length++] = ' ';
        label[length] = '\0';
    }
    return label;
}

static void show_cameras(Viewer *viewer) {
    const Source *source = &viewer_stage(viewer)->source;
    const char *names[1 + LISTED_CAMERAS] = {"free"};
    char labels[LISTED_CAMERAS][LABEL_CAPACITY];
    uint32_t count = source->info.cameras < LISTED_CAMERAS ? source->info.cameras : LISTED_CAMERAS;
    for (uint32_t i = 0; i < count; i++)
        names[1 + i] = camera_label(source_camera_name(source, i), i, labels[i]);
    unsigned camera = viewer->camera;
    if (ui_choice("Camera", &camera, names, 1 + count))
        controls_choose_camera(viewer, camera);
    ui_checkbox("Play", &viewer->is_playing);
    ui_hint("Animations, wind and the sun (Space)");
    ui_same_line();
    ui_disable(viewer->camera == FREE_CAMERA || !(source->info.duration > 0));
    ui_checkbox("Follow its flight", &viewer->is_flying);
    ui_enable();
}

static void show_drawing(Viewer *viewer) {
    Options *options = &viewer->options;
    const tuss_device_info *device = tuss_device_get_info(viewer->screen->device);
    ui_choice("Culling", &options->culling, culling_names, TUSS_CULLING_NONE + 1);
    float error = (float)options->lod_error;
    if (ui_slider("LOD error", &error, (UiRange){0, 64, error > 0 ? "%.2f px" : "full detail", true}))
        options->lod_error = error;

    /* At its left end, there is none. */
    const float least = 1e-3f;
    float millions = fmaxf((float)options->triangle_budget / 1e6f, least);
    if (ui_slider("Budget", &millions,
                  (UiRange){least, 1000, options->triangle_budget > 0 ? "%.3f M triangles" : "none", true}))
        options->triangle_budget = millions > least ? (uint64_t)(1e6f * millions) : 0;

    unsigned path = tuss_renderer_get(viewer_stage(viewer)->renderer).path - TUSS_PATH_LISTS;
    ui_disable(!device->has_clusters);
    if (ui_choice("Path", &path, path_names + TUSS_PATH_LISTS, 2)) {
        options->path = TUSS_PATH_LISTS + path;
        viewer->wants_reload = true;
    }
    ui_hint(device->has_clusters ? "The scene is loaded again" : "This tier has no clusters");
    ui_enable();
    ui_disable(path == 0 || !(device->capabilities & TUSS_CAPABILITY_MESH_SHADERS));
    viewer->wants_reload |= ui_choice("Rasteriser", &options->raster, raster_names, TUSS_RASTER_COMPUTE + 1);
    ui_enable();
}

/* Whatever lit the scene before, moving the time makes it an atmosphere whose sun follows the clock. */
static void set_hours(Viewer *viewer, tuss_sky *sky, tuss_sky_time time, float hours) {
    tuss_sky_desc desc = sky ? tuss_sky_get(sky) : (tuss_sky_desc){.clouds = 0.3f};
    bool follows_clock = viewer->has_set_time;
    memset(desc.toward_sun, 0, sizeof desc.toward_sun);
    if (sky ? !follows_clock && tuss_sky_set(sky, &desc) != TUSS_OK
            : tuss_sky_create(viewer_stage(viewer)->renderer, &desc, &sky) != TUSS_OK)
        return;
    viewer->has_set_time = true;
    time.hours = hours - time.hours_a_second * viewer->seconds;
    tuss_sky_set_time(sky, time);
}

static void show_time_of_day(Viewer *viewer) {
    tuss_sky *sky = tuss_renderer_get_sky(viewer_stage(viewer)->renderer);
    tuss_sky_time time = sky ? tuss_sky_get_time(sky) : (tuss_sky_time){15};
    float hours = (float)fmod(fmod(time.hours + time.hours_a_second * viewer->seconds, 24) + 24, 24);
    ui_disable(viewer->options.plain);
    if (ui_slider("Time of day", &hours, (UiRange){0, 23.99f, "%.2f h"}))
        set_hours(viewer, sky, time, hours);
    ui_enable();
}

/* The heading is kept here, since a calm has none. */
static void show_wind(Viewer *viewer) {
    tuss_vegetation *vegetation = tuss_renderer_get_vegetation(viewer_stage(viewer)->renderer);
    tuss_wind wind = vegetation ? tuss_vegetation_get_wind(vegetation) : (tuss_wind){0};
    float speed = hypotf(wind.velocity[0], wind.velocity[1]);
    if (speed > 0)
        viewer->wind_degrees = (float)fmod(atan2f(wind.velocity[0], -wind.velocity[1]) / DEGREES + 360, 360);
    ui_disable(!vegetation);
    bool has_changed = ui_slider("Wind", &speed, (UiRange){0, 30, "%.1f m/s"});
    ui_hint(vegetation ? "Its speed in gusts" : "This scene has no vegetation");
    has_changed |= ui_slider("Toward", &viewer->wind_degrees, (UiRange){0, 359, "%.0f\xc2\xb0 from north"});
    ui_enable();
    wind.velocity[0] = speed * (float)sin(viewer->wind_degrees * DEGREES);
    wind.velocity[1] = -speed * (float)cos(viewer->wind_degrees * DEGREES);
    if (has_changed)
        tuss_vegetation_set_wind(vegetation, &wind);
}

static void show_coloring(Viewer *viewer) {
    tuss_instruments *instruments = &viewer->instruments;
    const char *names[TUSS_COLORING_COUNT];
    for (tuss_coloring each = 0; each < TUSS_COLORING_COUNT; each++)
        names[each] = tuss_coloring_name(each);
    unsigned coloring = instruments->coloring;
    ui_choice("Colour by", &coloring, names, TUSS_COLORING_COUNT);
    if (viewer_can_color(viewer, coloring))
        instruments->coloring = coloring;
    else
        notice_post(viewer, false, "Tier 3 has no depth pyramid");
    float level = (float)instruments->pyramid_level;
    if (coloring == TUSS_COLORING_PYRAMID && ui_slider("Level", &level, (UiRange){0, LAST_PYRAMID_LEVEL, "%.0f"}))
        instruments->pyramid_level = (uint32_t)lroundf(level);
}

static void show_self_check(tuss_renderer *renderer) {
    tuss_self_check check = tuss_renderer_get_self_check(renderer);
    bool is_on = check.frames > 0;
    if (ui_checkbox("Self-check", &is_on))
        tuss_renderer_set_self_check(renderer, is_on ? TUSS_SELF_CHECK_DEFAULT : 0);
    ui_hint("Holds the GPU's lists against the CPU, every so many frames");
    uint64_t faults = check.missing + check.surplus + check.misplaced + check.wrong_levels + check.wrong_commands;
    if (check.checks > 0) {
        ui_same_line();
        ui_text(faults > 0 ? UI_ALARM : UI_DIM, "%.0f faults in %.0f", (double)faults, (double)check.checks);
    }
}

static void show_instruments(Viewer *viewer) {
    tuss_instruments *instruments = &viewer->instruments;
    show_coloring(viewer);
    bool is_frozen = instruments->is_frozen;
    if (ui_checkbox("Freeze culling", &is_frozen))
        controls_freeze(viewer, is_frozen);
    ui_same_line();
    ui_disable(!is_frozen);
    ui_checkbox("Hide culled", &instruments->hides_culled);
    ui_enable();
    ui_checkbox("Bounds", &instruments->shows_bounds);
    ui_same_line();
    ui_checkbox("Map from above", &viewer->shows_map);
    show_self_check(viewer_stage(viewer)->renderer);
    viewer->wants_screenshot |= ui_button("Screenshot");
    ui_same_line();
    if (ui_button("Dump lists"))
        readings_start_dump(viewer);
    ui_same_line();
    viewer->shows_help ^= ui_button("Help");
}

static void show_map(Viewer *viewer) {
    if (viewer->readings.has_map)
        ui_image(viewer->ui);
    ui_slider("Zoom", &viewer->readings.map_zoom, (UiRange){1, 256, "%.1f", true});
}

void settings_show(Viewer *viewer) {
    ui_begin_panel((UiPanel){"Settings", {1, 0}, 20.5f});
    if (viewer->selection.description && ui_section("Selection", true))
        selection_show(viewer);
    if (viewer->shows_map && ui_section("Map", true))
        show_map(viewer);
    if (ui_section("Instruments", true))
        show_instruments(viewer);
    if (ui_section("Drawing", true))
        show_drawing(viewer);
    if (ui_section("Scene", true)) {
        show_cameras(viewer);
        show_time_of_day(viewer);
        show_wind(viewer);
    }
    ui_end_panel();
}
