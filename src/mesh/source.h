/* Reads the caller's meshes: checks them, and welds them into one surface. */
#ifndef MESH_SOURCE_H
#define MESH_SOURCE_H

#include "mesh/geometry.h"
#include "mesh/mesh.h"
#include "mesh/surface.h"

/* The room that a model takes. No level leaves it. Unit space is the one in which `sphere` is the unit sphere. */
typedef struct Space {
    Box box;
    Box unit_box; /* the same in unit space */
    float4 sphere;
    float4 grid; /* as in MeshHierarchy; all 0 where positions are not snapped */
} Space;

/* What is known of a model once it is welded. */
typedef struct Model {
    Space space;
    MeshPart *parts;
    bool *two_sided; /* one a part */
    uint32_t part_count;
    uint32_t point_count;
} Model;

typedef struct SourceAttribute {
    const char *name;
    tuss_attribute values; /* no data if the mesh lacks it or has no use for it */
    size_t width;          /* in floats */
} SourceAttribute;

enum {
    SOURCE_POSITIONS,
    SOURCE_NORMALS,
    SOURCE_TANGENTS,
    SOURCE_UVS_0,
    SOURCE_UVS_1,
    SOURCE_COLORS,
    SOURCE_ATTRIBUTES
};

SourceAttribute source_attribute(const MeshSource *source, size_t mesh, int which);

/* Copies the attribute's floats for one vertex. The caller's data need not be aligned. */
void source_read(const SourceAttribute *attribute, size_t vertex, float *values);

static inline size_t source_corner_count(const tuss_mesh_desc *mesh) {
    return mesh->indices ? mesh->index_count : mesh->vertex_count;
}

/* Checks pointers and counts, and reads no vertex or index. `model` is its number, for messages. */
tuss_result source_check_counts(const tuss_host *host, const MeshSource *source, size_t model, size_t *triangle_count);
tuss_result source_check_values(const tuss_host *host, const MeshSource *source, size_t model);

/* `source` has passed both checks. The outputs start zeroed, and are the caller's to free even after a failure. */
tuss_result source_weld(const tuss_host *host, const MeshSource *source, bool snap, Model *model, Surface *surface);

void model_free(const tuss_host *host, Model *model);

/* The nearest point of the grid, if there is one. */
float3 space_snap(const Space *space, float3 position);

static inline float3 space_to_unit(const Space *space, float3 position) {
    float3 offset = sub3(position, xyz(space->sphere));
    return make3(offset.x / space->sphere.w, offset.y / space->sphere.w, offset.z / space->sphere.w);
}

#endif
