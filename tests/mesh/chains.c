/* Hand-made levels, parts that choose their levels apart, and shapes that are hard on a chain. */
#include "mesh/inspect.h"

#include "mesh/block.h"
#include "mesh/tuning.h"

enum { MESHES = 4, LEVELS = 3 };

/* Level 0 is a box and a small quad; 1 a wider box; 2 a quad of a third part; 3 is nothing. All corners lie on the
 * grid. */
static Draft stepped_draft(uint32_t cuts) {
    Draft draft = {SCRATCH(tuss_mesh_desc, MESHES), SCRATCH(MeshUsage, MESHES), MESHES};
    const Shape shapes[MESHES] = {shape_box(cuts), shape_moved(shape_quad(), vector(0, 0, 0), vector(0.5, 0.5, 1)),
                                  shape_moved(shape_box(2), vector(0, 0, 0), vector(2, 1, 1)), shape_quad()};
    const MeshUsage usages[MESHES] = {{.part = 0}, {.part = 1}, {.part = 0, .level = 1}, {.part = 2, .level = 2}};
    for (size_t i = 0; i < MESHES; i++) {
        draft.meshes[i] = shape_describe(shapes[i], (tuss_material){0});
        draft.usages[i] = usages[i];
    }
    return draft;
}

static MeshSource with_levels(Draft draft, const tuss_level_desc levels[LEVELS]) {
    MeshSource source = source_of(draft);
    source.levels = levels;
    source.level_count = LEVELS;
    return source;
}

static MeshSource apart(Draft draft) {
    MeshSource source = source_of(draft);
    source.parts_apart = true;
    return source;
}

static Facets meshes_of(Draft draft, size_t first, size_t count) {
    return facets_of_source((Draft){draft.meshes + first, draft.usages + first, count});
}

static const tuss_level_desc by_error[LEVELS] = {{.error = 0.25f}, {.error = 1}, {.error = 8}};
static const tuss_level_desc by_distance[LEVELS] = {{.distance = 0.25f}, {.distance = 1}, {.distance = 8}};

static void each_level_is_drawn_as_given_from_its_error_on(void **state) {
    (void)state;
    Draft draft = stepped_draft(64); /* level 0 takes several jobs */
    for (size_t i = 0; i < 4; i++) {
        PreparedMesh mesh = prepare_source(both_paths[i % 2], with_levels(draft, i < 2 ? by_error : by_distance));
        assert_int_equal(mesh.is_by_distance, i >= 2);
        assert_false(mesh.has_parts_apart);
        assert_same_triangles(facets_within(&mesh, 0.249), meshes_of(draft, 0, 2));
        assert_same_triangles(facets_within(&mesh, 0.25), meshes_of(draft, 2, 1));
        assert_same_triangles(facets_within(&mesh, 0.999), meshes_of(draft, 2, 1));
        assert_same_triangles(facets_within(&mesh, 1), meshes_of(draft, 3, 1));
        assert_same_triangles(facets_within(&mesh, 7.99), meshes_of(draft, 3, 1));
        assert_int_equal(facets_within(&mesh, 8).count, 0);
        assert_near(mesh.bounds.box_extent.x, 2, 1e-5);
        assert_near(mesh.bounds.sphere.w, sqrt(6), 1e-5);
        for (uint32_t part = 0; part < 3; part++) {
            assert_int_equal(mesh.parts[part].level_count, i % 2 == 0 ? LEVELS + 1 : 0);
            assert_memory_equal(&mesh.parts[part].sphere, &mesh.bounds.sphere, sizeof(float4));
        }
        for (size_t k = 0; k < mesh.hierarchy.cluster_count; k++) {
            assert_memory_equal(&mesh.hierarchy.clusters[k].lod_sphere, &mesh.bounds.sphere, sizeof(float4));
            assert_memory_equal(&mesh.hierarchy.clusters[k].parent_sphere, &mesh.bounds.sphere, sizeof(float4));
        }
    }
}

static void a_model_may_keep_its_detail(void **state) {
    (void)state;
    Draft draft = draft_of(shape_box(8));
    MeshSource source = source_of(draft);
    source.keeps_detail = true;
    for (size_t path = 0; path < 2; path++) {
        PreparedMesh mesh = prepare_source(both_paths[path], source);
        assert_int_equal(mesh.chain.level_count + mesh.hierarchy.level_count, 1);
        assert_same_triangles(facets_within(&mesh, 1e20), facets_of_source(draft));
    }
}

static void bad_levels_are_refused(void **state) {
    (void)state;
    const struct {
        tuss_level_desc levels[LEVELS];
        tuss_result result;
        const char *message;
    } cases[] = {
        {{{.error = 0}}, TUSS_ERROR_ARGUMENT, "levels[0]: error is 0"},
        {{{.error = 1}, {.error = 1}}, TUSS_ERROR_ARGUMENT, "levels[1]: error is 1"},
        {{{.distance = 1}, {.distance = NAN}}, TUSS_ERROR_ARGUMENT, "levels[1]: distance is nan"},
        {{{.error = 1}, {.distance = 2}}, TUSS_ERROR_ARGUMENT, "levels[1] mixes errors with distances"},
        {{{.error = 1, .distance = 1}}, TUSS_ERROR_ARGUMENT, "levels[0] mixes"},
        {{{.error = 1e20f}}, TUSS_ERROR_LIMIT, "error is 1e+20, past the limit"},
    };
    Draft draft = stepped_draft(1);
    PreparedMesh mesh;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        MeshSource source = with_levels(draft, cases[i].levels);
        assert_refused(mesh_prepare(&watched_host, NULL, TUSS_PATH_LISTS, &source, 1, &mesh), cases[i].result,
                       cases[i].message);
    }
    MeshSource source = with_levels(draft, by_error);
    draft.meshes[3].index_count = 5;
    assert_refused(mesh_prepare(&watched_host, NULL, TUSS_PATH_LISTS, &source, 1, &mesh), TUSS_ERROR_ARGUMENT,
                   "model 0, levels[1], mesh 0: index_count is 5");
    source.parts_apart = true;
    assert_refused(mesh_prepare(&watched_host, NULL, TUSS_PATH_LISTS, &source, 1, &mesh), TUSS_ERROR_ARGUMENT,
                   "both levels and parts_apart");
}

/* What is drawn when part i takes the level `levels[i]`. */
static Facets facets_of_mix(PreparedMesh mesh, const uint32_t *levels) {
    MeshPart *parts = SCRATCH(MeshPart, mesh.part_count);
    for (uint32_t i = 0; i < mesh.part_count; i++) {
        parts[i] = mesh.parts[i];
        parts[i].first_level += levels[i];
    }
    mesh.parts = parts;
    return facets_of_level(&mesh, 0);
}

static void assert_within(Vector point, float4 sphere) {
    assert_between(length(minus(point, VECTOR_FROM(sphere))), 0, sphere.w);
}

static void parts_apart_stay_closed_at_any_mix_of_levels(void **state) {
    (void)state;
    enum { PARTS = 4 };
    Draft draft = draft_in_parts(shape_ball(20, 0.1), PARTS);
    draft.usages[1].uv_sets[0] = true;
    PreparedMesh mesh = prepare_source(TUSS_PATH_LISTS, apart(draft));
    assert_true(mesh.has_parts_apart);
    uint32_t levels[PARTS] = {0};
    Facets finest = facets_of_mix(mesh, levels);
    assert_same_triangles(finest, facets_of_source(draft));
    for (uint32_t part = 0; part < PARTS; part++)
        levels[part] = mesh.parts[part].level_count - 1;
    assert_between(facets_of_mix(mesh, levels).count, 1, (double)finest.count / 4);
    Dice dice = {1};
    for (int round = 0; round < 40; round++) {
        Facets facets = facets_of_mix(mesh, levels);
        assert_int_equal(count_open_edges(facets), 0);
        for (size_t i = 0; i < 3 * facets.count; i++) {
            assert_within(facets.data[i / 3].corners[i % 3], mesh.parts[facets.data[i / 3].part].sphere);
            assert_within(facets.data[i / 3].corners[i % 3], mesh.bounds.sphere);
        }
        for (uint32_t part = 0; part < PARTS; part++)
            levels[part] = roll_below(&dice, mesh.parts[part].level_count);
    }
}

static void a_part_apart_has_the_chain_that_it_would_have_alone(void **state) {
    (void)state;
    Draft draft = {SCRATCH(tuss_mesh_desc, 3), SCRATCH(MeshUsage, 3), 3}; /* the last mesh is empty */
    for (uint32_t i = 0; i < 2; i++)
        draft.meshes[i] =
            draft_of(shape_moved(shape_ball(4 + 4 * i, 0), vector(10 * i, 0, 0), vector(1, 1, 1))).meshes[0];
    draft.usages[1].part = 1;
    draft.usages[2].part = 2;
    PreparedMesh mesh = prepare_source(TUSS_PATH_LISTS, apart(draft));
    assert_near(mesh.bounds.sphere.w, 6, 1e-3);
    assert_int_equal(mesh.chain.levels[mesh.parts[2].first_level].index_count, 0);
    for (uint32_t i = 0; i < 2; i++) {
        assert_near(mesh.parts[i].sphere.x, 10 * i, 1e-3);
        assert_near(mesh.parts[i].sphere.w, 1, 1e-3);
        PreparedMesh alone = prepare(TUSS_PATH_LISTS, (Draft){draft.meshes + i, draft.usages, 1});
        assert_int_equal(mesh.parts[i].level_count, alone.chain.level_count);
        for (size_t level = 0; level < alone.chain.level_count; level++)
            assert_near(mesh.chain.levels[mesh.parts[i].first_level + level].error, alone.chain.levels[level].error, 0);
    }
}

/* Every triangle meets the others at the origin. */
static void a_fan_reduces_honestly(void **state) {
    (void)state;
    const size_t counts[2] = {1000, 9000}; /* the clusters fall into several groups */
    for (size_t path = 0; path < 2; path++) {
        Shape fan = shape_triangles(counts[path]);
        for (size_t i = 0; i < counts[path]; i++)
            for (size_t k = 0; k < 2; k++) {
                double angle = 2 * PI * (double)((i + k) % counts[path]) / (double)counts[path];
                store_floats(vector(cos(angle), sin(angle), 0), fan.positions[3 * i + 1 + k]);
            }
        PreparedMesh mesh = prepare(both_paths[path], draft_of(fan));
        assert_reduces_honestly(&mesh, draft_of(fan), false);
    }
}

/* Small tiles lie just over a wall of another part, and are a fifth of the area. They are nearly free to remove. */
static void a_part_is_kept_while_it_colours_the_model(void **state) {
    (void)state;
    enum { SIDE = 16, COUNT = 1 + SIDE * SIDE };
    Draft draft = {SCRATCH(tuss_mesh_desc, COUNT), SCRATCH(MeshUsage, COUNT), COUNT};
    draft.meshes[0] = draft_of(shape_quad()).meshes[0];
    for (size_t i = 0; i + 1 < COUNT; i++) {
        size_t row = i / SIDE;
        Vector center = vector((2.0 * (double)(i % SIDE) + 1) / SIDE - 1, (2.0 * (double)row + 1) / SIDE - 1, 1e-3);
        draft.meshes[1 + i] = draft_of(shape_moved(shape_quad(), center, vector(0.5 / SIDE, 0.5 / SIDE, 1))).meshes[0];
        draft.usages[1 + i].part = 1;
    }
    for (size_t path = 0; path < 2; path++) {
        PreparedMesh mesh = prepare(both_paths[path], draft);
        Facets facets = facets_within(&mesh, 0.25 * mesh.bounds.sphere.w); /* the model is 8 pixels wide */
        double area = 0;
        for (size_t i = 0; i < facets.count; i++)
            area += facets.data[i].part == 1 ? length(facet_cross(&facets.data[i])) / 2 : 0;
        assert_near(area / (4 + area), 0.2, sqrt(0.25 / REPAINT_SCALE));
    }
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    const MeshSource sources[2] = {with_levels(stepped_draft(1), by_error), apart(draft_in_parts(shape_ball(2, 0), 2))};
    for (size_t path = 0; path < 2; path++) {
        PreparedMesh meshes[2];
        for (long failing = 1;; failing++) {
            watch.failing_allocation = watch.allocations + failing;
            tuss_result result = mesh_prepare(&watched_host, NULL, both_paths[path], sources, 2, meshes);
            if (result == TUSS_OK)
                break;
            assert_refused(result, TUSS_ERROR_HOST_MEMORY, "out of memory");
            assert_int_equal(watch.live_blocks, 0);
        }
        assert_true(watch.allocations < watch.failing_allocation);
        watch.failing_allocation = 0;
        mesh_free(&watched_host, &meshes[0]);
        mesh_free(&watched_host, &meshes[1]);
    }
}

static void the_cache_key_tells_the_kinds_apart(void **state) {
    (void)state;
    static const tuss_level_desc later[LEVELS] = {{.error = 0.25f}, {.error = 1}, {.error = 9}};
    Draft stepped = stepped_draft(1);
    Draft plain = draft_in_parts(shape_box(2), 2);
    MeshSource sources[] = {source_of(plain),
                            source_of(plain),
                            apart(plain),
                            with_levels(stepped, by_error),
                            with_levels(stepped, by_distance),
                            with_levels(stepped, later),
                            with_levels(stepped_draft(1), later)};
    sources[1].keeps_detail = true;
    ((MeshUsage *)sources[6].usages)[3].level = 3;
    uint8_t keys[COUNT_OF(sources)][16];
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        block_key(&sources[i], TUSS_PATH_LISTS, keys[i]);
        for (size_t j = 0; j < i; j++)
            assert_memory_not_equal(keys[i], keys[j], 16);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        MESH_TEST(each_level_is_drawn_as_given_from_its_error_on),
        MESH_TEST(a_model_may_keep_its_detail),
        MESH_TEST(bad_levels_are_refused),
        MESH_TEST(parts_apart_stay_closed_at_any_mix_of_levels),
        MESH_TEST(a_part_apart_has_the_chain_that_it_would_have_alone),
        MESH_TEST(a_fan_reduces_honestly),
        MESH_TEST(a_part_is_kept_while_it_colours_the_model),
        MESH_TEST(any_allocation_may_fail),
        MESH_TEST(the_cache_key_tells_the_kinds_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
