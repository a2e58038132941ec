/* The rules of shared/cluster.h. */
#include "mesh/inspect.h"
#include "mesh/tuning.h"

static bool same_sphere(float4 a, float4 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w;
}

static void assert_holds(float4 outer, float4 inner) {
    assert_between(length(minus(VECTOR_FROM(outer), VECTOR_FROM(inner))) + inner.w, 0, outer.w);
}

static void check_triangles(const PreparedMesh *mesh, const Cluster *cluster) {
    uint32_t vertex_count = cluster->counts & 255;
    uint32_t triangle_count = cluster->counts >> 8 & 255;
    assert_between(vertex_count, 3, CLUSTER_VERTICES);
    assert_between(triangle_count, 1, CLUSTER_TRIANGLES);
    assert_true(cluster->counts >> 16 < mesh->part_count);
    assert_int_equal(cluster->first_word % 2, 0);
    uint32_t per_vertex = 3 + (mesh->parts[cluster->counts >> 16].is_rich ? CLUSTER_EXTRA_WORDS : 0);
    assert_true(cluster->first_word + per_vertex * vertex_count + triangle_count <= mesh->hierarchy.word_count);
    Facets facets = facets_of_cluster(mesh, cluster);
    for (const Facet *facet = facets.data; facet < facets.data + facets.count; facet++) {
        for (int k = 0; k < 3; k++)
            assert_between(length(minus(facet->corners[k], VECTOR_FROM(cluster->bounds))), 0, cluster->bounds.w);
        if (cluster->cone.w < 1 && length(facet_cross(facet)) > 0)
            assert_between(degrees_between(facet_cross(facet), VECTOR_FROM(cluster->cone)), 0,
                           asin((double)cluster->cone.w) / DEGREE);
    }
}

/* Its parent's sphere and error are, bit for bit, those of a cluster in the level above. */
static void check_parent(const MeshHierarchy *hierarchy, const ClusterLevel *above, const Cluster *cluster) {
    assert_true(cluster->parent_error > cluster->error);
    assert_holds(cluster->parent_sphere, cluster->lod_sphere);
    bool is_found = false;
    for (uint32_t i = above->first_cluster; i < above->first_cluster + above->cluster_count; i++)
        is_found |= hierarchy->clusters[i].error == cluster->parent_error &&
                    same_sphere(hierarchy->clusters[i].lod_sphere, cluster->parent_sphere);
    assert_true(is_found);
}

static void check_level(const PreparedMesh *mesh, size_t index) {
    const MeshHierarchy *hierarchy = &mesh->hierarchy;
    const ClusterLevel *level = &hierarchy->levels[index];
    assert_int_equal(level->first_cluster, index == 0 ? 0 : level[-1].first_cluster + level[-1].cluster_count);
    float least = INFINITY;
    float greatest = 0;
    for (uint32_t i = level->first_cluster; i < level->first_cluster + level->cluster_count; i++) {
        const Cluster *cluster = &hierarchy->clusters[i];
        const ClusterNode *node = &hierarchy->nodes[i / NODE_CLUSTERS];
        check_triangles(mesh, cluster);
        if (index == 0)
            assert_true(cluster->parent_error == NO_PARENT_ERROR);
        else
            check_parent(hierarchy, level - 1, cluster);
        if (index + 1 == hierarchy->level_count)
            assert_true(cluster->error == 0 && same_sphere(cluster->lod_sphere, cluster->bounds));
        else
            assert_true(cluster->error > 0);
        assert_holds(node->bounds, cluster->bounds);
        assert_holds(node->lod_sphere, cluster->lod_sphere);
        assert_holds(node->lod_sphere, cluster->parent_sphere);
        assert_holds(hierarchy->lod_sphere, cluster->parent_sphere);
        assert_true(node->least_error <= cluster->error && node->greatest_parent_error >= cluster->parent_error);
        least = fminf(least, cluster->error);
        greatest = fmaxf(greatest, cluster->parent_error);
    }
    assert_true(level->least_error == least && level->greatest_parent_error == greatest);
}

static void check_hierarchy(const PreparedMesh *mesh) {
    const MeshHierarchy *hierarchy = &mesh->hierarchy;
    int exponent;
    assert_true(frexpf(hierarchy->grid.w, &exponent) == 0.5f);
    assert_true(fmodf(hierarchy->grid.x, hierarchy->grid.w) == 0 && fmodf(hierarchy->grid.y, hierarchy->grid.w) == 0 &&
                fmodf(hierarchy->grid.z, hierarchy->grid.w) == 0);
    assert_int_equal(hierarchy->node_count, DIVIDE_UP(hierarchy->cluster_count, NODE_CLUSTERS));
    const ClusterLevel *finest = &hierarchy->levels[hierarchy->level_count - 1];
    assert_int_equal(finest->first_cluster + finest->cluster_count, hierarchy->cluster_count);
    for (size_t level = 0; level < hierarchy->level_count; level++)
        check_level(mesh, level);
}

static void small_hierarchies_keep_the_rules(void **state) {
    (void)state;
    for (const Specimen *specimen = specimens(); specimen->name; specimen++) {
        set_context("%s", specimen->name);
        PreparedMesh mesh = prepare(TUSS_PATH_CLUSTERS, specimen->draft);
        check_hierarchy(&mesh);
    }
}

/* The mesh is large enough for several groups, so a cut can mix levels. */
static PreparedMesh check_random_cuts(Draft draft) {
    PreparedMesh mesh = prepare(TUSS_PATH_CLUSTERS, draft);
    check_hierarchy(&mesh);
    const ClusterLevel *finest = &mesh.hierarchy.levels[mesh.hierarchy.level_count - 1];
    size_t full_count = facets_of_source(draft).count;
    assert_int_equal(facets_within(&mesh, 0).count, full_count);
    Dice dice = {full_count};
    int mixed_count = 0;
    for (int trial = 0; trial < 8; trial++) {
        set_context("trial %d", trial);
        Vector eye =
            plus(VECTOR_FROM(mesh.bounds.sphere), times(unit(roll_point(&dice, 1)), 1.5 * mesh.bounds.sphere.w));
        double tolerance = finest->greatest_parent_error / mesh.bounds.sphere.w * roll_magnitude(&dice, 0.5, 4);
        Facets facets = facets_of_cut(&mesh, eye, tolerance);
        assert_int_equal(count_open_edges(facets), 0);
        mixed_count += facets.count < full_count && facets.count > full_count * 6 / 10;
    }
    assert_between(mixed_count, 1, 8);
    assert_between(mesh.hierarchy.lod_sphere.w / mesh.bounds.sphere.w, 1, 1.5);
    return mesh;
}

static void cuts_of_a_smooth_mesh_are_watertight_and_its_clusters_full(void **state) {
    (void)state;
    PreparedMesh mesh = check_random_cuts(draft_of(shape_ball(48, 0.15)));
    double triangles = 0;
    double vertices = 0;
    double cones = 0;
    for (size_t i = 0; i < mesh.hierarchy.cluster_count; i++) {
        vertices += mesh.hierarchy.clusters[i].counts & 255;
        triangles += mesh.hierarchy.clusters[i].counts >> 8 & 255;
        cones += mesh.hierarchy.clusters[i].cone.w < 1;
    }
    assert_between(triangles / (double)mesh.hierarchy.cluster_count, 122, 128);
    assert_between(vertices / triangles, 0.5, 0.7);
    assert_between(cones / (double)mesh.hierarchy.cluster_count, 0.8, 1);
}

static void cuts_of_hard_edged_parts_far_from_the_origin_are_watertight(void **state) {
    (void)state;
    Draft draft = draft_in_parts(shape_moved(shape_pitted_box(13), vector(0, 300, -7), vector(1, 0.7, 1.3)), 3);
    draft.usages[0].uv_sets[0] = true;
    check_random_cuts(draft);
}

/* Its first levels take longer steps, with fewer samples. */
static void a_dense_mesh_reduces_honestly(void **state) {
    (void)state;
    Draft draft = draft_of(shape_ball(75, 0.15));
    assert_true(facets_of_source(draft).count > DENSE_TRIANGLES);
    PreparedMesh hierarchy = check_random_cuts(draft);
    assert_reduces_honestly(&hierarchy, draft, true);
}

/* A box has no triangle to spare, and must not lose one while the ball beside it still has many. */
static void a_coarse_neighbour_does_not_hold_up_a_dense_one(void **state) {
    (void)state;
    Draft draft = {SCRATCH(tuss_mesh_desc, 2), SCRATCH(MeshUsage, 2), 2};
    draft.meshes[0] = shape_describe(shape_ball(40, 0), (tuss_material){0});
    draft.meshes[1] = shape_describe(shape_moved(shape_box(1), vector(3, 0, 0), vector(1, 1, 1)), (tuss_material){0});
    draft.usages[1].part = 1;
    PreparedMesh mesh = prepare(TUSS_PATH_CLUSTERS, draft);
    assert_between(facets_within(&mesh, 0.05).count, 12, 3000);
}

static void two_sided_parts_have_no_cone(void **state) {
    (void)state;
    Draft draft = draft_of(shape_quad());
    assert_between(prepare(TUSS_PATH_CLUSTERS, draft).hierarchy.clusters[0].cone.w, 0, 0.001);
    draft.usages[0].two_sided = true;
    assert_true(prepare(TUSS_PATH_CLUSTERS, draft).hierarchy.clusters[0].cone.w == 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        MESH_TEST(small_hierarchies_keep_the_rules),
        MESH_TEST(cuts_of_a_smooth_mesh_are_watertight_and_its_clusters_full),
        MESH_TEST(cuts_of_hard_edged_parts_far_from_the_origin_are_watertight),
        MESH_TEST(a_dense_mesh_reduces_honestly),
        MESH_TEST(a_coarse_neighbour_does_not_hold_up_a_dense_one),
        MESH_TEST(two_sided_parts_have_no_cone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
