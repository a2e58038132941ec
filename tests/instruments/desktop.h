/* An X server of the test's own, and a user at it. Each function fails the test if what it waits for does not come. */
#ifndef TESTS_INSTRUMENTS_DESKTOP_H
#define TESTS_INSTRUMENTS_DESKTOP_H

#include "tool/support.h"

#include <X11/Xlib.h>
#include <X11/keysym.h>

int desktop_start(void **state);
int desktop_stop(void **state);

/* Both also do what TOOL_TEST does. */
int leave_viewer(void **state);
#define VIEWER_TEST(function) cmocka_unit_test_setup_teardown(function, enter_folder, leave_viewer)

/* Runs `tussock view` with these arguments, and waits for its window to have the scene's title. */
void open_viewer(const char *arguments, const char *scene);
void await_title(const char *scene);

/* Returns its exit status, once it has ended. */
int await_exit(void);

/* What it has written to standard error so far. */
const char *viewer_errors(void);

void press_key(KeySym key);
void click(int x, int y, unsigned button); /* in the window */
void drag(int x, int y, int across, int down, unsigned button);
void resize(unsigned width, unsigned height);

/* As a window manager, a desktop's settings and a file manager would. */
void set_minimised(bool is_minimised);
void set_dots_an_inch(int dots);
void drop_file(const char *name);

/* Presses C, and reads the eye and the target that it prints. */
typedef struct Pose {
    double eye[3], target[3];
} Pose;

Pose ask_pose(void);

/* Once it has stopped moving. */
Pose await_rest(void);

/* Of the window's pixels in a rectangle, how many are near one colour, which is 0xRRGGBB. */
typedef struct Area {
    int x, y, width, height;
} Area;

int count_color(Area area, unsigned color);

/* Checks a condition over and over until it holds. */
#define AWAIT(condition)                       \
    for (int tries = 0; !(condition); tries++) \
    pause_unless_too_long(tries, #condition)
void pause_unless_too_long(int tries, const char *condition);

#endif
