/* A formation that follows a path. Where a unit stands depends on the time alone. */
#ifndef IO_WORLD_MARCH_H
#define IO_WORLD_MARCH_H

#include "io/world/section.h"

#include <tussock/crowd.h>

typedef struct Waypoint {
    double point[3]; /* from the march's origin */
    double lift;     /* above the ground */
    double distance; /* along the path, seen from above */
} Waypoint;

typedef struct Station {
    float aside, behind; /* metres to the left of the path, and back along it from the leader */
} Station;

typedef struct March {
    double origin[3];
    Waypoint *path; /* at least two */
    size_t path_count;
    Station *stations;
    size_t count;
    double speed;
    double turn_reach; /* a corner is turned from this far before it to this far after */
    bool loops;
    const tuss_terrain_desc *ground; /* NULL unless they keep to it */
} March;

/* The members "count", "formation", "path" and the rest that say where a crowd is. */
extern const Rule march_members[];

tuss_result march_read(const WorldReader *reader, json_t *crowd, March *march);
void march_free(const tuss_host *host, March *march);

/* Seconds until the leader halts at the path's end; infinity on a loop. */
double march_duration(const March *march);

tuss_place march_place(const March *march, size_t unit, double seconds);

/* From 0 to 1, and always the same for a unit and a purpose. */
double march_luck(size_t unit, uint32_t purpose);

#endif
