#include "tool/support.h"

#include <png.h>
#include <stdio.h>
#include <string.h>

static void write_buffer(float scale) {
    const float corners[6][3] = {{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, -1, 0}, {1, 1, 0}, {-1, 1, 0}};
    const float times[2] = {0, 0.1f};
    const float places[2][3] = {{0, 0, 4 * scale}, {0, 0, 10 * scale}};
    FILE *file = fopen("scene.bin", "wb");
    assert_non_null(file);
    fwrite(corners, sizeof corners, 1, file);
    fwrite(times, sizeof times, 1, file);
    fwrite(places, sizeof places, 1, file);
    assert_int_equal(fclose(file), 0);
}

static json_t *square(double x, double y, double z, double half_width, double scale) {
    double size = half_width * scale;
    return json_pack("{si s[fff] s[fff]}", "mesh", 0, "translation", x * scale, y * scale, z * scale, "scale", size,
                     size, size);
}

static json_t *camera(const char *name, int index, double z) {
    return json_pack("{ss si s[iif]}", "name", name, "camera", index, "translation", 0, 0, z);
}

void write_scene(double scale, bool is_animated) {
    static const char text[] =
        "{\"asset\": {\"version\": \"2.0\"}, \"scene\": 0,"
        " \"scenes\": [{\"nodes\": [0, 1, 2, 3, 4]}, {\"name\": \"bare\", \"nodes\": [0]}],"
        " \"buffers\": [{\"uri\": \"scene.bin\", \"byteLength\": 104}],"
        " \"bufferViews\": [{\"buffer\": 0, \"byteLength\": 72},"
        "                   {\"buffer\": 0, \"byteOffset\": 72, \"byteLength\": 32}],"
        " \"accessors\": ["
        "  {\"bufferView\": 0, \"componentType\": 5126, \"count\": 6, \"type\": \"VEC3\","
        "   \"min\": [-1, -1, 0], \"max\": [1, 1, 0]},"
        "  {\"bufferView\": 1, \"componentType\": 5126, \"count\": 2, \"type\": \"SCALAR\", \"min\": [0], \"max\": "
        "[0.1]},"
        "  {\"bufferView\": 1, \"byteOffset\": 8, \"componentType\": 5126, \"count\": 2, \"type\": \"VEC3\"}],"
        " \"materials\": [{\"pbrMetallicRoughness\": {\"baseColorFactor\": [1, 0, 0, 1], \"metallicFactor\": 0}}],"
        " \"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}, \"material\": 0}]}],"
        " \"cameras\": ["
        "  {\"type\": \"perspective\", \"perspective\": {\"yfov\": 1.57079633, \"znear\": 0.1, \"zfar\": 9.5}},"
        "  {\"type\": \"orthographic\", \"orthographic\": {\"xmag\": 8, \"ymag\": 4, \"znear\": 0, \"zfar\": 100}}],"
        " \"animations\": [{\"samplers\": [{\"input\": 1, \"output\": 2}],"
        "                   \"channels\": [{\"sampler\": 0, \"target\": {\"node\": 3, \"path\": \"translation\"}}]}]}";
    json_t *root = json_loads(text, 0, NULL);
    json_t *nodes =
        json_pack("[ooooo]", square(0, 0, 0, 1, scale), square(0, 0, -3, 0.25, scale), square(5, 2.5, -1, 0.5, scale),
                  camera("eye", 0, 4 * scale), camera("flat", 1, 6 * scale));
    assert_int_equal(json_object_set_new(root, "nodes", nodes), 0);
    if (!is_animated)
        json_object_del(root, "animations");
    assert_int_equal(json_dump_file(root, "scene.gltf", JSON_COMPACT), 0);
    json_decref(root);
    write_buffer((float)scale);
}

void write_text(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    for (; *text; text++)
        fputc(*text == '\'' ? '"' : *text, file);
    assert_int_equal(fclose(file), 0);
}

void read_array(const char *path, const char *type, const char *shape, void *values, size_t size) {
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    uint8_t start[10] = {0};
    assert_int_equal(fread(start, sizeof start, 1, file), 1);
    assert_memory_equal(start, "\x93NUMPY\1\0", 8);
    char header[256] = "";
    assert_int_equal(start[9], 0);
    assert_int_equal(fread(header, start[8], 1, file), 1);
    assert_contains(header, type);
    assert_contains(header, shape);
    assert_contains(header, "'fortran_order': False");
    assert_int_equal(fread(values, size, 1, file), 1);
    assert_int_equal(fgetc(file), EOF);
    fclose(file);
}

void read_picture(const char *path, uint32_t width, uint32_t height, void *pixels) {
    png_image image = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_file(&image, path));
    assert_int_equal(image.width, width);
    assert_int_equal(image.height, height);
    image.format = PNG_FORMAT_RGBA;
    assert_true(png_image_finish_read(&image, NULL, pixels, 0, NULL));
}
