#include "viewer/window.h"

#include "viewer/screen.h"

#include <GLFW/glfw3.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { USUAL_WIDTH = 1440, USUAL_HEIGHT = 810 };

static const char *last_error(void) {
    const char *text = NULL;
    glfwGetError(&text);
    return text ? text : "no reason is given";
}

bool window_system_start(Console *console) {
    return glfwInit() ||
           console_fail(console, "there is no display to open a window on (%s); 'tussock render' draws without one",
                        last_error());
}

void window_system_stop(void) {
    glfwTerminate();
}

static void add_event(Window *window, double x, double y, MouseEvent event) {
    int width;
    int pixels;
    glfwGetWindowSize(window->handle, &width, NULL);
    glfwGetFramebufferSize(window->handle, &pixels, NULL);
    double density = width > 0 ? (double)pixels / width : 1;
    event.place[0] = (float)(x * density);
    event.place[1] = (float)(y * density);
    bool follows_motion = window->event_count > 0 && window->events[window->event_count - 1].button == NO_BUTTON;
    if (window->event_count == EVENT_LIMIT || (event.button == NO_BUTTON && follows_motion))
        window->event_count--;
    window->events[window->event_count++] = event;
    window->cursor[0] = x;
    window->cursor[1] = y;
}

static void on_motion(GLFWwindow *handle, double x, double y) {
    add_event(glfwGetWindowUserPointer(handle), x, y, (MouseEvent){.button = NO_BUTTON});
}

static void on_button(GLFWwindow *handle, int button, int action, int modifiers) {
    Window *window = glfwGetWindowUserPointer(handle);
    if (button < UI_BUTTONS)
        add_event(window, window->cursor[0], window->cursor[1],
                  (MouseEvent){{0}, button, action == GLFW_PRESS, modifiers & GLFW_MOD_SHIFT, glfwGetTime()});
}

static void on_wheel(GLFWwindow *handle, double across, double down) {
    (void)across;
    ((Window *)glfwGetWindowUserPointer(handle))->wheel += (float)down;
}

static void on_key(GLFWwindow *handle, int key, int code, int action, int modifiers) {
    (void)code;
    Window *window = glfwGetWindowUserPointer(handle);
    if (key < 0 || key >= UI_KEYS || action == GLFW_REPEAT)
        return;
    window->keys[key] = action == GLFW_PRESS;
    window->tapped[key] |= action == GLFW_PRESS;
    if (action == GLFW_PRESS && window->press_count < EVENT_LIMIT)
        window->presses[window->press_count++] = (KeyPress){key, modifiers};
}

static void on_character(GLFWwindow *handle, unsigned character) {
    (void)handle;
    ui_add_character(character);
}

void paths_free(Paths *paths) {
    for (size_t i = 0; i < paths->count; i++)
        free(paths->names[i]);
    free(paths->names);
    *paths = (Paths){0};
}

/* Without the memory for their names, the files are not dropped. */
static void on_drop(GLFWwindow *handle, int count, const char **names) {
    Paths *paths = &((Window *)glfwGetWindowUserPointer(handle))->dropped;
    paths_free(paths);
    paths->names = calloc((size_t)count, sizeof *paths->names);
    for (size_t i = 0; paths->names && i < (size_t)count; i++) {
        size_t size = strlen(names[i]) + 1;
        char *name = malloc(size);
        if (name)
            paths->names[paths->count++] = memcpy(name, names[i], size);
        else
            paths_free(paths);
    }
}

static GLFWwindow *create(const Options *options, bool for_gles) {
    int width = (int)options->size[0];
    int height = (int)options->size[1];
    if (!options->has_size) {
        int room[2] = {INT_MAX, INT_MAX};
        float scale = 1;
        GLFWmonitor *monitor = glfwGetPrimaryMonitor();
        if (monitor) {
            glfwGetMonitorWorkarea(monitor, NULL, NULL, &room[0], &room[1]);
            glfwGetMonitorContentScale(monitor, &scale, NULL);
        }
        width = (int)fmin(USUAL_WIDTH * scale, 0.9 * room[0]);
        height = (int)fmin(USUAL_HEIGHT * scale, 0.9 * room[1]);
    }
    glfwDefaultWindowHints();
    glfwWindowHint(GLFW_CLIENT_API, for_gles ? GLFW_OPENGL_ES_API : GLFW_NO_API);
    glfwWindowHint(GLFW_CONTEXT_CREATION_API, GLFW_EGL_CONTEXT_API);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_OPENGL_DEBUG_CONTEXT, options->validate || IS_DEBUG_BUILD);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHint(GLFW_ALPHA_BITS, 0);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "Tussock");
    return glfwCreateWindow(width, height, "Tussock", NULL, NULL);
}

bool window_open(Console *console, const Options *options, bool for_gles, Window *window) {
    *window = (Window){create(options, for_gles), .seconds = glfwGetTime(), .input.mouse = {-1, -1}};
    GLFWwindow *handle = window->handle;
    if (!handle)
        return console_fail(console, "cannot open a window (%s); 'tussock render' draws without one", last_error());
    glfwSetWindowUserPointer(handle, window);
    glfwSetWindowSizeLimits(handle, 1, 1, TUSS_VIEW_SIZE_LIMIT, TUSS_VIEW_SIZE_LIMIT);
    glfwGetCursorPos(handle, &window->cursor[0], &window->cursor[1]);
    glfwSetCursorPosCallback(handle, on_motion);
    glfwSetMouseButtonCallback(handle, on_button);
    glfwSetScrollCallback(handle, on_wheel);
    glfwSetKeyCallback(handle, on_key);
    glfwSetCharCallback(handle, on_character);
    glfwSetDropCallback(handle, on_drop);
    if (for_gles) {
        glfwMakeContextCurrent(handle);
        glfwSwapInterval(1);
    }
    return true;
}

void window_close(Window *window) {
    paths_free(&window->dropped);
    if (window->handle)
        glfwDestroyWindow(window->handle);
    window->handle = NULL;
}

/* A frame takes one event, be it a click or all the motion between two. So however slow the frames are, each click is
 * seen, and where it was made. */
static void take_event(Window *window) {
    window->motion[0] = window->motion[1] = 0;
    window->click.button = NO_BUTTON;
    if (window->event_count == 0)
        return;
    window->click = window->events[0];
    memmove(window->events, window->events + 1, --window->event_count * sizeof *window->events);
    for (int i = 0; i < 2; i++) {
        window->motion[i] = window->click.place[i] - window->input.mouse[i];
        window->input.mouse[i] = window->click.place[i];
    }
    if (window->click.button != NO_BUTTON)
        window->input.buttons[window->click.button] = window->click.is_down;
}

bool window_begin_frame(Window *window) {
    const double minimised_wait = 0.25;
    glfwPollEvents();
    int width;
    int height;
    glfwGetFramebufferSize(window->handle, &width, &height);
    if (width <= 0 || height <= 0 || glfwGetWindowAttrib(window->handle, GLFW_ICONIFIED)) {
        glfwWaitEventsTimeout(minimised_wait);
        window->seconds = glfwGetTime();
        return false;
    }
    UiInput *input = &window->input;
    input->width = (uint32_t)width;
    input->height = (uint32_t)height;
    glfwGetWindowContentScale(window->handle, &input->scale, NULL);
    input->scale = fminf(fmaxf(input->scale, 0.75f), 8);
    double now = glfwGetTime();
    input->seconds = (float)(now - window->seconds);
    window->seconds = now;

    take_event(window);
    input->wheel = window->event_count == 0 ? window->wheel : 0;
    window->wheel -= input->wheel;
    for (size_t key = 0; key < UI_KEYS; key++)
        window->held[key] = window->keys[key] || window->tapped[key];
    memset(window->tapped, 0, sizeof window->tapped);
    input->keys = window->held;
    return true;
}

void window_capture_cursor(const Window *window, bool is_captured) {
    glfwSetInputMode(window->handle, GLFW_CURSOR, is_captured ? GLFW_CURSOR_DISABLED : GLFW_CURSOR_NORMAL);
}

/* The monitor that has the window's middle. */
static GLFWmonitor *monitor_of(const int place[4]) {
    int count;
    GLFWmonitor **monitors = glfwGetMonitors(&count);
    for (int i = 0; i < count; i++) {
        int x;
        int y;
        glfwGetMonitorPos(monitors[i], &x, &y);
        const GLFWvidmode *mode = glfwGetVideoMode(monitors[i]);
        x = place[0] + place[2] / 2 - x;
        y = place[1] + place[3] / 2 - y;
        if (mode && x >= 0 && y >= 0 && x < mode->width && y < mode->height)
            return monitors[i];
    }
    return glfwGetPrimaryMonitor();
}

void window_toggle_full_screen(Window *window) {
    int *place = window->place_before_full_screen;
    if (glfwGetWindowMonitor(window->handle)) {
        glfwSetWindowMonitor(window->handle, NULL, place[0], place[1], place[2], place[3], GLFW_DONT_CARE);
        return;
    }
    glfwGetWindowPos(window->handle, &place[0], &place[1]);
    glfwGetWindowSize(window->handle, &place[2], &place[3]);
    GLFWmonitor *monitor = monitor_of(place);
    const GLFWvidmode *mode = monitor ? glfwGetVideoMode(monitor) : NULL;
    if (mode)
        glfwSetWindowMonitor(window->handle, monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
}
