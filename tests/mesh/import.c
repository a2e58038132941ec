#include "mesh/import.h"

#include "io/recorder.h"

tuss_model_desc import_model(const char *path) {
    assert_result(record_file((tuss_gltf_desc){.path = path}), TUSS_OK);
    return (tuss_model_desc){recorded.meshes.data, recorded.models.data[0].mesh_count};
}

void import_end(void) {
    record_clear();
}
