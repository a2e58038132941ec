/* Opens a glTF, imports it into the recorder, which checks what the core would, and plays it. */
#include "fuzz/bundle.h"
#include "io/recorder.h"

#include <stdlib.h>

enum { MOST_IMPORTED = 1000 };

static void ask_about(Bundle *bundle, const tuss_gltf *gltf, double seconds) {
    for (uint32_t i = 0; tuss_gltf_get_camera_name(gltf, i); i++)
        bundle_check(bundle, tuss_gltf_get_camera(gltf, i, seconds, &(tuss_camera){0}));
    tuss_gltf_get_sun(gltf, seconds, &(tuss_lighting){0});
    for (uint32_t id = 1; id <= recorded.info.instances; id++) {
        tuss_gltf_origin origin = tuss_gltf_find_origin(gltf, id);
        require(id - origin.first_id < origin.count, "an id is in its origin's run");
        touch(origin.name, strlen(origin.name) + 1);
    }
}

static void import(Bundle *bundle) {
    require(record_import_with(0) == TUSS_OK || bundle->errors > 0, "a failed import logs an error");
    bundle->errors = 0;
    for (size_t i = 0; i < recorded.textures.count; i++) {
        const tuss_texture_desc *texture = &recorded.textures.data[i];
        touch(texture->pixels, (size_t)texture->width * texture->height * 4);
    }
    for (uint32_t i = 0; recorded.player && i < recorded.info.animations; i++)
        bundle_check(bundle,
                     tuss_gltf_pose(recorded.player, i, tuss_gltf_get_animation(recorded.gltf, i).duration / 3));
    ask_about(bundle, recorded.gltf, recorded.info.duration / 3);
    bundle_check(bundle, tuss_gltf_create_figure(recorded.gltf, (tuss_renderer *)&recorded, NULL, &(tuss_figure *){0}));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    setenv("CMOCKA_TEST_ABORT", "1", false);
    Bundle bundle = bundle_split(data, size);
    if (!bundle_check(&bundle, tuss_gltf_open(&(tuss_gltf_desc){bundle_host(&bundle), FIRST_FILE}, &recorded.gltf)))
        return 0;
    recorded.info = tuss_gltf_get_info(recorded.gltf);
    if (recorded.info.instances <= MOST_IMPORTED && recorded.info.instance_triangles <= 10 * MOST_IMPORTED)
        import(&bundle);
    record_clear();
    return 0;
}

/* Joins features that no one seed has together. */
void fuzz_suggest(const Bundle *bundle, json_t *root) {
    (void)bundle;
    static const char *const additions[][2] = {
        {"nodes", "{\"children\": [1]}"},
        {"nodes", "{\"mesh\": 0, \"skin\": 0}"},
        {"nodes", "{\"weights\": [0.5, 1]}"},
        {"nodes", "{\"camera\": 0, \"scale\": [1, -1, 0]}"},
        {"nodes", "{\"matrix\": [1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]}"},
        {"nodes", "{\"extensions\": {\"MSFT_lod\": {\"ids\": [1]}}}"},
        {"nodes", "{\"extensions\": {\"EXT_mesh_gpu_instancing\": {\"attributes\": {\"SCALE\": 0}}}}"},
        {"skins", "{\"joints\": [0]}"},
        {"cameras", "{\"type\": \"perspective\", \"perspective\": {\"yfov\": 1, \"znear\": 1}}"},
        {"accessors", "{\"componentType\": 5126, \"type\": \"VEC3\", \"count\": 3}"},
        {"accessors", "{\"sparse\": {\"count\": 1, \"indices\": {\"bufferView\": 0, \"componentType\": 5121}, "
                      "\"values\": {\"bufferView\": 0}}}"},
        {"bufferViews", "{\"byteStride\": 12}"},
        {"meshes", "{\"weights\": [1]}"},
        {"materials", "{\"alphaMode\": \"MASK\", \"normalTexture\": {\"index\": 0, \"texCoord\": 1}}"},
    };
    const char *const *addition = additions[pick(COUNT_OF(additions))];
    if (!json_object_get(root, addition[0]))
        json_object_set_new(root, addition[0], json_array());
    json_t *list = json_object_get(root, addition[0]);
    json_t *members = json_loads(addition[1], JSON_DECODE_INT_AS_REAL, NULL);
    if (json_object_update(json_array_get(list, pick(json_array_size(list) + 1)), members) != 0)
        json_array_append(list, members);
    json_decref(members);
}
