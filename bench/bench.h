/* What the cases of the benchmark share. A case is run twice, the second time at ten times the size. */
#ifndef BENCH_BENCH_H
#define BENCH_BENCH_H

#include <tussock/disk_cache.h>
#include <tussock/tussock.h>

#include <math.h>
#include <setjmp.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PI 3.14159265358979323846
#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))

enum { FIGURE_LIMIT = 256, HOLDING_LIMIT = 64 };

typedef struct Text {
    char text[4096];
} Text;

typedef struct Options {
    double scale;
    uint32_t width, height;
    uint32_t frames;
    const char *targets, *folder, *input, *clip;
    bool is_full, has_details, has_pictures, has_one_thread;
} Options;

/* One line of the table. A value that was not measured is NaN. */
typedef struct Figure {
    char name[64];
    const char *unit;
    double values[2];
} Figure;

/* Something to give back when the case ends, however it ends. */
typedef struct Holding {
    void (*release)(void *thing);
    void *thing;
} Holding;

typedef struct Bench {
    Options options;
    Text tool;
    tuss_host host;
    atomic_size_t host_bytes, most_host_bytes; /* that the library has allocated */
    tuss_disk_cache *cache;
    bool ignores_cache; /* it still stores */

    const char *target; /* "clusters", or a tier's digit for draw lists */
    tuss_device_desc device_desc;
    tuss_device *device;
    bool is_repeat;   /* an earlier target had this path, so what only the CPU does has been measured */
    double device_ms; /* that it took to create */
    double woken_ms;  /* when the GPU's clock was last raised */

    const char *name; /* of the case */
    size_t size;
    bool is_large;
    uint64_t random;
    jmp_buf escape;
    Holding holdings[HOLDING_LIMIT];
    size_t holding_count;
    Figure figures[FIGURE_LIMIT];
    size_t figure_count;

    tuss_scene *scene;
    tuss_renderer *renderer;
    tuss_view *view;
} Bench;

typedef struct Case {
    const char *name;
    size_t size;      /* the larger */
    const char *unit; /* what that counts */
    void (*run)(Bench *bench);
} Case;

/* Each list ends with a case that has no name. */
extern const Case file_cases[], model_cases[], scene_cases[], edit_cases[], picture_cases[], blend_cases[],
    terrain_cases[], crowd_cases[], light_cases[], demo_cases[];

/* bench.c */

/* On a failure, whose cause has been logged, it leaves the case. */
void need(Bench *bench, tuss_result result);
_Noreturn void give_up(Bench *bench, const char *cause);

void hold(Bench *bench, void (*release)(void *thing), void *thing);
void release_all(Bench *bench);

/* Zeroed, and held. */
void *allocate(Bench *bench, size_t count, size_t size);

double now_ms(void);
uint32_t next_random(uint64_t *state);

/* From the case's own sequence. */
double uniform(Bench *bench, double least, double most);

__attribute__((format(printf, 1, 2))) Text format(const char *pattern, ...);

/* A file of this case and size, in the benchmark's folder. */
Text path_for(const Bench *bench, const char *ending);

void note(Bench *bench, const char *name, const char *unit, double value);

/* Runs a call of the library, and notes its time by the clock. */
#define TIME(bench, name, call)                         \
    do {                                                \
        double timed_from = now_ms();                   \
        need(bench, call);                              \
        note(bench, name, "ms", now_ms() - timed_from); \
    } while (0)

/* Runs the tool on the target, and notes its time and its peak of resident memory, unless `name` is NULL. */
void time_tool(Bench *bench, const char *name, const char *const *arguments);

/* files.c: for `hold`. */
void close_gltf(void *gltf);

/* stage.c */

/* Makes the scene, the renderer and the view. `desc` gets the target's path and the cache. */
void open_stage(Bench *bench, tuss_renderer_desc desc);
void close_stage(Bench *bench);
void look_at(Bench *bench, const double eye[3], const double target[3], float far_plane);

/* Commits the scene, and waits for the GPU. */
tuss_result settle(Bench *bench);

/* Draws one frame, and waits for it. */
tuss_frame_stats draw_frame(Bench *bench);

/* What a host does before each frame. It returns the milliseconds that it spent in the library. */
typedef double Step(Bench *bench, void *context);

/* Means over frames. The CPU's times include the step's. */
typedef struct Cost {
    double gpu_ms, cpu_ms, worst_cpu_ms, step_ms, visibility_ms, uploaded_bytes;
    double stage_ms[TUSS_STAGE_COUNT];
    tuss_frame_stats last;
} Cost;

/* Warms up first. `step` may be NULL. Slow frames are cut short, unless `least_frames` says otherwise. */
Cost measure_frames(Bench *bench, Step *step, void *context, uint32_t least_frames);
void note_frames(Bench *bench, const char *name, const Cost *cost);

/* Notes the first frame by the clock, and then the cost of later ones. */
void time_frames(Bench *bench, Step *step, void *context);

/* shapes.c */

/* A closed, bumpy ball of about unit radius. Its arrays are held. */
typedef struct Lumps {
    size_t count, vertex_count, index_count; /* the last two are of each */
    float *positions, *normals;              /* of one after another */
    float *uvs;                              /* these two are shared */
    uint32_t *indices;
} Lumps;

/* All differ, and each has about that many triangles. */
Lumps make_lumps(Bench *bench, size_t count, size_t triangles);
tuss_mesh_desc lump_mesh(const Lumps *lumps, size_t index);

/* From -1 to 1. */
tuss_model make_box(Bench *bench);

/* A place in a square of `count`, with `spacing` between neighbours, around the origin of the plane y = 0. */
void place_on_grid(size_t index, size_t count, double spacing, double position[3]);
void look_down_on_grid(Bench *bench, size_t count, double spacing);

/* `count` stones in a cube, at one density, and the view from its middle. */
tuss_instance_desc *make_swarm(Bench *bench, size_t count);

/* Hills with features from 2 m to 1 km. */
float hill_height(double x, double z);

/* Stripes of two colours that differ with the seed; `pixels` has four bytes for each. */
void paint_texture(uint8_t *pixels, uint32_t side, size_t seed);

#endif
