/* The batches in which levels are drawn. Those of a bucket lie in a row.
 *
 * A small table is built afresh after every change. In a large one a removed level leaves an empty batch, a new one
 * takes the spare room after its bucket, and a bucket with no room moves to the end. It is built afresh once those
 * changes come to a quarter of it, so a change costs what it touches. */
#include "scene/scene.h"

#include <stdlib.h>

enum {
    SMALL_TABLE = 1024, /* batches */
    SPARE_SHARE = 16,
    CULLING_BYTES = 160, /* that a batch may need of one binding; spare ones must not bring a table past the limit */
};

/* A level on its way to becoming a batch. */
typedef struct Ranked {
    uint32_t bucket;
    float coarseness; /* its error over its model's radius */
    uint32_t level, material;
    uint32_t number; /* of the level, in its part */
} Ranked;

static Level *level_at(const Catalog *catalog, uint32_t level) {
    return (Level *)catalog->levels.records + level;
}

static void put_batch(Catalog *catalog, Bucket *bucket, uint32_t level, uint32_t material, uint32_t number) {
    const SceneLevel *range = &catalog->ranges.data[level];
    uint32_t batch = bucket->first_batch + bucket->batch_count++;
    bucket->live++;
    catalog->batch_levels.data[batch] = level;
    ((Level *)gpu_table_edit(&catalog->levels, level, 1))->batch = batch;
    *(Batch *)gpu_table_edit(&catalog->batches, batch, 1) = (Batch){
        range->index_count, range->first_index, range->first_vertex, material, batch << LABEL_LEVEL_BITS | number};
}

/* Gives the bucket a row of empty batches at the end of the table, for which there is room. */
static void open_row(Catalog *catalog, uint32_t bucket, uint32_t room) {
    uint32_t first = (uint32_t)catalog->batches.count;
    catalog->buckets.data[bucket] = (Bucket){first, .room = room};
    gpu_table_append(&catalog->batches, room);
    for (uint32_t done = 0; done < room; done += CHUNK_BATCHES)
        *(BatchChunk *)gpu_table_append(&catalog->chunks, 1) =
            (BatchChunk){first + done, MIN(room - done, CHUNK_BATCHES), bucket, first};
}

static tuss_result reserve(tuss_device *device, Catalog *catalog, size_t batches, size_t chunks, size_t buckets) {
    TRY(gpu_table_reserve(device, &catalog->batches, batches));
    TRY(ARRAY_RESERVE(&device->host, catalog->batch_levels, batches));
    TRY(gpu_table_reserve(device, &catalog->chunks, chunks));
    return ARRAY_RESERVE(&device->host, catalog->buckets, buckets);
}

static void add_buckets(Catalog *catalog, size_t count) {
    while (catalog->buckets.count < count)
        catalog->buckets.data[catalog->buckets.count++] = (Bucket){0};
}

static bool can_spare(const tuss_device *device, size_t batches) {
    return batches > SMALL_TABLE && (batches + batches / 2) * CULLING_BYTES <= device->limits.binding_bytes;
}

/* Fine levels are chosen for near things, so drawing them first hides more of the rest. */
static int compare_ranked(const void *first, const void *second) {
    const Ranked *a = first;
    const Ranked *b = second;
    if (a->bucket != b->bucket)
        return a->bucket < b->bucket ? -1 : 1;
    if (a->coarseness != b->coarseness)
        return a->coarseness < b->coarseness ? -1 : 1;
    return a->level < b->level ? -1 : 1;
}

/* Lists those of a model's levels that have triangles. */
static size_t list_levels(const Catalog *catalog, uint32_t index, Ranked *ranked) {
    const Model *model = (const Model *)catalog->models.records + index;
    size_t count = 0;
    for (uint32_t i = 0; i < model->part_count; i++) {
        const Part *part = (const Part *)catalog->parts.records + model->first_part + i;
        for (uint32_t level = part->first_level; level < part->first_level + part->level_count; level++) {
            const SceneLevel *range = &catalog->ranges.data[level];
            float coarseness = range->error > 0 ? range->error / model->sphere.w : 0;
            if (range->index_count > 0)
                ranked[count++] = (Ranked){part->bucket, coarseness, level, part->material, level - part->first_level};
        }
    }
    return count;
}

static size_t count_in_bucket(const Ranked *ranked, size_t count) {
    size_t run = 0;
    while (run < count && ranked[run].bucket == ranked->bucket)
        run++;
    return run;
}

static tuss_result build_afresh(tuss_device *device, Catalog *catalog, Ranked *ranked) {
    size_t count = 0;
    for (uint32_t model = 0; model < catalog->models.count; model++)
        count += list_levels(catalog, model, ranked + count);
    qsort(ranked, count, sizeof *ranked, compare_ranked);
    size_t buckets = count > 0 ? ranked[count - 1].bucket + 1 : 0;
    size_t most = count + (can_spare(device, count) ? count / SPARE_SHARE : 0);
    TRY(reserve(device, catalog, most, buckets + most / CHUNK_BATCHES, buckets));
    catalog->batches.count = catalog->chunks.count = catalog->buckets.count = catalog->changed_batches = 0;
    add_buckets(catalog, buckets);
    for (const Ranked *level = ranked; level < ranked + count; level++) {
        Bucket *bucket = &catalog->buckets.data[level->bucket];
        if (bucket->room == 0) {
            size_t run = count_in_bucket(level, count - (size_t)(level - ranked));
            open_row(catalog, level->bucket, (uint32_t)(run + (most > count ? run / SPARE_SHARE : 0)));
        }
        put_batch(catalog, bucket, level->level, level->material, level->number);
    }
    return TUSS_OK;
}

/* The row that it leaves keeps its chunks, so that its commands are still written, as empty ones. */
static tuss_result move_bucket(tuss_device *device, Catalog *catalog, uint32_t number, uint32_t room) {
    TRY(reserve(device, catalog, catalog->batches.count + room, catalog->chunks.count + DIVIDE_UP(room, CHUNK_BATCHES),
                number + 1));
    add_buckets(catalog, number + 1);
    Bucket old = catalog->buckets.data[number];
    open_row(catalog, number, room);
    for (uint32_t index = old.first_batch; index < old.first_batch + old.batch_count; index++) {
        Batch *batch = gpu_table_edit(&catalog->batches, index, 1);
        if (batch->index_count > 0)
            put_batch(catalog, &catalog->buckets.data[number], catalog->batch_levels.data[index], batch->material,
                      batch->label % (1u << LABEL_LEVEL_BITS));
        *batch = (Batch){0};
    }
    catalog->changed_batches += room;
    return TUSS_OK;
}

static bool needs_building(const tuss_device *device, const Catalog *catalog, size_t more_changes) {
    return !can_spare(device, catalog->batches.count) ||
           catalog->changed_batches + more_changes > catalog->batches.count / 4;
}

/* After a failure, the levels that have a batch keep it. */
static tuss_result add_levels(tuss_device *device, Catalog *catalog, const Ranked *ranked, size_t count,
                              bool *gives_up) {
    for (const Ranked *level = ranked; level < ranked + count; level++) {
        if (level_at(catalog, level->level)->batch != NO_BATCH)
            continue;
        Bucket bucket = level->bucket < catalog->buckets.count ? catalog->buckets.data[level->bucket] : (Bucket){0};
        uint32_t room = bucket.live + bucket.live / 2 + SPARE_SHARE;
        if (bucket.batch_count == bucket.room && (*gives_up = needs_building(device, catalog, room)))
            return TUSS_OK;
        if (bucket.batch_count == bucket.room)
            TRY(move_bucket(device, catalog, level->bucket, room));
        put_batch(catalog, &catalog->buckets.data[level->bucket], level->level, level->material, level->number);
    }
    return TUSS_OK;
}

static tuss_result update(tuss_device *device, Catalog *catalog, Ranked *ranked) {
    bool builds = needs_building(device, catalog, 0);
    for (size_t i = 0; i < catalog->new_models.count && !builds; i++)
        TRY(add_levels(device, catalog, ranked, list_levels(catalog, catalog->new_models.data[i], ranked), &builds));
    return builds ? build_afresh(device, catalog, ranked) : TUSS_OK;
}

tuss_result batches_update(tuss_device *device, Catalog *catalog) {
    if (catalog->has_new_levels) {
        Ranked *ranked = host_allocate(&device->host, catalog->levels.count, sizeof *ranked);
        tuss_result result = ranked ? update(device, catalog, ranked) : TUSS_ERROR_HOST_MEMORY;
        host_free(&device->host, ranked);
        TRY(result);
    }
    catalog->has_new_levels = false;
    while (catalog->new_models.count > 0)
        catalog->notes.data[catalog->new_models.data[--catalog->new_models.count]].is_new = false;
    return TUSS_OK;
}

void batches_remove_part(Catalog *catalog, const Part *part) {
    for (uint32_t level = part->first_level; level < part->first_level + part->level_count; level++) {
        uint32_t batch = level_at(catalog, level)->batch;
        if (batch == NO_BATCH)
            continue;
        *(Batch *)gpu_table_edit(&catalog->batches, batch, 1) = (Batch){0};
        Bucket *bucket = &catalog->buckets.data[part->bucket];
        bucket->batch_count = --bucket->live > 0 ? bucket->batch_count : 0;
        catalog->changed_batches++;
        catalog->has_new_levels = true;
    }
}
