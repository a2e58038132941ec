/* The sun that KHR_lights_punctual gives, and the nodes behind ids. */
#include "io/builder.h"

#define LIGHTS "extensions.KHR_lights_punctual.lights"
#define LIGHT "extensions.KHR_lights_punctual.light"

static tuss_lighting sun_at(double seconds) {
    tuss_lighting lighting = {.sky = {7, 8, 9}};
    assert_true(tuss_gltf_get_sun(recorded.gltf, seconds, &lighting));
    assert_values(lighting.sky, 0, 7, 8, 9);
    return lighting;
}

static void a_scene_without_a_directional_light_has_no_sun(void **state) {
    (void)state;
    edit(LIGHTS "=[{'type': 'point'}, {'type': 'directional'}]; nodes.0." LIGHT "=0; nodes.1." LIGHT "=1");
    assert_result(try_built(), TUSS_OK);
    assert_int_equal(observed.counts[TUSS_LOG_NOTICE], 1);
    tuss_lighting lighting = {.sun = {1, 2, 3}};
    assert_false(tuss_gltf_get_sun(recorded.gltf, 0, &lighting));
    assert_values(lighting.sun, 0, 1, 2, 3);
}

static void the_picture_is_exposed_for_the_sun(void **state) {
    (void)state;
    const double cases[][2] = {{1, 0.86}, {683, 0.86}, {100000, 0.86}, {0.25, 0.215}, {0, 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        edit(LIGHTS "=[{'type': 'directional', 'color': [1, 0.5, 0], 'intensity': %g}]; nodes.0." LIGHT "=0",
             cases[i][0]);
        load_built();
        tuss_lighting lighting = sun_at(0);
        assert_values(lighting.sun, 1e-6, cases[i][1], cases[i][1] / 2, 0);
        assert_values(lighting.toward_sun, 0, 0, 0, 1);
    }
}

static void the_brightest_light_wins_and_follows_its_ancestors(void **state) {
    (void)state;
    edit(LIGHTS "=[{'type': 'directional', 'intensity': 2}, {'type': 'directional', 'intensity': 9}, "
                "{'type': 'spot', 'intensity': 99}]; scenes.0.nodes=[0, 1, 3]; nodes.0." LIGHT "=0; "
                "nodes.1={'children': [2], 'scale': [3, 3, 3]}; nodes.2." LIGHT "=1; nodes.3." LIGHT "=2");
    int times = ADD_FLOATS("SCALAR", 0, 1);
    int turns = ADD_FLOATS("VEC4", -0.70710678f, 0, 0, 0.70710678f, 0, 0.70710678f, 0, 0.70710678f);
    edit("animations=[{'samplers': [{'input': %d, 'output': %d}], "
         "'channels': [{'sampler': 0, 'target': {'node': 1, 'path': 'rotation'}}]}]",
         times, turns);
    assert_result(try_built(), TUSS_OK);
    assert_int_equal(observed.counts[TUSS_LOG_NOTICE], 1);
    tuss_lighting noon = sun_at(0);
    tuss_lighting dawn = sun_at(1);
    assert_values(noon.toward_sun, 1e-6, 0, 1, 0);
    assert_values(dawn.toward_sun, 1e-6, 1, 0, 0);
}

static void bad_lights_are_refused_by_place(void **state) {
    (void)state;
    edit("nodes.0." LIGHT "=0");
    assert_refused(try_built(), TUSS_ERROR_FORMAT, "nodes[0] names the light 0, and the file has 0");
    edit(LIGHTS "=[{'type': 'area'}]");
    assert_refused(try_built(), TUSS_ERROR_FORMAT, "KHR_lights_punctual.lights[0].type");
    edit(LIGHTS "=[{'type': 'directional', 'intensity': -1}]");
    assert_refused(try_built(), TUSS_ERROR_FORMAT, "lights[0] has a negative");
}

static void assert_origin(uint32_t id, uint32_t first_id, uint32_t count, uint32_t node, const char *name,
                          const char *group) {
    tuss_gltf_origin origin = tuss_gltf_find_origin(recorded.gltf, id);
    assert_values(((uint32_t[]){origin.first_id, origin.count, origin.node}), 0, first_id, count, node);
    assert_string_equal(origin.name, name);
    assert_string_equal(origin.group, group);
}

static void ids_lead_back_to_nodes(void **state) {
    (void)state;
    int places = ADD_FLOATS("VEC3", 0, 0, 0, 1, 0, 0, 2, 0, 0);
    edit("scenes.0.nodes=[1, 0]; nodes.0.name='last'; nodes.1={'name': 'wood', 'children': [2, 4]}; "
         "nodes.2={'name': '', 'children': [3]}; nodes.3={'mesh': 0, 'name': 'tree'}; nodes.4={'mesh': 0}; "
         "nodes.3.extensions.EXT_mesh_gpu_instancing.attributes.TRANSLATION=%d",
         places);
    load_built();
    for (uint32_t id = 1; id <= 3; id++)
        assert_origin(id, 1, 3, 3, "tree", "wood");
    assert_origin(4, 4, 1, 4, "", "wood");
    assert_origin(5, 5, 1, 0, "last", "");
    assert_int_equal(tuss_gltf_find_origin(recorded.gltf, 0).count, 0);
    assert_int_equal(tuss_gltf_find_origin(recorded.gltf, 6).count, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GLTF_TEST(a_scene_without_a_directional_light_has_no_sun),
        GLTF_TEST(the_picture_is_exposed_for_the_sun),
        GLTF_TEST(the_brightest_light_wins_and_follows_its_ancestors),
        GLTF_TEST(bad_lights_are_refused_by_place),
        GLTF_TEST(ids_lead_back_to_nodes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
