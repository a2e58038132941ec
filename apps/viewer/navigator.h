/* The camera that the user moves. It stays upright. */
#ifndef VIEWER_NAVIGATOR_H
#define VIEWER_NAVIGATOR_H

#include <tussock/view.h>

typedef struct Navigator {
    tuss_camera lens; /* perspective or orthographic; only its projection counts */
    double eye[3];
    double yaw, pitch; /* to the left of -Z, and up */
    double pivot[3];   /* what it orbits, pans with and zooms toward */
    double reach;      /* how far away what it looks at is; speeds follow from that */
    double velocity[3];
    double speed_factor;
    double zoom; /* wheel steps that are still to be eased in */

    bool is_gliding;
    double destination[3];
} Navigator;

/* Takes over from any camera. It keeps its reach and its speed. */
void navigator_start(Navigator *navigator, const tuss_camera *camera);
tuss_camera navigator_camera(const Navigator *navigator);

/* The point at its reach under a place, which is given from the picture's middle in shares of its height. */
void navigator_point_at(const Navigator *navigator, const double place[2], double point[3]);
void navigator_set_pivot(Navigator *navigator, const double point[3]);

/* `motion` is in shares of the picture's height, to the right and down. */
void navigator_orbit(Navigator *navigator, const double motion[2]);
void navigator_look(Navigator *navigator, const double motion[2]);
void navigator_pan(Navigator *navigator, const double motion[2]);

/* These two start a glide: until a sphere fills the picture, or to another camera's place, taking its heading at once.
 */
void navigator_frame(Navigator *navigator, const double center[3], double radius, double aspect);
void navigator_glide_to(Navigator *navigator, const tuss_camera *camera);

/* `thrust` is to the right, up and forward, where 1 is the usual speed. */
void navigator_advance(Navigator *navigator, const double thrust[3], double seconds);

#endif
