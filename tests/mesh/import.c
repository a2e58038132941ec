#include "mesh/import.h"

#include "io/recorder.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

tuss_model_desc import_model(const char *name) {
    const char *folder = getenv("TUSSOCK_TEST_DATA");
    if (!folder || access(folder, R_OK) != 0) {
        print_message("TUSSOCK_TEST_DATA names no folder\n");
        assert_null(getenv("CI"));
        skip();
    }
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    assert_result(record_file((tuss_gltf_desc){.path = path}), TUSS_OK);
    return (tuss_model_desc){recorded.meshes.data, recorded.models.data[0].mesh_count};
}

void import_end(void) {
    record_clear();
}
