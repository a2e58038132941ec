/* One draw cannot change its textures from item to item, so where they cannot be indexed, all mips of the blended
 * materials' maps are copied into one image. Its texels count as one row, so it has no gaps and no borders. */
#include "render/renderer.h"

#include <inttypes.h>

extern const GpuShader shader_whole_image, shader_atlas_fragment;

_Static_assert(GPU_WRAP_CLAMP == ATLAS_CLAMP && GPU_WRAP_MIRROR == ATLAS_MIRROR, "the shader reads a GpuWrap");

enum { LONGEST_SIDE = 16384 };

/* What the atlas has of one image of the renderer's textures. */
typedef struct Guest {
    GpuTexture *image;    /* NULL if it is not wanted */
    uint32_t first_mip;   /* in the table */
    uint32_t first_level; /* of the texture */
} Guest;

/* Each texture has two guests, since a colour map may have an image of its own. NULL if the map is not blended. */
static Guest *guest_of(const Materials *materials, Guest *guests, uint32_t material, uint32_t kind) {
    uint32_t flags = material_at(materials, material)->flags;
    const MaterialNotes *notes = &materials->notes.data[material];
    if (materials->ids.entries.data[material].generation % 2 == 0 || !(flags & MATERIAL_BLENDED) ||
        !(flags & 1u << kind))
        return NULL;
    size_t texture = notes->textures[kind];
    return &guests[2 * texture + (notes->maps[kind] != materials->textures.data[texture].image)];
}

static AtlasMip describe_mip(const GpuTextureDesc *desc, uint32_t level, uint64_t first_texel) {
    return (AtlasMip){(uint32_t)first_texel, MAX(desc->width >> level, 1), MAX(desc->height >> level, 1),
                      desc->wrap_u | desc->wrap_v << 2 | (desc->nearest ? ATLAS_NEAREST : 0) |
                          (desc->levels - 1 - level) << ATLAS_MIPS_SHIFT};
}

/* Lists the mips that have no side longer than `longest`, and counts their texels. */
static tuss_result list_mips(tuss_renderer *renderer, Atlas *atlas, Guest *guests, uint32_t longest, uint64_t *texels) {
    const Materials *materials = &renderer->materials;
    atlas->mips.count = 0;
    *texels = 0;
    for (size_t i = 0; i < 2 * materials->textures.count; i++) {
        if (!guests[i].image)
            continue;
        const GpuTextureDesc *desc = &guests[i].image->desc;
        TRY(gpu_table_reserve(renderer->device, &atlas->mips, atlas->mips.count + desc->levels));
        guests[i].first_mip = (uint32_t)atlas->mips.count;
        while (MAX(desc->width, desc->height) >> guests[i].first_level > longest)
            guests[i].first_level++;
        for (uint32_t level = guests[i].first_level; level < desc->levels; level++) {
            AtlasMip *mip = gpu_table_append(&atlas->mips, 1);
            *mip = describe_mip(desc, level, *texels);
            *texels += (uint64_t)mip->width * mip->height;
        }
    }
    return TUSS_OK;
}

/* If not all fits, the largest textures lose their finest mips. */
static tuss_result make_room(tuss_renderer *renderer, Atlas *atlas, Guest *guests) {
    tuss_device *device = renderer->device;
    uint32_t side = LONGEST_SIDE;
    while (side > device->limits.texture_side)
        side /= 2;
    uint32_t longest = side;
    uint64_t texels;
    TRY(list_mips(renderer, atlas, guests, UINT32_MAX, &texels));
    for (; texels > (uint64_t)side * side; longest /= 2)
        TRY(list_mips(renderer, atlas, guests, longest, &texels));
    if (longest < side)
        host_log(&device->host, TUSS_LOG_NOTICE,
                 "the maps of blended materials are cut to %" PRIu32 " texels a side, to fit in one image",
                 2 * longest);

    GpuTextureDesc desc = {GPU_USAGE_TARGET, GPU_FORMAT_RGBA8_SRGB, 1};
    while ((uint64_t)desc.width * desc.width < texels)
        desc.width *= 2;
    desc.height = (uint32_t)MAX(DIVIDE_UP(texels, desc.width), 1);
    TRY(gpu_table_upload(device, &atlas->mips));
    return gpu_texture_resize(device, &desc, &atlas->image);
}

static void copy_texture(tuss_device *device, const Atlas *atlas, Guest guest) {
    const AtlasMip *mip = (const AtlasMip *)atlas->mips.records + guest.first_mip;
    uint32_t width = atlas->image->desc.width;
    for (uint32_t level = guest.first_level; level < guest.image->desc.levels; level++, mip++) {
        AtlasParameters parameters = {*mip, level, width};
        uint32_t top = mip->first_texel / width;
        uint32_t bottom = DIVIDE_UP(mip->first_texel + mip->width * mip->height, width);
        gpu_draw(device, &(GpuDraw){
                             .vertex = &shader_whole_image,
                             .fragment = &shader_atlas_fragment,
                             .layout = &gpu_no_vertices,
                             .two_sided = true,
                             .arguments = {{{GPU_SAMPLE, .texture = guest.image}}, &parameters, sizeof parameters},
                             .viewport = {0, top, width, bottom - top},
                             .command_count = 1,
                             .cpu_commands = &(GpuDrawCommand){3, 1},
                         });
    }
}

static tuss_result fill(tuss_renderer *renderer, Atlas *atlas, Guest *guests) {
    tuss_device *device = renderer->device;
    Materials *materials = &renderer->materials;
    for (uint32_t map = 0; map < materials->maps.count; map++) {
        Guest *guest = guest_of(materials, guests, map / MAP_COUNT, map % MAP_COUNT);
        if (guest)
            guest->image = materials->notes.data[map / MAP_COUNT].maps[map % MAP_COUNT];
    }
    TRY(make_room(renderer, atlas, guests));
    for (uint32_t map = 0; map < materials->maps.count; map++) {
        const Guest *guest = guest_of(materials, guests, map / MAP_COUNT, map % MAP_COUNT);
        if (guest)
            ((MaterialMap *)gpu_table_edit(&materials->maps, map, 1))->texture_slot = guest->first_mip;
    }

    const GpuTextureDesc *desc = &atlas->image->desc;
    gpu_pass_begin(device, &(GpuPass){{atlas->image}, .width = desc->width, .height = desc->height, .clear = true});
    for (size_t i = 0; i < 2 * materials->textures.count; i++)
        if (guests[i].image)
            copy_texture(device, atlas, guests[i]);
    gpu_pass_end(device);
    return gpu_failure(device);
}

tuss_result atlas_update(tuss_renderer *renderer, Atlas *atlas) {
    const tuss_host *host = &renderer->device->host;
    if (atlas->image && atlas->edits == renderer->materials.blended_edits)
        return TUSS_OK;
    Guest *guests = host_allocate_zeroed(host, renderer->materials.textures.count, 2 * sizeof *guests);
    tuss_result result = guests ? fill(renderer, atlas, guests) : TUSS_ERROR_HOST_MEMORY;
    host_free(host, guests);
    if (result == TUSS_OK)
        atlas->edits = renderer->materials.blended_edits;
    return result;
}
