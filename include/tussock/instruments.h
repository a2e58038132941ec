/* Shows why something is or is not drawn. docs/debugging.md leads from each symptom to its instrument.
 *
 * An inspector belongs to one view. It can change what that view's picture shows, and it answers questions about the
 * view's next frame. Frames whose views have no instrument on run none of this code. */
#ifndef TUSSOCK_INSTRUMENTS_H
#define TUSSOCK_INSTRUMENTS_H

#include <tussock/pick.h>

typedef struct tuss_inspector tuss_inspector;

/* A view has at most one. Destroy it before the view and the renderer. */
TUSS_API tuss_result tuss_inspector_create(tuss_renderer *renderer, tuss_view *view, tuss_inspector **inspector);
TUSS_API void tuss_inspector_destroy(tuss_inspector *inspector);

/* Pictures */

typedef enum tuss_coloring {
    TUSS_COLORING_NONE,
    TUSS_COLORING_LOD,
    TUSS_COLORING_INSTANCE,
    TUSS_COLORING_BATCH,   /* on clusters, which have no batches: the model and the material */
    TUSS_COLORING_CLUSTER, /* on draw lists, which have no clusters: each part of each instance */
    TUSS_COLORING_PATCH,
    TUSS_COLORING_RASTERIZER,
    TUSS_COLORING_OVERDRAW, /* how many triangles cover each pixel, whatever their depth; blended ones do not count */
    TUSS_COLORING_PYRAMID,  /* not on tier 3 */

    /* Ambient light on white: some of the bands of its spherical harmonics, where grey is none, ... */
    TUSS_COLORING_BAND_0,
    TUSS_COLORING_BAND_1,
    TUSS_COLORING_BAND_2,
    TUSS_COLORING_BANDS_0_1,
    TUSS_COLORING_PROBES,       /* ... all of them, ... */
    TUSS_COLORING_BLIND_PROBES, /* ... and that without asking which probes can see the surface */
    TUSS_COLORING_LEAST_WEIGHT,
    TUSS_COLORING_WEIGHT_SUM,
    TUSS_COLORING_COUNT
} tuss_coloring;

/* Lower-case words with hyphens, such as "band-0". */
TUSS_API const char *tuss_coloring_name(tuss_coloring coloring);

typedef enum tuss_verdict {
    TUSS_VERDICT_DRAWN,
    TUSS_VERDICT_OUTSIDE,     /* the frustum */
    TUSS_VERDICT_HIDDEN,      /* behind the depth pyramid */
    TUSS_VERDICT_TOO_FAR,     /* past its `draw_distance` */
    TUSS_VERDICT_LEFT_OUT,    /* by its flags or its layers */
    TUSS_VERDICT_VANISHED,    /* its level of detail has no triangles */
    TUSS_VERDICT_FACING_AWAY, /* only a cluster can be */
    TUSS_VERDICT_COUNT
} tuss_verdict;

/* What a colour means. */
typedef struct tuss_swatch {
    char label[32];
    uint8_t color[3]; /* sRGB */
} tuss_swatch;

TUSS_API tuss_swatch tuss_verdict_swatch(tuss_verdict verdict);

/* Returns false past the last of the colouring's legend. One whose colours only tell things apart has none. */
TUSS_API bool tuss_coloring_swatch(tuss_coloring coloring, uint32_t index, tuss_swatch *swatch);

/* So many boxes are drawn at most. */
#define TUSS_BOUNDS_LIMIT 32768

typedef struct tuss_instruments {
    tuss_coloring coloring;
    uint32_t pyramid_level; /* 0 is the finest; past the last, it shows that */
    bool shows_bounds;      /* the box by which each thing is culled, if that spans a few pixels */

    /* Culling, levels of detail and shadows follow this camera, which is drawn as a frustum, and the view's own only
     * looks on. What was culled has the colour of its verdict. Questions are about the frozen camera, and the frame's
     * statistics count both. */
    bool is_frozen;
    tuss_camera frozen_camera;
    bool hides_culled;

    bool keeps_data; /* as tuss_renderer_desc.data_outputs, for as long as this is set; so the view can be picked */
} tuss_instruments;

/* If this turns the data outputs on or off, the last frame can no longer be read. */
TUSS_API tuss_result tuss_inspector_set(tuss_inspector *inspector, const tuss_instruments *instruments);
TUSS_API tuss_instruments tuss_inspector_get(const tuss_inspector *inspector);

/* Questions */

#define TUSS_QUESTION_LIMIT 16 /* that may wait at once */
#define TUSS_EXPLANATION_LIMIT 256
#define TUSS_MAP_SIDE 256

typedef enum tuss_topic {
    TUSS_TOPIC_EXPLAIN, /* all that has one id */
    TUSS_TOPIC_CENSUS,  /* how much got each verdict */
    TUSS_TOPIC_MAP,     /* cells and patches, from above */
    TUSS_TOPIC_LISTS    /* what culling wrote */
} tuss_topic;

typedef struct tuss_question {
    tuss_topic topic;

    /* To explain. Patches, and plants, share an id; the rest narrows them down. */
    uint32_t id;
    bool has_key, has_point;
    uint32_t key;
    double point[3]; /* which its bounds must hold */

    /* The world's x and z in the middle of the map, and the metres across it; 0 takes 1 km around the eye. */
    double map_center[2], map_size;
} tuss_question;

typedef enum tuss_kind {
    TUSS_KIND_INSTANCE,
    TUSS_KIND_PATCH,
    TUSS_KIND_PLANT,
    TUSS_KIND_UNIT,
    TUSS_KIND_COUNT
} tuss_kind;

TUSS_API const char *tuss_kind_name(tuss_kind kind);

#define TUSS_PASS_NONE (-1)
#define TUSS_PASS_UNKNOWN (-2) /* the lists were many times longer than before, and did not all come back */

/* One instance as the GPU saw it. */
typedef struct tuss_explanation {
    tuss_kind kind;
    uint32_t id, key; /* the key tells it from others of its id, in any frame */
    uint32_t model;   /* tuss_model.index */
    uint32_t flags;   /* tuss_instance_flags */
    tuss_traits traits;
    double world_from_model[16];

    tuss_box box;    /* it is culled by this, ... */
    float sphere[4]; /* ... and by this centre and radius, both in the model's space */

    /* By the frame's last tests. What was visible a frame ago is drawn in pass 0, even if it is hidden now. */
    tuss_verdict verdict;
    int pass; /* whose list holds it */

    tuss_rect rect; /* the pixels that its bounds touch; none if it is outside */
    bool is_depth_tested;
    uint32_t pyramid_level;
    float nearest;  /* metres along the view axis to its bounds; it is hidden if that is more than ... */
    float farthest; /* ... the farthest under the rectangle, which is infinite where nothing is drawn */

    /* Of its first part, and in the model's units; for levels that go by distance, these two are distances. On clusters
     * a level is a cut through the hierarchy at one error, and the real cut follows each cluster's distance. */
    float allowed_error, level_error;
    uint32_t level, level_count;
    uint32_t triangles; /* of all parts at their levels */
    float fade;         /* 1 unless a level is fading in */
} tuss_explanation;

/* On clusters, triangles and vertices are those before any cluster is culled. */
typedef struct tuss_tally {
    uint64_t instances;
    uint64_t full_triangles, full_vertices; /* at full detail */
    uint64_t triangles, vertices;           /* at the levels that were chosen, or would have been */
} tuss_tally;

typedef struct tuss_listed {
    uint32_t pass, id, key, model;
    float fade;
    double position[3];
} tuss_listed;

/* An indexed indirect command of the draw lists that has instances. */
typedef struct tuss_command {
    uint32_t pass, batch;
    uint32_t model, part, level;
    bool is_mirrored, is_fading;
    uint32_t index_count, instance_count, first_index;
    int32_t base_vertex;
    uint32_t first_instance;
} tuss_command;

/* One part of a listed instance, as a command draws it. */
typedef struct tuss_item {
    uint32_t listed, batch;
} tuss_item;

/* An indirect dispatch of the cluster path, over the work of all the frame's views. */
typedef struct tuss_dispatch {
    uint32_t pass;
    const char *name;
    uint32_t groups[3], count;
} tuss_dispatch;

/* All in the GPU's own order. */
typedef struct tuss_lists {
    uint32_t passes;
    const tuss_listed *listed;
    const tuss_command *commands;
    const tuss_item *items;
    const tuss_dispatch *dispatches;
    size_t listed_count, command_count, item_count, dispatch_count;
} tuss_lists;

/* Only the topic's members are filled. */
typedef struct tuss_answer {
    tuss_question question;
    uint64_t frame; /* as in tuss_frame_stats */

    const tuss_explanation *explanations; /* by verdict, and then by key */
    size_t explanation_count;
    uint64_t matches; /* which may be more than TUSS_EXPLANATION_LIMIT */

    tuss_tally census[TUSS_KIND_COUNT][TUSS_VERDICT_COUNT];

    /* A square of TUSS_MAP_SIDE, as TUSS_OUTPUT_COLOR, with -Z at the top. Cells have the colours of their verdicts,
     * patches lie under them in darker ones, and the frustum's edges are white. */
    const uint8_t *map;

    tuss_lists lists;
} tuss_answer;

/* The next frame that has the view answers it. All topics but the lists test everything in the scene again, after the
 * frame and outside its statistics. */
TUSS_API tuss_result tuss_inspector_ask(tuss_inspector *inspector, const tuss_question *question);

/* Sets `answer` to that of the oldest question, or to NULL if that has not come. Asking never stalls; after
 * tuss_device_wait, every frame is finished. The answer lasts until the next one is taken. */
TUSS_API tuss_result tuss_inspector_take(tuss_inspector *inspector, const tuss_answer **answer);

/* The self-check
 *
 * Every so many frames, one view's lists are read back without a stall, and held against what the CPU works out from
 * its own copy of the stored instances. A check that finds a fault logs an error that names the first. */

#define TUSS_SELF_CHECK_DEFAULT 120 /* in a debug build; other builds start with none */

/* 0 turns it off. */
TUSS_API tuss_result tuss_renderer_set_self_check(tuss_renderer *renderer, uint32_t frames);

typedef struct tuss_self_check {
    uint32_t frames;
    uint64_t checks, instances; /* that have been compared */
    uint64_t missing;           /* in plain sight, and in no list */
    uint64_t surplus;           /* listed twice, or outside the frustum, or unknown */
    uint64_t misplaced;         /* listed with another transform */
    uint64_t wrong_levels;
    uint64_t wrong_commands; /* which do not match their items */
} tuss_self_check;

/* The sums over all checks whose frames have finished. */
TUSS_API tuss_self_check tuss_renderer_get_self_check(tuss_renderer *renderer);

#endif
