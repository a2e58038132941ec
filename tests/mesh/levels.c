/* What holds for the levels of both paths. */
#include "mesh/inspect.h"

#include <string.h>

static void every_kind_of_mesh_reduces_honestly(void **state) {
    (void)state;
    for (const Specimen *specimen = specimens(); specimen->name; specimen++)
        for (size_t path = 0; path < 2; path++) {
            set_context("%s, path %zu", specimen->name, path);
            PreparedMesh mesh = prepare(both_paths[path], specimen->draft);
            assert_reduces_honestly(&mesh, specimen->draft, specimen->is_closed);
        }
}

static void chains_start_with_the_source_and_switch_all_parts_together(void **state) {
    (void)state;
    Draft draft = draft_in_parts(shape_ball(10, 0.1), 4);
    draft.usages[2].part = 0;
    draft.usages[3].part = 2;
    PreparedMesh mesh = prepare(TUSS_PATH_LISTS, draft);
    assert_int_equal(mesh.part_count, 3);
    assert_same_triangles(facets_of_level(&mesh, 0), facets_of_source(draft));
    assert_between(mesh.parts[0].level_count, 8, 64);
    for (const MeshPart *part = mesh.parts; part < mesh.parts + mesh.part_count; part++) {
        assert_int_equal(part->level_count, mesh.parts[0].level_count);
        for (uint32_t level = 0; level < part->level_count; level++)
            assert_true(mesh.chain.levels[part->first_level + level].error == mesh.chain.levels[level].error);
    }
}

/* Vertices that miss a cache of the last 16, for each triangle. */
static double misses_per_triangle(const MeshChain *chain, const MeshLevel *level) {
    uint32_t cache[16];
    memset(cache, 0xff, sizeof cache);
    size_t misses = 0;
    for (uint32_t i = 0; i < level->index_count; i++) {
        uint32_t index = chain->indices[level->first_index + i];
        bool is_hit = false;
        for (size_t k = 0; k < COUNT_OF(cache); k++)
            is_hit |= cache[k] == index;
        if (!is_hit)
            cache[misses++ % COUNT_OF(cache)] = index;
    }
    return 3.0 * (double)misses / level->index_count;
}

static void a_chain_made_in_groups_stays_whole_and_in_cache_order(void **state) {
    (void)state;
    Draft draft = draft_of(shape_ball(56, 0.15));
    PreparedMesh mesh = prepare(TUSS_PATH_LISTS, draft);
    Facets source = facets_of_source(draft);
    assert_same_triangles(facets_of_level(&mesh, 0), source);
    for (size_t level = 0; level < 4; level++) {
        assert_int_equal(count_open_edges(facets_of_level(&mesh, level)), 0);
        assert_between(misses_per_triangle(&mesh.chain, &mesh.chain.levels[level]), 0.5, 0.8);
    }
    assert_lies_on(source, facets_of_level(&mesh, 1), mesh.chain.levels[1].error);
    assert_between(mesh.chain.index_count, 0, 4.0 * 3 * (double)source.count);
}

/* On a unit sphere the right normal is the position itself. */
static void a_sphere_keeps_its_normals_and_no_face_turns_over(void **state) {
    (void)state;
    for (size_t path = 0; path < 2; path++) {
        PreparedMesh mesh = prepare(both_paths[path], draft_of(shape_ball(16, 0)));
        double errors[64];
        size_t count = list_errors(&mesh, errors);
        for (size_t level = 0; level < count; level++) {
            Facets facets = facets_within(&mesh, errors[level]);
            for (const Facet *facet = facets.data; facets.count >= 20 && facet < facets.data + facets.count; facet++) {
                Vector center = plus(facet->corners[0], plus(facet->corners[1], facet->corners[2]));
                Vector normal = plus(facet->normals[0], plus(facet->normals[1], facet->normals[2]));
                assert_between(degrees_between(facet_cross(facet), center), 0, 45);
                assert_between(degrees_between(normal, center), 0, 40 / sqrt((double)facets.count));
            }
        }
    }
}

static void normals_count_where_the_shape_is_flat(void **state) {
    (void)state;
    Shape rippled = shape_box(12);
    for (size_t i = 0; i < rippled.vertex_count; i++) {
        Vector tilt = times(vector(sin(9.0 * rippled.positions[i][1]), sin(9.0 * rippled.positions[i][0]), 0), 0.4);
        store_floats(unit(plus(VECTOR_OF(rippled.normals[i]), tilt)), rippled.normals[i]);
    }
    for (size_t path = 0; path < 2; path++) {
        PreparedMesh plain = prepare(both_paths[path], draft_of(shape_box(12)));
        PreparedMesh mesh = prepare(both_paths[path], draft_of(rippled));
        assert_between(facets_within(&plain, 0.005).count, 12, 20);
        assert_between(facets_within(&mesh, 0.005).count, 200, 12 * 12 * 12);
    }
}

static void a_pitted_box_becomes_a_plain_one_with_hard_edges(void **state) {
    (void)state;
    PreparedMesh mesh = prepare(TUSS_PATH_LISTS, draft_of(shape_pitted_box(8)));
    Facets facets = facets_within(&mesh, 0.2);
    assert_between(facets.count, 12, 60);
    double area = 0;
    double turn = 0;
    for (size_t i = 0; i < 3 * facets.count; i++) {
        Vector face = facet_cross(&facets.data[i / 3]);
        area += length(face) / 6;
        turn += length(face) / 6 * degrees_between(face, facets.data[i / 3].normals[i % 3]);
    }
    assert_near(area, 24, 1);
    assert_between(turn / area, 0, 3);
}

static void tiles_keep_their_outline(void **state) {
    (void)state;
    Shape fine = shape_box(16);
    fine.index_count /= 6;
    for (size_t path = 0; path < 2; path++) {
        double errors[64];
        PreparedMesh quad = prepare(both_paths[path], draft_of(shape_quad()));
        assert_int_equal(list_errors(&quad, errors), 1);
        assert_same_triangles(facets_within(&quad, 1), facets_of_source(draft_of(shape_quad())));

        PreparedMesh mesh = prepare(both_paths[path], draft_of(fine));
        Facets facets = facets_within(&mesh, 0.001);
        assert_between(facets.count, 2, 4);
        double area = 0;
        for (size_t i = 0; i < facets.count; i++)
            area += facet_cross(&facets.data[i]).z / 2;
        assert_near(area, 4, 1e-6);
    }
}

/* Each side of the ball is a chart of its own, ten units from the next, and has a colour of its own. */
static void seams_do_not_smear(void **state) {
    (void)state;
    Shape shape = shape_ball(10, 0.05);
    float(*colors)[4] = scratch(shape.vertex_count, sizeof *colors);
    for (size_t i = 0; i < shape.vertex_count; i++) {
        size_t side = i / (shape.vertex_count / 6);
        shape.uvs[i][0] += 10 * (float)side;
        colors[i][side % 3] = 1;
    }
    Draft draft = draft_of(shape);
    draft.usages[0].uv_sets[0] = true;
    draft.meshes[0].colors.data = colors[0];
    for (size_t path = 0; path < 2; path++) {
        PreparedMesh mesh = prepare(both_paths[path], draft);
        double errors[64];
        for (size_t level = list_errors(&mesh, errors); level-- > 0;) {
            Facets facets = facets_within(&mesh, errors[level]);
            for (size_t i = 0; i < 3 * facets.count; i++) {
                const VertexExtra *extras = facets.data[i / 3].extras;
                uint32_t side = (uint32_t)(extras[0].uvs.x / 10);
                assert_between(extras[i % 3].uvs.x, 10.0 * side, 10.0 * side + 1);
                assert_between(extras[i % 3].uvs.y, 0, 1);
                assert_int_equal(extras[i % 3].color, 255u << 8 * (side % 3));
            }
        }
    }
}

/* The tile is flat, so only its UVs, which follow a parabola, can hold it back. One unit of them is about 2 long. */
static void uvs_slide_no_further_than_the_error(void **state) {
    (void)state;
    Shape shape = shape_box(24);
    shape.index_count /= 6;
    for (size_t i = 0; i < shape.vertex_count; i++)
        shape.uvs[i][0] = shape.positions[i][0] * shape.positions[i][0] / 4 + shape.positions[i][0] / 2;
    Draft draft = draft_of(shape);
    draft.usages[0].uv_sets[0] = true;
    PreparedMesh mesh = prepare(TUSS_PATH_LISTS, draft);
    for (size_t level = 1; level < mesh.chain.level_count; level++) {
        Facets facets = facets_of_level(&mesh, level);
        for (const Facet *facet = facets.data; facet < facets.data + facets.count; facet++) {
            double x = (facet->corners[0].x + facet->corners[1].x + facet->corners[2].x) / 3;
            double u = ((double)facet->extras[0].uvs.x + facet->extras[1].uvs.x + facet->extras[2].uvs.x) / 3;
            assert_near(u, x * x / 4 + x / 2, mesh.chain.levels[level].error / 2 + 1e-3);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        MESH_TEST(every_kind_of_mesh_reduces_honestly),
        MESH_TEST(chains_start_with_the_source_and_switch_all_parts_together),
        MESH_TEST(a_chain_made_in_groups_stays_whole_and_in_cache_order),
        MESH_TEST(a_sphere_keeps_its_normals_and_no_face_turns_over),
        MESH_TEST(normals_count_where_the_shape_is_flat),
        MESH_TEST(a_pitted_box_becomes_a_plain_one_with_hard_edges),
        MESH_TEST(tiles_keep_their_outline),
        MESH_TEST(seams_do_not_smear),
        MESH_TEST(uvs_slide_no_further_than_the_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
