/* Real models, from the folder that $TUSSOCK_TEST_DATA names. */
#include "io/builder.h"

#include <ftw.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct Triangle {
    double corners[3][3];
    float normals[3][3]; /* zero if the mesh has none */
    float uvs[3][2];     /* as the colour map sees them */
} Triangle;

static int models_opened;

static void enter_data(void) {
    assert_int_equal(chdir(data_path(".")), 0);
}

static void load_sample(const char *path) {
    tuss_result result = record_file((tuss_gltf_desc){.path = path});
    assert_string_equal(observed.first[TUSS_LOG_ERROR], "");
    assert_string_equal(observed.first[TUSS_LOG_WARNING], "");
    assert_result(result, TUSS_OK);
}

static int open_model(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status;
    const char *extension = strrchr(path + place->base, '.');
    if (kind != FTW_F || !extension || (strcmp(extension, ".glb") != 0 && strcmp(extension, ".gltf") != 0))
        return 0;
    load_sample(path);
    assert_true(recorded.info.instance_triangles > 0);
    for (size_t i = 0; i < recorded.instances.count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            double half = (recorded.info.bounds_max[axis] - recorded.info.bounds_min[axis]) / 2;
            assert_near(world_corner(i, 0)[axis], recorded.info.bounds_min[axis] + half, half + 1e-9);
        }
    }
    models_opened++;
    return 0;
}

static void every_model_opens_without_a_warning(void **state) {
    (void)state;
    enter_data();
    assert_int_equal(nftw(".", open_model, 8, FTW_PHYS), 0);
    assert_true(models_opened >= 50);
}

static Triangle *load_triangles(const char *path, size_t count) {
    load_sample(path);
    const tuss_mesh_desc *mesh = mesh_of(0);
    const tuss_map *map = &material_of(0)->maps[TUSS_MAP_COLOR];
    assert_int_equal(corner_count(mesh), 3 * count);
    Triangle *triangles = calloc(count, sizeof *triangles);
    for (size_t i = 0; i < 3 * count; i++) {
        Triangle *triangle = &triangles[i / 3];
        memcpy(triangle->corners[i % 3], world_corner(0, i), sizeof triangle->corners[0]);
        if (mesh->normals.data)
            memcpy(triangle->normals[i % 3], at_corner(mesh, mesh->normals, i), sizeof triangle->normals[0]);
        for (int j = 0; mesh->uvs[0].data && j < 2; j++)
            triangle->uvs[i % 3][j] = map->offset[j] + map->scale[j] * at_corner(mesh, mesh->uvs[0], i)[j];
    }
    return triangles;
}

/* Compression may start a triangle at another corner, but keeps its winding. */
static bool is_twin(const Triangle *a, const Triangle *b, int turn, double tolerance) {
    for (int i = 0; i < 9; i++) {
        int corner = i / 3;
        int other = (corner + turn) % 3;
        if (fabs(a->corners[corner][i % 3] - b->corners[other][i % 3]) > tolerance ||
            fabsf(a->normals[corner][i % 3] - b->normals[other][i % 3]) > 0.02f ||
            fabsf(a->uvs[corner][i % 2] - b->uvs[other][i % 2]) > 0.001f)
            return false;
    }
    return true;
}

static void assert_twins(const char *plain_path, const char *compressed_path, size_t count, double tolerance) {
    enter_data();
    Triangle *plain = load_triangles(plain_path, count);
    Triangle *compressed = load_triangles(compressed_path, count);
    size_t matched = 0;
    for (size_t i = 0; i < count; i++) {
        bool found = false;
        for (size_t j = 0; j < 3 * count && !found; j++)
            found = is_twin(&plain[i], &compressed[j / 3], (int)(j % 3), tolerance);
        matched += found;
    }
    free(plain);
    free(compressed);
    assert_int_equal(matched, count);
}

static void the_meshopt_fox_is_the_plain_fox(void **state) {
    (void)state;
    assert_twins("khronos/Fox/Fox.glb", "khronos/Fox-meshopt/Fox.glb", 576, 0.02);
}

static void the_draco_box_is_the_plain_box(void **state) {
    (void)state;
    assert_twins("khronos/Box-Embedded/Box.gltf", "khronos/Box-Draco/Box.gltf", 12, 0.001);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GLTF_TEST(every_model_opens_without_a_warning),
        GLTF_TEST(the_meshopt_fox_is_the_plain_fox),
        GLTF_TEST(the_draco_box_is_the_plain_box),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
