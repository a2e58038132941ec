/* A model's triangles in plain floats, part by part, for the stages that reshape or paint them. */
#ifndef MESH_FIGURE_H
#define MESH_FIGURE_H

#include "base/array.h"
#include "mesh/mesh.h"
#include "shared/material.h"

enum { FIGURE_PART_LIMIT = 32 };

typedef struct FigureVertex {
    float3 position, normal;
    float4 tangent, uvs, color;
    uint32_t point; /* as in SurfaceVertex; only in a figure that was read */
} FigureVertex;

typedef struct FigurePart {
    ARRAY(FigureVertex) vertices;
    ARRAY(uint32_t) indices;
} FigurePart;

/* What the CPU knows of a part's material. */
typedef struct Swatch {
    tuss_material material;
    MeshUsage usage;
    float4 color;
    float cutoff;           /* of alpha, in these texels; 0 if nothing is cut out */
    const uint32_t *texels; /* a small mip of the colour map, by pack_color; or NULL */
    uint32_t width, height;
    tuss_wrap wraps[2];
    MaterialMap map;
} Swatch;

typedef struct Figure {
    FigurePart parts[FIGURE_PART_LIMIT];
    const Swatch *swatches; /* one a part */
    uint32_t part_count;
    float error; /* as a level of detail */
} Figure;

/* Checks and welds a source without levels. `model` is its number, for messages. After a failure, too, figure_free is
 * due. */
tuss_result figure_read(const tuss_host *host, const MeshSource *source, size_t model, const Swatch *swatches,
                        Figure *figure);
void figure_free(const tuss_host *host, Figure *figure);

size_t figure_triangle_count(const Figure *figure);

/* Widens a box, which may start inside out, to hold the figure. */
void figure_bound(const Figure *figure, float3 *low, float3 *high);

/* Describes the parts that have triangles, and returns how many they are. */
size_t figure_describe(const Figure *figure, tuss_mesh_desc *meshes);

FigureVertex figure_unpack(Vertex vertex, VertexExtra extra);

#endif
