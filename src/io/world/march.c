#include "io/world/march.h"

#include <math.h>

#define COUNT_LIMIT 1e7
#define WALKING_SPEED 1.4
#define USUAL_SPACING 1.5
#define LEAST_TURN_REACH 1.5
#define LEAST_LEG 1e-3
#define GOLDEN_ANGLE 2.399963229728653
#define HALF_REACH (TUSS_CROWD_REACH / 2.0) /* for the path, and for the formation around it */

enum { BLOCK, WEDGE, DISC };
enum { ASIDE, BEHIND };

static const char *const shape_names[] = {[BLOCK] = "block", [WEDGE] = "wedge", [DISC] = "disc", NULL};

static const Rule formation_members[] = {
    {"shape", "default block", CHOICE(shape_names)},
    {"abreast", "units in a rank of a block; default as many as it has ranks", WHOLE(1, COUNT_LIMIT)},
    {"spacing", "metres between units: one number, or across and along; default 1.5", NUMBER(SMALL, LARGE),
     OR(NUMBERS(2, SMALL, LARGE))},
    {"jitter", "how far units stray from their stations, as a share of the spacing", NUMBER(0, 1)},
    {0},
};

const Rule march_members[] = {
    {"count", "how many units", WHOLE(1, COUNT_LIMIT), REQUIRED},
    {"formation", "how they stand behind their leader", OBJECT(formation_members)},
    {"path", "the leader's way; at one point, by default the origin, they stay put",
     LIST(1, ANY_LENGTH, LIST(2, 3, COORDINATE))},
    {"speed", "metres a second along the path; default 1.4", NUMBER(SMALL, LARGE)},
    {"loop", "the path returns to its start, and they never halt", SWITCH},
    {"yaw", "of those that stay put: degrees about +Y, anticlockwise from facing +Z", NUMBER(-LARGE, LARGE)},
    {GROUP(coordinates_members)},
    {GROUP(on_ground_members)},
    {0},
};

double march_luck(size_t unit, uint32_t purpose) {
    uint64_t bits = (4 * (uint64_t)unit + purpose + 1) * UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 31) * UINT64_C(0xbf58476d1ce4e5b9);
    return ldexp((double)((bits ^ bits >> 29) >> 40), -24);
}

/* In units of the spacing. */
static void find_station(unsigned shape, double unit, double count, double abreast, double station[2]) {
    if (shape == DISC) {
        station[ASIDE] = 0.56 * sqrt(unit) * sin(unit * GOLDEN_ANGLE);
        station[BEHIND] = 0.56 * (sqrt(count - 1) + sqrt(unit) * cos(unit * GOLDEN_ANGLE));
        return;
    }
    double rank = shape == WEDGE ? floor((sqrt(8 * unit + 1) - 1) / 2) : floor(unit / abreast);
    double before = shape == WEDGE ? rank * (rank + 1) / 2 : rank * abreast;
    station[ASIDE] = unit - before - (fmin(shape == WEDGE ? rank + 1 : abreast, count - before) - 1) / 2;
    station[BEHIND] = rank;
}

static tuss_result read_formation(const WorldReader *reader, json_t *crowd, March *march) {
    json_t *formation = json_object_get(crowd, "formation");
    double count = number_of(crowd, "count", 0);
    double abreast = number_of(formation, "abreast", ceil(sqrt(count)));
    double jitter = number_of(formation, "jitter", 0);
    unsigned shape = choice_of(formation, "shape", shape_names);
    double spacing[] = {USUAL_SPACING, USUAL_SPACING};
    numbers_of(formation, "spacing", 2, spacing);
    march->count = (size_t)count;
    march->turn_reach = LEAST_TURN_REACH;
    if (!(march->stations = host_allocate(&reader->world->host, march->count, sizeof *march->stations)))
        return TUSS_ERROR_HOST_MEMORY;
    for (size_t unit = 0; unit < march->count; unit++) {
        double station[2];
        find_station(shape, (double)unit, count, abreast, station);
        for (uint32_t axis = 0; axis < 2; axis++)
            station[axis] = (station[axis] + jitter * (march_luck(unit, axis) - 0.5)) * spacing[axis];
        if (fabs(station[ASIDE]) + fabs(station[BEHIND]) >= HALF_REACH)
            return REFUSE(&reader->file, MEMBER_OF(crowd, "formation"), "reaches over %g m from its leader",
                          HALF_REACH);
        march->stations[unit] = (Station){(float)station[ASIDE], (float)station[BEHIND]};
        march->turn_reach = fmax(march->turn_reach, 2 * fabs(station[ASIDE]));
    }
    return TUSS_OK;
}

/* A point that is where the last one was is left out. */
static void add_waypoint(March *march, Waypoint next) {
    if (march->path_count > 0) {
        const Waypoint *last = &march->path[march->path_count - 1];
        double leg = hypot(next.point[0] - last->point[0], next.point[2] - last->point[2]);
        if (leg < LEAST_LEG)
            return;
        next.distance = last->distance + leg;
    }
    march->path[march->path_count++] = next;
}

/* `position` is NULL for the origin. */
static tuss_result read_waypoint(const WorldReader *reader, json_t *crowd, json_t *position, March *march) {
    double numbers[3];
    for (size_t i = 0; i < 3; i++)
        numbers[i] = json_real_value(json_array_get(position, i));
    Waypoint next = {0};
    double ground;
    Place place = PLACE_OF(position ? position : crowd);
    TRY(world_locate(reader, crowd, place, numbers, position ? json_array_size(position) : 3, next.point, &ground));
    next.lift = next.point[1] - ground;
    for (size_t i = 0; i < 3; i++) {
        march->origin[i] = march->path_count > 0 ? march->origin[i] : next.point[i];
        next.point[i] -= march->origin[i];
        if (fabs(next.point[i]) >= HALF_REACH)
            return REFUSE(&reader->file, place, "is over %g m from the path's first point", HALF_REACH);
    }
    add_waypoint(march, next);
    return TUSS_OK;
}

tuss_result march_read(const WorldReader *reader, json_t *crowd, March *march) {
    json_t *path = json_object_get(crowd, "path");
    size_t count = path ? json_array_size(path) : 1;
    if (!(march->path = host_allocate(&reader->world->host, count + 1, sizeof *march->path)))
        return TUSS_ERROR_HOST_MEMORY;
    for (size_t i = 0; i < count; i++)
        TRY(read_waypoint(reader, crowd, json_array_get(path, i), march));
    march->ground = switch_of(crowd, "on_ground") ? world_terrain(reader->world) : NULL;
    march->speed = march->path_count > 1 ? number_of(crowd, "speed", WALKING_SPEED) : 0;
    march->loops = march->path_count > 1 && switch_of(crowd, "loop");
    double yaw = number_of(crowd, "yaw", 0) * RADIANS_A_DEGREE;
    if (march->path_count == 1)
        add_waypoint(march, (Waypoint){{sin(yaw), 0, cos(yaw)}, march->path[0].lift});
    if (march->loops)
        add_waypoint(march, march->path[0]);
    return read_formation(reader, crowd, march);
}

void march_free(const tuss_host *host, March *march) {
    host_free(host, march->path);
    host_free(host, march->stations);
}

static double path_length(const March *march) {
    return march->path[march->path_count - 1].distance;
}

double march_duration(const March *march) {
    if (march->loops)
        return INFINITY;
    return march->speed > 0 ? path_length(march) / march->speed : 0;
}

/* An open path goes on straight and level beyond its ends. */
static Waypoint point_at(const March *march, double distance) {
    if (march->loops)
        distance -= path_length(march) * floor(distance / path_length(march));
    const Waypoint *from = march->path;
    for (size_t count = march->path_count - 1; count > 1; count -= count / 2)
        from += from[count / 2].distance <= distance ? count / 2 : 0;
    double share = (distance - from->distance) / (from[1].distance - from->distance);
    double held = fmin(fmax(share, 0), 1);
    Waypoint between = {.lift = from->lift + held * (from[1].lift - from->lift)};
    for (size_t i = 0; i < 3; i++)
        between.point[i] = from->point[i] + (i == 1 ? held : share) * (from[1].point[i] - from->point[i]);
    return between;
}

tuss_place march_place(const March *march, size_t unit, double seconds) {
    Station station = march->stations[unit];
    double distance = march->speed * fmin(fmax(seconds, 0), march_duration(march)) - station.behind;
    double reach = march->loops ? fmin(march->turn_reach, path_length(march) / 8) : march->turn_reach;
    Waypoint here = point_at(march, distance);
    Waypoint ahead = point_at(march, distance + reach);
    Waypoint back = point_at(march, distance - reach);
    double heading = atan2(ahead.point[0] - back.point[0], ahead.point[2] - back.point[2]);
    double x = here.point[0] + station.aside * cos(heading);
    double z = here.point[2] - station.aside * sin(heading);
    double y = here.point[1];
    double ground;
    if (march->ground &&
        tuss_terrain_desc_get_height(march->ground, march->origin[0] + x, march->origin[2] + z, &ground))
        y = ground + here.lift - march->origin[1];
    return (tuss_place){{(float)x, (float)y, (float)z}, (float)heading};
}
