#include "faults/samples.h"

#include <string.h>

/* A red pixel. */
static const uint8_t picture[] = {0x89, 'P', 'N', 'G', 13, 10,  26,  10, 0,   0,   0,   13,  73,  72, 68,  82, 0, 0,
                                  0,    1,   0,   0,   0,  1,   8,   2,  0,   0,   0,   144, 119, 83, 222, 0,  0, 0,
                                  12,   73,  68,  65,  84, 120, 156, 99, 248, 207, 192, 0,   0,   3,  1,   1,  0, 201,
                                  254,  146, 239, 0,   0,  0,   0,   73, 69,  78,  68,  174, 66,  96, 130};

static const struct {
    float corners[3][3], uvs[3][2], times[2], places[2][3];
} arrays = {{{-2, 0, 0}, {2, 0, 0}, {0, 3, 0}}, {{0, 0}, {1, 0}, {0, 1}}, {0, 1}, {{0, 0, 0}, {2, 0, 0}}};

static const uint16_t heights[4][4] = {{0}, {0, 9000, 20000}, {0, 30000, 9000}};

/* Apostrophes stand for double quotes. */
static const char model[] =
    "{'asset': {'version': '2.0'}, 'scenes': [{'nodes': [0, 1]}],"
    " 'nodes': [{'mesh': 0, 'name': 'sail', 'camera': 0}, {'mesh': 1, 'name': 'flag', 'translation': [0, 0, 1]}],"
    " 'cameras': [{'type': 'perspective', 'perspective': {'yfov': 1, 'znear': 0.1}}],"
    " 'meshes': [{'primitives': [{'attributes': {'POSITION': 0, 'TEXCOORD_0': 1}, 'material': 0}]},"
    "            {'primitives': [{'attributes': {'POSITION': 0}, 'targets': [{'POSITION': 0}]}]}],"
    " 'materials': [{'doubleSided': true, 'pbrMetallicRoughness': {'baseColorTexture': {'index': 0}}}],"
    " 'textures': [{'source': 0}], 'images': [{'uri': 'red.png'}],"
    " 'animations': [{'samplers': [{'input': 2, 'output': 3}, {'input': 2, 'output': 2}],"
    "                 'channels': [{'sampler': 0, 'target': {'node': 0, 'path': 'translation'}},"
    "                              {'sampler': 1, 'target': {'node': 1, 'path': 'weights'}}]}],"
    " 'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 3, 'type': 'VEC3'},"
    "  {'bufferView': 0, 'byteOffset': 36, 'componentType': 5126, 'count': 3, 'type': 'VEC2'},"
    "  {'bufferView': 0, 'byteOffset': 60, 'componentType': 5126, 'count': 2, 'type': 'SCALAR'},"
    "  {'bufferView': 0, 'byteOffset': 68, 'componentType': 5126, 'count': 2, 'type': 'VEC3'}],"
    " 'bufferViews': [{'buffer': 0, 'byteLength': 92}], 'buffers': [{'uri': 'sail.bin', 'byteLength': 92}]}";

static const char world[] = "{'version': 1, 'terrain': {'heightmap': 'hill.r16', 'spacing': 1, 'height_range': [0, 2],"
                            "                           'layers': [{'texture': 'red.png'}]},"
                            " 'models': [{'file': 'sail.gltf', 'placements': [[1, 1]]}],"
                            " 'crowds': [{'model': 'sail.gltf', 'count': 2, 'path': [[1, 1], [2, 2]]}],"
                            " 'vegetation': {'species': [{'name': 'reed', 'file': 'sail.gltf', 'habit': 'grass'}],"
                            "                'layers': [{'species': 'reed', 'density': 0.5}]},"
                            " 'cameras': [{'flight': [{'time': 0, 'eye': [0, 3, 9], 'target': [0, 0, 0]},"
                            "                         {'time': 1, 'eye': [1, 3, 9], 'target': [0, 0, 0]}]}],"
                            " 'light': {'sun': 2}, 'sky': {'panorama': 'sky.hdr'},"
                            " 'probes': {'layers': 1, 'directions': 16}}";

static const char panorama[] = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n\x80\x80\x80\x81\x80\x40\x40\x81";

static tuss_file as_json(const char *text, char *json) {
    for (size_t i = 0; text[i]; i++)
        json[i] = (char)(text[i] == '\'' ? '"' : text[i]);
    return (tuss_file){json, strlen(text)};
}

static bool open_file(void *user, const char *path, tuss_file *file) {
    (void)user;
    static char model_json[sizeof model];
    static char world_json[sizeof world];
    *file = strcmp(path, "sail.gltf") == 0    ? as_json(model, model_json)
            : strcmp(path, "world.json") == 0 ? as_json(world, world_json)
            : strcmp(path, "sail.bin") == 0   ? (tuss_file){&arrays, sizeof arrays}
            : strcmp(path, "red.png") == 0    ? (tuss_file){picture, sizeof picture}
            : strcmp(path, "hill.r16") == 0   ? (tuss_file){heights, sizeof heights}
            : strcmp(path, "sky.hdr") == 0    ? (tuss_file){panorama, strlen(panorama)}
                                              : (tuss_file){0};
    return file->data;
}

tuss_host lending_samples(tuss_host host) {
    host.open_file = open_file;
    return host;
}
