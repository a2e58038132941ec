/* Models, their parts and levels, and the batches in which the levels are drawn. */
#include "scene/scene.h"

#include <stdlib.h>

/* A level on its way to becoming a batch. */
typedef struct Ranked {
    uint32_t bucket;
    float coarseness; /* its error over its model's radius */
    uint32_t level, material;
    uint32_t number; /* of the level, in its part */
} Ranked;

void catalog_create(Catalog *catalog) {
    *catalog = (Catalog){
        .models = GPU_TABLE_OF(Model, "models", GPU_ACCOUNT_MODELS),
        .parts = GPU_TABLE_OF(Part, "parts", GPU_ACCOUNT_MODELS),
        .levels = GPU_TABLE_OF(Level, "levels of detail", GPU_ACCOUNT_MODELS),
        .batches = GPU_TABLE_OF(Batch, "batches", GPU_ACCOUNT_MODELS),
        .chunks = GPU_TABLE_OF(BatchChunk, "buckets", GPU_ACCOUNT_MODELS),
    };
}

void catalog_free_tables(tuss_device *device, Catalog *catalog) {
    gpu_table_free(device, &catalog->models);
    gpu_table_free(device, &catalog->parts);
    gpu_table_free(device, &catalog->levels);
    gpu_table_free(device, &catalog->batches);
    gpu_table_free(device, &catalog->chunks);
    ranges_free(&device->host, &catalog->part_ranges);
    ranges_free(&device->host, &catalog->level_ranges);
    ARRAY_FREE(&device->host, catalog->notes);
    ARRAY_FREE(&device->host, catalog->ranges);
    ARRAY_FREE(&device->host, catalog->buckets);
}

tuss_result catalog_reserve(tuss_device *device, Catalog *catalog, size_t models, size_t parts, size_t levels) {
    const tuss_host *host = &device->host;
    if (models > INSTANCE_MODEL_MASK + 1 - catalog->ids.alive)
        return FAIL(host, TUSS_ERROR_LIMIT, "%zu more models are past the limit of %u", models,
                    INSTANCE_MODEL_MASK + 1);
    size_t model_end = MAX(catalog->ids.entries.count, catalog->ids.alive + models);
    TRY(id_pool_reserve(host, &catalog->ids, models));
    TRY(ranges_reserve(host, &catalog->part_ranges, models));
    TRY(ranges_reserve(host, &catalog->level_ranges, models));
    TRY(gpu_table_reserve(device, &catalog->models, model_end));
    TRY(ARRAY_RESERVE(host, catalog->notes, model_end));
    TRY(gpu_table_reserve(device, &catalog->parts, catalog->part_ranges.end + parts));
    TRY(gpu_table_reserve(device, &catalog->levels, catalog->level_ranges.end + levels));
    return ARRAY_RESERVE(host, catalog->ranges, catalog->level_ranges.end + levels);
}

tuss_model catalog_add_model(Catalog *catalog, Model model, size_t level_count) {
    uint32_t index = id_pool_take(&catalog->ids, 0);
    ModelNotes *notes = &catalog->notes.data[index];
    *notes = (ModelNotes){
        .parts = ranges_take(&catalog->part_ranges, model.part_count),
        .levels = ranges_take(&catalog->level_ranges, level_count),
        .reach = length3(xyz(model.sphere)) + model.sphere.w,
    };
    model.first_part = (uint32_t)notes->parts.first;
    model.part_count = 0;
    model.coarsest_error = 0;
    *(Model *)gpu_table_put(&catalog->models, index, 1) = model;
    return (tuss_model){index, catalog->ids.entries.data[index].generation};
}

void catalog_add_part(Catalog *catalog, uint32_t model, Part part, const SceneLevel *levels) {
    Model *record = gpu_table_edit(&catalog->models, model, 1);
    Part *place = gpu_table_put(&catalog->parts, record->first_part + record->part_count, 1);
    part.first_level = record->part_count++ > 0 ? place[-1].first_level + place[-1].level_count
                                                : (uint32_t)catalog->notes.data[model].levels.first;
    *place = part;
    for (uint32_t i = 0; i < part.level_count; i++) {
        *(Level *)gpu_table_put(&catalog->levels, part.first_level + i, 1) =
            (Level){levels[i].error, NO_BATCH, levels[i].triangles, levels[i].vertices};
        catalog->ranges.data[part.first_level + i] = levels[i];
        record->coarsest_error = MAX(record->coarsest_error, levels[i].error);
        catalog->has_new_levels |= levels[i].index_count > 0;
    }
}

void catalog_remove_model(Catalog *catalog, uint32_t model) {
    ranges_give(&catalog->part_ranges, catalog->notes.data[model].parts);
    ranges_give(&catalog->level_ranges, catalog->notes.data[model].levels);
    ((Model *)catalog->models.records)[model].part_count = 0;
    id_pool_release(&catalog->ids, model);
    catalog->has_new_levels |= catalog->batches.count > 0;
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

static size_t rank_levels(const Catalog *catalog, Ranked *ranked) {
    size_t count = 0;
    for (size_t index = 0; index < catalog->models.count; index++) {
        const Model *model = (const Model *)catalog->models.records + index;
        for (uint32_t i = 0; i < model->part_count; i++) {
            const Part *part = (const Part *)catalog->parts.records + model->first_part + i;
            for (uint32_t level = part->first_level; level < part->first_level + part->level_count; level++) {
                const SceneLevel *range = &catalog->ranges.data[level];
                float coarseness = range->error > 0 ? range->error / model->sphere.w : 0;
                if (range->index_count > 0)
                    ranked[count++] =
                        (Ranked){part->bucket, coarseness, level, part->material, level - part->first_level};
            }
        }
    }
    qsort(ranked, count, sizeof *ranked, compare_ranked);
    return count;
}

static tuss_result fill_batches(tuss_device *device, Catalog *catalog, const Ranked *ranked, size_t count) {
    size_t bucket_count = count > 0 ? ranked[count - 1].bucket + 1 : 0;
    TRY(gpu_table_reserve(device, &catalog->batches, count));
    TRY(gpu_table_reserve(device, &catalog->chunks, bucket_count + count / CHUNK_BATCHES));
    TRY(ARRAY_RESERVE(&device->host, catalog->buckets, bucket_count));
    catalog->batches.count = catalog->chunks.count = catalog->buckets.count = 0;

    for (uint32_t batch = 0; batch < count; batch++) {
        const Ranked *level = &ranked[batch];
        const SceneLevel *range = &catalog->ranges.data[level->level];
        ((Level *)gpu_table_edit(&catalog->levels, level->level, 1))->batch = batch;
        *(Batch *)gpu_table_append(&catalog->batches, 1) =
            (Batch){range->index_count, range->first_index, range->first_vertex, level->material,
                    batch << LABEL_LEVEL_BITS | level->number};

        while (catalog->buckets.count <= level->bucket)
            catalog->buckets.data[catalog->buckets.count++] = (Bucket){.first_batch = batch};
        Bucket *bucket = &catalog->buckets.data[level->bucket];
        if (bucket->batch_count++ % CHUNK_BATCHES == 0)
            *(BatchChunk *)gpu_table_append(&catalog->chunks, 1) =
                (BatchChunk){batch, 0, level->bucket, bucket->first_batch};
        ((BatchChunk *)gpu_table_edit(&catalog->chunks, catalog->chunks.count - 1, 1))->batch_count++;
    }
    catalog->has_new_levels = false;
    return TUSS_OK;
}

tuss_result catalog_upload(tuss_device *device, Catalog *catalog) {
    if (catalog->has_new_levels) {
        Ranked *ranked = host_allocate(&device->host, catalog->levels.count, sizeof *ranked);
        if (!ranked)
            return TUSS_ERROR_HOST_MEMORY;
        tuss_result result = fill_batches(device, catalog, ranked, rank_levels(catalog, ranked));
        host_free(&device->host, ranked);
        TRY(result);
    }
    TRY(gpu_table_upload(device, &catalog->models));
    TRY(gpu_table_upload(device, &catalog->parts));
    TRY(gpu_table_upload(device, &catalog->levels));
    TRY(gpu_table_upload(device, &catalog->batches));
    return gpu_table_upload(device, &catalog->chunks);
}
