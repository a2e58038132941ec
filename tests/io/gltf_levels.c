/* MSFT_lod, and meshes whose parts choose their levels apart. */
#include "io/builder.h"

#include <math.h>

#define IDS "nodes.0.extensions.MSFT_lod.ids"
#define COPIES "extensions.EXT_mesh_gpu_instancing.attributes.TRANSLATION"

/* That of the triangle, whose box is the unit cube, where it fills this share of the view. */
static double error_at(double coverage) {
    return sqrt(3) / (1080 * coverage);
}

/* Node 0 shows the triangle, and its stand-ins 1 and 2 the same at twice and three times the size. */
static void build_chain(void) {
    build_triangle();
    for (int size = 2; size <= 3; size++)
        edit("meshes.%d.primitives=[{'attributes': {'POSITION': %d}}]; nodes.%d.mesh=%d", size - 1,
             ADD_FLOATS("VEC3", (float)size, 0, 0, 0, (float)size, 0, 0, 0, (float)size), size - 1, size - 1);
    edit(IDS "=[1, 2]; extensionsRequired=['MSFT_lod']");
}

static const RecordedModel *only_model(size_t instances, size_t levels) {
    assert_int_equal(recorded.instances.count, instances);
    assert_int_equal(recorded.models.count, 1);
    assert_int_equal(recorded.models.data[0].level_count, levels);
    return recorded.models.data;
}

/* The meshes of all levels follow each other. */
static const float *corner_of(size_t mesh, size_t corner) {
    assert_true(mesh < recorded.meshes.count);
    return at_corner(&recorded.meshes.data[mesh], recorded.meshes.data[mesh].positions, corner);
}

static void coverages_become_errors(void **state) {
    (void)state;
    build_chain();
    load_built();
    const tuss_level_desc *levels = only_model(1, 2)->levels;
    assert_near(levels[0].error, error_at(0.25), 1e-8);
    assert_near(levels[1].error, error_at(0.125), 1e-8);
    assert_values(corner_of(1, 0), 0, 2, 0, 0);
    assert_values(corner_of(2, 0), 0, 3, 0, 0);
    assert_int_equal(recorded.info.model_triangles, 1);
    assert_values(recorded.info.bounds_max, 0, 3, 3, 3);

    edit("nodes.0.extras.MSFT_screencoverage=[0.5, 0.2, 0.01]");
    load_built();
    levels = only_model(1, 3)->levels;
    assert_near(levels[0].error, error_at(0.5), 1e-8);
    assert_near(levels[1].error, error_at(0.2), 1e-8);
    assert_near(levels[2].error, error_at(0.01), 1e-7);
    assert_int_equal(levels[2].mesh_count, 0);

    edit("nodes.0.extras.MSFT_screencoverage=[0.1, 0.7, 0]; nodes.1.mesh=");
    load_built();
    levels = only_model(1, 2)->levels;
    assert_near(levels[1].error, error_at(0.05), 1e-8);
    assert_int_equal(levels[0].mesh_count, 0);
}

static void a_stand_in_is_never_drawn_by_itself(void **state) {
    (void)state;
    const char *const cases[] = {"scenes.0.nodes=[2, 0, 1]", "scenes=", "nodes.0.children=[1, 2]",
                                 "nodes.3.children=[1, 2]; scenes.0.nodes=[3, 0]"};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        build_chain();
        edit("%s", cases[i]);
        load_built();
        assert_int_equal(only_model(1, 2)->mesh_count, 1);
        assert_int_equal(recorded.meshes.count, 3);
    }
    build_chain();
    edit("scenes.0.nodes=[2]");
    load_built();
    only_model(1, 0);
    assert_values(corner_of(0, 0), 0, 3, 0, 0);
}

static void transforms_and_children_are_baked_into_the_levels(void **state) {
    (void)state;
    build_chain();
    edit(PRIMITIVE "attributes.NORMAL=%d", ADD_FLOATS("VEC3", 1, 0, 0, 1, 0, 0, 1, 0, 0));
    edit("nodes.0.translation=[10, 0, 0]; nodes.0.scale=[2, 2, 2]; nodes.0.children=[3]; "
         "nodes.1.translation=[10, 4, 0]; nodes.2.children=[4]; "
         "nodes.3={'mesh': 0, 'translation': [0, 0, 5]}; nodes.4={'mesh': 0, 'scale': [-1, 1, 1]}");
    load_built();
    const RecordedModel *model = only_model(1, 2);
    assert_int_equal(model->mesh_count, 2);
    assert_int_equal(model->levels[1].mesh_count, 2);
    assert_values(world_corner(0, 0), 0, 12, 0, 0);
    assert_values(corner_of(1, 0), 0, 1, 0, 5);
    assert_values(corner_of(2, 0), 0, 1, 2, 0); /* (12, 4, 0) in the world */
    assert_values(corner_of(3, 0), 0, 3, 0, 0); /* with no transform, it is where the node is */
    assert_values(corner_of(4, 0), 0, -1, 0, 0);
    assert_values(corner_of(4, 1), 0, 0, 0, 1); /* mirrored, and so wound the other way */
    assert_values(at_vertex(recorded.meshes.data[4].normals, 0), 0, -1, 0, 0);
    assert_near(model->levels[0].error, sqrt(38) / 270, 1e-8);
}

static void copies_and_equal_nodes_share_one_model(void **state) {
    (void)state;
    build_chain();
    int copies = ADD_FLOATS("VEC3", 0, 0, 0, 5, 0, 0);
    edit("nodes.0." COPIES "=%d; nodes.1." COPIES "=%d", copies, copies);
    edit("nodes.3={'mesh': 0, 'translation': [0, 7, 0], 'extensions': {'MSFT_lod': {'ids': [4, 2]}}}; "
         "nodes.4={'mesh': 1, 'translation': [0, 7, 0]}; scenes.0.nodes=[0, 3]");
    load_built();
    only_model(3, 2);
    assert_values(world_corner(1, 0), 0, 6, 0, 0);
    assert_values(world_corner(2, 0), 0, 1, 7, 0);
    edit("nodes.3.extras.MSFT_screencoverage=[0.9]");
    load_built();
    assert_int_equal(recorded.models.count, 2);
}

static void levels_that_are_not_rigid_give_way_to_generated_ones(void **state) {
    (void)state;
    build_chain();
    edit("nodes.0.children=[3]; nodes.3.mesh=0; scenes.0.nodes=[0, 1]");
    edit("animations.0={'samplers': [{'input': %d, 'output': 0}], "
         "'channels': [{'sampler': 0, 'target': {'node': 3, 'path': 'translation'}}]}",
         ADD_FLOATS("SCALAR", 0, 1, 2));
    assert_result(try_built(), TUSS_OK);
    assert_logged(TUSS_LOG_WARNING, "get generated levels instead (1)");
    only_model(2, 0);
    edit("animations.0.channels.0.target.node=0");
    load_built();
    only_model(1, 2);
    assert_int_equal(recorded.info.moving_instances, 1);
}

static void bad_ids_and_cycles_are_named(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {IDS "=[1, 9]", "nodes[0].extensions.MSFT_lod.ids[1] is out of range"},
        {IDS "=['a']", "MSFT_lod.ids[0] is not a number"},
        {IDS "=1", "MSFT_lod.ids is not an array"},
        {IDS "=[1, 0]", "nodes[0] is in a cycle: through MSFT_lod"},
        {"nodes.2.extensions.MSFT_lod.ids=[0]", "is in a cycle: through MSFT_lod"},
        {"nodes.2.children=[0]", "is in a cycle: through MSFT_lod"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        build_chain();
        edit("%s", cases[i][0]);
        assert_refused(try_built(), TUSS_ERROR_FORMAT, cases[i][1]);
    }
    build_chain();
    edit("nodes.1.scale=[1e30, 1, 1]");
    assert_refused(try_built(), TUSS_ERROR_LIMIT, "nodes[1], in a level of nodes[0], is past the limit");
}

/* Two primitives that are 1 long, with `gap` between them. */
static bool has_parts_apart(float gap, size_t triangles) {
    build_triangle();
    for (int i = 0; i < 2; i++) {
        uint8_t corners[3 * 256];
        for (size_t k = 0; k < sizeof corners; k++)
            corners[k] = (uint8_t)(k % 3);
        float left = (float)i * (1 + gap);
        edit("meshes.0.primitives.%d={'attributes': {'POSITION': %d}}", i,
             ADD_FLOATS("VEC3", left, 0, 0, left + 1, 0, 0, left, 0.01f, 0));
        edit("meshes.0.primitives.%d.indices=%d", i, add_accessor(UINT8, "SCALAR", corners, 3 * triangles));
    }
    load_built();
    return only_model(1, 0)->parts_apart;
}

static void small_primitives_of_a_large_mesh_are_apart(void **state) {
    (void)state;
    assert_true(has_parts_apart(1.1f, 256));
    assert_false(has_parts_apart(0.9f, 256));
    assert_false(has_parts_apart(1.1f, 255));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GLTF_TEST(coverages_become_errors),
        GLTF_TEST(a_stand_in_is_never_drawn_by_itself),
        GLTF_TEST(transforms_and_children_are_baked_into_the_levels),
        GLTF_TEST(copies_and_equal_nodes_share_one_model),
        GLTF_TEST(levels_that_are_not_rigid_give_way_to_generated_ones),
        GLTF_TEST(bad_ids_and_cycles_are_named),
        GLTF_TEST(small_primitives_of_a_large_mesh_are_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
