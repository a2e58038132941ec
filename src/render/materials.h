/* A renderer's textures and materials. */
#ifndef RENDER_MATERIALS_H
#define RENDER_MATERIALS_H

#include "base/id_pool.h"
#include "gpu/table.h"
#include "render/mips.h"
#include "shared/material.h"

#include <tussock/material.h>

/* A small mip of a colour texture, for what the CPU bakes. */
typedef struct Thumbnail {
    uint32_t *texels; /* by pack_color; NULL for data */
    uint32_t width, height;
} Thumbnail;

typedef struct Texture {
    GpuTexture *image;
    GpuTexture *cut_out;     /* for masks and blends, if `image` does not serve them too */
    AlphaCoverage *coverage; /* NULL if it is opaque */
    uint32_t users;          /* maps of materials */
    Thumbnail thumbnail;
} Texture;

/* What the CPU keeps beside a Material. */
typedef struct MaterialNotes {
    GpuTexture *maps[MAP_COUNT]; /* to bind, where textures cannot be indexed; white where there is none */
    uint32_t textures[MAP_COUNT];
    uint32_t users; /* parts of models */
} MaterialNotes;

/* Material 0 is the default one. */
typedef struct Materials {
    IdPool texture_ids;
    ARRAY(Texture) textures;
    GpuTexture *white;

    IdPool ids;
    GpuTable records, maps;
    ARRAY(MaterialNotes) notes;
    uint64_t blended_edits; /* how often a blended material with maps has been added or removed */
} Materials;

/* After a failure, too, materials_destroy is due. */
tuss_result materials_create(tuss_device *device, Materials *materials);
void materials_destroy(tuss_device *device, Materials *materials);
void texture_free(tuss_device *device, Texture *texture);
tuss_result materials_upload(tuss_device *device, Materials *materials);

/* Replaces an id by that of a new material, which is the same but masked or opaque. */
tuss_result material_derive(tuss_renderer *renderer, bool is_masked, tuss_material *id);

static inline const Material *material_at(const Materials *materials, uint32_t index) {
    return (const Material *)materials->records.records + index;
}

static inline const MaterialMap *material_map_at(const Materials *materials, uint32_t index, uint32_t kind) {
    return (const MaterialMap *)materials->maps.records + index * MAP_COUNT + kind;
}

#endif
