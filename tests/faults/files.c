/* Runs out of memory between files and a real renderer. An import may leave a part of its work in the scene, which must
 * still draw. tests/io fails the readers alone, on more kinds of file. */
#include "faults/life.h"
#include "support/memory_cache.h"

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
    "{'asset': {'version': '2.0'}, 'scenes': [{'nodes': [0]}], 'nodes': [{'mesh': 0, 'name': 'sail'}],"
    " 'meshes': [{'primitives': [{'attributes': {'POSITION': 0, 'TEXCOORD_0': 1}, 'material': 0}]}],"
    " 'materials': [{'doubleSided': true, 'pbrMetallicRoughness': {'baseColorTexture': {'index': 0}}}],"
    " 'textures': [{'source': 0}], 'images': [{'uri': 'red.png'}],"
    " 'animations': [{'samplers': [{'input': 2, 'output': 3}],"
    "                 'channels': [{'sampler': 0, 'target': {'node': 0, 'path': 'translation'}}]}],"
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
                            " 'sky': {'panorama': 'sky.hdr'}, 'probes': {'layers': 1, 'directions': 16}}";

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

static tuss_host lender(void) {
    tuss_host host = swept_host;
    host.open_file = open_file;
    return host;
}

/* Meshes are prepared once, since the other stories fail in that. */
static void begin(void) {
    life_begin((tuss_renderer_desc){.cache = memory_cache, .no_shadows = true, .no_antialiasing = true});
}

static void assert_still_drawn(void) {
    assert_ok(tuss_renderer_draw(life.renderer, life.views, 1));
}

static void tell_of_models(void) {
    begin();
    INSIST(tuss_gltf_open(&(tuss_gltf_desc){lender(), "sail.gltf"}, &life.gltf));
    tuss_vegetation *vegetation;
    INSIST(tuss_vegetation_create(life.renderer, &(tuss_vegetation_desc){NULL, {-9, -9}, {9, 9}}, &vegetation));
    INSIST(tuss_gltf_import_species(life.gltf, life.renderer, &(tuss_species_desc){.habit = TUSS_HABIT_GRASS}, NULL));
    INSIST(tuss_gltf_create_figure(life.gltf, life.renderer, NULL, &(tuss_figure *){0}));
    if (!ATTEMPT(tuss_gltf_import_with(life.gltf, life.renderer, &(tuss_gltf_import_desc){.player = &life.player}))) {
        assert_still_drawn();
        return;
    }
    INSIST(tuss_gltf_pose(life.player, 0, 0.5));
    assert_true(life_draw() > 5);
}

void models_from_files_may_run_out(void) {
    live(tell_of_models, 30);
}

static void tell_of_maps(void) {
    const tuss_host host = lender();
    const tuss_heightmap_desc desc = {host, &(const char *){"hill.r16"}, 1, .spacing = {1}, .height_range = {0, 2}};
    INSIST(tuss_heightmap_open(&desc, &life.heightmap));
    witness(tuss_heightmap_describe(life.heightmap).heights.values, sizeof heights);
    INSIST(tuss_drape_open(life.heightmap, "red.png", &life.drape));
    assert_memory_equal(tuss_drape_get(life.drape).pixels, "\xff\0\0\xff", 4);
    INSIST(tuss_panorama_load(&host, "sky.hdr", &life.panorama));
    assert_near(life.panorama.pixels[4], 0.5, 0.01);
}

void maps_from_files_may_run_out(void) {
    live(tell_of_maps, 3);
}

static void tell_of_worlds(void) {
    begin();
    INSIST(tuss_world_open(&(tuss_world_desc){lender(), "world.json"}, &life.world));
    if (!ATTEMPT(tuss_world_import(life.world, life.renderer))) {
        assert_still_drawn();
        return;
    }
    INSIST(tuss_world_pose(life.world, 0.5));
    assert_true(life_draw() > 5);
}

void worlds_may_run_out(void) {
    live(tell_of_worlds, 30);
}
