/* Models, and their parts and levels. */
#include "scene/scene.h"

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
    ARRAY_FREE(&device->host, catalog->batch_levels);
    ARRAY_FREE(&device->host, catalog->new_models);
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
    TRY(ARRAY_RESERVE(host, catalog->new_models, model_end));
    while (catalog->notes.count < model_end)
        catalog->notes.data[catalog->notes.count++] = (ModelNotes){0};
    TRY(gpu_table_reserve(device, &catalog->parts, catalog->part_ranges.end + parts));
    TRY(gpu_table_reserve(device, &catalog->levels, catalog->level_ranges.end + levels));
    return ARRAY_RESERVE(host, catalog->ranges, catalog->level_ranges.end + levels);
}

tuss_model catalog_add_model(Catalog *catalog, Model model, size_t level_count) {
    uint32_t index = id_pool_take(&catalog->ids, 0);
    ModelNotes *notes = &catalog->notes.data[index];
    if (!notes->is_new)
        catalog->new_models.data[catalog->new_models.count++] = index;
    *notes = (ModelNotes){
        .parts = ranges_take(&catalog->part_ranges, model.part_count),
        .levels = ranges_take(&catalog->level_ranges, level_count),
        .radius = model.sphere.w,
        .reach = length3(xyz(model.sphere)) + model.sphere.w,
        .is_new = true,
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
    Model *record = (Model *)catalog->models.records + model;
    while (record->part_count > 0)
        batches_remove_part(catalog, (const Part *)catalog->parts.records + record->first_part + --record->part_count);
    id_pool_release(&catalog->ids, model);
}

tuss_result catalog_upload(tuss_device *device, Catalog *catalog) {
    TRY(batches_update(device, catalog));
    TRY(gpu_table_upload(device, &catalog->models));
    TRY(gpu_table_upload(device, &catalog->parts));
    TRY(gpu_table_upload(device, &catalog->levels));
    TRY(gpu_table_upload(device, &catalog->batches));
    return gpu_table_upload(device, &catalog->chunks);
}
