/* Flat-shaded, textured and leafy models as people made them. */
#include "mesh/import.h"
#include "mesh/inspect.h"

static void real_models_reduce_honestly_and_do_not_tear(void **state) {
    (void)state;
    const char *const names[] = {
        "khronos/Fox/Fox.glb",
        "nature/quaternius/BirchTree_2.glb",
        "nature/quaternius/PineTree_1.glb",
        "nature/quaternius_megakit/Bush_Common.gltf",
        "buildings/kaykit_medieval/building_home_A_blue.gltf",
    };
    for (size_t file = 0; file < COUNT_OF(names); file++) {
        tuss_model_desc model = import_model(data_path(names[file]));
        Draft draft = {SCRATCH(tuss_mesh_desc, model.mesh_count), SCRATCH(MeshUsage, model.mesh_count),
                       model.mesh_count};
        for (uint32_t i = 0; i < model.mesh_count; i++) {
            draft.meshes[i] = model.meshes[i];
            draft.usages[i] = (MeshUsage){.part = i, .uv_sets = {true}};
        }
        bool is_closed = count_open_edges(facets_of_source(draft)) == 0;
        assert_true(is_closed || file > 0);
        for (size_t path = 0; path < 2; path++) {
            set_context("%s, path %zu", names[file], path);
            PreparedMesh mesh = prepare(both_paths[path], draft);
            assert_reduces_honestly(&mesh, draft, is_closed);
        }
    }
    import_end();
}

int main(void) {
    const struct CMUnitTest tests[] = {MESH_TEST(real_models_reduce_honestly_and_do_not_tear)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
