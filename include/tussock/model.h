/* What an instance shows: triangle meshes with their materials, under one bound and one id. */
#ifndef TUSSOCK_MODEL_H
#define TUSSOCK_MODEL_H

#include <tussock/material.h>

#define TUSS_MODEL_PART_LIMIT 65536
#define TUSS_MODEL_TRIANGLE_LIMIT 200000000 /* with those of its hand-made levels */
#define TUSS_MODEL_LEVEL_LIMIT 63

/* One value a vertex, each made of floats. */
typedef struct tuss_attribute {
    const float *data; /* NULL if the mesh lacks it */
    size_t stride;     /* in bytes; 0 means tightly packed */
} tuss_attribute;

/* Triangles are counter-clockwise seen from the front. Attributes that the material has no use for are dropped. */
typedef struct tuss_mesh_desc {
    size_t vertex_count;
    tuss_attribute positions; /* 3 floats; required */
    tuss_attribute normals;   /* 3 floats; without them, triangles are shaded flat */
    tuss_attribute tangents;  /* 4 floats, as in glTF; without them, normal maps follow the UVs */
    tuss_attribute uvs[2];    /* 2 floats */
    tuss_attribute colors;    /* 4 floats, linear; clamped to 0..1 */
    const uint32_t *indices;  /* 3 a triangle; NULL takes the vertices in order */
    size_t index_count;
    tuss_material material; /* the zero id is the default material */
} tuss_mesh_desc;

/* A hand-made level of detail. All levels of a model set `error`, or all set `distance`, and each sets more than the
 * one before it, up to 10^15. */
typedef struct tuss_level_desc {
    const tuss_mesh_desc *meshes; /* with any materials; with no mesh, the model vanishes */
    size_t mesh_count;
    float error;    /* in the model's units: it takes over where this length covers the view's `lod_error` pixels */
    float distance; /* in metres from the eye to the centre of the model's bounds: it takes over from there on */
} tuss_level_desc;

typedef struct tuss_model_desc {
    const tuss_mesh_desc *meshes; /* those that share a material merge into one part */
    size_t mesh_count;
    const tuss_level_desc *levels; /* ever coarser than `meshes`; a model that has any gets no generated ones */
    size_t level_count;
    bool keeps_detail; /* no levels are generated */
    bool parts_apart;  /* each mesh stays a part, and chooses its level by its own distance; not with `levels` */
} tuss_model_desc;

/* Builds the levels of detail of `count` models, in parallel, and uploads them. The descriptors' data is not kept.
 * A scene holds up to 2^20 models. */
TUSS_API tuss_result tuss_model_create(tuss_renderer *renderer, const tuss_model_desc *descs, size_t count,
                                       tuss_model *models);

/* No instance may use them. Later models reuse their memory. */
TUSS_API tuss_result tuss_model_remove(tuss_renderer *renderer, const tuss_model *models, size_t count);

#endif
