/* Bad input, odd input, and what becomes of each attribute. */
#include "mesh/inspect.h"

#include "shared/packing.h"

#include <string.h>

/* The bad model comes second, after one that is fine. */
static void assert_model_refused(MeshSource bad, tuss_result expected, const char *message) {
    const MeshSource sources[2] = {source_of(draft_of(shape_box(2))), bad};
    for (size_t path = 0; path < 2; path++) {
        PreparedMesh prepared[2];
        assert_refused(mesh_prepare(&watched_host, NULL, both_paths[path], sources, 2, prepared), expected, message);
        assert_null(prepared[0].memory);
        assert_int_equal(watch.live_blocks, 0);
    }
}

static void assert_mesh_refused(tuss_mesh_desc mesh, tuss_result expected, const char *message) {
    const MeshUsage usage = {.uv_sets = {true, true}, .tangents = true};
    assert_model_refused((MeshSource){&mesh, &usage, 1, 1}, expected, message);
}

static void bad_counts_are_refused(void **state) {
    (void)state;
    const tuss_mesh_desc quad = draft_of(shape_quad()).meshes[0];
    tuss_mesh_desc mesh = quad;
    mesh.positions.data = NULL;
    assert_mesh_refused(mesh, TUSS_ERROR_ARGUMENT, "model 1, mesh 0: positions is NULL");
    mesh = quad;
    mesh.index_count = 5;
    assert_mesh_refused(mesh, TUSS_ERROR_ARGUMENT, "index_count is 5");
    mesh.indices = NULL;
    assert_mesh_refused(mesh, TUSS_ERROR_ARGUMENT, "vertex_count is 4");
    mesh = quad;
    mesh.normals.stride = 8;
    assert_mesh_refused(mesh, TUSS_ERROR_ARGUMENT, "normals.stride is 8");
    mesh = quad;
    mesh.index_count = 3 * ((size_t)TUSS_MODEL_TRIANGLE_LIMIT + 1);
    assert_mesh_refused(mesh, TUSS_ERROR_LIMIT, "200000001 triangles");
    mesh = quad;
    mesh.vertex_count = SIZE_MAX;
    assert_mesh_refused(mesh, TUSS_ERROR_LIMIT, "vertex_count");
    assert_model_refused((MeshSource){NULL, NULL, 2, 1}, TUSS_ERROR_ARGUMENT, "meshes is NULL");
    assert_model_refused((MeshSource){&quad, &(MeshUsage){.part = 1}, 1, 1}, TUSS_ERROR_ARGUMENT, "part is 1");
    assert_model_refused((MeshSource){.part_count = TUSS_MODEL_PART_LIMIT + 1}, TUSS_ERROR_LIMIT, "65537 parts");
    assert_refused(mesh_prepare(&watched_host, NULL, TUSS_PATH_AUTO, NULL, 0, NULL), TUSS_ERROR_ARGUMENT, "path is 0");
}

static void bad_values_are_refused(void **state) {
    (void)state;
    const tuss_mesh_desc quad = draft_of(shape_quad()).meshes[0];
    tuss_mesh_desc mesh = quad;
    mesh.indices = (uint32_t[]){0, 1, 2, 2, 4, 3};
    assert_mesh_refused(mesh, TUSS_ERROR_ARGUMENT, "model 1, mesh 0: indices[4] is 4, but vertex_count is 4");

    const struct {
        tuss_attribute *attribute;
        float value;
        tuss_result result;
        const char *message;
    } cases[] = {
        {&mesh.positions, NAN, TUSS_ERROR_ARGUMENT, "positions holds nan at vertex 2"},
        {&mesh.positions, 1e20f, TUSS_ERROR_LIMIT, "positions holds 1e+20 at vertex 2"},
        {&mesh.normals, INFINITY, TUSS_ERROR_ARGUMENT, "normals holds inf at vertex 2"},
        {&mesh.tangents, NAN, TUSS_ERROR_ARGUMENT, "tangents holds nan"},
        {&mesh.uvs[1], -INFINITY, TUSS_ERROR_ARGUMENT, "uvs[1] holds -inf"},
        {&mesh.colors, NAN, TUSS_ERROR_ARGUMENT, "colors holds nan"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const float values[4][4] = {[2] = {0, cases[i].value}};
        mesh = quad;
        *cases[i].attribute = (tuss_attribute){values[0], sizeof values[0]};
        assert_mesh_refused(mesh, cases[i].result, cases[i].message);
    }
}

static void attributes_are_kept_clamped_or_dropped(void **state) {
    (void)state;
    const float tangents[4][4] = {{2, 0, 0, -1}, {2, 0, 0, -1}, {2, 0, 0, -1}, {2, 0, 0, -1}};
    const float bright[4][4] = {{1.5f, 1, 1, 1}, {1, 1, 1, 1}, {1, 1, 9, 1}, {1, 1, 1, 1}};
    const float tinted[4][4] = {{2, -1, 0.25f, 1}, {2, -1, 0.25f, 1}, {2, -1, 0.25f, 1}, {2, -1, 0.25f, 1}};
    const float unread[4][2] = {{NAN}};
    for (size_t path = 0; path < 2; path++) {
        Draft draft = draft_of(shape_quad());
        draft.meshes[0].colors.data = bright[0];
        draft.meshes[0].uvs[1].data = unread[0];
        draft.meshes[0].tangents.data = tangents[0];
        assert_false(prepare(both_paths[path], draft).parts[0].is_rich);
        draft.meshes[0].colors.data = tinted[0];
        assert_true(prepare(both_paths[path], draft).parts[0].is_rich);

        draft.usages[0] = (MeshUsage){.uv_sets = {true, false}, .tangents = true};
        PreparedMesh mesh = prepare(both_paths[path], draft);
        Facets facets = facets_within(&mesh, 0);
        for (size_t i = 0; i < 6; i++) {
            const Facet *facet = &facets.data[i / 3];
            VertexExtra extra = facet->extras[i % 3];
            assert_near(extra.uvs.x, (facet->corners[i % 3].x + 1) / 2, 0);
            assert_near(extra.uvs.y, (1 - facet->corners[i % 3].y) / 2, 0);
            assert_true(extra.uvs.z == 0 && extra.uvs.w == 0);
            assert_int_equal(extra.color, 0xff8000ffu);
            assert_near(unpack_tangent(extra.tangent).x, 1, 1e-6);
            assert_true(unpack_tangent(extra.tangent).w == -1);
        }
    }
}

static void missing_and_empty_normals_turn_flat_and_vertices_weld(void **state) {
    (void)state;
    Shape emptied = shape_box(2);
    memset(emptied.normals, 0, emptied.vertex_count / 2 * sizeof *emptied.normals);
    const Shape shapes[] = {emptied, shape_faceted(shape_box(2))};
    for (size_t which = 0; which < COUNT_OF(shapes); which++) {
        PreparedMesh mesh = prepare(TUSS_PATH_LISTS, draft_of(shapes[which]));
        assert_int_equal(mesh.chain.levels[1].first_vertex, 6 * 9);
        Facets facets = facets_of_level(&mesh, 0);
        for (size_t i = 0; i < 3 * facets.count; i++)
            assert_near(degrees_between(facets.data[i / 3].normals[i % 3], facet_cross(&facets.data[i / 3])), 0, 0.01);
    }
}

static void degenerate_triangles_go_and_may_leave_nothing(void **state) {
    (void)state;
    for (size_t path = 0; path < 2; path++) {
        Draft draft = draft_of(shape_quad());
        draft.meshes[0].indices = (uint32_t[]){1, 1, 2, 0, 2, 1};
        PreparedMesh mesh = prepare(both_paths[path], draft);
        assert_int_equal(facets_within(&mesh, 0).count, 1);
        draft.meshes[0].index_count = 3;
        mesh = prepare(both_paths[path], draft);
        assert_int_equal(facets_within(&mesh, 0).count, 0);
        assert_true(mesh.bounds.sphere.w >= 0 && mesh.bounds.sphere.w < 1e-5);
        assert_int_equal(prepare(both_paths[path], (Draft){0}).part_count, 0);
    }
}

static void scale_and_place_change_nothing(void **state) {
    (void)state;
    const double cases[][2] = {{1, 0}, {1e-20, 0}, {1e14, 0}, {1, 1e4}};
    for (size_t path = 0; path < 2; path++)
        for (size_t i = 0; i < COUNT_OF(cases); i++) {
            double scale = cases[i][0];
            set_context("case %zu, path %zu", i, path);
            Shape shape = shape_moved(shape_ball(8, 0), vector(cases[i][1], 0, 0), vector(scale, scale, scale));
            PreparedMesh mesh = prepare(both_paths[path], draft_of(shape));
            Facets facets = facets_within(&mesh, 0.2 * scale);
            assert_near(mesh.bounds.sphere.w / scale, 1, 0.01);
            assert_between(facets.count, 50, 140);
            assert_int_equal(count_open_edges(facets), 0);
        }
}

/* Few points on a coarse grid give repeated, flat and tangled triangles, and edges with many faces. */
static void tangles_give_finite_levels(void **state) {
    (void)state;
    Dice dice = {7};
    for (int trial = 0; trial < 60; trial++) {
        set_context("trial %d", trial);
        Shape shape = shape_box(4);
        uint32_t used = 4 + roll_below(&dice, shape.vertex_count - 4);
        for (size_t i = 0; i < 3 * shape.vertex_count; i++) {
            shape.positions[i / 3][i % 3] = trial % 5 < (int)(i % 3) ? 0 : (float)roll_below(&dice, 4);
            shape.uvs[i / 3][i % 2] = (float)roll_magnitude(&dice, 1e-30, trial % 3 ? 1 : 1e15);
        }
        for (size_t i = 0; i < shape.index_count; i++)
            shape.indices[i] = roll_below(&dice, used);
        Draft draft = draft_of(trial % 4 < 2 ? shape : shape_faceted(shape));
        draft.usages[0].uv_sets[0] = roll_chance(&dice, 0.5);
        PreparedMesh mesh = prepare(both_paths[trial % 2], draft);
        double errors[64];
        for (size_t level = list_errors(&mesh, errors); level-- > 1;) {
            Facets facets = facets_within(&mesh, errors[level]);
            assert_between(errors[level], errors[level - 1], 1000);
            assert_true(facets.count > 0);
            for (size_t i = 0; i < 3 * facets.count; i++) {
                assert_between(length(facets.data[i / 3].corners[i % 3]), 0, 5.2);
                assert_between(facets.data[i / 3].extras[i % 3].uvs.x, 0, 1e15);
            }
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        MESH_TEST(bad_counts_are_refused),
        MESH_TEST(bad_values_are_refused),
        MESH_TEST(attributes_are_kept_clamped_or_dropped),
        MESH_TEST(missing_and_empty_normals_turn_flat_and_vertices_weld),
        MESH_TEST(degenerate_triangles_go_and_may_leave_nothing),
        MESH_TEST(scale_and_place_change_nothing),
        MESH_TEST(tangles_give_finite_levels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
