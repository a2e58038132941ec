/* The tables of a scene. It knows bounds and ranges of indices, and no vertices.
 *
 * Instances lie in slots. Each run of 64 slots is a cell, 64 cells are a block, and 64 blocks a region. Slots are
 * sorted so that each of these is compact in space. They are cut into pages, each of which fits in one binding.
 *
 * The first slots are settled: their instances have never moved. One that moves leaves a gap there and joins the new
 * ones at the end. So what stays put keeps tight cells, and what moves lies together, to be uploaded in one piece. */
#ifndef SCENE_SCENE_H
#define SCENE_SCENE_H

#include "base/id_pool.h"
#include "base/ranges.h"
#include "gpu/table.h"
#include "shared/instance.h"
#include "shared/model.h"

#include <tussock/scene.h>

enum { BLOCK_CELLS = 64, REGION_BLOCKS = 64 };

typedef enum Fit {
    FIT_CURRENT,
    FIT_GROWN, /* the box holds everything, but the GPU and the boxes above have yet to learn of it */
    FIT_STALE  /* it must be fitted again */
} Fit;

/* A box around a cell, a block or a region. */
typedef struct Group {
    Cell box;
    uint64_t parts; /* of all its instances' models */
    Fit fit;
} Group;

/* The tables that have a record for each slot. An empty slot's instance is zero. */
typedef enum Column {
    COLUMN_INSTANCES,
    COLUMN_IDS,
    COLUMN_OWNERS, /* the index of the tuss_instance; the GPU needs it only for those that have moved */
    COLUMN_TRAITS, /* this and the next are empty until their first use */
    COLUMN_BOUNDS,
    COLUMN_COUNT
} Column;

typedef struct Page {
    GpuTable columns[COLUMN_COUNT]; /* whole cells */
    GpuTable affines;
    GpuTable cells;
    uint32_t free_affine; /* 1 + the first unused affine, whose first word holds the next in the same way; or 0 */
    ARRAY(Group) cell_groups, blocks, regions;

    GpuBuffer *history;      /* for each history slot, a bit for each instance: it was visible */
    uint32_t history_stride; /* words a history slot */
} Page;

/* One level of one part. */
typedef struct SceneLevel {
    float error;
    uint32_t triangles;
    uint32_t index_count, first_index, first_vertex;
    uint32_t vertices; /* 0 if that is not known */
} SceneLevel;

typedef struct Bucket {
    uint32_t first_batch, batch_count;
    uint32_t room; /* for so many */
    uint32_t live; /* those that are not empty; with none, `batch_count` is 0 */
} Bucket;

/* What the CPU keeps beside a Model. */
typedef struct ModelNotes {
    Range parts, levels;
    uint32_t users; /* instances */
    float radius;   /* of its sphere, ... */
    float reach;    /* ... and how far that goes from its origin */
    bool is_new;    /* it is among `new_models` */
} ModelNotes;

typedef struct Catalog {
    IdPool ids;
    GpuTable models, parts, levels;
    Ranges part_ranges, level_ranges;
    ARRAY(ModelNotes) notes;
    ARRAY(SceneLevel) ranges; /* beside `levels` */

    /* These follow from the above, when the scene is committed. */
    bool has_new_levels;
    ARRAY(uint32_t) new_models;
    GpuTable batches, chunks;
    ARRAY(uint32_t) batch_levels; /* beside `batches` */
    ARRAY(Bucket) buckets;
    size_t changed_batches; /* since they were last built */
} Catalog;

/* What decides when slots are sorted. */
typedef struct Order {
    size_t settled_slots;
    size_t sorted_slots;   /* the rest were added since the last commit */
    size_t gaps;           /* among the settled slots */
    size_t newcomers;      /* instances past them that have never moved */
    size_t disorder;       /* edits past them that made cells worse */
    uint64_t credit;       /* the work of the edits since those were last sorted, in moves */
    size_t moves;          /* since the last commit */
    uint32_t calm_commits; /* in a row, with hardly any moves */
    uint32_t idle_commits; /* in a row, with none */
} Order;

/* What the views remember of levels of detail, in words. It is in `words` on a device without compute. */
typedef struct LodMemory {
    Ranges ranges;
    GpuBuffer *buffer;
    ARRAY(uint32_t) words;
} LodMemory;

typedef struct MoveGroup MoveGroup;

/* Where instances stood before their first moves, for a renderer that follows motion. */
typedef struct FirstMoves {
    bool are_wanted;
    bool is_open;     /* moves have been added since the last frame began; otherwise the next starts the table afresh */
    uint64_t edition; /* counts the tables that have been closed */
    GpuTable table;   /* of FirstMove; by key, once it is closed */
} FirstMoves;

struct tuss_scene {
    tuss_device *device;
    Catalog catalog;

    uint32_t page_shift; /* a page has 2^this slots */
    ARRAY(Page) pages;
    size_t slot_count;
    bool has_column[COLUMN_COUNT];
    IdPool instances; /* their values are slots */
    Order order;
    bool has_edits, has_moved;
    ARRAY(MoveGroup) moves;        /* of one call, between checking and storing them */
    ARRAY(uint32_t) amended_slots; /* likewise */
    FirstMoves first_moves;

    uint32_t added_count;
    uint64_t produced_movers; /* instances that features keep, and that may move in any frame */
    uint32_t mirrored_count;  /* driven instances count too, since they may be */
    float typical_radius;     /* the median of a sample */
    double time;              /* NaN until the host sets it */

    size_t transform_count;
    GpuBuffer *transforms;      /* the host's */
    GpuBuffer *transform_table; /* a copy, where tables are textures */

    IdPool history_slots;   /* of its views */
    uint64_t history_epoch; /* from 1; it advances whenever every view's history loses its meaning */
    LodMemory lod_memory;
    bool has_renderer;
};

static inline Page *scene_page(const tuss_scene *scene, size_t slot) {
    return &scene->pages.data[slot >> scene->page_shift];
}

static inline size_t scene_place_in_page(const tuss_scene *scene, size_t slot) {
    return slot & (((size_t)1 << scene->page_shift) - 1);
}

static inline void *scene_record(const tuss_scene *scene, Column column, size_t slot) {
    const GpuTable *table = &scene_page(scene, slot)->columns[column];
    return (char *)table->records + scene_place_in_page(scene, slot) * table->record_size;
}

static inline const Instance *scene_instance(const tuss_scene *scene, size_t slot) {
    return (const Instance *)scene_page(scene, slot)->columns[COLUMN_INSTANCES].records +
           scene_place_in_page(scene, slot);
}

static inline const Model *scene_model(const tuss_scene *scene, uint32_t model_and_flags) {
    return (const Model *)scene->catalog.models.records + (model_and_flags & INSTANCE_MODEL_MASK);
}

static inline const ModelNotes *scene_model_notes(const tuss_scene *scene, uint32_t model_and_flags) {
    return &scene->catalog.notes.data[model_and_flags & INSTANCE_MODEL_MASK];
}

/* A column for binding. One that is not on the GPU is never read, so another stands in. */
static inline GpuBinding scene_column_binding(const Page *page, Column column) {
    bool is_there = column == COLUMN_IDS || page->columns[column].buffer;
    return gpu_table_binding(&page->columns[is_there ? column : COLUMN_IDS]);
}

/* An all-zero box stands for none. */
bool scene_box_is_empty(const tuss_box *box);
Box scene_pack_box(const tuss_box *box);

/* Removes every instance and model. */
void scene_clear(tuss_scene *scene);

/* The commit of a frame. Unlike tuss_scene_commit, it lets moving instances stray a while before it sorts them. */
tuss_result scene_begin_frame(tuss_scene *scene);

/* catalog.c: once there is room for all, a model is added, and then each of its parts. */
void catalog_create(Catalog *catalog);
void catalog_free_tables(tuss_device *device, Catalog *catalog);
tuss_result catalog_reserve(tuss_device *device, Catalog *catalog, size_t models, size_t parts, size_t levels);

/* Of `model`, it takes the bounds, the flags, and `part_count`, which with `level_count` is an upper bound. */
tuss_model catalog_add_model(Catalog *catalog, Model model, size_t level_count);

/* Of `part`, it takes all but `first_level`. */
void catalog_add_part(Catalog *catalog, uint32_t model, Part part, const SceneLevel *levels);
void catalog_remove_model(Catalog *catalog, uint32_t model);
tuss_result catalog_upload(tuss_device *device, Catalog *catalog);

/* batches.c */
tuss_result batches_update(tuss_device *device, Catalog *catalog);
void batches_remove_part(Catalog *catalog, const Part *part);

#endif
