#include "tool/tour.h"

#include "demos/demos.h"

#include <math.h>

#define DEGREES (M_PI / 180)

/* In metres, and metres a second. A small terrain gets less of both. */
#define FLIGHT_CLEARANCE 50.0
#define FLIGHT_SPEED 100.0

enum {
    DISTRICTS = 5, /* along each side; each offers its highest point */
    PROBES = 24,   /* along a district's side */
    HEADINGS = 16, /* that are tried at each place */
    RAY_COLUMNS = 7,
    RAY_ROWS = 4
};

const char *const tour_names[] = {[TOUR_OVERVIEW] = "overview", [TOUR_FLIGHT] = "flight"};

static const double fields_of_view[] = {[TOUR_OVERVIEW] = 36 * DEGREES, [TOUR_FLIGHT] = 60 * DEGREES};

typedef struct District {
    double peak[3]; /* minus infinity high if there are only holes */
} District;

/* What a camera sees below the level of its eye. */
typedef struct Sight {
    double cover; /* the share of it that is ground, and not the void past the edge */
    double depth; /* the ground's mean distance, with the void as none */
    double drop;  /* its mean depth below the eye, likewise */
} Sight;

static double extent(const Tour *tour, int axis) {
    return tour->info.bounds_max[axis] - tour->info.bounds_min[axis];
}

static double ground_or(const Tour *tour, double x, double z, double fallback) {
    tuss_ground ground;
    return tuss_terrain_get_ground(tour->terrain, x, z, &ground) ? ground.position[1] : fallback;
}

static void step(const double from[3], double heading, double pitch, double distance, double to[3]) {
    to[0] = from[0] + distance * cos(pitch) * sin(heading);
    to[1] = from[1] + distance * sin(pitch);
    to[2] = from[2] - distance * cos(pitch) * cos(heading);
}

static District survey(const Tour *tour, int number) {
    District district = {.peak[1] = -INFINITY};
    for (int i = 0; i < PROBES * PROBES; i++) {
        const int probe[] = {number % DISTRICTS * PROBES + i % PROBES, number / DISTRICTS * PROBES + i / PROBES};
        double x = tour->info.bounds_min[0] + extent(tour, 0) * (probe[0] + 0.5) / (DISTRICTS * PROBES);
        double z = tour->info.bounds_min[2] + extent(tour, 2) * (probe[1] + 0.5) / (DISTRICTS * PROBES);
        double y = ground_or(tour, x, z, NAN);
        if (y > district.peak[1])
            district = (District){{x, y, z}};
    }
    return district;
}

static Sight look(const Tour *tour, const Viewpoint *from) {
    const double half_width = 28 * DEGREES;
    const double pitches[RAY_ROWS] = {-1.5 * DEGREES, -4 * DEGREES, -9 * DEGREES, -20 * DEGREES};
    Sight sight = {0};
    for (int i = 0; i < RAY_COLUMNS * RAY_ROWS; i++) {
        double direction[3];
        step((const double[3]){0}, from->heading + half_width * (2.0 * (i % RAY_COLUMNS) / (RAY_COLUMNS - 1) - 1),
             pitches[i / RAY_COLUMNS], 1, direction);
        tuss_ground ground;
        if (tuss_terrain_cast_ray(tour->terrain, from->eye, direction, INFINITY, &ground)) {
            sight.cover += 1.0 / (RAY_COLUMNS * RAY_ROWS);
            sight.drop += (from->eye[1] - ground.position[1]) / (RAY_COLUMNS * RAY_ROWS);
            sight.depth += ground.distance / (RAY_COLUMNS * RAY_ROWS);
        }
    }
    return sight;
}

/* The best view is of a high peak from a little below its top, across low ground that fills the picture, and with the
 * sun to one side. */
static void plan_overview(Tour *tour, const District *districts, const float toward_sun[3]) {
    double size = fmin(extent(tour, 0), extent(tour, 2));
    double relief = fmax(extent(tour, 1), size / 200);
    double distance = fmin(6 * relief, 0.62 * size);
    double sun = atan2f(toward_sun[0], -toward_sun[2]);
    double best = -INFINITY;
    for (int i = 0; i < DISTRICTS * DISTRICTS * HEADINGS; i++) {
        const double *peak = districts[i / HEADINGS].peak;
        Viewpoint view = {.heading = 360 * DEGREES * (i % HEADINGS + 0.3) / HEADINGS, .pitch = -7 * DEGREES};
        step(peak, view.heading, 0, -distance, view.eye);
        double below = ground_or(tour, view.eye[0], view.eye[2], NAN);
        double height = 1 - (tour->info.bounds_max[1] - peak[1]) / relief;
        if (isnan(below) || !(height > 0.5))
            continue;
        view.eye[1] = fmax(peak[1] - 0.1 * relief, below + 0.25 * relief);
        Sight sight = look(tour, &view);
        double side_light = fabs(sin(view.heading - sun)) - 0.3 * cos(view.heading - sun);
        double score =
            3 * sight.cover + 3 * height + 4 * (sight.drop + peak[1] - view.eye[1]) / relief + 0.8 * side_light;
        if (score > best) {
            best = score;
            tour->viewpoints[TOUR_OVERVIEW] = view;
        }
    }
}

/* The ground is smoothed a little, so that the eye does not jolt over every stone. */
static Viewpoint fly(const Tour *tour, Viewpoint view, double seconds) {
    const int taps = 4;
    step(view.eye, view.heading, 0, tour->speed * fmin(fmax(seconds, 0), DEMO_FLIGHT_SECONDS), view.eye);
    double below = ground_or(tour, view.eye[0], view.eye[2], view.eye[1]);
    double sum = 0;
    for (int i = -taps; i <= taps; i++) {
        double point[3];
        step(view.eye, view.heading, 0, 0.2 * tour->clearance * i / taps, point);
        sum += ground_or(tour, point[0], point[2], below);
    }
    view.eye[1] = fmax(sum / (2 * taps + 1), below - tour->clearance / 2) + tour->clearance;
    return view;
}

/* The best flight sees the most ground at its start and at its end, which also makes it the hardest to draw. */
static void plan_flight(Tour *tour, const District *districts) {
    double best = 0;
    for (int i = 0; i < DISTRICTS * DISTRICTS * HEADINGS; i++) {
        const double *peak = districts[i / HEADINGS].peak;
        Viewpoint view = {.heading = 360 * DEGREES * (i % HEADINGS + 0.3) / HEADINGS, .pitch = -8 * DEGREES};
        step(peak, view.heading, 0, -0.25 * tour->speed * DEMO_FLIGHT_SECONDS, view.eye);
        if (isinf(peak[1]))
            continue;
        double score = INFINITY;
        for (int end = 0; end < 2 && score > best; end++) {
            Viewpoint passing = fly(tour, view, end * DEMO_FLIGHT_SECONDS);
            Sight sight = look(tour, &passing);
            bool is_over_ground = !isnan(ground_or(tour, passing.eye[0], passing.eye[2], NAN));
            score = fmin(score, is_over_ground * sight.depth * sight.cover);
        }
        if (score > best) {
            best = score;
            tour->viewpoints[TOUR_FLIGHT] = view;
        }
    }
}

Tour tour_plan(const tuss_terrain *terrain, const float toward_sun[3]) {
    Tour tour = {.terrain = terrain, .info = tuss_terrain_get_info(terrain)};
    double size = fmax(extent(&tour, 0), extent(&tour, 2));
    tour.clearance = fmin(FLIGHT_CLEARANCE, size / 16);
    tour.speed = fmin(FLIGHT_SPEED, size / 16);

    /* For ground that is nearly all holes. */
    const double *least = tour.info.bounds_min;
    const double *most = tour.info.bounds_max;
    Viewpoint from_south = {{(least[0] + most[0]) / 2, most[1] + size / 8, most[2]}, .pitch = -15 * DEGREES};
    tour.viewpoints[TOUR_OVERVIEW] = tour.viewpoints[TOUR_FLIGHT] = from_south;

    District districts[DISTRICTS * DISTRICTS];
    for (int i = 0; i < DISTRICTS * DISTRICTS; i++)
        districts[i] = survey(&tour, i);
    plan_overview(&tour, districts, toward_sun);
    plan_flight(&tour, districts);
    return tour;
}

tuss_camera tour_camera(const Tour *tour, uint32_t index, double seconds) {
    tuss_camera camera = {.vertical_fov = (float)fields_of_view[index]};
    if (!tour->terrain)
        return camera;
    Viewpoint view = index == TOUR_FLIGHT ? fly(tour, tour->viewpoints[index], seconds) : tour->viewpoints[index];
    double target[3];
    step(view.eye, view.heading, view.pitch, 1000, target);
    tuss_camera_look_at(&camera, view.eye, target);
    camera.near_plane = (float)(tour->clearance / FLIGHT_CLEARANCE);
    return camera;
}
