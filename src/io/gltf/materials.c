/* glTF's materials in the API's terms. Where a zero would mean the API's default, the least float stands for it. */
#include "io/gltf/field.h"

#include <float.h>

typedef enum AlphaMode { ALPHA_OPAQUE, ALPHA_MASK, ALPHA_BLEND } AlphaMode;

tuss_result materials_begin(Reader *reader) {
    size_t count = field_item_count(reader, "materials") + 1;
    reader->material_numbers = reader_allocate_zeroed(reader, count, sizeof *reader->material_numbers);
    return reader_status(reader);
}

static float saturate(double value) {
    return (float)MIN(MAX(value, 0), 1);
}

/* Which of the API's two sets carries TEXCOORD_`source`, or NONE if both are taken. */
static uint32_t claim_uv_set(Material *material, uint32_t source) {
    for (uint32_t set = 0; set < 2; set++) {
        if (material->uv_sources[set] == NONE)
            material->uv_sources[set] = source;
        if (material->uv_sources[set] == source)
            return set;
    }
    return NONE;
}

static tuss_result read_map(const Field *parent, const char *key, tuss_map_kind kind, Material *material) {
    Reader *reader = parent->reader;
    Field reference = field_object(parent, key);
    if (!reference.json)
        return reader_status(reader);
    field_require(&reference, "index");
    uint32_t texture = field_index(&reference, "index", "textures");
    Field transform = field_extension(&reference, "KHR_texture_transform");
    uint64_t source = field_integer(&transform, "texCoord", field_integer(&reference, "texCoord", 0));
    double offset[2] = {0, 0};
    double scale[2] = {1, 1};
    field_numbers(&transform, "offset", 2, offset);
    field_numbers(&transform, "scale", 2, scale);
    tuss_map map = {
        .uv_set = claim_uv_set(material, (uint32_t)MIN(source, NONE - 1)),
        .offset = {(float)offset[0], (float)offset[1]},
        .rotation = (float)field_number(&transform, "rotation", 0),
        .scale = {(float)scale[0], (float)scale[1]},
    };
    TRY(reader_status(reader));
    if (map.uv_set == NONE) {
        reader->dropped_maps++;
        return TUSS_OK;
    }
    if (map.scale[0] == 0 && map.scale[1] == 0)
        map.scale[0] = map.scale[1] = FLT_MIN;
    material->desc.maps[kind] = map;
    return texture_use(reader, texture, kind, &material->textures[kind]);
}

static tuss_result read_color(const Field *model, const char *factor_key, const char *map_key, Material *material) {
    double color[4] = {1, 1, 1, 1};
    field_numbers(model, factor_key, 4, color);
    for (int i = 0; i < 4; i++)
        material->desc.color[i] = saturate(color[i]);
    return read_map(model, map_key, TUSS_MAP_COLOR, material);
}

/* A non-metal of the diffuse colour. A glossiness map is taken to be half way up all over. */
static tuss_result read_specular_glossiness(const Field *model, Material *material) {
    bool has_map = field_member(model, "specularGlossinessTexture").json;
    material->desc.smoothness = saturate(field_number(model, "glossinessFactor", 1)) * (has_map ? 0.5f : 1);
    return read_color(model, "diffuseFactor", "diffuseTexture", material);
}

static tuss_result read_metallic_roughness(const Field *model, Material *material) {
    material->desc.metallic = saturate(field_number(model, "metallicFactor", 1));
    material->desc.smoothness = 1 - saturate(field_number(model, "roughnessFactor", 1));
    return read_color(model, "baseColorFactor", "baseColorTexture", material);
}

static tuss_result read_emission(const Field *source, Material *material) {
    Field extension = field_extension(source, "KHR_materials_emissive_strength");
    double strength = field_number(&extension, "emissiveStrength", 1);
    double color[3] = {0, 0, 0};
    field_numbers(source, "emissiveFactor", 3, color);
    for (int i = 0; i < 3; i++)
        material->desc.emissive[i] = (float)MIN(MAX(color[i], 0) * MAX(strength, 0), FLT_MAX);
    return read_map(source, "emissiveTexture", TUSS_MAP_EMISSIVE, material);
}

static void read_alpha(const Field *source, tuss_material_desc *desc) {
    static const char *const names[] = {"OPAQUE", "MASK", "BLEND"};
    AlphaMode mode = field_choice(source, "alphaMode", names, COUNT_OF(names));
    float cutoff = mode == ALPHA_MASK ? (float)field_number(source, "alphaCutoff", 0.5) : 0.5f;
    if (mode == ALPHA_OPAQUE || cutoff <= 0) {
        desc->color[3] = 1;
        return;
    }
    desc->alpha = mode == ALPHA_MASK ? TUSS_ALPHA_MASK : TUSS_ALPHA_BLEND;
    desc->alpha_cutoff = cutoff;
    desc->color[3] = MAX(desc->color[3], FLT_MIN);
}

/* Maps are read in the order of glTF's priorities, since a third set of UVs has to be dropped. */
static tuss_result read_material(const Field *source, Material *material) {
    tuss_material_desc *desc = &material->desc;
    desc->two_sided = field_bool(source, "doubleSided");
    desc->unlit = field_extension(source, "KHR_materials_unlit").json;
    Field metallic = field_object(source, "pbrMetallicRoughness");
    Field specular = field_extension(source, "KHR_materials_pbrSpecularGlossiness");
    TRY(specular.json ? read_specular_glossiness(&specular, material) : read_metallic_roughness(&metallic, material));
    read_alpha(source, desc);
    if (desc->unlit)
        return reader_status(source->reader);

    Field normal = field_object(source, "normalTexture");
    Field occlusion = field_object(source, "occlusionTexture");
    desc->normal_fade = (float)(1 - field_number(&normal, "scale", 1));
    desc->occlusion_fade = 1 - saturate(field_number(&occlusion, "strength", 1));
    TRY(read_map(source, "normalTexture", TUSS_MAP_NORMAL, material));
    if (!specular.json)
        TRY(read_map(&metallic, "metallicRoughnessTexture", TUSS_MAP_METALLIC_ROUGHNESS, material));
    TRY(read_map(source, "occlusionTexture", TUSS_MAP_OCCLUSION, material));
    return read_emission(source, material);
}

tuss_result material_use(Reader *reader, uint32_t index, uint32_t *place) {
    tuss_gltf *gltf = reader->gltf;
    uint32_t *number = &reader->material_numbers[index == NONE ? field_item_count(reader, "materials") : index];
    if (*number == 0) {
        Material material = {.uv_sources = {NONE, NONE}};
        for (int kind = 0; kind < TUSS_MAP_COUNT; kind++)
            material.textures[kind] = NONE;
        /* glTF's default material is one with no members. */
        Field source = field_item(reader, "materials", index);
        TRY(read_material(&source, &material));
        TRY(ARRAY_PUSH(&reader->quiet, gltf->materials, material));
        *number = (uint32_t)gltf->materials.count;
        gltf->info.materials += index != NONE;
    }
    *place = *number - 1;
    return TUSS_OK;
}
