/* Scenes that are generated in code, through the public API. The same name and count give the same scene. */
#ifndef DEMOS_DEMOS_H
#define DEMOS_DEMOS_H

#include <tussock/terrain.h>

#define DEMO_POSE_LIMIT 6

typedef struct Workshop Workshop;

typedef struct DemoPose {
    double eye[3], target[3];
} DemoPose;

/* The poses are the control points of a Bezier curve that lasts the demo's duration. A single one stands still. */
typedef struct DemoCamera {
    const char *name;
    float fov_degrees;
    float far_plane;
    uint32_t pose_count;
    DemoPose poses[DEMO_POSE_LIMIT];
} DemoCamera;

typedef struct Demo {
    const char *name;
    const char *summary;
    uint32_t default_count, count_limit;
    double duration;
    const DemoCamera *cameras; /* the first is the flight; a demo with a terrain may leave them to the tool */
    uint32_t camera_count;
    void (*build)(Workshop *workshop, uint32_t count);
    tuss_result (*move)(void *state, double seconds); /* NULL if the scene's time alone moves everything */
} Demo;

/* What a user may choose of a demo's terrain; 0 is the default. */
typedef struct DemoSettings {
    uint32_t patch_cells;
    float error_factor;
} DemoSettings;

typedef struct DemoTally {
    tuss_terrain *terrain; /* may be NULL; for the caller to destroy, after a failure too */
    void *state;           /* for the demo's `move`; may be NULL, and is likewise the caller's to free */
    uint32_t materials, textures;
    uint64_t units;              /* of crowds */
    uint64_t model_triangles;    /* each model counted once */
    uint64_t instance_triangles; /* each instance counted */
} DemoTally;

/* Frames 0 to 239, at 60 a second. */
#define DEMO_FLIGHT_SECONDS (239 / 60.0)

extern const Demo demo_town, demo_debris, demo_metropolis, demo_crags, demo_mountains, demo_meadow, demo_battle,
    demo_valley;

/* All of them, and then NULL. */
extern const Demo *const demos[];

/* `name` need not be terminated. Returns NULL if there is no such demo. */
const Demo *demo_find(const char *name, size_t length);

/* Adds the demo to the renderer's scene and sets the lighting. `count` is from 1 to the demo's limit. */
tuss_result demo_build(const Demo *demo, uint32_t count, DemoSettings settings, const tuss_host *host,
                       tuss_renderer *renderer, DemoTally *tally);

tuss_camera demo_camera(const Demo *demo, uint32_t index, double seconds);

#endif
