/* Textures, and metallic-roughness materials as glTF defines them. */
#ifndef TUSSOCK_MATERIAL_H
#define TUSSOCK_MATERIAL_H

#include <tussock/renderer.h>

typedef struct tuss_texture {
    uint32_t index, generation;
} tuss_texture;

typedef struct tuss_material {
    uint32_t index, generation;
} tuss_material;

typedef enum tuss_wrap { TUSS_WRAP_REPEAT, TUSS_WRAP_CLAMP, TUSS_WRAP_MIRROR } tuss_wrap;

/* A mask or a blend needs the colours under transparent texels replaced, or they would darken its edges. All other maps
 * ignore alpha and show them. So a colour texture with alpha is kept twice, unless it says which it is for. */
typedef enum tuss_texture_use { TUSS_TEXTURE_ANY_USE, TUSS_TEXTURE_OPAQUE, TUSS_TEXTURE_CUT_OUT } tuss_texture_use;

typedef struct tuss_texture_desc {
    const uint8_t *pixels;  /* red, green, blue and straight alpha; the row at v = 0 first */
    uint32_t width, height; /* up to the device's limit, which is 4,096 or more */
    bool is_data;           /* linear values such as normals and roughness, not sRGB colour */
    bool nearest;           /* magnifies into squares */
    tuss_wrap wrap_u, wrap_v;
    tuss_texture_use use;
} tuss_texture_desc;

/* Copies the pixels and makes their mips, in parallel. A renderer holds up to 16,384 textures; one that is kept twice
 * counts twice. */
TUSS_API tuss_result tuss_texture_create(tuss_renderer *renderer, const tuss_texture_desc *descs, size_t count,
                                         tuss_texture *textures);

/* No material may use them. Frames in flight keep them for as long as they need. */
TUSS_API tuss_result tuss_texture_remove(tuss_renderer *renderer, const tuss_texture *textures, size_t count);

typedef enum tuss_map_kind {
    TUSS_MAP_COLOR,
    TUSS_MAP_METALLIC_ROUGHNESS, /* roughness in green, metalness in blue */
    TUSS_MAP_NORMAL,
    TUSS_MAP_OCCLUSION, /* in red */
    TUSS_MAP_EMISSIVE,
    TUSS_MAP_COUNT
} tuss_map_kind;

/* Coordinates are scaled, rotated and offset in that order, as in KHR_texture_transform. */
typedef struct tuss_map {
    tuss_texture texture; /* the zero id means no map */
    uint32_t uv_set;      /* 0 or 1 */
    float offset[2];
    float rotation;
    float scale[2]; /* all zero means 1 */
} tuss_map;

typedef enum tuss_alpha {
    TUSS_ALPHA_OPAQUE,
    TUSS_ALPHA_MASK, /* a hole wherever alpha is below `alpha_cutoff` */
    TUSS_ALPHA_BLEND /* laid over what is behind it, far to near; it has no depth, normal, id or shadow */
} tuss_alpha;

/* The zero value is a white, fully rough, non-metallic surface. Fields whose natural default is 1 are therefore stored
 * as their distance from it. */
typedef struct tuss_material_desc {
    float color[4];    /* linear, with alpha; all zero means opaque white */
    float emissive[3]; /* linear; may exceed 1 */
    float metallic;
    float smoothness;     /* 1 - roughness */
    float normal_fade;    /* 1 - the normal map's scale */
    float occlusion_fade; /* 1 - the occlusion map's strength */
    tuss_alpha alpha;
    float alpha_cutoff; /* default 0.5 */
    bool two_sided;
    bool unlit; /* shows its colour as it is, without light or tone mapping, and casts no shadow */
    tuss_map maps[TUSS_MAP_COUNT];
} tuss_material_desc;

TUSS_API tuss_result tuss_material_create(tuss_renderer *renderer, const tuss_material_desc *desc,
                                          tuss_material *material);

/* No model may use them. */
TUSS_API tuss_result tuss_material_remove(tuss_renderer *renderer, const tuss_material *ids, size_t count);

#endif
