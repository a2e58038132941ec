#include "mesh/models.h"

#include <string.h>

const tuss_path both_paths[2] = {TUSS_PATH_LISTS, TUSS_PATH_CLUSTERS};

static PreparedMesh kept[256];
static size_t kept_count;

Draft draft_of(Shape shape) {
    Draft draft = {SCRATCH(tuss_mesh_desc, 1), SCRATCH(MeshUsage, 1), 1};
    draft.meshes[0] = shape_describe(shape, (tuss_material){0});
    return draft;
}

Draft draft_in_parts(Shape shape, uint32_t count) {
    Draft draft = {SCRATCH(tuss_mesh_desc, count), SCRATCH(MeshUsage, count), count};
    for (uint32_t part = 0; part < count; part++) {
        Shape slab = shape;
        slab.indices = SCRATCH(uint32_t, shape.index_count);
        slab.index_count = 0;
        for (size_t i = 0; i < shape.index_count; i++) {
            double along = (shape.positions[shape.indices[i - i % 3]][0] + 1.0) / 2 * count;
            if ((uint32_t)fmin(fmax(along, 0), count - 1) == part)
                slab.indices[slab.index_count++] = shape.indices[i];
        }
        draft.meshes[part] = shape_describe(slab, (tuss_material){0});
        draft.usages[part].part = part;
    }
    return draft;
}

MeshSource source_of(Draft draft) {
    MeshSource source = {draft.meshes, draft.usages, draft.count, 0};
    for (size_t i = 0; i < draft.count; i++)
        source.part_count = MAX(source.part_count, draft.usages[i].part + 1);
    return source;
}

PreparedMesh prepare_source(tuss_path path, MeshSource source) {
    assert_true(kept_count < COUNT_OF(kept));
    assert_ok(mesh_prepare(&watched_host, NULL, path, &source, 1, &kept[kept_count]));
    return kept[kept_count++];
}

PreparedMesh prepare(tuss_path path, Draft draft) {
    return prepare_source(path, source_of(draft));
}

int end_mesh_test(void **state) {
    while (kept_count > 0)
        mesh_free(&watched_host, &kept[--kept_count]);
    long leaked = atomic_exchange(&watch.live_blocks, 0);
    if (leaked != 0)
        print_error("%ld blocks were not freed\n", leaked);
    return end_test(state) || leaked != 0;
}

Shape shape_faceted(Shape shape) {
    shape.normals = NULL;
    return shape;
}

static void add_triangle(Shape *shape, size_t *count, Vector a, Vector b, Vector c) {
    store_floats(a, shape->positions[(*count)++]);
    store_floats(b, shape->positions[(*count)++]);
    store_floats(c, shape->positions[(*count)++]);
}

Shape shape_pitted_box(uint32_t cuts) {
    static const int around[4] = {0, 1, 5, 2}; /* among the six indices of a square */
    Shape box = shape_box(cuts);
    Shape shape = shape_triangles(box.index_count / 6 * 18);
    size_t count = 0;
    for (const uint32_t *square = box.indices; square < box.indices + box.index_count; square += 6) {
        Vector middle = times(plus(VECTOR_OF(box.positions[square[0]]), VECTOR_OF(box.positions[square[5]])), 0.5);
        Vector rings[3][4]; /* the wall, the rim and the floor */
        for (int k = 0; k < 4; k++) {
            rings[0][k] = VECTOR_OF(box.positions[square[around[k]]]);
            rings[1][k] = times(plus(rings[0][k], middle), 0.5);
            rings[2][k] = minus(rings[1][k], times(VECTOR_OF(box.normals[square[0]]), 0.25 / cuts));
        }
        for (int ring = 0; ring < 2; ring++)
            for (int k = 0; k < 4; k++) {
                add_triangle(&shape, &count, rings[ring][k], rings[ring][(k + 1) % 4], rings[ring + 1][(k + 1) % 4]);
                add_triangle(&shape, &count, rings[ring][k], rings[ring + 1][(k + 1) % 4], rings[ring + 1][k]);
            }
        add_triangle(&shape, &count, rings[2][0], rings[2][1], rings[2][2]);
        add_triangle(&shape, &count, rings[2][0], rings[2][2], rings[2][3]);
    }
    return shape;
}

/* Small triangles at random, that do not touch. */
static Shape shape_soup(size_t count, double size) {
    Dice dice = {count};
    Shape shape = shape_triangles(count);
    for (size_t triangle = 0; triangle < count; triangle++) {
        Vector center = roll_point(&dice, 1);
        for (size_t k = 0; k < 3; k++)
            store_floats(plus(center, roll_point(&dice, size)), shape.positions[3 * triangle + k]);
    }
    return shape;
}

/* Copies of a shape at random places, as the meshes of one part. */
static Draft scattered(Shape (*make)(void), size_t count, Vector scale) {
    Dice dice = {count};
    Draft draft = {SCRATCH(tuss_mesh_desc, count), SCRATCH(MeshUsage, count), count};
    for (size_t i = 0; i < count; i++)
        draft.meshes[i] = shape_describe(shape_moved(make(), roll_point(&dice, 1), scale), (tuss_material){0});
    return draft;
}

static Shape plain_box(void) {
    return shape_box(1);
}

static Shape shape_hoop(void) {
    Shape shape = shape_faceted(shape_box(12));
    for (size_t i = 0; i < shape.vertex_count; i++) {
        const float *at = shape.positions[i];
        double radius = 1 + 0.01 * at[1];
        store_floats(vector(radius * sin(3.0 * at[0]), radius * cos(3.0 * at[0]), 0.01 * at[2]), shape.positions[i]);
    }
    return shape;
}

/* One side of a box, bent, with a square hole. */
static Shape shape_holed_sheet(void) {
    Shape shape = shape_faceted(shape_box(24));
    size_t side_count = shape.index_count / 6;
    shape.index_count = 0;
    for (size_t i = 0; i < side_count; i++) {
        const float *corner = shape.positions[shape.indices[i - i % 6]];
        if (fabsf(corner[0]) > 0.3f || fabsf(corner[1]) > 0.3f)
            shape.indices[shape.index_count++] = shape.indices[i];
    }
    for (size_t i = 0; i < shape.vertex_count; i++)
        shape.positions[i][2] = 0.1f * sinf(3 * shape.positions[i][0]);
    return shape;
}

static Shape shape_spiked_ball(void) {
    Shape shape = shape_faceted(shape_ball(12, 0));
    size_t tip = 6 * 13 + 6; /* the middle of the first side */
    store_floats(times(VECTOR_OF(shape.positions[tip]), 1.5), shape.positions[tip]);
    return shape;
}

const Specimen *specimens(void) {
    Draft textured = draft_in_parts(shape_ball(14, 0.1), 3);
    textured.usages[1].uv_sets[0] = true;
    const Specimen list[] = {
        {"smooth ball", draft_of(shape_ball(16, 0.15)), true},
        {"faceted ball", draft_of(shape_faceted(shape_ball(12, 0.15))), true},
        {"pitted box", draft_of(shape_pitted_box(5)), true},
        {"ball in three parts", textured, true},
        {"spiked ball", draft_of(shape_spiked_ball()), true},
        {"thin hoop", draft_of(shape_hoop()), true},
        {"sheet with a hole", draft_of(shape_holed_sheet()), false},
        {"soup", draft_of(shape_soup(500, 0.05)), false},
        {"cards", scattered(shape_quad, 200, vector(0.1, 0.05, 1)), false},
        {"islands", scattered(plain_box, 80, vector(0.05, 0.04, 0.03)), true},
        {0},
    };
    return memcpy(SCRATCH(Specimen, COUNT_OF(list)), list, sizeof list);
}
