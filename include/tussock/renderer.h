/* Draws a scene's views into images. It owns the scene's models, materials and textures. */
#ifndef TUSSOCK_RENDERER_H
#define TUSSOCK_RENDERER_H

#include <tussock/target.h>
#include <tussock/view.h>

typedef struct tuss_renderer tuss_renderer;
typedef struct tuss_look tuss_look;

typedef enum tuss_path {
    TUSS_PATH_AUTO,    /* clusters where the device has them, since they are the faster */
    TUSS_PATH_LISTS,   /* a chain of levels for each model, drawn by instanced indirect commands */
    TUSS_PATH_CLUSTERS /* a hierarchy of clusters for each model, drawn into a visibility buffer */
} tuss_path;

/* What rasterises clusters. */
typedef enum tuss_raster { TUSS_RASTER_AUTO, TUSS_RASTER_HARDWARE, TUSS_RASTER_COMPUTE } tuss_raster;

/* Keeps prepared meshes between runs. tuss_disk_cache_get gives one. Jobs may call both functions at once. */
typedef struct tuss_cache {
    void *user;
    /* Returns exactly what was stored under `key`, in memory from `host`'s allocator, or NULL. */
    void *(*load)(void *user, const tuss_host *host, const uint8_t key[16], size_t *size);
    void (*store)(void *user, const uint8_t key[16], const void *data, size_t size);
} tuss_cache;

typedef struct tuss_renderer_desc {
    tuss_path path;
    tuss_raster raster;
    tuss_cache cache;
    bool data_outputs; /* keeps depths, normals and ids as well as colours, at some cost in time */
    bool plain;        /* one sun and constant ambient light: no shadows, haze, antialiasing or memory of levels */

    /* The longest side of a view's depth pyramid; by default half the view's. Phones do well to start at 512. */
    uint32_t pyramid_limit;

    /* On tier 2, for drivers whose indirect draws are broken: plain instanced draws, sized from an earlier frame's
     * counts with some to spare. A frame can come up short, which tuss_frame_stats.missed_parts counts. */
    bool late_counts;

    bool no_shadows;      /* in any view */
    bool no_antialiasing; /* which is 4 samples a pixel on draw lists, and temporal on clusters */

    /* On clusters, how many times a still is drawn, with jitter. It is made odd; default 9, and at most 255. */
    uint32_t still_samples;

    bool keeps_depth;     /* for tuss_renderer_present, as `data_outputs` does too */
    bool no_tone_mapping; /* light is shown as it is, up to 1 */

    const tuss_look *look; /* see look.h; it outlives the renderer */
    float look_reach;      /* the farthest that its vertex function moves a vertex, in the model's units */
} tuss_renderer_desc;

/* A scene has at most one renderer. `desc` may be NULL. */
TUSS_API tuss_result tuss_renderer_create(tuss_scene *scene, const tuss_renderer_desc *desc, tuss_renderer **renderer);

/* Also empties the scene, whose models it owned. */
TUSS_API void tuss_renderer_destroy(tuss_renderer *renderer);

TUSS_API tuss_scene *tuss_renderer_get_scene(const tuss_renderer *renderer);

/* The settings in force: `path` is never TUSS_PATH_AUTO. */
TUSS_API tuss_renderer_desc tuss_renderer_get(const tuss_renderer *renderer);

/* Colours are linear. A white surface that faces a light of colour 1 has a brightness of 1 before tone mapping. */
typedef struct tuss_lighting {
    float toward_sun[3]; /* need not be normalised */
    float sun[3];
    float sky[3];        /* ambient light from above */
    float ground[3];     /* ambient light from below */
    float background[3]; /* shown as it is, without tone mapping */
    float haze_distance; /* metres in which haze gives a surface 63% of the background's colour; 0 for no haze */
} tuss_lighting;

/* A renderer starts with the light of a clear afternoon. */
TUSS_API tuss_lighting tuss_renderer_get_lighting(const tuss_renderer *renderer);
TUSS_API tuss_result tuss_renderer_set_lighting(tuss_renderer *renderer, const tuss_lighting *lighting);

/* Records one frame of all `views`, culled together, and submits it. It waits only when three frames are in flight. If
 * it runs out of memory, the views forget the attempt, but the last frame's images may be lost. */
TUSS_API tuss_result tuss_renderer_draw(tuss_renderer *renderer, tuss_view *const *views, size_t count);

/* Rows are tightly packed, the top one first. */
typedef enum tuss_output {
    TUSS_OUTPUT_COLOR,  /* 4 bytes a pixel: sRGB red, green and blue, and alpha */
    TUSS_OUTPUT_DEPTH,  /* a float: metres along the view axis; 0 where nothing is */
    TUSS_OUTPUT_NORMAL, /* 3 floats: the shading normal in world space; 0 where nothing is */
    TUSS_OUTPUT_ID      /* a uint32_t: the instance's id; 0 where nothing is */
} tuss_output;

TUSS_API size_t tuss_output_pixel_size(tuss_output output);

/* Waits for the last frame, and copies out one image of a view that was in it. `size` is that of `pixels`, in bytes. */
TUSS_API tuss_result tuss_renderer_read(tuss_renderer *renderer, const tuss_view *view, tuss_output output,
                                        void *pixels, size_t size);

/* Puts a view of the last frame into the host's images, with its top left corner at `x` and `y` from theirs. If the
 * target has depth, that is written too, as the view's own projection gives it, so that the host can draw among what is
 * there. It does not wait. */
TUSS_API tuss_result tuss_renderer_present(tuss_renderer *renderer, const tuss_view *view, tuss_target *target,
                                           uint32_t x, uint32_t y);

typedef struct tuss_verification {
    uint64_t pixels;             /* of all views */
    uint64_t different_depths;   /* anything but 0 is a fault in the library or the driver */
    uint64_t different_ids;      /* two surfaces had the same depth; counted only with `data_outputs` */
    uint64_t instances_culled;   /* drawn with the views' own culling */
    uint64_t instances_unculled; /* drawn without any */
    uint64_t samples;            /* depths compared: those of cascades, of each jitter and of each sample */
    uint64_t casters_culled, casters_unculled; /* instances in cascades */
} tuss_verification;

/* Draws a frame as tuss_renderer_draw does, and compares it bit for bit with the same frame drawn with every visibility
 * test off. It waits for both. Images, history and statistics are left as the culled frame made them. */
TUSS_API tuss_result tuss_renderer_verify(tuss_renderer *renderer, tuss_view *const *views, size_t count,
                                          tuss_verification *verification);

#endif
