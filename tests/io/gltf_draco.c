/* Draco streams, sound and damaged. The decoder's memory is not the host's, so the process's peak stands for it. */
#include "io/builder.h"
#include "io/encoders.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#define DRACO PRIMITIVE "extensions.KHR_draco_mesh_compression"

/* The start of a stream of version 2.2. */
#define SEQUENTIAL "DRACO\2\2\1\0\0\0"
#define EDGEBREAKER "DRACO\2\2\1\1\0\0\2"
#define WITH_METADATA "DRACO\2\2\1\1\0\x80"
#define TEXT(bytes) bytes, sizeof(bytes) - 1

/* 2^27 and 2^28, in LEB128. */
#define MANY "\x80\x80\x80\x40"
#define TOO_MANY "\x80\x80\x80\x80\x01"

enum { MEMORY_CAP = 128 << 20, SECONDS_CAP = 20 };

static void assert_cheap(void) {
    struct rusage usage;
    assert_int_equal(getrusage(RUSAGE_SELF, &usage), 0);
    assert_in_range(usage.ru_maxrss, 0, MEMORY_CAP / 1024);
}

/* The stream is padded with zeros to `room`. */
static void build_stream(const void *data, size_t size, size_t room, double vertices, double indices) {
    build_triangle();
    uint8_t *padded = memcpy(calloc(size + room + 1, 1), data, size);
    edit(DRACO "={'bufferView': %d, 'attributes': {'POSITION': 0}}", add_view(padded, MAX(size, room)));
    free(padded);
    edit("accessors=[{'componentType': 5126, 'type': 'VEC3', 'count': %.0f}, "
         "{'componentType': 5125, 'type': 'SCALAR', 'count': %.0f}]; " PRIMITIVE "indices=1",
         vertices, indices);
}

static void build_grid(Encoded grid, uint32_t side) {
    build_stream(grid.data, grid.size, 0, (side + 1) * (side + 1), 6 * side * side);
    edit(DRACO ".attributes.NORMAL=2; " PRIMITIVE "attributes.NORMAL=0");
}

static void draco_is_decoded_beside_plain_attributes(void **state) {
    (void)state;
    Encoded draco =
        encode_draco((const float[]){1, 2, 3, 4, 5, 6, 7, 8, 10}, (const uint8_t[]){255, 51, 0, 0, 0, 0, 0, 0, 255});
    edit("extensionsRequired=['KHR_draco_mesh_compression']; " DRACO "="
         "{'bufferView': %d, 'attributes': {'POSITION': 0, 'COLOR_0': 1}}",
         add_view(draco.data, draco.size));
    free(draco.data);
    edit("accessors.1={'componentType': 5126, 'type': 'VEC3', 'count': 3}; accessors.2={'componentType': 5121, "
         "'normalized': true, 'type': 'VEC3', 'count': 3}; " PRIMITIVE
         "attributes={'NORMAL': 0, 'POSITION': 1, 'COLOR_0': 2}");
    load_built();
    assert_values(world_corner(0, 2), 0, 7, 8, 10);
    assert_values(at_corner(mesh_of(0), mesh_of(0)->colors, 0), 1e-7, 1, 0.2, 0, 1);
    assert_values(at_vertex(mesh_of(0)->normals, 1), 0, 0, 1, 0);

    edit(DRACO ".attributes.COLOR_0=9");
    assert_refused(try_built(), TUSS_ERROR_FORMAT, "attributes.COLOR_0 names no Draco attribute");
    edit("bufferViews.1.byteLength=20");
    assert_refused(try_built(), TUSS_ERROR_FORMAT, "meshes[0].primitives[0] has Draco data that is damaged");
}

static void every_speed_of_the_encoder_is_read(void **state) {
    (void)state;
    enum { SIDE = 24 }; /* enough for the traversal by valence */
    for (int speed = 0; speed <= 10; speed++) {
        Encoded grid = encode_draco_grid(SIDE, speed);
        build_grid(grid, SIDE);
        free(grid.data);
        load_built();
        assert_int_equal(recorded.info.model_triangles, 2 * SIDE * SIDE);
        assert_values(recorded.info.bounds_max, 0.01, SIDE, 0.5, SIDE);
        assert_values(at_vertex(mesh_of(0)->normals, 7), 0.01, 0, 1, 0);
    }
}

static void the_stream_overrules_accessors_that_are_off(void **state) {
    (void)state;
    enum { SIDE = 200, VERTICES = (SIDE + 1) * (SIDE + 1), INDICES = 6 * SIDE * SIDE };
    Encoded grid = encode_draco_grid(SIDE, 7);
    const double factors[] = {0.5, 3};
    for (size_t i = 0; i <= COUNT_OF(factors); i++) {
        double factor = i < COUNT_OF(factors) ? factors[i] : 1;
        build_stream(grid.data, grid.size, 0, VERTICES * factor, INDICES * factor);
        if (factor == 1)
            edit(PRIMITIVE "indices=");
        load_built();
        assert_int_equal(mesh_of(0)->index_count, INDICES);
        assert_int_equal(mesh_of(0)->vertex_count, VERTICES);
    }
    free(grid.data);
}

static void counts_are_checked_before_decoding(void **state) {
    (void)state;
    const struct {
        const char *data;
        size_t size, room;
        double indices;
        tuss_result result;
        const char *message;
    } cases[] = {
        {TEXT(EDGEBREAKER "\3" MANY "\0" MANY), 99, 3, TUSS_ERROR_FORMAT,
         "claims 134217728 triangles and 3 vertices, but its accessors have 3 indices and 3 vertices"},
        {TEXT("DRACO\2\1\1\1\0\0\2\0\3" MANY "\0" MANY), 99, 3, TUSS_ERROR_FORMAT, "claims 134217728 triangles"},
        {TEXT(SEQUENTIAL "\1" MANY), 99, 3, TUSS_ERROR_FORMAT, "claims 1 triangles and 134217728 vertices"},
        {TEXT("DRACO\2\1\1\0\0\0\1\0\0\0\0\0\0\x08"), 99, 3, TUSS_ERROR_FORMAT, "and 134217728 vertices"},
        {TEXT(EDGEBREAKER "\3" MANY "\0" MANY), 99, 3e8, TUSS_ERROR_LIMIT, "limit of 16384 triangles a byte"},
        {TEXT(EDGEBREAKER "\3" TOO_MANY "\0" TOO_MANY), 20000, 9e8, TUSS_ERROR_LIMIT, "limit of 200000000"},
        {TEXT(EDGEBREAKER "\3" MANY "\xff" MANY), 9000, 3e8, TUSS_ERROR_FORMAT, "is damaged"},
        {TEXT(EDGEBREAKER "\3\x80\x80\x80\x80\x80\1"), 99, 3, TUSS_ERROR_FORMAT, "is damaged"},
        {TEXT("DRACO\1\4\1\1\0\0"), 99, 3, TUSS_ERROR_UNSUPPORTED, "is not a mesh of version 2.0 to 2.2"},
        {TEXT("DRACO\2\2\0\1\0\0"), 99, 3, TUSS_ERROR_UNSUPPORTED, "is not a mesh"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        build_stream(cases[i].data, cases[i].size, cases[i].room, 3, cases[i].indices);
        assert_refused(try_built(), cases[i].result, cases[i].message);
    }

    build_stream(TEXT(EDGEBREAKER "\3" MANY "\0" MANY), 9000, 3, 3e8);
    for (int i = 1; i < 11; i++)
        edit("nodes.%d={'mesh': 0, 'weights': [%d]}; scenes.0.nodes.%d=%d", i, i, i, i);
    assert_refused(try_built(), TUSS_ERROR_LIMIT, "takes the decoded data past the limit of 16 GiB");
    assert_cheap();
}

static void *allocate_little(void *user, void *memory, size_t size) {
    return size <= 1 << 20 ? test_host.reallocate(user, memory, size) : NULL;
}

/* A flat grid could have this many triangles in so few bytes. */
static void the_host_is_asked_before_the_decoder(void **state) {
    (void)state;
    build_stream(TEXT(EDGEBREAKER "\3" MANY "\0" MANY), 9000, 3, 3e8);
    save_glb("model.glb", PADDING_SPACES);
    tuss_gltf_desc desc = {test_host, "model.glb"};
    desc.host.reallocate = allocate_little;
    assert_refused(tuss_gltf_open(&desc, &recorded.gltf), TUSS_ERROR_HOST_MEMORY, "out of memory for 1610612736 bytes");
    assert_cheap();
}

/* Each element announces 16,384 more. */
static void nested_metadata_must_be_there(void **state) {
    (void)state;
    enum { DEPTH = 900, ELEMENT_SIZE = 5 };
    char stream[sizeof WITH_METADATA + (size_t)DEPTH * ELEMENT_SIZE] = WITH_METADATA;
    for (size_t i = 0; i < DEPTH; i++)
        memcpy(stream + sizeof WITH_METADATA + i * ELEMENT_SIZE, "\0\x80\x80\1", ELEMENT_SIZE);
    build_stream(stream, sizeof stream, 30000, 3, 3);
    assert_refused(try_built(), TUSS_ERROR_FORMAT, "is damaged");
    assert_cheap();
}

/* A sound triangle, whose attributes are all zero. The first is its positions. */
static tuss_result try_attributes(uint8_t count, uint8_t width) {
    enum { TYPE_FLOAT = 9, TYPE_UINT8 = 2, GENERIC = 4 };
    uint8_t stream[200] = SEQUENTIAL "\1\3\1\0\1\2\1";
    size_t size = sizeof SEQUENTIAL + 6;
    stream[size++] = count;
    for (uint8_t i = 0; i < count; i++, size += 5)
        memcpy(stream + size, i ? (uint8_t[]){GENERIC, TYPE_UINT8, width, 0, i} : (uint8_t[5]){0, TYPE_FLOAT, 3}, 5);
    build_stream(stream, size, 2000, 3, 3);
    return try_built();
}

static void attributes_are_as_few_and_as_narrow_as_in_gltf(void **state) {
    (void)state;
    assert_result(try_attributes(9, 16), TUSS_OK);
    assert_refused(try_attributes(10, 16), TUSS_ERROR_FORMAT, "is damaged");
    assert_refused(try_attributes(9, 17), TUSS_ERROR_FORMAT, "is damaged");
}

/* This also finds the count of the UVs' orientations, which lies near the end. */
static void a_large_number_anywhere_costs_little(void **state) {
    (void)state;
    enum { SIDE = 3 };
    Encoded grid = encode_draco_grid(SIDE, 0);
    size_t refused = 0;
    for (size_t at = 0; at < grid.size; at++) {
        uint8_t kept = grid.data[at];
        grid.data[at] = 0x7f;
        build_grid(grid, SIDE);
        grid.data[at] = kept;
        refused += try_built() != TUSS_OK;
    }
    assert_in_range(refused, grid.size / 4, grid.size - 1);
    free(grid.data);
    assert_cheap();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GLTF_TEST(counts_are_checked_before_decoding),   GLTF_TEST(the_host_is_asked_before_the_decoder),
        GLTF_TEST(nested_metadata_must_be_there),        GLTF_TEST(attributes_are_as_few_and_as_narrow_as_in_gltf),
        GLTF_TEST(a_large_number_anywhere_costs_little), GLTF_TEST(draco_is_decoded_beside_plain_attributes),
        GLTF_TEST(every_speed_of_the_encoder_is_read),   GLTF_TEST(the_stream_overrules_accessors_that_are_off),
    };
    if (setrlimit(RLIMIT_CPU, &(struct rlimit){SECONDS_CAP, SECONDS_CAP}) != 0)
        return 1;
    return cmocka_run_group_tests(tests, NULL, NULL);
}
