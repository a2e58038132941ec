/* What puts pictures into the window. It is the library's host: it owns the Vulkan device or the OpenGL ES context, and
 * lends it. Functions that return false or NULL have said why. */
#ifndef VIEWER_SCREEN_H
#define VIEWER_SCREEN_H

#include "viewer/window.h"

/* Such a build validates where it can. */
#ifdef NDEBUG
#define IS_DEBUG_BUILD false
#else
#define IS_DEBUG_BUILD true
#endif

typedef struct ScreenFrame {
    uint32_t width, height;
    tuss_renderer *renderer; /* NULL for the panels alone, which then makes no call to the library */
    tuss_view *view;
    UiPicture panels;
} ScreenFrame;

typedef struct Screen {
    /* Draws the view, and the panels over it. A frame whose size the window no longer has may be left out. */
    bool (*show)(struct Screen *screen, const ScreenFrame *frame);
    void (*destroy)(struct Screen *screen);
    Console *console;
    GLFWwindow *window;
    tuss_device *device;
} Screen;

/* Behind the panels, while there is no view. */
#define SCREEN_BACKGROUND 0.11f, 0.125f, 0.125f, 1.0f

Screen *screen_open_gles(Console *console, GLFWwindow *window, const tuss_device_desc *desc);

/* It tries the device of `desc->number` first, and unless it `insists`, then any other. If none can draw into the
 * window, it says nothing and sets `is_unfit`. */
Screen *screen_open_vulkan(Console *console, GLFWwindow *window, const tuss_device_desc *desc, bool insists,
                           bool *is_unfit);

#endif
