/* Accessors, topologies, compression and the rest pose. */
#include "io/builder.h"

#include <math.h>
#include <meshoptimizer.h>
#include <stdlib.h>

#define NORMAL_MAPPED PRIMITIVE "material=0; materials.0.normalTexture.index=0; textures.0={}"

static void set_attribute(const char *name, int accessor, bool normalized) {
    edit(PRIMITIVE "attributes.%s=%d; accessors.%d.normalized=%s", name, accessor, accessor,
         normalized ? "true" : "false");
}

static void interleaved_floats_are_used_in_place(void **state) {
    (void)state;
    ADD_FLOATS("VEC3", 1, 2, 3, 0, 0, 1, 4, 5, 6, 0, 1, 0, 7, 8, 9, 1, 0, 0);
    edit("bufferViews.1.byteStride=24; accessors.1.count=3; " PRIMITIVE "attributes={'POSITION': 1, 'NORMAL': 2}; "
         "accessors.2={'bufferView': 1, 'byteOffset': 12, 'componentType': 5126, 'type': 'VEC3', 'count': 3}");
    load_built();
    assert_ptr_equal(mesh_of(0)->normals.data, mesh_of(0)->positions.data + 3);
    assert_values(at_vertex(mesh_of(0)->positions, 2), 0, 7, 8, 9);
    assert_values(at_vertex(mesh_of(0)->normals, 1), 0, 0, 1, 0);
    assert_values(recorded.info.bounds_min, 0, 1, 2, 3);
    assert_values(recorded.info.bounds_max, 0, 7, 8, 9);
}

static void indices_of_every_size_and_alignment_are_read(void **state) {
    (void)state;
    const int accessors[] = {
        add_accessor(UINT32, "SCALAR", BYTES_OF(uint32_t, 2, 0, 1)),
        add_accessor(UINT8, "SCALAR", BYTES_OF(uint8_t, 2, 0, 1, 0, 0)),
        add_accessor(UINT16, "SCALAR", BYTES_OF(uint16_t, 2, 0, 1)),
        add_accessor(UINT32, "SCALAR", BYTES_OF(uint32_t, 2, 0, 1)),
    };
    for (size_t i = 0; i < COUNT_OF(accessors); i++) {
        edit(PRIMITIVE "indices=%d", accessors[i]);
        load_built();
        assert_int_equal(mesh_of(0)->index_count, 3);
        assert_values(mesh_of(0)->indices, 0, 2, 0, 1);
        assert_null(mesh_of(0)->normals.data);
    }
}

static void strips_and_fans_keep_their_winding(void **state) {
    (void)state;
    set_attribute("POSITION", ADD_FLOATS("VEC3", 0, 0, 0, 0, 1, 0, 1, 0, 0, 1, 1, 0, 2, 0, 0), false);
    load_built();
    assert_int_equal(corner_count(mesh_of(0)), 3);
    edit(PRIMITIVE "mode=5");
    load_built();
    assert_int_equal(recorded.info.model_triangles, 3);
    assert_values(mesh_of(0)->indices, 0, 0, 1, 2, 1, 3, 2, 2, 3, 4);
    edit(PRIMITIVE "mode=6; " PRIMITIVE "indices=%d", add_accessor(UINT8, "SCALAR", BYTES_OF(uint8_t, 4, 3, 2, 1)));
    load_built();
    assert_int_equal(mesh_of(0)->index_count, 6);
    assert_values(mesh_of(0)->indices, 0, 3, 2, 4, 2, 1, 4);
}

static void points_and_lines_get_one_notice_and_no_id(void **state) {
    (void)state;
    for (int mode = 0; mode < 4; mode++)
        edit("meshes.0.primitives.%d={'attributes': {'POSITION': 0}, 'mode': %d}", mode, mode);
    edit("meshes.1.primitives=[{'attributes': {}}, {'attributes': {'POSITION': 0}, 'mode': 1}, "
         "{'attributes': {'POSITION': 0}}]; nodes.1.mesh=1; scenes.0.nodes=[0, 1]");
    assert_result(try_built(), TUSS_OK);
    assert_logged(TUSS_LOG_NOTICE, "model.glb: primitives of points and lines are skipped (5)");
    assert_int_equal(recorded.instances.count, 1);
    assert_int_equal(recorded.models.count, 1);
    assert_int_equal(recorded.meshes.count, 1);
}

static void sparse_values_replace_a_view_or_zeros(void **state) {
    (void)state;
    int values = add_view(BYTES_OF(float, 9, 5, 6, 7));
    int indices = add_view(BYTES_OF(uint16_t, 1));
    edit("accessors.0.sparse={'count': 1, 'indices': {'bufferView': %d, 'componentType': 5123}, "
         "'values': {'bufferView': %d, 'byteOffset': 4}}",
         indices, values);
    load_built();
    assert_values(mesh_of(0)->positions.data, 0, 1, 0, 0, 5, 6, 7, 0, 0, 1);
    edit("accessors.0.bufferView=");
    load_built();
    assert_values(mesh_of(0)->positions.data, 0, 0, 0, 0, 5, 6, 7, 0, 0, 0);
    edit("accessors.0.count=1; " PRIMITIVE "indices=%d", add_accessor(UINT8, "SCALAR", BYTES_OF(uint8_t, 0, 0, 0)));
    assert_refused(try_built(), TUSS_ERROR_FORMAT, "accessors[0].sparse has the index 1, out of range for 1 elements");
}

static void quantized_attributes_become_floats(void **state) {
    (void)state;
    edit("extensionsRequired=['KHR_mesh_quantization']; " NORMAL_MAPPED);
    set_attribute("POSITION", add_accessor(INT16, "VEC3", BYTES_OF(int16_t, -300, 2, 3, 4, 5, 6, 7, 8, 9)), false);
    set_attribute("NORMAL", add_accessor(INT8, "VEC3", BYTES_OF(int8_t, -128, 0, 127, -127, 64, 0, 0, 0, 127)), true);
    set_attribute("TEXCOORD_0", add_accessor(UINT16, "VEC2", BYTES_OF(uint16_t, 0, 65535, 13107, 0, 0, 0)), true);
    set_attribute("TANGENT",
                  add_accessor(INT16, "VEC4", BYTES_OF(int16_t, 32767, 0, 0, -32768, 0, 0, 0, 0, 0, 0, 0, 0)), true);
    assert_result(try_built(), TUSS_OK);
    assert_values(mesh_of(0)->positions.data, 0, -300, 2, 3, 4);
    assert_values(mesh_of(0)->normals.data, 1e-7, -1, 0, 1, -1, 64 / 127.0);
    assert_values(mesh_of(0)->uvs[0].data, 1e-7, 0, 1, 0.2);
    assert_values(mesh_of(0)->tangents.data, 0, 1, 0, 0, -1);
    edit(PRIMITIVE "attributes.NORMAL=");
    assert_result(try_built(), TUSS_OK);
    assert_null(mesh_of(0)->tangents.data);
}

static void colours_get_four_channels_and_may_be_out_of_range(void **state) {
    (void)state;
    set_attribute("COLOR_0", ADD_FLOATS("VEC3", 1.25f, -0.25f, 0.5f, 0, 0, 0, 0, 1, 0), false);
    load_built();
    assert_values(mesh_of(0)->colors.data, 0, 1.25, -0.25, 0.5, 1, 0, 0, 0, 1);
    set_attribute("COLOR_0", add_accessor(UINT8, "VEC3", BYTES_OF(uint8_t, 255, 51, 0, 0, 0, 0, 0, 0, 0)), false);
    load_built();
    assert_values(mesh_of(0)->colors.data, 1e-7, 1, 0.2, 0, 1);
}

static void nan_is_mended_in_normals_and_refused_in_positions(void **state) {
    (void)state;
    int accessor = ADD_FLOATS("VEC3", 0, 0, 1, 0, NAN, 1, INFINITY, 1, 0);
    set_attribute("NORMAL", accessor, false);
    assert_result(try_built(), TUSS_OK);
    assert_logged(TUSS_LOG_WARNING, "NaN or infinite are read as 0");
    assert_values(mesh_of(0)->normals.data, 0, 0, 0, 1, 0, 0, 1, 0, 1, 0);
    set_attribute("POSITION", accessor, false);
    assert_refused(try_built(), TUSS_ERROR_FORMAT, "accessors[1] (POSITION) is NaN or infinite at element 1");
}

static void a_shared_accessor_is_converted_once_and_bounds_follow_the_indices(void **state) {
    (void)state;
    int positions = add_accessor(UINT8, "VEC3", BYTES_OF(uint8_t, 1, 0, 0, 0, 1, 0, 0, 0, 1, 200, 200, 200));
    int indices = add_accessor(UINT8, "SCALAR", BYTES_OF(uint8_t, 0, 1, 2));
    for (int i = 0; i < 2; i++)
        edit("meshes.0.primitives.%d={'attributes': {'POSITION': %d}, 'indices': %d}", i, positions, indices);
    load_built();
    assert_int_equal(recorded.models.data[0].mesh_count, 2);
    assert_ptr_equal(recorded.meshes.data[0].positions.data, recorded.meshes.data[1].positions.data);
    assert_values(recorded.info.bounds_max, 0, 1, 1, 1);
}

/* Adds an accessor of three elements over a compressed view, whose fallback buffer has no data. */
static int add_meshopt(const char *extension, const char *settings, const void *data, size_t stride, int component,
                       const char *type) {
    uint8_t encoded[1024];
    size_t size = settings[0] == 'T'   ? meshopt_encodeIndexBuffer(encoded, sizeof encoded, data, 3)
                  : settings[0] == 'I' ? meshopt_encodeIndexSequence(encoded, sizeof encoded, data, 3)
                                       : meshopt_encodeVertexBufferLevel(encoded, sizeof encoded, data, 3, stride, 2,
                                                                         extension[0] == 'K');
    size_t offset;
    built_binary(&offset);
    int index = add_accessor(component, type, encoded, size);
    edit("extensionsRequired=['%s']; buffers.1.byteLength=4096; accessors.%d.count=3", extension, index);
    edit("bufferViews.%d={'buffer': 1, 'byteLength': %zu, 'byteStride': %zu, 'extensions': {'%s': {'buffer': 0, "
         "'byteOffset': %zu, 'byteLength': %zu, 'byteStride': %zu, 'count': 3, 'mode': '%s'}}}",
         index, 3 * stride, stride, extension, offset, size, stride, settings);
    return index;
}

static void meshopt_modes_and_filters_are_decoded(void **state) {
    (void)state;
    const float units[12] = {0, 0.6f, 0.8f, 1, 0, -1, 0, 1, 0.28f, 0, -0.96f, -1};
    const float rotations[12] = {0, 0, 0.6f, 0.8f, 0, 0, 0, 1, 1, 0, 0, 0};
    const float colors[12] = {1, 0.5f, 0.25f, 1, 0, 0, 0, 0, 0, 1, 0, 0.5f};
    const uint32_t indices[3] = {0, 2, 1};
    const char *const names[] = {"EXT_meshopt_compression", "KHR_meshopt_compression"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        uint32_t data[9];
        meshopt_encodeFilterExp(data, 3, 12, 20, (const float[]){1.5f, -2, 300, 0, 1, 0, 0, 0, 1},
                                meshopt_EncodeExpSeparate);
        set_attribute("POSITION", add_meshopt(names[i], "ATTRIBUTES', 'filter': 'EXPONENTIAL", data, 12, FLOAT, "VEC3"),
                      false);
        meshopt_encodeFilterOct(data, 3, 8, 16, units);
        set_attribute("NORMAL", add_meshopt(names[i], "ATTRIBUTES', 'filter': 'OCTAHEDRAL", data, 8, INT16, "VEC3"),
                      true);
        meshopt_encodeFilterColor(data, 3, 4, 8, colors);
        set_attribute("COLOR_0", add_meshopt(names[i], "ATTRIBUTES', 'filter': 'COLOR", data, 4, UINT8, "VEC4"), true);
        meshopt_encodeFilterQuat(data, 3, 8, 16, rotations);
        int turns = add_meshopt(names[i], "ATTRIBUTES', 'filter': 'QUATERNION", data, 8, INT16, "VEC4");
        edit("accessors.%d.normalized=true; nodes.0.extensions.EXT_mesh_gpu_instancing.attributes.ROTATION=%d", turns,
             turns);
        edit(PRIMITIVE "indices=%d", add_meshopt(names[i], i ? "INDICES" : "TRIANGLES", indices, 2, UINT16, "SCALAR"));
        load_built();
        assert_values(mesh_of(0)->indices, 0, 0, 2, 1);
        assert_values(at_vertex(mesh_of(0)->positions, 0), 0, 1.5, -2, 300);
        assert_values(at_vertex(mesh_of(0)->normals, 2), 1e-3, 0.28, 0, -0.96);
        assert_values(at_vertex(mesh_of(0)->colors, 0), 0.02, 1, 0.5, 0.25, 1);
        assert_values(recorded.instances.data[0].transform.rotation, 1e-3, 0, 0, 0.6, 0.8);
    }
}

static void bad_meshopt_is_refused(void **state) {
    (void)state;
    const struct {
        const char *edit;
        tuss_result result;
        const char *message;
    } cases[] = {
        {"byteLength=9", TUSS_ERROR_FORMAT, "bufferViews[1].extensions.EXT_meshopt_compression has damaged data"},
        {"byteStride=10", TUSS_ERROR_FORMAT, "do not suit mode ATTRIBUTES"},
        {"filter='QUATERNION'", TUSS_ERROR_FORMAT, "with filter QUATERNION"},
        {"filter='BLUR'", TUSS_ERROR_FORMAT, "filter has the unknown value \"BLUR\""},
        {"mode='TRIANGLES'", TUSS_ERROR_FORMAT, "do not suit mode TRIANGLES"},
        {"buffer=1", TUSS_ERROR_FORMAT, "buffers[1] has no uri"},
        {"count=1e9", TUSS_ERROR_LIMIT, "past the limit of 4 GiB"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        build_triangle();
        const float positions[9] = {1, 2, 3};
        set_attribute("POSITION", add_meshopt("EXT_meshopt_compression", "ATTRIBUTES", positions, 12, FLOAT, "VEC3"),
                      false);
        edit("bufferViews.1.extensions.EXT_meshopt_compression.%s", cases[i].edit);
        assert_refused(try_built(), cases[i].result, cases[i].message);
    }
}

static void default_weights_morph_and_a_node_may_have_its_own(void **state) {
    (void)state;
    int up = ADD_FLOATS("VEC3", 0, 4, 0, 0, 0, 0, 0, 0, 0);
    int ahead = ADD_FLOATS("VEC3", 0, 0, 8, 0, 0, 0, 0, 0, 0);
    edit(PRIMITIVE "attributes.NORMAL=0; " PRIMITIVE "targets=[{'POSITION': %d, 'NORMAL': %d}, {'POSITION': %d}]", up,
         ahead, ahead);
    edit("meshes.0.weights=[0.5, 0.25]; scenes.0.nodes=[0, 1, 2, 3]; nodes.1={'mesh': 0, 'weights': [0, -1]}; "
         "nodes.2={'mesh': 0, 'weights': [0, 0]}; nodes.3={'mesh': 0, 'weights': [0, -1]}");
    load_built();
    assert_int_equal(recorded.info.models, 3);
    assert_values(world_corner(0, 0), 0, 1, 2, 2);
    assert_values(mesh_of(0)->normals.data, 0, 1, 0, 4);
    assert_values(world_corner(1, 0), 0, 1, 0, -8);
    assert_values(world_corner(2, 0), 0, 1, 0, 0);
    assert_ptr_equal(mesh_of(3), mesh_of(1));
    edit("meshes.0.weights=[3e38, 0]");
    assert_refused(try_built(), TUSS_ERROR_FORMAT, "primitives[0] is NaN or infinite at vertex 0 in its rest pose");
}

/* The first corner follows joint 0, the second joint 1, and the third both, by weights that do not add up to 1. */
static void build_skin(void) {
    set_attribute("WEIGHTS_0", ADD_FLOATS("VEC4", 1, 0, 0, 0, 1, 0, 0, 0, 3, 1, 0, 0), false);
    set_attribute("JOINTS_0", add_accessor(UINT8, "VEC4", BYTES_OF(uint8_t, 0, 99, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0)),
                  false);
    edit(PRIMITIVE "attributes.NORMAL=0; skins.0.joints=[1, 2]; scenes.0.nodes=[0, 1]; "
                   "nodes.0={'mesh': 0, 'skin': 0, 'translation': [50, 50, 50]}; nodes.1={'children': [2], "
                   "'translation': [10, 0, 0]}; "
                   "nodes.2={'translation': [0, 0, 4], 'rotation': [0, 0, " HALF_ROOT ", " HALF_ROOT "]}");
}

static void a_skin_follows_its_joints_and_not_its_node(void **state) {
    (void)state;
    build_skin();
    load_built();
    assert_values(world_corner(0, 0), 1e-6, 11, 0, 0);
    assert_values(world_corner(0, 1), 1e-6, 9, 0, 4);
    assert_values(world_corner(0, 2), 1e-6, 10, 0, 2);
    assert_values(at_vertex(mesh_of(0)->normals, 1), 1e-6, -1, 0, 0);
    assert_values(recorded.info.bounds_min, 1e-6, 9, 0, 0);

    edit("skins.0.inverseBindMatrices=%d", ADD_FLOATS("MAT4", 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -10, 0, 0, 1, 2, 0, 0,
                                                      0, 0, 2, 0, 0, 0, 0, 2, 0, 0, 0, -4, 1));
    load_built();
    assert_values(world_corner(0, 0), 1e-6, 1, 0, 0);
    assert_values(world_corner(0, 1), 1e-6, 8, 0, 0);

    edit(PRIMITIVE "attributes={'POSITION': 0}");
    load_built();
    assert_values(world_corner(0, 0), 0, 51, 50, 50);
}

static void a_primitive_without_joints_follows_its_node(void **state) {
    (void)state;
    build_skin();
    edit("meshes.0.primitives.1={'attributes': {'POSITION': 0}}; nodes.3={'mesh': 0, 'skin': 0}; scenes.0.nodes.2=3");
    load_built();
    for (size_t instance = 0; instance < 2; instance++) {
        assert_values(world_corner(instance, 1), 1e-6, 9, 0, 4);
        const tuss_mesh_desc *rigid = mesh_of(instance) + 1;
        double shift = instance == 0 ? 50 : 0;
        assert_values(at_vertex(rigid->positions, 1), 1e-6, shift - 10, shift + 1, shift);
    }
}

static void morphed_colours_are_clamped(void **state) {
    (void)state;
    edit(PRIMITIVE "attributes.COLOR_0=0; " PRIMITIVE "attributes.NORMAL=0; meshes.0.weights=[3e38]");
    edit(PRIMITIVE "targets=[{'COLOR_0': %d, 'NORMAL': 1}]", ADD_FLOATS("VEC3", 1, -1, 0, [8] = 9));
    load_built();
    assert_values(at_vertex(mesh_of(0)->colors, 0), 0, 1, 0, 0, 1);
}

static void a_skin_takes_morphs_first_and_further_sets_of_joints(void **state) {
    (void)state;
    build_skin();
    edit(PRIMITIVE "targets=[{'POSITION': 0}]; meshes.0.weights=[1]");
    set_attribute("WEIGHTS_1", ADD_FLOATS("VEC4", 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0), false);
    set_attribute("JOINTS_1", add_accessor(UINT16, "VEC4", BYTES_OF(uint16_t, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0)),
                  false);
    load_built();
    assert_values(world_corner(0, 0), 1e-6, 11, 1, 2);
    assert_values(world_corner(0, 1), 1e-6, 8, 0, 4);
}

static void a_far_and_mirrored_skeleton_keeps_its_precision_and_its_fronts(void **state) {
    (void)state;
    build_skin();
    edit("nodes.1.translation=[10000000.25, 0, 0]; nodes.1.scale=[1, -1, 1]");
    load_built();
    assert_values(world_corner(0, 0), 1e-6, 10000001.25, 0, 0);
    assert_values(world_corner(0, 1), 1e-6, 9999999.25, 0, 4);
    const float *scale = recorded.instances.data[0].transform.scale;
    assert_true(scale[0] * scale[1] * scale[2] < 0);
}

static void bad_skins_are_refused(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {"skins.0.joints=[1]", "primitives[0] has the joint 1 at vertex 1, out of range for a skin of 1 joints"},
        {"skins.0.joints=[1, 3]", "skins[0].joints[1] is out of range"},
        {"skins.0.joints=[]", "skins[0] has no joints"},
        {PRIMITIVE "attributes.WEIGHTS_0=", "has JOINTS_0 but no WEIGHTS_0"},
        {"skins.0.inverseBindMatrices=3; accessors.3={'componentType': 5126, 'type': 'MAT4', 'count': 1}",
         "skins[0] has 1 inverse bind matrices for 2 joints"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        build_triangle();
        build_skin();
        edit("%s", cases[i][0]);
        assert_refused(try_built(), TUSS_ERROR_FORMAT, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GLTF_TEST(interleaved_floats_are_used_in_place),
        GLTF_TEST(indices_of_every_size_and_alignment_are_read),
        GLTF_TEST(strips_and_fans_keep_their_winding),
        GLTF_TEST(points_and_lines_get_one_notice_and_no_id),
        GLTF_TEST(sparse_values_replace_a_view_or_zeros),
        GLTF_TEST(quantized_attributes_become_floats),
        GLTF_TEST(colours_get_four_channels_and_may_be_out_of_range),
        GLTF_TEST(nan_is_mended_in_normals_and_refused_in_positions),
        GLTF_TEST(a_shared_accessor_is_converted_once_and_bounds_follow_the_indices),
        GLTF_TEST(meshopt_modes_and_filters_are_decoded),
        GLTF_TEST(bad_meshopt_is_refused),
        GLTF_TEST(default_weights_morph_and_a_node_may_have_its_own),
        GLTF_TEST(a_skin_follows_its_joints_and_not_its_node),
        GLTF_TEST(a_primitive_without_joints_follows_its_node),
        GLTF_TEST(morphed_colours_are_clamped),
        GLTF_TEST(a_skin_takes_morphs_first_and_further_sets_of_joints),
        GLTF_TEST(a_far_and_mirrored_skeleton_keeps_its_precision_and_its_fronts),
        GLTF_TEST(bad_skins_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
