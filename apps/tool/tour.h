/* Cameras for a terrain that comes with none, found by looking at it from many places. */
#ifndef TOOL_TOUR_H
#define TOOL_TOUR_H

#include <tussock/terrain.h>

enum { TOUR_OVERVIEW, TOUR_FLIGHT, TOUR_CAMERAS };

typedef struct Viewpoint {
    double eye[3];
    double heading; /* radians from -Z toward +X */
    double pitch;
} Viewpoint;

typedef struct Tour {
    const tuss_terrain *terrain; /* NULL until it is planned, and then the cameras have only their lenses */
    tuss_terrain_info info;
    Viewpoint viewpoints[TOUR_CAMERAS];
    double clearance, speed; /* of the flight */
} Tour;

extern const char *const tour_names[TOUR_CAMERAS];

Tour tour_plan(const tuss_terrain *terrain, const float toward_sun[3]);
tuss_camera tour_camera(const Tour *tour, uint32_t index, double seconds);

#endif
