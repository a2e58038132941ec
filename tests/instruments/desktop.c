#include "instruments/desktop.h"

#include <X11/Xatom.h>
#include <X11/Xutil.h>
#include <X11/extensions/XTest.h>
#include <limits.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* A software driver on a busy machine may take a minute over its first frame. */
enum { PAUSE_MS = 50, MOST_PAUSES = 3000 };

static pid_t server, viewer;
static Display *display;
static Window window;

void pause_unless_too_long(int tries, const char *condition) {
    bool has_ended = viewer > 0 && tries % 20 == 19 && waitpid(viewer, NULL, WNOHANG) != 0;
    viewer = has_ended ? 0 : viewer;
    if (has_ended || tries == MOST_PAUSES)
        fail_msg("%s while waiting for: %s\n%s", has_ended ? "the viewer ended" : "time ran out", condition,
                 viewer_errors());
    nanosleep(&(struct timespec){0, PAUSE_MS * 1000000L}, NULL);
}

static pid_t start(const char *command) {
    pid_t child = fork();
    if (child == 0) {
        execl("/bin/sh", "sh", "-c", command, (char *)NULL);
        _exit(127);
    }
    assert_true(child > 0);
    return child;
}

/* The server picks a free display, and says which once it is ready. */
int desktop_start(void **state) {
    (void)state;
    int ends[2];
    char text[128];
    assert_int_equal(pipe(ends), 0);
    snprintf(text, sizeof text,
             "LD_LIBRARY_PATH= LD_PRELOAD= exec Xvfb -displayfd %d -screen 0 1024x768x24 -nolisten tcp", ends[1]);
    server = start(text);
    close(ends[1]);
    char name[16] = ":";
    FILE *answer = fdopen(ends[0], "r");
    assert_non_null(fgets(name + 1, sizeof name - 1, answer));
    fclose(answer);
    name[strcspn(name, "\n")] = '\0';
    assert_int_equal(setenv("DISPLAY", name, 1) | unsetenv("WAYLAND_DISPLAY"), 0);
    assert_non_null(display = XOpenDisplay(name));
    return 0;
}

static void stop(pid_t *process) {
    if (*process > 0 && kill(*process, SIGTERM) == 0)
        waitpid(*process, NULL, 0);
    *process = 0;
}

int desktop_stop(void **state) {
    (void)state;
    if (display)
        XCloseDisplay(display);
    stop(&server);
    return 0;
}

int leave_viewer(void **state) {
    stop(&viewer);
    set_dots_an_inch(96);
    return leave_folder(state);
}

static const char *read_text(const char *path) {
    static char text[1 << 16];
    FILE *file = fopen(path, "rb");
    text[file ? fread(text, 1, sizeof text - 1, file) : 0] = '\0';
    if (file)
        fclose(file);
    return text;
}

const char *viewer_errors(void) {
    return read_text("errors");
}

static int ignore_error(Display *unused, XErrorEvent *error) {
    (void)unused;
    (void)error;
    return 0;
}

/* Windows may go while they are being looked at. */
static bool find_window(const char *title) {
    Window *windows;
    unsigned count;
    XErrorHandler usual = XSetErrorHandler(ignore_error);
    XQueryTree(display, DefaultRootWindow(display), &(Window){0}, &(Window){0}, &windows, &count);
    bool is_found = false;
    for (unsigned i = 0; i < count && !is_found; i++) {
        char *name = NULL;
        is_found = XFetchName(display, windows[i], &name) && strcmp(name, title) == 0;
        window = is_found ? windows[i] : window;
        XFree(name);
    }
    XFree(windows);
    XSetErrorHandler(usual);
    return is_found;
}

void await_title(const char *scene) {
    char title[256];
    snprintf(title, sizeof title, "%s - Tussock", scene);
    AWAIT(find_window(title));
}

static void move_mouse(int x, int y) {
    XTranslateCoordinates(display, window, DefaultRootWindow(display), x, y, &x, &y, &(Window){0});
    XTestFakeMotionEvent(display, -1, x, y, CurrentTime);
    XSync(display, False);
}

void open_viewer(const char *arguments, const char *scene) {
    char command[1024];
    snprintf(command, sizeof command, "exec \"$BUILD/tussock\" view %s >poses 2>errors", arguments);
    viewer = start(command);
    await_title(scene);
    XSetInputFocus(display, window, RevertToPointerRoot, CurrentTime);
    move_mouse(1, 1);
}

int await_exit(void) {
    pid_t ending = viewer;
    int status;
    viewer = 0;
    for (int tries = 0; waitpid(ending, &status, WNOHANG) == 0; tries++) {
        viewer = tries == MOST_PAUSES ? ending : 0; /* for the teardown to stop */
        pause_unless_too_long(tries, "the viewer's end");
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

/* GLFW drops a key's press if it comes in the same millisecond as the last. */
void press_key(KeySym key) {
    nanosleep(&(struct timespec){0, 2000000}, NULL);
    XTestFakeKeyEvent(display, XKeysymToKeycode(display, key), True, CurrentTime);
    XTestFakeKeyEvent(display, XKeysymToKeycode(display, key), False, CurrentTime);
    XSync(display, False);
}

static void set_button(unsigned button, bool is_down) {
    XTestFakeButtonEvent(display, button, is_down, CurrentTime);
    XSync(display, False);
}

void click(int x, int y, unsigned button) {
    move_mouse(x, y);
    set_button(button, true);
    set_button(button, false);
}

void drag(int x, int y, int across, int down, unsigned button) {
    move_mouse(x, y);
    set_button(button, true);
    XTestFakeRelativeMotionEvent(display, across, down, CurrentTime);
    set_button(button, false);
}

void resize(unsigned width, unsigned height) {
    XResizeWindow(display, window, width, height);
    XSync(display, False);
}

static Atom atom(const char *name) {
    return XInternAtom(display, name, False);
}

void set_minimised(bool is_minimised) {
    long state[2] = {is_minimised ? IconicState : NormalState, None};
    XChangeProperty(display, window, atom("WM_STATE"), atom("WM_STATE"), 32, PropModeReplace, (unsigned char *)state,
                    2);
    (is_minimised ? XUnmapWindow : XMapWindow)(display, window);
    if (!is_minimised)
        XSetInputFocus(display, window, RevertToPointerRoot, CurrentTime);
    XSync(display, False);
}

void set_dots_an_inch(int dots) {
    char text[32];
    int length = snprintf(text, sizeof text, "Xft.dpi:\t%d\n", dots);
    XChangeProperty(display, DefaultRootWindow(display), XA_RESOURCE_MANAGER, XA_STRING, 8, PropModeReplace,
                    (unsigned char *)text, length);
    XSync(display, False);
}

static void send_message(const char *type, Window source, long second, long third) {
    XEvent event = {.xclient = {ClientMessage, .window = window, .message_type = atom(type), .format = 32,
                                .data.l = {(long)source, second, third}}};
    XSendEvent(display, window, False, NoEventMask, &event);
}

/* The source's side of XDND, version 5. */
void drop_file(const char *name) {
    char folder[PATH_MAX];
    char list[2 * PATH_MAX];
    assert_non_null(getcwd(folder, sizeof folder));
    int length = snprintf(list, sizeof list, "file://%s/%s\r\n", folder, name);
    Window source = XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0);
    XSetSelectionOwner(display, atom("XdndSelection"), source, CurrentTime);
    send_message("XdndEnter", source, 5L << 24, (long)atom("text/uri-list"));
    send_message("XdndDrop", source, 0, CurrentTime);

    XEvent asked;
    AWAIT(XCheckTypedWindowEvent(display, source, SelectionRequest, &asked));
    const XSelectionRequestEvent *request = &asked.xselectionrequest;
    XChangeProperty(display, request->requestor, request->property, request->target, 8, PropModeReplace,
                    (unsigned char *)list, length);
    XEvent answer = {.xselection = {SelectionNotify, .requestor = request->requestor, .selection = request->selection,
                                    .target = request->target, .property = request->property, .time = request->time}};
    XSendEvent(display, request->requestor, False, NoEventMask, &answer);
    AWAIT(XCheckTypedWindowEvent(display, source, ClientMessage, &asked));
    XDestroyWindow(display, source);
}

Pose ask_pose(void) {
    size_t known = strlen(read_text("poses"));
    press_key(XK_c);
    AWAIT(strchr(read_text("poses") + known, '\n'));
    const char *text = read_text("poses") + known + strlen("--camera");
    Pose pose;
    for (int i = 0; i < 6; i++)
        (i < 3 ? pose.eye : pose.target)[i % 3] = strtod(text + 1, (char **)&text);
    return pose;
}

/* Each answer takes a frame, and a gesture may need several to begin. */
Pose await_rest(void) {
    const int calm_frames = 8;
    Pose last = ask_pose();
    for (int calm = 0; calm < calm_frames;) {
        Pose pose = ask_pose();
        double moved = 0;
        for (int i = 0; i < 3; i++)
            moved += fabs(pose.eye[i] - last.eye[i]) + fabs(pose.target[i] - last.target[i]);
        calm = moved == 0 ? calm + 1 : 0;
        last = pose;
    }
    return last;
}

int count_color(Area area, unsigned color) {
    XImage *image =
        XGetImage(display, window, area.x, area.y, (unsigned)area.width, (unsigned)area.height, AllPlanes, ZPixmap);
    assert_non_null(image);
    int count = 0;
    for (int i = 0; i < area.width * area.height; i++) {
        unsigned long pixel = XGetPixel(image, i % area.width, i / area.width);
        bool is_near = true;
        for (int shift = 0; shift < 24; shift += 8)
            is_near &= abs((int)(pixel >> shift & 255) - (int)(color >> shift & 255)) <= 8;
        count += is_near;
    }
    XDestroyImage(image);
    return count;
}
