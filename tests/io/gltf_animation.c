/* Node animation, played on the instances of an import. The triangle's corner 0 is (1, 0, 0). */
#include "io/builder.h"

#include <math.h>
#include <stdlib.h>

/* Adds a channel whose keys are at 1 s and 3 s. */
static void animate(int animation, int channel, int node, const char *path, const char *interpolation, int output) {
    edit("animations.%d.samplers.%d={'input': %d, 'output': %d, 'interpolation': '%s'}", animation, channel,
         ADD_FLOATS("SCALAR", 1, 3), output, interpolation);
    edit("animations.%d.channels.%d={'sampler': %d, 'target': {'node': %d, 'path': '%s'}}", animation, channel, channel,
         node, path);
}

static void load_with_player(void) {
    load_built();
    assert_result(record_import_with(0), TUSS_OK);
}

/* Returns how many instances were moved, which must take one call at most. */
static size_t pose(uint32_t animation, double seconds) {
    recorded.move_calls = recorded.moved_instances = 0;
    assert_result(tuss_gltf_pose(recorded.player, animation, seconds), TUSS_OK);
    assert_int_equal(recorded.move_calls, recorded.moved_instances > 0);
    return recorded.moved_instances;
}

static void every_interpolation_moves_turns_and_scales(void **state) {
    (void)state;
    const char *const kinds[] = {"STEP", "LINEAR", "CUBICSPLINE"};
    const double shares[] = {0, 0.25, 0.15625}; /* a quarter of the way; the spline has flat ends */
    const double angles[] = {0, acos(-1) / 4, 2 * atan2(0.15625, 0.84375)};
    for (int kind = 0; kind < 3; kind++) {
        build_triangle();
        bool is_cubic = kind == 2;
        animate(0, 0, 0, "translation", kinds[kind],
                is_cubic ? ADD_FLOATS("VEC3", [14] = 8, [17] = 0) : ADD_FLOATS("VEC3", 0, 0, 0, 0, 0, 8));
        animate(0, 1, 0, "rotation", kinds[kind],
                is_cubic ? ADD_FLOATS("VEC4", [7] = 1, [18] = 1, [23] = 0)
                         : ADD_FLOATS("VEC4", 0, 0, 0, 1, 0, 0, 1, 0));
        animate(0, 2, 0, "scale", kinds[kind],
                is_cubic ? ADD_FLOATS("VEC3", [3] = 1, 1, 1, [12] = 5, 1, 1, [17] = 0)
                         : ADD_FLOATS("VEC3", 1, 1, 1, 5, 1, 1));
        load_with_player();
        assert_int_equal(pose(0, 1.5), 1);
        double reach = 1 + 4 * shares[kind];
        assert_values(world_corner(0, 0), 1e-6, reach * cos(angles[kind]), reach * sin(angles[kind]), 8 * shares[kind]);
        pose(0, 99);
        assert_values(world_corner(0, 0), 1e-6, -5, 0, 8);
    }
}

/* As floats, 0.1 and 0.2 are a little later than the times of frames 6 and 12. */
static void a_step_comes_on_its_own_frame(void **state) {
    (void)state;
    int times = ADD_FLOATS("SCALAR", 0, 0.1f, 0.2f);
    animate(0, 0, 0, "translation", "STEP", ADD_FLOATS("VEC3", 0, 0, 0, 0, 1, 0, 0, 2, 0));
    edit("animations.0.samplers.0.input=%d", times);
    load_with_player();
    for (int frame = 0; frame <= 12; frame++) {
        pose(0, frame / 60.0);
        assert_values(world_corner(0, 0), 0, 1, floor(frame / 6.0), 0);
    }
}

/* Instance 0 is static. Node 2, below a static parent, moves the instances 1 and 2; node 5 moves the latter alone. */
static void build_family(void) {
    edit("scenes.0.nodes=[0, 1]; nodes.1={'translation': [0, 100, 0], 'children': [2]}; nodes.2.children=[3, 5]; "
         "nodes.3={'matrix': [2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1], 'children': [4]}; nodes.4.mesh=0; "
         "nodes.5.mesh=0");
    animate(0, 0, 2, "translation", "LINEAR", ADD_FLOATS("VEC3", 0, 0, 0, 20, 0, 0));
    animate(1, 0, 5, "translation", "LINEAR", ADD_FLOATS("VEC3", 0, 0, 0, 0, 0, 6));
    edit("animations.1.name='wave'");
}

static void animations_move_only_what_is_below_their_targets(void **state) {
    (void)state;
    build_family();
    animate(2, 0, 5, "scale", "STEP", ADD_FLOATS("VEC3", 3, 3, 3, 3, 3, 3));
    animate(2, 1, 2, "scale", "STEP", ADD_FLOATS("VEC3", 2, 2, 2, 2, 2, 2));
    load_with_player();
    assert_int_equal(recorded.info.moving_instances, 2);
    assert_string_equal(tuss_gltf_get_animation(recorded.gltf, 1).name, "wave");
    assert_near(tuss_gltf_get_animation(recorded.gltf, 1).duration, 3, 0);
    assert_null(tuss_gltf_get_animation(recorded.gltf, 3).name);
    assert_int_equal(pose(0, 2), 2);
    assert_values(world_corner(1, 0), 0, 12, 100, 0);
    assert_int_equal(pose(1, 2), 1);
    assert_values(world_corner(2, 0), 0, 11, 100, 3);
    assert_int_equal(pose(2, 2), 2);
    assert_values(world_corner(2, 0), 0, 16, 100, 6);
    assert_int_equal(pose(TUSS_GLTF_REST, 0), 2);
    assert_values(world_corner(1, 0), 0, 2, 100, 0);
    assert_values(world_corner(2, 0), 0, 1, 100, 0);
}

static void copies_follow_their_node(void **state) {
    (void)state;
    enum { COUNT = 70000 }; /* more than one call adds */
    float(*places)[3] = calloc(COUNT, sizeof *places);
    assert_non_null(places);
    for (int i = 0; i < COUNT; i++)
        places[i][1] = (float)i;
    build_family();
    edit("nodes.4.extensions.EXT_mesh_gpu_instancing.attributes.TRANSLATION=%d",
         add_accessor(FLOAT, "VEC3", places, COUNT * sizeof *places));
    free(places);
    load_with_player();
    assert_int_equal(pose(0, 2), COUNT + 1);
    for (size_t i = 0; i < COUNT; i++)
        assert_values(world_corner(1 + i, 0), 0, 12, 100 + 2 * (double)i, 0);
    assert_values(world_corner(1 + COUNT, 0), 0, 11, 100, 0);
}

static void a_skinned_mesh_follows_its_joint(void **state) {
    (void)state;
    edit(PRIMITIVE "attributes.JOINTS_0=%d", add_accessor(UINT8, "VEC4", BYTES_OF(uint8_t, [11] = 0)));
    edit(PRIMITIVE "attributes.WEIGHTS_0=%d", ADD_FLOATS("VEC4", [0] = 1, [4] = 1, [8] = 1, [11] = 0));
    edit("nodes.0.skin=0; nodes.0.children=[1]; nodes.1={}; skins.0.joints=[1]");
    animate(0, 0, 0, "translation", "LINEAR", ADD_FLOATS("VEC3", 0, 0, 0, 20, 0, 0));
    load_with_player();
    assert_int_equal(recorded.info.moving_instances, 1);
    assert_int_equal(recorded.posed_instances, 1);
    assert_int_equal(pose(0, 2), 1);
    assert_int_equal(recorded.posed_instances, 2);
    assert_true(recorded.instances.data[0].transform.position[0] == 10);

    /* A primitive without joints follows the node, which is then the only one that moves. */
    edit("meshes.0.primitives.1={'attributes': {'POSITION': 0}}; nodes.0.children=; scenes.0.nodes=[0, 1]");
    edit("animations.0.samplers.0.input=%d", ADD_FLOATS("SCALAR", 0, 3));
    load_with_player();
    assert_values(recorded.last_joint.columns[3], 1e-5, 20.0 / 3, 0, 0);
}

/* A figure rests in the space of its first joint, which no vertex follows here. */
static void a_figure_past_the_limit_is_refused(void **state) {
    (void)state;
    edit(PRIMITIVE "attributes.JOINTS_0=%d",
         add_accessor(UINT8, "VEC4", BYTES_OF(uint8_t, [0] = 1, [4] = 1, [8] = 1, [11] = 0)));
    edit(PRIMITIVE "attributes.WEIGHTS_0=%d", ADD_FLOATS("VEC4", [0] = 1, [4] = 1, [8] = 1, [11] = 0));
    edit("nodes.0.skin=0; nodes.0.children=[1, 2]; nodes.1.scale=[1e20, 1, 1]; nodes.2={}; skins.0.joints=[1, 2]");
    load_built();
    assert_result(tuss_gltf_create_figure(recorded.gltf, (tuss_renderer *)&recorded, NULL, &(tuss_figure *){0}),
                  TUSS_ERROR_LIMIT);
    assert_logged(TUSS_LOG_ERROR, "nodes[0] is past the limit of 1e+15");
}

static void ids_take_an_offset(void **state) {
    (void)state;
    build_family();
    load_built();
    assert_result(record_import_with(UINT32_MAX - 3), TUSS_OK);
    assert_int_equal(recorded.instances.data[2].id, UINT32_MAX);
    assert_result(record_import_with(UINT32_MAX - 2), TUSS_ERROR_LIMIT);
    assert_logged(TUSS_LOG_ERROR, "id offset");
    assert_null(recorded.player);
}

static void a_bad_pose_is_refused(void **state) {
    (void)state;
    build_family();
    load_with_player();
    assert_result(tuss_gltf_pose(recorded.player, 2, 0), TUSS_ERROR_ARGUMENT);
    assert_logged(TUSS_LOG_ERROR, "no animation 2; the file has 2");
    forget_log();
    assert_result(tuss_gltf_pose(recorded.player, 0, NAN), TUSS_ERROR_ARGUMENT);
    assert_logged(TUSS_LOG_ERROR, "not finite");
    assert_int_equal(recorded.move_calls, 0);
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    build_family();
    edit("nodes.5.extensions.MSFT_lod.ids=[6]; nodes.6={'mesh': 0, 'scale': [-1, 1, 1]}");
    save_glb("model.glb", PADDING_SPACES);
    for (long failing = 1;; failing++) {
        observed.failing_allocation = observed.allocations + failing;
        tuss_result result = record_file((tuss_gltf_desc){.path = "model.glb"});
        result = result == TUSS_OK ? record_import_with(0) : result;
        if (result == TUSS_OK)
            break;
        assert_result(result, TUSS_ERROR_HOST_MEMORY);
        record_clear();
        assert_int_equal(observed.live_blocks, 0);
    }
    assert_true(observed.allocations < observed.failing_allocation);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GLTF_TEST(a_step_comes_on_its_own_frame),
        GLTF_TEST(every_interpolation_moves_turns_and_scales),
        GLTF_TEST(animations_move_only_what_is_below_their_targets),
        GLTF_TEST(copies_follow_their_node),
        GLTF_TEST(a_skinned_mesh_follows_its_joint),
        GLTF_TEST(a_figure_past_the_limit_is_refused),
        GLTF_TEST(ids_take_an_offset),
        GLTF_TEST(a_bad_pose_is_refused),
        GLTF_TEST(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
