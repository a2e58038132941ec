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

#define MAX_LEVELS (TUSS_MODEL_LEVEL_LIMIT + 1)

/* What is known of a model once it is welded. */
typedef struct Model {
    Space space;
    MeshPart *parts;
    bool *two_sided;          /* one a part */
    bool *pins;               /* NULL, or one a point: as `pinned` in MeshSource */
    const MeshMotion *motion; /* the source's */
    uint32_t level_limit;
    uint32_t part_count;
    uint32_t point_count;
    uint32_t level_triangles[MAX_LEVELS]; /* the surface holds the source's levels one after another */
    bool is_by_distance, has_parts_apart;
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

static inline size_t source_corner_vertex(const tuss_mesh_desc *mesh, size_t corner) {
    return mesh->indices ? mesh->indices[corner] : corner;
}

float3 source_position(const tuss_mesh_desc *mesh, size_t corner);

/* Whether its levels are taken as they come, and none is generated. */
static inline bool source_is_hand_made(const MeshSource *source) {
    return source->level_count > 0 || source->keeps_detail;
}

static inline bool source_is_by_distance(const MeshSource *source) {
    return source->level_count > 0 && source->levels[0].distance != 0;
}

/* The error or the distance of a hand-made level: 0 for level 0, and NO_PARENT_ERROR past the last. */
float source_level_error(const MeshSource *source, size_t level);

/* Checks pointers and counts, and reads no vertex or index. `model` is its number, for messages. */
tuss_result source_check_counts(const tuss_host *host, const MeshSource *source, size_t model, size_t *triangle_count);
tuss_result source_check_values(const tuss_host *host, const MeshSource *source, size_t model);

/* `source` has passed both checks. The outputs start zeroed, and are the caller's to free even after a failure. */
tuss_result source_weld(const tuss_host *host, const MeshSource *source, bool snap, Model *model, Surface *surface);

/* Around at least one point, each a sphere of radius 0. */
void space_bound(const float4 *points, size_t count, Space *space);

void model_free(const tuss_host *host, Model *model);

/* The nearest point of the grid, if there is one. */
float3 space_snap(const Space *space, float3 position);

static inline float3 space_to_unit(const Space *space, float3 position) {
    float3 offset = sub3(position, xyz(space->sphere));
    return make3(offset.x / space->sphere.w, offset.y / space->sphere.w, offset.z / space->sphere.w);
}

#endif
