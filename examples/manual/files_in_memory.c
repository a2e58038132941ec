#include "manual/manual.h"

#include <string.h>
#include <tussock/gltf.h>

static const float corners[] = {-1, -1, 0, 1, -1, 0, 0, 1, 0};

static const char sign[] =
    "{\"asset\": {\"version\": \"2.0\"}, \"scenes\": [{\"nodes\": [0]}], \"nodes\": [{\"mesh\": 0}],"
    " \"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}}]}],"
    " \"accessors\": [{\"bufferView\": 0, \"componentType\": 5126, \"count\": 3, \"type\": \"VEC3\"}],"
    " \"bufferViews\": [{\"buffer\": 0, \"byteLength\": 36}],"
    " \"buffers\": [{\"uri\": \"sign.bin\", \"byteLength\": 36}]}";

static bool open_file(void *user, const char *path, tuss_file *file) {
    (void)user;
    if (strcmp(path, "props/sign.gltf") == 0)
        *file = (tuss_file){sign, strlen(sign)};
    else if (strcmp(path, "props/sign.bin") == 0)
        *file = (tuss_file){corners, sizeof corners};
    else
        return false;
    return true;
}

bool show_files_in_memory(const Stage *stage) {
    tuss_host host = stage->host;
    tuss_gltf *gltf;
    host.open_file = open_file;
    tuss_result result = tuss_gltf_open(&(tuss_gltf_desc){.host = host, .path = "props/sign.gltf"}, &gltf);
    if (result == TUSS_OK)
        tuss_gltf_import(gltf, stage->renderer);
    tuss_gltf_close(gltf);
    return tuss_scene_get_info(stage->scene).instances == 1;
}
