/* The tables of a scene. It knows bounds and ranges of indices, and no vertices.
 *
 * Instances lie in slots. Each run of 64 slots is a cell, 64 cells are a block, and 64 blocks a region. Slots are
 * sorted so that each of these is compact in space. They are cut into pages, each of which fits in one binding. */
#ifndef SCENE_SCENE_H
#define SCENE_SCENE_H

#include "base/id_pool.h"
#include "gpu/table.h"
#include "shared/instance.h"
#include "shared/model.h"

#include <tussock/scene.h>

enum { BLOCK_CELLS = 64, REGION_BLOCKS = 64 };

/* A box around a cell, a block or a region. */
typedef struct Group {
    Cell box;
    uint64_t parts; /* of all its instances' models */
    bool is_stale;  /* something in it has changed since it was fitted */
} Group;

typedef struct Page {
    GpuTable instances; /* whole cells; an empty slot is zero */
    GpuTable ids;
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
    uint32_t index_count, first_index, first_vertex;
} SceneLevel;

typedef struct Bucket {
    uint32_t first_batch, batch_count;
} Bucket;

typedef struct Catalog {
    IdPool ids;
    GpuTable models, parts, levels;
    ARRAY(SceneLevel) ranges; /* beside `levels` */

    /* These follow from the above, when the scene is committed. */
    bool has_new_levels;
    GpuTable batches, chunks;
    ARRAY(Bucket) buckets;
} Catalog;

struct tuss_scene {
    tuss_device *device;
    Catalog catalog;

    uint32_t page_shift; /* a page has 2^this slots */
    ARRAY(Page) pages;
    IdPool instances;       /* their values are slots */
    ARRAY(uint32_t) owners; /* for each slot in use, the index of its instance */
    size_t sorted_slots;    /* the rest were added since the last commit */
    size_t disorder;        /* edits that made the cells worse, since all slots were last sorted */
    bool has_edits;

    uint32_t added_count;
    uint32_t mirrored_count;
    float typical_radius; /* the median of a sample */

    IdPool history_slots;   /* of its views */
    uint64_t history_epoch; /* from 1; it advances whenever every view's history loses its meaning */
    bool has_renderer;
};

static inline Page *scene_page(const tuss_scene *scene, size_t slot) {
    return &scene->pages.data[slot >> scene->page_shift];
}

static inline size_t scene_place_in_page(const tuss_scene *scene, size_t slot) {
    return slot & (((size_t)1 << scene->page_shift) - 1);
}

static inline const Instance *scene_instance(const tuss_scene *scene, size_t slot) {
    return (const Instance *)scene_page(scene, slot)->instances.records + scene_place_in_page(scene, slot);
}

static inline const Model *scene_model(const tuss_scene *scene, uint32_t model_and_flags) {
    return (const Model *)scene->catalog.models.records + (model_and_flags & INSTANCE_MODEL_MASK);
}

/* Removes every instance and model. */
void scene_clear(tuss_scene *scene);

/* catalog.c: a model is added, then each of its parts, once there is room for all. */
void catalog_create(Catalog *catalog);
void catalog_free_tables(tuss_device *device, Catalog *catalog);
tuss_result catalog_reserve(tuss_device *device, Catalog *catalog, size_t models, size_t parts, size_t levels);
tuss_model catalog_add_model(Catalog *catalog, float4 sphere, float4 box_center, float4 box_extent);
void catalog_add_part(Catalog *catalog, uint32_t material, uint32_t bucket, const SceneLevel *levels, uint32_t count);
tuss_result catalog_upload(tuss_device *device, Catalog *catalog);

#endif
