/* The command line. */
#ifndef TOOL_OPTIONS_H
#define TOOL_OPTIONS_H

#include "tool/console.h"
#include "tool/outputs.h"

#include <tussock/heightmap.h>

#define FRAMES_A_SECOND 60
#define LAST_FRAME_LIMIT 999999

typedef enum Command {
    COMMAND_NONE,
    COMMAND_RENDER,
    COMMAND_BENCH,
    COMMAND_VERIFY,
    COMMAND_VIEW,
    COMMAND_INFO
} Command;

typedef struct Frames {
    uint32_t first, count;
} Frames;

typedef struct CameraChoice {
    const char *name; /* or an index */
    bool is_placed;   /* by `eye` and `target` */
    double eye[3], target[3];
} CameraChoice;

typedef struct SunChoice {
    bool has_direction, has_color;
    float toward[3], color[3];
} SunChoice;

/* What was not given is zero, unless a comment says otherwise. `size` and `lod_error` have their defaults, and `tier`
 * is TUSS_TIER_COUNT. */
typedef struct Options {
    Command command;
    bool help, version, json;
    char *const *arguments; /* as they were given */

    const char *source; /* SCENE: a path or a demo */
    const char *scene;
    const char *clip;
    const char *asset_root;
    bool no_cache, has_size;
    uint32_t patch_cells;

    tuss_heightmap_desc heightmap; /* it has paths only if SCENE is one */
    const char *photograph;
    double error_factor;

    Outputs outputs;
    uint32_t size[2];
    CameraChoice camera;
    const char *cameras; /* a file */
    uint64_t views;
    double fov_degrees;
    double far_plane;
    Frames frames;
    bool temporal, cut, turn, quality;
    uint64_t seed;
    double time_limit;

    SunChoice sun;
    const char *sky;              /* a file, "atmosphere" or "none" */
    double hours, hours_a_second; /* NaN if not given */
    double probe_spacing;
    double probe_area[4]; /* x and z of two corners */
    bool no_probes, no_shadows, no_antialiasing;
    uint64_t cascades, shadow_size, samples;
    double shadow_distance;

    unsigned culling, path, raster; /* the library's enumerators */
    bool plain, late_counts;
    double lod_error;
    uint64_t triangle_budget, pyramid_limit;

    CameraChoice freeze;
    bool bounds, debug_names;
    uint64_t pyramid_level, explained;
    uint64_t self_check; /* UINT64_MAX if not given */

    uint64_t tier, device, binding_limit;
    uint32_t disabled; /* capabilities */
    bool validate;
} Options;

/* The words that the options take, by enumerator. */
extern const char *const path_names[];
extern const char *const raster_names[];
extern const char *const culling_names[];

/* Returns false, having said why, on wrong usage. It reorders the arguments, and points into them. */
bool options_parse(Console *console, int count, char **arguments, Options *options);

bool options_have_time(const Options *options);

/* For one command, or with COMMAND_NONE for all. */
void options_print_help(Command command);

#endif
