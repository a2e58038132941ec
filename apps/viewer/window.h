/* The window, and what the user does in it. Sizes and places are in the framebuffer's pixels. */
#ifndef VIEWER_WINDOW_H
#define VIEWER_WINDOW_H

#include "tool/options.h"
#include "viewer/ui.h"

typedef struct GLFWwindow GLFWwindow;

enum { EVENT_LIMIT = 64 };
enum { BUTTON_LEFT, BUTTON_RIGHT, BUTTON_MIDDLE, NO_BUTTON };

typedef struct MouseEvent {
    float place[2];
    int button;
    bool is_down, has_shift;
    double seconds;
} MouseEvent;

typedef struct KeyPress {
    int key, modifiers;
} KeyPress;

typedef struct Paths {
    char **names;
    size_t count;
} Paths;

typedef struct Window {
    GLFWwindow *handle;
    int place_before_full_screen[4];

    /* The callbacks add to these. */
    bool keys[UI_KEYS];
    bool tapped[UI_KEYS]; /* so that a key counts even if it is up again before the next frame */
    KeyPress presses[EVENT_LIMIT];
    MouseEvent events[EVENT_LIMIT];
    size_t press_count, event_count;
    float wheel;
    double cursor[2]; /* in the window system's units */
    Paths dropped;

    /* Of this frame. */
    UiInput input;
    bool held[UI_KEYS];
    float motion[2];
    MouseEvent click; /* a frame has at most one */
    double seconds;
} Window;

/* It fails where there is no display. */
bool window_system_start(Console *console);
void window_system_stop(void);

/* The window must stay in place. With `for_gles` it has a context, which is current. */
bool window_open(Console *console, const Options *options, bool for_gles, Window *window);
void window_close(Window *window);

/* Reads the window's size, and takes what has happened for this frame. While the window is minimised it waits a little
 * for events, and returns false. */
bool window_begin_frame(Window *window);

/* Hides the cursor, and lets it move without end. */
void window_capture_cursor(const Window *window, bool is_captured);
void window_toggle_full_screen(Window *window);
void paths_free(Paths *paths);

#endif
