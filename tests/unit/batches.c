/* The table of batches, while models come and go. Nothing is uploaded, so a device with no back end will do. */
#include "support/harness.h"
#include "support/maths.h"

#include "scene/scene.h"

enum { MODELS = 800, LEVELS = 4, TURNS = 600 };

/* A level's first index tells which it is. One bucket has most models, and the others a few each. */
static uint32_t add_model(tuss_device *device, Catalog *catalog, Dice *dice) {
    assert_ok(catalog_reserve(device, catalog, 1, 1, LEVELS));
    uint32_t model = catalog_add_model(catalog, (Model){.sphere.w = 1, .part_count = 1}, LEVELS).index;
    SceneLevel levels[LEVELS];
    for (uint32_t i = 0; i < LEVELS; i++)
        levels[i] = (SceneLevel){(float)i, 1, 3, model * LEVELS + i};
    uint32_t bucket = roll_chance(dice, 0.7) ? 1 : (uint32_t)roll_below(dice, 150);
    catalog_add_part(catalog, model, (Part){.level_count = LEVELS, .material = model, .bucket = bucket}, levels);
    return model;
}

static void check_table(const Catalog *catalog) {
    const Batch *batches = catalog->batches.records;
    uint32_t live[150] = {0};
    for (uint32_t model = 0; model < MODELS; model++) {
        const Part *part =
            (const Part *)catalog->parts.records + ((const Model *)catalog->models.records)[model].first_part;
        Bucket bucket = catalog->buckets.data[part->bucket];
        live[part->bucket] += LEVELS;
        for (uint32_t i = 0; i < LEVELS; i++) {
            uint32_t batch = ((const Level *)catalog->levels.records)[part->first_level + i].batch;
            assert_true(batch - bucket.first_batch < bucket.batch_count && batches[batch].material == model &&
                        batches[batch].first_index == model * LEVELS + i &&
                        batches[batch].label == (batch << LABEL_LEVEL_BITS | i));
        }
    }
    for (size_t bucket = 0; bucket < catalog->buckets.count; bucket++)
        assert_int_equal(catalog->buckets.data[bucket].batch_count > 0, live[bucket] > 0);

    /* Chunks cover the table, and a batch that draws lies in one of its own bucket. */
    uint32_t next = 0;
    size_t drawing = 0;
    for (const BatchChunk *chunk = catalog->chunks.records; next < catalog->batches.count; chunk++)
        for (assert_int_equal(chunk->first_batch, next); next < chunk->first_batch + chunk->batch_count; next++) {
            drawing += batches[next].index_count > 0;
            assert_true(batches[next].index_count == 0 ||
                        chunk->bucket_first_batch == catalog->buckets.data[chunk->bucket].first_batch);
        }
    assert_int_equal(drawing, MODELS * LEVELS);
    assert_between(catalog->batches.count, MODELS * LEVELS, 1.5 * MODELS * LEVELS);
}

static size_t take_changed_batches(GpuTable *table) {
    size_t chunks = 0;
    for (size_t word = 0; word < table->changed.count; word++)
        chunks += (size_t)__builtin_popcountll(table->changed.data[word]);
    gpu_table_forget_changes(table, 0);
    return chunks * GPU_TABLE_CHUNK / sizeof(Batch);
}

static void replacing_a_model_changes_little_of_a_large_table(void **state) {
    (void)state;
    tuss_device device = {.host = watched_host, .limits.binding_bytes = 1 << 27};
    Catalog catalog;
    catalog_create(&catalog);
    Dice dice = {1};
    for (int i = 0; i < MODELS; i++)
        add_model(&device, &catalog, &dice);
    size_t changed = 0;
    for (int turn = 0; turn < TURNS; turn++) {
        set_context("turn %d", turn);
        uint32_t model = (uint32_t)roll_below(&dice, MODELS);
        for (int again = 0; again <= turn % 2; again++) {
            catalog_remove_model(&catalog, model);
            assert_int_equal(add_model(&device, &catalog, &dice), model);
        }
        assert_ok(batches_update(&device, &catalog));
        changed += take_changed_batches(&catalog.batches);
        if (turn % 4 == 0)
            check_table(&catalog);
    }
    assert_between(changed, TURNS * LEVELS, TURNS * MODELS * LEVELS / 20.0);
    catalog_free_tables(&device, &catalog);
    id_pool_free(&device.host, &catalog.ids);
    assert_int_equal(watch.live_blocks, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {UNIT_TEST(replacing_a_model_changes_little_of_a_large_table)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
