/* Files that break the specification, damaged files, and a host that runs out of memory. */
#include "io/builder.h"
#include "io/encoders.h"

#include <png.h>
#include <stdlib.h>

#define FORMAT TUSS_ERROR_FORMAT
#define LIMIT TUSS_ERROR_LIMIT
#define CAMERA "nodes.0.camera=0; cameras.0="

static const struct {
    const char *edits;
    tuss_result result;
    const char *message;
} FAULTS[] = {
    {"asset=", FORMAT, "asset is missing"},
    {"asset.version='1.0'", TUSS_ERROR_UNSUPPORTED, "glTF version 1.0"},
    {"asset.minVersion='2.1'", TUSS_ERROR_UNSUPPORTED, "needs glTF version 2.1"},
    {"extensionsRequired=['KHR_materials_unlit', 'ACME_warp']", TUSS_ERROR_UNSUPPORTED, "has ACME_warp"},
    {"extensionsRequired=['two\\nlines']", TUSS_ERROR_UNSUPPORTED, "two?lines"},
    {"extensionsRequired=[1]", FORMAT, "not a string"},

    {"scene=1", FORMAT, "scene is out of range: it names scenes[1], and the file has 1"},
    {"scenes.0.nodes=[1]", FORMAT, "scenes[0].nodes[0] is out of range"},
    {"scenes.0.nodes=[0, 0]", FORMAT, "scenes[0].nodes lists nodes[0] twice"},
    {"nodes.1.children=[0]", FORMAT, "lists nodes[0], which is no root"},
    {"nodes={}", FORMAT, "nodes is not an array"},
    {"nodes.0=3", FORMAT, "nodes[0] is not an object"},
    {"nodes.0.mesh=1", FORMAT, "nodes[0].mesh is out of range"},
    {"nodes.0.mesh=-1", FORMAT, "nodes[0].mesh is -1, not a whole number"},
    {"nodes.0.mesh=0.5", FORMAT, "nodes[0].mesh is 0.5, not a whole number"},
    {"nodes.0.mesh='0'", FORMAT, "nodes[0].mesh is not a number"},
    {"nodes.0.children=[null]", FORMAT, "nodes[0].children[0] is not a number"},
    {"nodes.0.children=[0]", FORMAT, "nodes[0] is in a cycle"},
    {"nodes.0.children=[1]; nodes.1.children=[0]", FORMAT, "is in a cycle"},
    {"nodes.0.children=[1]; nodes.1.children=[2]; nodes.2.children=[1]", FORMAT, "nodes[1] is in a cycle"},
    {"nodes.1={}; nodes.2.children=[1, 2]", FORMAT, "nodes[2] is in a cycle"},
    {"nodes.0.children=[1, 2]; nodes.1.children=[2]; nodes.2={}", FORMAT,
     "nodes[2] has two parents, nodes[0] and nodes[1]"},
    {"nodes.0.translation=[0, null, 0]", FORMAT, "nodes[0].translation[1] is not a number"},
    {"nodes.0.rotation=[0, 0, 1]", FORMAT, "nodes[0].rotation has 3 numbers and needs 4"},
    {"nodes.0.scale=[1, 1, 1e39]", FORMAT, "nodes[0].scale[2] is 1e+39, which is infinite as a float"},
    {"nodes.0={'scale': [1e30, 1, 1], 'children': [1]}; nodes.1={'mesh': 0, 'scale': [1e30, 1, 1]}", FORMAT,
     "nodes[1] has a NaN or infinite transform"},
    {"nodes.0.scale=[1, -1e13, 1]", LIMIT, "nodes[0] has a scale past the limit"},
    {PRIMITIVE "targets=[{'POSITION': 0}]; meshes.0.weights=[-1e16]", LIMIT,
     "primitives[0] has a vertex 1e+16 from its origin"},
    {"nodes.0.translation=[0, -16000001, 0]", LIMIT, "nodes[0] is at 0, -16000001, 0, past the limit of 16000000 m"},

    {CAMERA "{'type': 'fisheye'}", FORMAT, "cameras[0].type has the unknown value \"fisheye\""},
    {CAMERA "{'type': 'perspective'}", FORMAT, "cameras[0].perspective.yfov is missing"},
    {CAMERA "{'type': 'perspective', 'perspective': {'yfov': 45}}", FORMAT, "has a yfov of 45"},
    {CAMERA "{'type': 'perspective', 'perspective': {'yfov': 1, 'znear': 2, 'zfar': 1}}", FORMAT, "has a zfar of 1"},
    {CAMERA "{'type': 'orthographic', 'orthographic': {'ymag': 0}}", FORMAT, "a height of 0"},

    {PRIMITIVE "mode=7", FORMAT, "meshes[0].primitives[0] has the unknown mode 7"},
    {PRIMITIVE "attributes=", FORMAT, "meshes[0].primitives[0].attributes is missing"},
    {PRIMITIVE "attributes.NORMAL=3", FORMAT, "attributes.NORMAL is out of range: it names accessors[3]"},
    {PRIMITIVE "attributes.NORMAL=1", FORMAT, "accessors[1] has the type SCALAR, which does not suit NORMAL"},
    {PRIMITIVE "attributes.NORMAL=2", FORMAT, "attributes.NORMAL has 1 elements for 3 vertices"},
    {PRIMITIVE "indices=1", FORMAT, "meshes[0].primitives[0] has the index 3, out of range for 3 vertices"},
    {PRIMITIVE "indices=1; accessors.1.componentType=5126", FORMAT, "accessors[1] holds indices that are not unsigned"},
    {PRIMITIVE "material=0", FORMAT, "primitives[0].material is out of range"},
    {PRIMITIVE "material=0; materials.0.alphaMode='ADD'", FORMAT, "materials[0].alphaMode has the unknown value"},
    {PRIMITIVE "material=0; materials.0.doubleSided=1", FORMAT, "doubleSided is neither true nor false"},
    {PRIMITIVE "material=0; materials.0.normalTexture.index=0", FORMAT, "normalTexture.index is out of range"},
    {PRIMITIVE "material=0; materials.0.normalTexture.index=0; textures.0.source=4", FORMAT,
     "textures[0].source is out of range"},

    {"accessors.0.count=4", FORMAT, "accessors[0] is out of range: it ends at byte 48, and bufferViews[0] has 36"},
    {"accessors.0.byteOffset=9e15", FORMAT, "accessors[0] is out of range"},
    {"accessors.0.count=", FORMAT, "accessors[0].count is missing"},
    {"accessors.0.count=4294967296", LIMIT, "accessors[0] has 4294967296 elements"},
    {"accessors.0.count=1e8; " PRIMITIVE "mode=5", FORMAT, "accessors[0] is out of range"},
    {"accessors.0.count=1e9", LIMIT, "has 333333333 triangles, past the limit"},
    {"accessors.0.count=3e8; accessors.0.bufferView=", LIMIT, "accessors[0] has 300000000 elements and no bufferView"},
    {"nodes.0.extensions.EXT_mesh_gpu_instancing.attributes._ID=1; accessors.1.count=2e9", FORMAT,
     "accessors[1] is out of range"},
    {"accessors.0.componentType=5124", FORMAT, "accessors[0] has the unknown componentType 5124"},
    {"accessors.0.sparse.count=4", FORMAT, "accessors[0].sparse replaces 4 elements of 3"},
    {"accessors.0.sparse.count=1", FORMAT, "accessors[0].sparse.indices.componentType is missing"},
    {"bufferViews.0.byteStride=8", FORMAT, "a byteStride of only 8"},
    {"bufferViews.0.byteStride=1e15", FORMAT, "bufferViews[0] has a byteStride of"},
    {"bufferViews.0.byteOffset=28", FORMAT,
     "bufferViews[0] is out of range: it ends at byte 64, and buffers[0] has 60"},
    {"bufferViews.0.buffer=1", FORMAT, "bufferViews[0].buffer is out of range"},
    {"buffers.0.byteLength=61", FORMAT, "buffers[0] is truncated: it has 60 of 61 bytes"},
    {"buffers.0.uri=5", FORMAT, "buffers[0].uri is not a string"},
};

static void each_fault_gets_one_line_and_costs_no_memory(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(FAULTS); i++) {
        build_triangle();
        add_accessor(UINT32, "SCALAR", BYTES_OF(uint32_t, 0, 1, 3));
        ADD_FLOATS("VEC3", 0, 0, 1);
        edit("%s", FAULTS[i].edits);
        assert_refused(try_built(), FAULTS[i].result, FAULTS[i].message);
    }
    assert_true(observed.largest_block < 1 << 20);
}

static void an_error_comes_without_the_warnings(void **state) {
    (void)state;
    edit(PRIMITIVE "material=0; materials.0.normalTexture.index=0; textures.0={}; "
                   "meshes.0.primitives.1={'attributes': {'POSITION': 0}, 'mode': 0}; nodes.0.translation=[1e8, 0, 0]");
    assert_refused(try_built(), LIMIT, "nodes[0] is at");
}

static void null_arguments_and_the_cores_failure_are_returned(void **state) {
    (void)state;
    assert_result(tuss_gltf_open(NULL, &recorded.gltf), TUSS_ERROR_ARGUMENT);
    assert_result(record_file((tuss_gltf_desc){0}), TUSS_ERROR_ARGUMENT);
    assert_logged(TUSS_LOG_ERROR, "path");
    load_built();
    assert_result(tuss_gltf_import(recorded.gltf, NULL), TUSS_ERROR_ARGUMENT);
    recorded.model_result = TUSS_ERROR_GPU_MEMORY;
    assert_result(record_import(), TUSS_ERROR_GPU_MEMORY);
    assert_int_equal(recorded.instances.count, 0);
}

/* A file that takes most of the reader's paths. */
static void build_busy_file(void) {
    int indices = add_accessor(UINT8, "SCALAR", BYTES_OF(uint8_t, 0, 1, 2, 0));
    int joints = add_accessor(UINT8, "VEC4", BYTES_OF(uint8_t, 0, 1, 0, 0, 1, 0, 0, 0, 1, 1, 1, 1));
    int times = ADD_FLOATS("SCALAR", 0, 1, 2);
    Encoded png = encode_png((PngForm){1, 1, PNG_COLOR_TYPE_RGB, 8, false}, "abc");
    write_file("image.png", png.data, png.size);
    edit("images=[{'bufferView': %d}, {'uri': 'image.png'}, {'uri': 'data:,x'}]", add_view(png.data, png.size));
    free(png.data);
    edit("textures=[{'source': 0}, {'source': 1}, {'source': 2}]; materials.0={'normalTexture': {'index': 0}, "
         "'emissiveTexture': {'index': 1}, 'occlusionTexture': {'index': 2}}; meshes.0={'weights': [1], 'primitives': "
         "[{'attributes': {'POSITION': 0, 'NORMAL': 0, 'COLOR_0': 0, 'JOINTS_0': %d, 'WEIGHTS_0': %d}, 'indices': %d, "
         "'mode': 5, 'material': 0, 'targets': [{'POSITION': 0}]}]}",
         joints, joints, indices);
    edit("accessors.0.sparse={'count': 1, 'indices': {'bufferView': 1, 'componentType': 5121}, 'values': "
         "{'bufferView': 3}}; "
         "skins.0.joints=[0, 1]; cameras.0={'type': 'perspective', 'perspective': {'yfov': 1, 'znear': 1}}; nodes=["
         "{'children': [1, 2], 'matrix': [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]}, "
         "{'mesh': 0, 'skin': 0, 'camera': 0, 'name': 'eye'}, "
         "{'mesh': 0, 'weights': [2], 'extensions': {'EXT_mesh_gpu_instancing': {'attributes': {'SCALE': 0}}}}]; "
         "animations.0={'samplers': [{'input': %d, 'output': 0}], "
         "'channels': [{'sampler': 0, 'target': {'node': 0, 'path': 'scale'}}]}",
         times);
    save_glb("model.glb", PADDING_SPACES);
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    build_busy_file();
    assert_result(record_file((tuss_gltf_desc){.path = "model.glb"}), TUSS_OK);
    long count = observed.allocations;
    assert_true(count > 40);
    for (observed.failing_allocation = 1; observed.failing_allocation <= count; observed.failing_allocation++) {
        observed.allocations = 0;
        assert_result(record_file((tuss_gltf_desc){.path = "model.glb"}), TUSS_ERROR_HOST_MEMORY);
        assert_logged(TUSS_LOG_ERROR, "model.glb: out of memory");
        record_clear();
        assert_int_equal(observed.live_blocks, 0);
    }
}

/* Digits stay digits, so that most files still parse and reach the checks. */
static void damage(uint8_t *bytes, size_t size, size_t binary_size, uint32_t *seed) {
    for (uint32_t left = 1 + next_random(seed) % 3; left > 0;) {
        size_t at = next_random(seed) % size;
        bool is_digit = bytes[at] >= '0' && bytes[at] <= '9';
        if (is_digit || at >= size - binary_size) {
            bytes[at] = (uint8_t)(is_digit ? '0' + next_random(seed) % 7 : next_random(seed));
            left--;
        }
    }
}

static void damaged_files_are_read_soundly_or_refused(void **state) {
    (void)state;
    enum { ROUNDS = 3000 };
    build_busy_file();
    size_t binary_size;
    built_binary(&binary_size);
    uint32_t seed = 1;
    int refused = 0;
    for (int round = 0; round < ROUNDS; round++) {
        size_t size;
        uint8_t *bytes = read_file("model.glb", &size);
        damage(bytes, size, binary_size, &seed);
        write_file("damaged.glb", bytes, size);
        free(bytes);
        bool failed = record_file((tuss_gltf_desc){.path = "damaged.glb"}) != TUSS_OK;
        assert_int_equal(observed.counts[TUSS_LOG_ERROR], failed);
        refused += failed;
    }
    assert_in_range(refused, ROUNDS / 10, ROUNDS * 9 / 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GLTF_TEST(each_fault_gets_one_line_and_costs_no_memory),      GLTF_TEST(an_error_comes_without_the_warnings),
        GLTF_TEST(null_arguments_and_the_cores_failure_are_returned), GLTF_TEST(any_allocation_may_fail),
        GLTF_TEST(damaged_files_are_read_soundly_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
