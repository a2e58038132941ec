/* Reads prepared meshes back as the GPU would, and judges the triangles by means of its own. */
#ifndef TESTS_MESH_INSPECT_H
#define TESTS_MESH_INSPECT_H

#include "mesh/models.h"

#define VECTOR_FROM(value) vector((value).x, (value).y, (value).z)

typedef struct Facet {
    Vector corners[3];
    Vector normals[3];
    VertexExtra extras[3]; /* zero in a lean part */
    uint32_t part;
} Facet;

/* In scratch memory. */
typedef struct Facets {
    Facet *data;
    size_t count;
} Facets;

/* Only the corners and the part. */
Facets facets_of_source(Draft draft);

Facets facets_of_level(const PreparedMesh *mesh, size_t level);
Facets facets_of_cluster(const PreparedMesh *mesh, const Cluster *cluster);

/* The clusters whose error is at most `tolerance` times their distance from the eye, and whose parent's is not. */
Facets facets_of_cut(const PreparedMesh *mesh, Vector eye, double tolerance);

/* What either path draws where errors up to `error` are allowed all over. */
Facets facets_within(const PreparedMesh *mesh, double error);

/* The rising errors at which facets_within changes, from 0 on. Returns their count. */
size_t list_errors(const PreparedMesh *mesh, double errors[64]);

Vector facet_cross(const Facet *facet);

/* Edges that no edge runs back along, by position. */
size_t count_open_edges(Facets facets);

/* No spot of `from` is farther than `allowed` from `to`. */
void assert_lies_on(Facets from, Facets to, double allowed);

/* The same triangles with the same parts, in any order. */
void assert_same_triangles(Facets actual, Facets expected);

/* Every level is smaller than the last, down to a few triangles, and as near to the source as its error says. */
void assert_reduces_honestly(const PreparedMesh *mesh, Draft draft, bool is_closed);

#endif
