/* `tussock view`: a window on a scene, with panels and instruments. */
#ifndef VIEWER_VIEWER_H
#define VIEWER_VIEWER_H

#include "tool/instruments.h"
#include "viewer/navigator.h"
#include "viewer/screen.h"

#include <tussock/stats.h>

enum { GRAPH_FRAMES = 120, NOTICE_CAPACITY = 512, FREE_CAMERA = 0, LAST_PYRAMID_LEVEL = 10 };

/* A loaded scene. Its stage points at its options, so it stays in place. */
typedef struct Exhibit {
    Options options;
    Stage stage;
    tuss_inspector *inspector;
} Exhibit;

typedef enum Gesture { GESTURE_NONE, GESTURE_ORBIT, GESTURE_PAN, GESTURE_LOOK } Gesture;

/* What the mouse is doing in the scene. A gesture starts by asking what is under the cursor, and catches up once it
 * knows. */
typedef struct Hand {
    Gesture gesture;
    int button;
    bool is_down, has_dragged;
    float start[2];
    double motion[2]; /* not yet acted on */
    double wheel;
    double last_click_seconds, last_wheel_seconds;

    bool is_picking;
    tuss_pick pick;
    bool has_hit;
    tuss_hit hit;
    bool selects, frames; /* once the pick has come */
} Hand;

/* A question that is asked over and over. */
typedef struct Watch {
    bool is_waiting;
    double next_seconds;
} Watch;

typedef struct Selection {
    bool is_made, is_known;
    tuss_question question;
    tuss_explanation explanation;
    json_t *description;
} Selection;

typedef struct Readings {
    tuss_frame_stats frames[GRAPH_FRAMES]; /* a ring */
    uint64_t frame_count;
    double frame_seconds; /* on the clock, smoothed */

    Watch watches[TUSS_TOPIC_LISTS]; /* by topic */
    bool wants_census, has_census, has_map;
    tuss_tally census[TUSS_KIND_COUNT][TUSS_VERDICT_COUNT];
    float map_zoom;

    int dumps_to_ask, dumps_to_take;
    FILE *dump;
    char *dump_text;
    size_t dump_size;
} Readings;

/* One line at the window's foot, for a few seconds. Any thread may post one. */
typedef struct Notice {
    mtx_t lock;
    char text[NOTICE_CAPACITY];
    bool is_alarm;
    double seconds_left;
} Notice;

typedef struct Viewer {
    Console *console;
    Window window;
    Screen *screen;
    Ui *ui;
    Exhibit *exhibit;
    Paths paths; /* of its scene, if that was dropped */

    /* While a scene loads. */
    const char *loading;
    thrd_t thread;
    double next_progress_seconds;

    /* Settings, which each frame hands to the library. */
    Options options;
    tuss_instruments instruments;
    unsigned camera; /* FREE_CAMERA, or 1 + the index of the scene's */
    Navigator navigator;
    bool is_playing, is_flying; /* the scene's time passes; and with it that of its camera */
    double seconds, flight_seconds;
    bool has_set_time; /* of day, in this scene */
    float wind_degrees;

    Hand hand;
    Selection selection;
    Readings readings;
    Notice notice;
    bool shows_panels, shows_help, shows_map;
    bool wants_screenshot, wants_reload;
} Viewer;

static inline Stage *viewer_stage(const Viewer *viewer) {
    return &viewer->exhibit->stage;
}

static inline bool viewer_can_color(const Viewer *viewer, tuss_coloring coloring) {
    return coloring != TUSS_COLORING_PYRAMID || tuss_device_get_info(viewer->screen->device)->tier < 3;
}

/* exhibit.c */

/* Loads the scene that `options` name. If that fails, the one that was there stays. With `keeps_place`, so do the
 * camera, the time and the instruments. */
bool exhibit_load(Viewer *viewer, const Options *options, bool keeps_place);
void exhibit_load_dropped(Viewer *viewer);
void exhibit_close(Viewer *viewer);
void exhibit_show_progress(void *user, const char *task, uint64_t done, uint64_t total);

/* controls.c */
bool controls_update(Viewer *viewer);
void controls_choose_camera(Viewer *viewer, unsigned camera);
void controls_freeze(Viewer *viewer, bool is_frozen);
void controls_step_back(Viewer *viewer);
void controls_frame(Viewer *viewer, bool frames_all);
void controls_measure_reach(Viewer *viewer);

/* readings.c: asks before a frame, and takes after it. */
bool readings_ask(Viewer *viewer);
bool readings_take(Viewer *viewer);
void readings_clear(Viewer *viewer);
void readings_start_dump(Viewer *viewer);
void selection_make(Viewer *viewer, const tuss_hit *hit);
void selection_clear(Viewer *viewer);
void screenshot_save(Viewer *viewer);

/* figures.c, settings.c and overlays.c */
void figures_show(Viewer *viewer);
void settings_show(Viewer *viewer);
void overlays_show(Viewer *viewer);
void selection_show(const Viewer *viewer);
void notice_post(Viewer *viewer, bool is_alarm, const char *format, ...) __attribute__((format(printf, 3, 4)));

#endif
