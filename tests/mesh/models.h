/* Models to prepare, in scratch memory. */
#ifndef TESTS_MESH_MODELS_H
#define TESTS_MESH_MODELS_H

#include "mesh/mesh.h"
#include "support/harness.h"
#include "support/shapes.h"

/* A source whose arrays may still be changed. */
typedef struct Draft {
    tuss_mesh_desc *meshes;
    MeshUsage *usages;
    size_t count;
} Draft;

typedef struct Specimen {
    const char *name;
    Draft draft;
    bool is_closed;
} Specimen;

extern const tuss_path both_paths[2];

/* One mesh, with no use for its UVs. */
Draft draft_of(Shape shape);

/* Deals the triangles out to `count` meshes, each a part, in slabs along x. */
Draft draft_in_parts(Shape shape, uint32_t count);

MeshSource source_of(Draft draft);

/* The results last as long as the test. */
PreparedMesh prepare_source(tuss_path path, MeshSource source);
PreparedMesh prepare(tuss_path path, Draft draft);

/* A teardown for cmocka, which also fails if any of the host's memory is left. */
int end_mesh_test(void **state);
#define MESH_TEST(function) cmocka_unit_test_teardown(function, end_mesh_test)

Shape shape_faceted(Shape shape);

/* A box with a hard-edged pit in each of its squares. */
Shape shape_pitted_box(uint32_t cuts);

/* One of each kind of mesh that is hard in a way of its own. Ends with one that has no name. */
const Specimen *specimens(void);

#endif
