/* What preparation asks of its host: jobs, progress, memory and the cache. */
#include "mesh/inspect.h"

#include <limits.h>
#include <string.h>

/* A cache of one entry. */
typedef struct Shelf {
    uint8_t key[16];
    uint8_t *data;
    size_t size;
    int loads, stores;
} Shelf;

/* What a host that runs its jobs one by one, and backwards, has seen. */
typedef struct Record {
    bool is_in_job;
    size_t most_jobs;
    uint64_t done, total, longest_stride;
} Record;

static void *shelf_load(void *user, const tuss_host *host, const uint8_t key[16], size_t *size) {
    Shelf *shelf = user;
    shelf->loads++;
    if (!shelf->data || memcmp(key, shelf->key, 16) != 0)
        return NULL;
    *size = shelf->size;
    return memcpy(host_allocate(host, shelf->size, 1), shelf->data, shelf->size);
}

static void shelf_store(void *user, const uint8_t key[16], const void *data, size_t size) {
    Shelf *shelf = user;
    shelf->stores++;
    memcpy(shelf->key, key, 16);
    shelf->data = memcpy(scratch(size + 16, 1), data, size);
    shelf->size = size;
}

static void run_backwards(void *user, tuss_job *job, void *context, size_t count) {
    Record *record = user;
    assert_false(record->is_in_job);
    record->is_in_job = true;
    record->most_jobs = MAX(record->most_jobs, count);
    while (count > 0)
        job(context, --count);
    record->is_in_job = false;
}

static void note_progress(void *user, const char *task, uint64_t done, uint64_t total) {
    Record *record = user;
    assert_string_equal(task, "Preparing meshes");
    assert_true(done > record->done && done <= total && (record->total == 0 || record->total == total));
    record->longest_stride = MAX(record->longest_stride, done - record->done);
    record->done = done;
    record->total = total;
}

static tuss_host serial_host(Record *record) {
    tuss_host host = watched_host;
    host.user = record;
    host.run_jobs = run_backwards;
    return host;
}

#define assert_same_array(a, b, array, count)                                                 \
    do {                                                                                      \
        assert_int_equal((a)->count, (b)->count);                                             \
        assert_int_equal(memcmp((a)->array, (b)->array, (a)->count * sizeof *(a)->array), 0); \
    } while (0)

static void assert_same_mesh(const PreparedMesh *a, const PreparedMesh *b) {
    assert_memory_equal(&a->bounds, &b->bounds, sizeof a->bounds);
    assert_memory_equal(&a->hierarchy.grid, &b->hierarchy.grid, sizeof(float4));
    assert_memory_equal(&a->hierarchy.lod_sphere, &b->hierarchy.lod_sphere, sizeof(float4));
    assert_same_array(a, b, parts, part_count);
    assert_same_array(a, b, chain.levels, chain.level_count);
    assert_same_array(a, b, chain.lean_vertices, chain.lean_vertex_count);
    assert_same_array(a, b, chain.rich_vertices, chain.rich_vertex_count);
    assert_same_array(a, b, chain.indices, chain.index_count);
    assert_same_array(a, b, hierarchy.levels, hierarchy.level_count);
    assert_same_array(a, b, hierarchy.nodes, hierarchy.node_count);
    assert_same_array(a, b, hierarchy.clusters, hierarchy.cluster_count);
    assert_same_array(a, b, hierarchy.words, hierarchy.word_count);
}

static void the_result_depends_on_neither_threads_nor_company(void **state) {
    (void)state;
    for (size_t path = 0; path < 2; path++) {
        const Draft drafts[] = {draft_of(shape_box(3)), draft_in_parts(shape_ball(path == 0 ? 53 : 32, 0.1), 2)};
        const MeshSource sources[] = {source_of(drafts[0]), source_of(drafts[1])};
        Record record = {0};
        tuss_host host = serial_host(&record);
        host.progress = note_progress;
        PreparedMesh together[2];
        assert_ok(mesh_prepare(&host, NULL, both_paths[path], sources, 2, together));
        for (size_t i = 0; i < 2; i++) {
            PreparedMesh alone = prepare(both_paths[path], drafts[i]);
            assert_same_mesh(&together[i], &alone);
            mesh_free(&host, &together[i]);
        }
        assert_between(record.most_jobs, 3, 100);
        assert_true(record.total > 0 && record.done == record.total);
        assert_between(record.longest_stride, 1, 0.4 * (double)record.total);
    }
}

/* Returns whether it came from the cache. Either way it is what a run with no cache gives. */
static bool prepare_cached(Shelf *shelf, tuss_path path, Draft draft) {
    const tuss_cache cache = {shelf, shelf_load, shelf_store};
    MeshSource source = source_of(draft);
    int stores = shelf->stores;
    PreparedMesh mesh;
    assert_ok(mesh_prepare(&watched_host, &cache, path, &source, 1, &mesh));
    PreparedMesh fresh = prepare(path, draft);
    assert_same_mesh(&mesh, &fresh);
    mesh_free(&watched_host, &mesh);
    return shelf->stores == stores;
}

static void the_cache_follows_content_and_use(void **state) {
    (void)state;
    Shelf shelf = {0};
    Shape shape = shape_ball(4, 0.1);
    Draft draft = draft_of(shape);
    assert_false(prepare_cached(&shelf, TUSS_PATH_LISTS, draft));
    assert_true(prepare_cached(&shelf, TUSS_PATH_LISTS, draft));
    assert_false(prepare_cached(&shelf, TUSS_PATH_CLUSTERS, draft));
    assert_true(prepare_cached(&shelf, TUSS_PATH_CLUSTERS, draft));

    float(*padded)[5] = scratch(shape.vertex_count, sizeof *padded);
    for (size_t i = 0; i < shape.vertex_count; i++)
        memcpy(padded[i], shape.positions[i], sizeof shape.positions[i]);
    draft.meshes[0].positions = (tuss_attribute){padded[0], sizeof padded[0]};
    shape.uvs[3][0] += 1;
    assert_true(prepare_cached(&shelf, TUSS_PATH_CLUSTERS, draft));

    draft.usages[0].uv_sets[0] = true;
    assert_false(prepare_cached(&shelf, TUSS_PATH_CLUSTERS, draft));
    draft.usages[0].two_sided = true;
    assert_false(prepare_cached(&shelf, TUSS_PATH_CLUSTERS, draft));
    float *const values[] = {&padded[shape.vertex_count - 1][2], &shape.normals[5][1], &shape.uvs[3][0]};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        *values[i] += 0.01f;
        assert_false(prepare_cached(&shelf, TUSS_PATH_CLUSTERS, draft));
    }
    shape_inside_out(shape_faceted(shape));
    assert_false(prepare_cached(&shelf, TUSS_PATH_CLUSTERS, draft));
}

static void damaged_entries_are_rebuilt(void **state) {
    (void)state;
    Shelf shelf = {0};
    Draft draft = draft_of(shape_ball(3, 0.1));
    prepare_cached(&shelf, TUSS_PATH_LISTS, draft);
    const size_t size = shelf.size;
    for (size_t at = 0; at < size; at += at < 160 ? 4 : size / 20) {
        shelf.data[at] ^= 0x40;
        assert_false(prepare_cached(&shelf, TUSS_PATH_LISTS, draft));
    }
    const size_t wrong_sizes[] = {0, 40, size - 16, size + 16};
    for (size_t i = 0; i < COUNT_OF(wrong_sizes); i++) {
        shelf.size = wrong_sizes[i];
        assert_false(prepare_cached(&shelf, TUSS_PATH_LISTS, draft));
    }
    Shelf other = {0};
    prepare_cached(&other, TUSS_PATH_CLUSTERS, draft);
    shelf.data = other.data;
    shelf.size = other.size;
    assert_false(prepare_cached(&shelf, TUSS_PATH_LISTS, draft));
    assert_true(prepare_cached(&shelf, TUSS_PATH_LISTS, draft));
}

static void tiny_models_skip_the_cache(void **state) {
    (void)state;
    Shelf shelf = {0};
    prepare_cached(&shelf, TUSS_PATH_LISTS, draft_of(shape_box(1)));
    assert_int_equal(shelf.loads + shelf.stores, 0);
}

/* Fails one allocation after another, up to the last or to `limit`. Each is `growth` times as far on as the one before,
 * or else the next. */
static void fail_allocations(tuss_path path, const MeshSource *sources, size_t count, double growth, long limit) {
    Record record = {0};
    tuss_host host = serial_host(&record);
    PreparedMesh prepared[2];
    for (long failing = 1; failing < limit; failing = MAX(failing + 1, (long)((double)failing * growth))) {
        set_context("allocation %ld", failing);
        watch.failing_allocation = watch.allocations + failing;
        tuss_result result = mesh_prepare(&host, NULL, path, sources, count, prepared);
        if (watch.allocations < watch.failing_allocation) {
            assert_ok(result);
            assert_true(failing > 100);
            for (size_t i = 0; i < count; i++)
                mesh_free(&host, &prepared[i]);
            return;
        }
        assert_refused(result, TUSS_ERROR_HOST_MEMORY, "out of memory");
        assert_int_equal(watch.live_blocks, 0);
    }
}

static void failed_allocations_leak_nothing(void **state) {
    (void)state;
    Draft parts = draft_in_parts(shape_ball(2, 0.1), 2);
    parts.usages[1].uv_sets[0] = true;
    const MeshSource small[] = {source_of(draft_of(shape_quad())), source_of(parts)};
    for (size_t path = 0; path < 2; path++)
        fail_allocations(both_paths[path], small, 2, 1, LONG_MAX);
    const MeshSource large = source_of(draft_of(shape_ball(27, 0.1)));
    fail_allocations(TUSS_PATH_CLUSTERS, &large, 1, 1.08, 250);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        MESH_TEST(the_result_depends_on_neither_threads_nor_company),
        MESH_TEST(the_cache_follows_content_and_use),
        MESH_TEST(damaged_entries_are_rebuilt),
        MESH_TEST(tiny_models_skip_the_cache),
        MESH_TEST(failed_allocations_leak_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
