/* Which frames are drawn, and from where. */
#ifndef TOOL_FLIGHT_H
#define TOOL_FLIGHT_H

#include "tool/source.h"

typedef struct Flight {
    Frames frames;
    bool follows_scene; /* it uses the scene's camera `index`, not one of the tool's own */
    uint32_t index;
} Flight;

/* Needs only an open source, so that a wrong camera is refused before the slow work. */
bool flight_plan(Console *console, const Options *options, const Source *source, Flight *flight);

/* The source must have been imported. */
bool flight_camera(const Flight *flight, const Options *options, const Source *source, uint32_t frame,
                   tuss_camera *camera);
bool flight_camera_at(const Flight *flight, const Options *options, const Source *source, double seconds,
                      tuss_camera *camera);

#endif
