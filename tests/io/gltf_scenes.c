/* Nodes, instances, scenes, cameras and their animation. */
#include "base/transform.h"
#include "io/builder.h"

#include <math.h>
#include <stdlib.h>

#define COPIES "nodes.0.extensions.EXT_mesh_gpu_instancing.attributes."
#define QUARTER_TURN_ABOUT_Y "[0, " HALF_ROOT ", 0, " HALF_ROOT "]"
#define QUARTER_TURN_ABOUT_Z "[0, 0, " HALF_ROOT ", " HALF_ROOT "]"
#define LENS "cameras.0={'type': 'perspective', 'perspective': {'yfov': 1, 'znear': 0.5}}; "

static const tuss_transform *transform_of(size_t instance) {
    return &recorded.instances.data[instance].transform;
}

static void ids_follow_the_walk_depth_first(void **state) {
    (void)state;
    edit("scenes.0.nodes=[3, 0]; nodes=[{'mesh': 0, 'translation': [6, 0, 0]}, {'mesh': 0, 'translation': [4, 0, 0]}, "
         "{'mesh': 0, 'translation': [1, 0, 0], 'children': [4]}, "
         "{'mesh': 0, 'translation': [1, 0, 0], 'children': [2, 1]}, {'mesh': 0}]");
    edit("nodes.4.extensions.EXT_mesh_gpu_instancing.attributes.TRANSLATION=%d", ADD_FLOATS("VEC3", 1, 0, 0, 2, 0, 0));
    load_built();
    assert_int_equal(recorded.info.instances, 6);
    assert_int_equal(recorded.info.instance_triangles, 6);
    assert_int_equal(recorded.info.model_triangles, 1);
    for (size_t i = 0; i < 6; i++)
        assert_near(transform_of(i)->position[0], recorded.instances.data[i].id, 0);
}

static void hierarchies_mirror_and_shear(void **state) {
    (void)state;
    edit("scenes.0.nodes=[1]; nodes.0.rotation=[0, 0, 1, 3]; nodes.0.translation=[1, 2, 3]; "
         "nodes.1={'children': [0], 'matrix': [-10, 0, 0, 0, 0, 1, 0, 0, 0, 0, 2, 0, 100, 0, 0, 1]}");
    load_built();
    /* That rotation has a cosine of 0.8 and a sine of 0.6. */
    assert_values(world_corner(0, 0), 1e-5, 82, 2.6, 6);
    assert_values(world_corner(0, 1), 1e-5, 96, 2.8, 6);
    assert_values(world_corner(0, 2), 1e-5, 90, 2, 8);
    assert_true(fabsf(transform_of(0)->shear[0]) > 1);
}

static void matrices_compose_in_double(void **state) {
    (void)state;
    edit("scenes.0.nodes=[1]; nodes.0.translation=[6378137.001, 0, 0]; "
         "nodes.1={'children': [0], 'rotation': [0, 0, 0.31622776601683794, 0.9486832980505138]}");
    load_built();
    assert_values(transform_of(0)->position, 1e-6, 0.8 * 6378137.001, 0.6 * 6378137.001, 0);
}

static void a_scale_of_zero_collapses(void **state) {
    (void)state;
    const char *const edits[] = {"nodes.0.scale=[0, 0, 0]", "nodes.0.scale=[1e-60, 1e-60, 1e-60]",
                                 "nodes.0.matrix=[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1]", COPIES "SCALE=1"};
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        build_triangle();
        ADD_FLOATS("VEC3", 0, 0, 0);
        edit("%s", edits[i]);
        load_built();
        assert_values(world_corner(0, 0), 1e-30, 0, 0, 0);
    }
}

static void copies_pass_straight_through_or_take_their_node(void **state) {
    (void)state;
    edit(COPIES "TRANSLATION=%d", ADD_FLOATS("VEC3", 0, 0, 0, 0.1f, 2, 3));
    edit(COPIES "ROTATION=%d", ADD_FLOATS("VEC4", 0, 0, 0, 1, 0, 0, -0.6f, -0.8f));
    edit(COPIES "SCALE=%d", ADD_FLOATS("VEC3", 1, 1, 1, -2, 0.3f, 4));
    load_built();
    assert_values(transform_of(1)->position, 0, 0.1f, 2, 3);
    assert_values(transform_of(1)->rotation, 0, 0, 0, -0.6f, -0.8f);
    assert_values(transform_of(1)->scale, 0, -2, 0.3f, 4);
    assert_near(recorded.info.bounds_max[2], 7, 1e-6);
    edit("nodes.0.rotation=" QUARTER_TURN_ABOUT_Z "; nodes.0.translation=[0, 0, 10]");
    load_built();
    assert_values(world_corner(1, 2), 1e-6, -2, 0.1, 17);
    edit("nodes.0.extensions.EXT_mesh_gpu_instancing.attributes={'_ID': 0}");
    load_built();
    assert_int_equal(recorded.info.instances, 3);
}

static void many_copies_arrive_in_order_and_in_chunks(void **state) {
    (void)state;
    enum { COUNT = 100000 };
    float *translations = calloc(COUNT, 3 * sizeof *translations);
    for (size_t i = 0; i < COUNT; i++)
        translations[3 * i] = (float)i;
    int accessor = add_accessor(FLOAT, "VEC3", translations, COUNT * 3 * sizeof *translations);
    free(translations);
    edit(COPIES
         "TRANSLATION=%d; scenes.0.nodes=[0, 1, 2]; accessors.2={'componentType': 5126, 'type': 'VEC3', 'count': 0}",
         accessor);
    for (int i = 1; i < 3; i++)
        edit("nodes.%d={'mesh': 0, 'translation': [%d, 0, 0], 'extensions': {'EXT_mesh_gpu_instancing': "
             "{'attributes': {'TRANSLATION': %d}}}}",
             i, COUNT, 3 - i);
    load_built();
    assert_int_equal(recorded.instances.count, 2 * COUNT);
    assert_in_range(recorded.largest_instance_call, 1, 65536);
    for (size_t i = 0; i < recorded.instances.count; i++)
        assert_near(transform_of(i)->position[0], (double)i, 0);
    assert_values(recorded.info.bounds_max, 0, 2 * COUNT, 1, 1);
}

static void bad_copies_are_named(void **state) {
    (void)state;
    edit(COPIES "SCALE=%d", ADD_FLOATS("VEC3", 1, 1, 1, 1, NAN, 1));
    assert_refused(try_built(), TUSS_ERROR_FORMAT, "nodes[0], copy 1, has a NaN or infinite transform");
    edit("nodes.0.scale=[1, 2, 3]");
    assert_refused(try_built(), TUSS_ERROR_FORMAT, "nodes[0], copy 1, has a NaN or infinite transform");
    edit(COPIES "TRANSLATION=0");
    assert_refused(try_built(), TUSS_ERROR_FORMAT, "nodes[0] has 2 copies, and 3 elements of TRANSLATION");
}

static void a_deep_chain_needs_no_stack(void **state) {
    (void)state;
    enum { DEPTH = 50000 };
    for (int i = 0; i < DEPTH; i++)
        edit("nodes.%d={'children': [%d], 'translation': [1, 0, 0]}", i, i + 1);
    edit(LENS "nodes.%d={'mesh': 0, 'camera': 0}", DEPTH);
    load_built();
    assert_int_equal(recorded.info.nodes, DEPTH + 1);
    assert_values(transform_of(0)->position, 0, DEPTH, 0, 0);
    tuss_camera camera;
    assert_result(tuss_gltf_get_camera(recorded.gltf, 0, 0, &camera), TUSS_OK);
    assert_values(camera.position, 0, DEPTH, 0, 0);
}

static tuss_result try_scene(const char *scene) {
    save_glb("model.glb", PADDING_SPACES);
    return record_file((tuss_gltf_desc){.path = "model.glb", .scene = scene});
}

static void a_scene_is_chosen_and_the_rest_is_dropped(void **state) {
    (void)state;
    edit("nodes.1={'mesh': 0, 'translation': [1, 0, 0]}; nodes.2={'mesh': 1, 'translation': [2, 0, 0]}; scene=1; "
         "scenes.1={'name': 'yard', 'nodes': [1]}; scenes.2={'name': '1', 'nodes': [2]}; images.0.uri='absent.png'; "
         "meshes.1.primitives=[{'attributes': {'POSITION': 0}, 'material': 0}]; textures.0.source=0; "
         "materials.0.emissiveTexture.index=0");
    const char *const choices[] = {NULL, "yard", "0", "2", "1"};
    const int expected[] = {1, 1, 0, 2, 2};
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        assert_result(try_scene(choices[i]), TUSS_OK);
        assert_near(transform_of(0)->position[0], expected[i], 0);
        assert_int_equal(recorded.info.scenes, 3);
        assert_int_equal(recorded.info.nodes, 1);
        assert_int_equal(recorded.models.count, 1);
        assert_int_equal(recorded.info.materials, expected[i] == 2);
        assert_int_equal(observed.counts[TUSS_LOG_WARNING], expected[i] == 2);
    }
    assert_refused(try_scene("3"), TUSS_ERROR_ARGUMENT, "no scene has the name or the index \"3\"");
    assert_refused(try_scene("attic"), TUSS_ERROR_ARGUMENT, "\"attic\"");
    edit("scenes=; scene=");
    assert_result(try_scene(NULL), TUSS_OK);
    assert_int_equal(recorded.info.instances, 3);
}

static tuss_camera camera_at(uint32_t index, double seconds) {
    tuss_camera camera;
    assert_result(tuss_gltf_get_camera(recorded.gltf, index, seconds, &camera), TUSS_OK);
    return camera;
}

/* One of the camera's axes in the world. The next call overwrites the result. */
static const double *axis_at(double seconds, int axis) {
    static double axes[3][3];
    basis_from_rotation(camera_at(0, seconds).rotation, axes);
    return axes[axis];
}

static void cameras_have_lenses_and_names(void **state) {
    (void)state;
    edit(LENS "cameras.1={'name': 'plan', 'type': 'orthographic', 'orthographic': {'xmag': 9, 'ymag': 3, 'znear': 0, "
              "'zfar': 50}}; nodes.1={'camera': 1}; nodes.2={'camera': 1, 'name': 'crane'}; nodes.3={'camera': 0}; "
              "nodes.4={'camera': 0}; scenes.0.nodes=[3, 2, 1]");
    load_built();
    assert_int_equal(recorded.info.cameras, 3);
    assert_string_equal(tuss_gltf_get_camera_name(recorded.gltf, 0), "");
    assert_string_equal(tuss_gltf_get_camera_name(recorded.gltf, 1), "crane");
    assert_string_equal(tuss_gltf_get_camera_name(recorded.gltf, 2), "plan");
    assert_null(tuss_gltf_get_camera_name(recorded.gltf, 3));
    tuss_camera camera = camera_at(0, 0);
    assert_int_equal(camera.projection, TUSS_PROJECTION_PERSPECTIVE);
    assert_values(((float[]){camera.vertical_fov, camera.near_plane, camera.far_plane}), 0, 1, 0.5, 0);
    camera = camera_at(1, 0);
    assert_int_equal(camera.projection, TUSS_PROJECTION_ORTHOGRAPHIC);
    assert_values(((float[]){camera.height, camera.near_plane, camera.far_plane}), 0, 6, 0, 50);
    assert_result(tuss_gltf_get_camera(recorded.gltf, 3, 0, &camera), TUSS_ERROR_ARGUMENT);
    assert_logged(TUSS_LOG_ERROR, "there is no camera 3");
    assert_result(tuss_gltf_get_camera(recorded.gltf, 0, NAN, &camera), TUSS_ERROR_ARGUMENT);
}

static void a_camera_ignores_scale(void **state) {
    (void)state;
    edit(LENS "nodes.0={'children': [1], 'scale': [-5, 2, 1]}; "
              "nodes.1={'camera': 0, 'translation': [1, 1, 1], 'scale': [3, -3, 0], 'rotation': " QUARTER_TURN_ABOUT_Y
              "}");
    load_built();
    assert_values(camera_at(0, 0).position, 1e-9, -5, 2, 1);
    assert_values(axis_at(0, 1), 1e-6, 0, 1, 0);
    assert_values(axis_at(0, 2), 1e-6, -1, 0, 0);
}

/* The camera is node 1, two metres along the Z of node 0. Keys are at 1 and 3 seconds. */
static void animate(int node, const char *path, const char *interpolation, int output) {
    edit(LENS "nodes.0.children=[1]; nodes.1={'camera': 0, 'translation': [0, 0, 2]}; "
              "animations.0={'samplers': [{'input': %d, 'output': %d, 'interpolation': '%s'}], "
              "'channels': [{'sampler': 0, 'target': {'node': %d, 'path': '%s'}}]}",
         ADD_FLOATS("SCALAR", 1, 3), output, interpolation, node, path);
}

static void keys_are_held_stepped_and_blended(void **state) {
    (void)state;
    int output = ADD_FLOATS("VEC3", 10, 0, 0, 20, 4, 0);
    animate(1, "translation", "LINEAR", output);
    edit("animations.1={}");
    load_built();
    assert_int_equal(recorded.info.animations, 2);
    assert_near(recorded.info.duration, 3, 0);
    assert_values(camera_at(0, -1).position, 0, 10, 0, 0);
    assert_values(camera_at(0, 1.5).position, 0, 12.5, 1, 0);
    assert_values(camera_at(0, 99).position, 0, 20, 4, 0);
    animate(1, "translation", "STEP", output);
    load_built();
    assert_values(camera_at(0, 2.99).position, 0, 10, 0, 0);
    assert_values(camera_at(0, 3).position, 0, 20, 4, 0);
    animate(0, "scale", "LINEAR", ADD_FLOATS("VEC3", 1, 1, 1, 1, 1, 5));
    edit("nodes.0.matrix=[1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 7, 0, 0, 1]");
    load_built();
    assert_values(camera_at(0, 2).position, 0, 7, 0, 6);
    assert_values(world_corner(0, 2), 0, 7, 0, 1);
}

static void the_right_pair_of_many_keys_is_found(void **state) {
    (void)state;
    animate(1, "translation", "LINEAR", ADD_FLOATS("VEC3", 0, 0, 0, 1, 0, 0, 10, 0, 0, 12, 0, 0, 0, 0, 0));
    edit("animations.0.samplers.0.input=%d", ADD_FLOATS("SCALAR", 0, 1, 1, 2, 6));
    load_built();
    const double cases[][2] = {{0.5, 0.5}, {1, 10}, {1.5, 11}, {2, 12}, {5, 3}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_near(camera_at(0, cases[i][0]).position[0], cases[i][1], 0);
}

static void a_cubic_spline_reproduces_a_cubic(void **state) {
    (void)state;
    /* x is the cube of the time, so its slopes are 3 and 27. The outer tangents must play no part. */
    animate(1, "translation", "CUBICSPLINE",
            ADD_FLOATS("VEC3", 99, 9, 9, 1, 0, 0, 3, 0, 0, 27, 0, 0, 27, 0, 0, 99, 9, 9));
    load_built();
    for (int step = 0; step <= 8; step++)
        assert_values(camera_at(0, 1 + step / 4.0).position, 1e-12, pow(1 + step / 4.0, 3), 0, 0);
}

static void an_ancestor_turns_evenly_along_the_short_arc(void **state) {
    (void)state;
    /* A quarter turn about Y, given as the negative quaternion and in normalised integers. */
    int output = add_accessor(INT16, "VEC4", BYTES_OF(int16_t, 0, 0, 0, 32767, 0, -23170, 0, -23170));
    edit("accessors.%d.normalized=true", output);
    animate(0, "rotation", "LINEAR", output);
    load_built();
    for (int step = 0; step <= 4; step++) {
        double angle = asin(1) * step / 4;
        assert_values(camera_at(0, 1 + step / 2.0).position, 1e-4, 2 * sin(angle), 0, 2 * cos(angle));
        assert_values(axis_at(1 + step / 2.0, 2), 1e-4, sin(angle), 0, cos(angle));
    }
}

static void bad_animation_is_named(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {"samplers.0.interpolation='CUBICSPLINE'", "animations[0].samplers[0] has 2 outputs and needs 6"},
        {"samplers.0.input=2", "goes back in time at key 1"},
        {"samplers.0.output=3", "accessors[3] (output) is NaN or infinite at element 1"},
        {"channels.0.sampler=1", "channels[0] has the sampler 1, out of range"},
        {"channels.0.target.path='rotation'", "accessors[1] has the type VEC3"},
    };
    ADD_FLOATS("VEC3", 0, 0, 0, 2e7f, 0, 0);
    ADD_FLOATS("SCALAR", 2, 1);
    ADD_FLOATS("VEC3", 0, 0, 0, NAN, 0, 0);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        animate(1, "translation", "LINEAR", 1);
        edit("animations.0.%s", cases[i][0]);
        assert_refused(try_built(), TUSS_ERROR_FORMAT, cases[i][1]);
    }
    animate(1, "translation", "LINEAR", 1);
    load_built();
    tuss_camera camera;
    assert_result(tuss_gltf_get_camera(recorded.gltf, 0, 3, &camera), TUSS_ERROR_LIMIT);
    assert_logged(TUSS_LOG_ERROR, "nodes[1] is a camera that leaves the world");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GLTF_TEST(ids_follow_the_walk_depth_first),
        GLTF_TEST(hierarchies_mirror_and_shear),
        GLTF_TEST(matrices_compose_in_double),
        GLTF_TEST(a_scale_of_zero_collapses),
        GLTF_TEST(copies_pass_straight_through_or_take_their_node),
        GLTF_TEST(many_copies_arrive_in_order_and_in_chunks),
        GLTF_TEST(bad_copies_are_named),
        GLTF_TEST(a_deep_chain_needs_no_stack),
        GLTF_TEST(a_scene_is_chosen_and_the_rest_is_dropped),
        GLTF_TEST(cameras_have_lenses_and_names),
        GLTF_TEST(a_camera_ignores_scale),
        GLTF_TEST(keys_are_held_stepped_and_blended),
        GLTF_TEST(the_right_pair_of_many_keys_is_found),
        GLTF_TEST(a_cubic_spline_reproduces_a_cubic),
        GLTF_TEST(an_ancestor_turns_evenly_along_the_short_arc),
        GLTF_TEST(bad_animation_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
