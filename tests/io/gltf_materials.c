/* Materials, textures and image formats. */
#include "io/builder.h"
#include "io/encoders.h"

#include <png.h>
#include <stdlib.h>
#include <webp/encode.h>

#define USED PRIMITIVE "material=0; "
#define PBR "materials.0.pbrMetallicRoughness."

static const uint8_t TWO_PIXELS[] = {10, 20, 30, 40, 50, 60, 70, 255};

/* Makes it image and texture number `index`, and frees it. */
static void add_image(int index, Encoded image) {
    edit("images.%d.bufferView=%d; textures.%d.source=%d", index, add_view(image.data, image.size), index, index);
    free(image.data);
}

static Encoded two_pixels(void) {
    return encode_png((PngForm){2, 1, PNG_COLOR_TYPE_RGBA, 8, false}, TWO_PIXELS);
}

static const tuss_texture_desc *load_color_map(Encoded image) {
    add_image(0, image);
    edit(USED PBR "baseColorTexture.index=0");
    load_built();
    return texture_of(0, TUSS_MAP_COLOR);
}

static void the_default_material_is_gltfs_and_not_the_apis(void **state) {
    (void)state;
    load_built();
    assert_values(material_of(0)->color, 0, 1, 1, 1, 1);
    assert_near(material_of(0)->metallic, 1, 0);
    assert_near(material_of(0)->smoothness, 0, 0);
    assert_int_equal(recorded.texture_calls, 0);
}

static void factors_are_translated(void **state) {
    (void)state;
    add_image(0, two_pixels());
    edit(USED "materials.0={'pbrMetallicRoughness': {'baseColorFactor': [0.5, 0.25, 1.01, 1], 'metallicFactor': 0.125, "
              "'roughnessFactor': 0.75}, 'doubleSided': true, 'emissiveFactor': [1, 0.5, 0], "
              "'normalTexture': {'index': 0, 'scale': 3}, 'occlusionTexture': {'index': 0, 'strength': 0.25}, "
              "'extensions': {'KHR_materials_emissive_strength': {'emissiveStrength': 8}, 'ACME_sparkle': {}}}");
    load_built();
    const tuss_material_desc *material = material_of(0);
    assert_values(material->color, 0, 0.5, 0.25, 1, 1);
    assert_values(material->emissive, 0, 8, 4, 0);
    const float factors[] = {material->metallic, material->smoothness, material->normal_fade, material->occlusion_fade};
    assert_values(factors, 0, 0.125, 0.25, -2, 0.75);
    assert_true(material->two_sided && !material->unlit);
    assert_int_equal(material->maps[TUSS_MAP_COLOR].texture.generation, 0);

    edit("materials.0.extensions.KHR_materials_unlit={}");
    load_built();
    assert_true(material_of(0)->unlit);
    assert_int_equal(recorded.textures.count, 0);
}

static void alpha_modes_never_fall_into_the_apis_defaults(void **state) {
    (void)state;
    const struct {
        const char *members;
        double given;
        tuss_alpha alpha;
        float cutoff, opacity;
    } cases[] = {
        {"'alphaMode': 'OPAQUE'", 0, TUSS_ALPHA_OPAQUE, 0, 1},
        {"'alphaMode': 'MASK'", 0, TUSS_ALPHA_MASK, 0.5f, 0},
        {"'alphaMode': 'MASK', 'alphaCutoff': 0.25", 0.125, TUSS_ALPHA_MASK, 0.25f, 0.125f},
        {"'alphaMode': 'MASK', 'alphaCutoff': 0", 0, TUSS_ALPHA_OPAQUE, 0, 1},
        {"'alphaMode': 'BLEND', 'alphaCutoff': 0.9", 0.75, TUSS_ALPHA_BLEND, 0.5f, 0.75f},
        {"'alphaMode': 'BLEND'", 0.25, TUSS_ALPHA_BLEND, 0.5f, 0.25f},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        edit(USED "materials.0={%s}; " PBR "baseColorFactor=[0, 0, 0, %g]", cases[i].members, cases[i].given);
        load_built();
        assert_int_equal(material_of(0)->alpha, cases[i].alpha);
        assert_near(material_of(0)->alpha_cutoff, cases[i].cutoff, 0);
        assert_values(material_of(0)->color, 1e-30, 0, 0, 0, cases[i].opacity);
        assert_true(material_of(0)->color[3] > 0);
    }
}

static void specular_glossiness_gives_its_diffuse_part(void **state) {
    (void)state;
    add_image(0, two_pixels());
    edit(USED "extensionsRequired=['KHR_materials_pbrSpecularGlossiness']; materials.0.extensions."
              "KHR_materials_pbrSpecularGlossiness={'diffuseFactor': [0.5, 0, 1, 1], 'diffuseTexture': {'index': 0}, "
              "'glossinessFactor': 0.25}");
    load_built();
    assert_values(material_of(0)->color, 0, 0.5, 0, 1, 1);
    assert_near(material_of(0)->metallic, 0, 0);
    assert_near(material_of(0)->smoothness, 0.25, 0);
    assert_int_equal(texture_of(0, TUSS_MAP_COLOR)->width, 2);
}

static void any_two_sets_of_uvs_are_mapped_and_transformed(void **state) {
    (void)state;
    for (int set = 0; set < 4; set++)
        edit(PRIMITIVE "attributes.TEXCOORD_%d=%d", set, ADD_FLOATS("VEC2", (float)set, 0, 0, 0, 0, 0));
    add_image(0, two_pixels());
    edit(USED PBR "baseColorTexture={'index': 0, 'texCoord': 1, 'extensions': {'KHR_texture_transform': "
                  "{'texCoord': 3, 'offset': [1, 2], 'rotation': 0.5, 'scale': [3, 4]}}}; materials.0.emissiveTexture="
                  "{'index': 0, 'texCoord': 2, 'extensions': {'KHR_texture_transform': {'scale': [0, 0]}}}");
    load_built();
    const tuss_map *color = &material_of(0)->maps[TUSS_MAP_COLOR];
    const tuss_map *glow = &material_of(0)->maps[TUSS_MAP_EMISSIVE];
    assert_near(at_vertex(mesh_of(0)->uvs[color->uv_set], 0)[0], 3, 0);
    assert_near(at_vertex(mesh_of(0)->uvs[glow->uv_set], 0)[0], 2, 0);
    assert_values(color->offset, 0, 1, 2);
    assert_values(color->scale, 0, 3, 4);
    assert_near(color->rotation, 0.5, 0);
    assert_true(glow->scale[0] > 0 && glow->scale[0] < 1e-30);

    edit("materials.0.occlusionTexture.index=0");
    assert_result(try_built(), TUSS_OK);
    assert_logged(TUSS_LOG_WARNING, "third set of UVs");
    assert_int_equal(material_of(0)->maps[TUSS_MAP_EMISSIVE].texture.generation, 0);
    assert_int_equal(texture_of(0, TUSS_MAP_OCCLUSION)->width, 2);
}

static void one_image_serves_each_way_of_sampling_it_once(void **state) {
    (void)state;
    add_image(0, two_pixels());
    edit(USED "textures.1={'source': 0}; textures.2={'source': 0, 'sampler': 0}; "
              "samplers.0={'magFilter': 9728, 'wrapS': 33071, 'wrapT': 33648}; " PBR "baseColorTexture.index=2; " PBR
              "metallicRoughnessTexture.index=0; materials.0.occlusionTexture.index=1");
    load_built();
    assert_int_equal(recorded.textures.count, 2);
    const tuss_texture_desc *color = texture_of(0, TUSS_MAP_COLOR);
    const tuss_texture_desc *data = texture_of(0, TUSS_MAP_OCCLUSION);
    assert_ptr_equal(data, texture_of(0, TUSS_MAP_METALLIC_ROUGHNESS));
    assert_ptr_equal(data->pixels, color->pixels);
    assert_true(data->is_data && !data->nearest && data->wrap_u == TUSS_WRAP_REPEAT);
    assert_true(!color->is_data && color->nearest);
    assert_true(color->wrap_u == TUSS_WRAP_CLAMP && color->wrap_v == TUSS_WRAP_MIRROR);
}

static void every_form_of_png_is_decoded_without_gamma(void **state) {
    (void)state;
    const struct {
        PngForm form;
        uint8_t rows[16], pixels[8];
    } cases[] = {
        {{2, 1, PNG_COLOR_TYPE_RGBA, 8, false}, {1, 2, 3, 0, 5, 6, 7, 8}, {1, 2, 3, 0, 5, 6, 7, 8}},
        {{1, 2, PNG_COLOR_TYPE_RGB, 8, true}, {1, 2, 3, 4, 5, 6}, {1, 2, 3, 255, 4, 5, 6, 255}},
        {{2, 1, PNG_COLOR_TYPE_RGB, 16, false}, {64, 64, 128, 128, 255, 255}, {64, 128, 255, 255, 0, 0, 0, 255}},
        {{2, 1, PNG_COLOR_TYPE_GRAY, 1, false}, {0x80}, {255, 255, 255, 255, 0, 0, 0, 255}},
        {{2, 1, PNG_COLOR_TYPE_GRAY, 16, true}, {9, 9, 99, 99}, {9, 9, 9, 255, 99, 99, 99, 255}},
        {{2, 1, PNG_COLOR_TYPE_GRAY_ALPHA, 8, false}, {7, 8, 9, 10}, {7, 7, 7, 8, 9, 9, 9, 10}},
        {{2, 1, PNG_COLOR_TYPE_PALETTE, 2, false}, {0x60}, {0, 255, 0, 255, 0, 0, 255, 0}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const tuss_texture_desc *texture = load_color_map(encode_png(cases[i].form, cases[i].rows));
        assert_int_equal(texture->width, cases[i].form.width);
        assert_int_equal(texture->height, cases[i].form.height);
        assert_memory_equal(texture->pixels, cases[i].pixels, 8);
    }
}

static void jpeg_may_be_progressive_or_grey(void **state) {
    (void)state;
    for (int form = 0; form < 4; form++) {
        bool grey = form / 2;
        const tuss_texture_desc *texture =
            load_color_map(encode_jpeg((const uint8_t[]){200, 100, 50}, grey ? 1 : 3, form % 2));
        assert_int_equal(texture->height, 16);
        assert_values(texture->pixels + 4 * 255, 2, 200, grey ? 200 : 100, grey ? 200 : 50, 255);
    }
}

static Encoded two_webp_pixels(void) {
    Encoded webp;
    webp.size = WebPEncodeLosslessRGBA(TWO_PIXELS, 2, 1, 8, &webp.data);
    return webp;
}

static void webp_goes_before_its_fallback(void **state) {
    (void)state;
    add_image(0, encode_jpeg(TWO_PIXELS, 3, false));
    add_image(1, two_webp_pixels());
    edit(USED PBR "baseColorTexture.index=0; textures.0.extensions.EXT_texture_webp.source=1");
    load_built();
    assert_memory_equal(texture_of(0, TUSS_MAP_COLOR)->pixels, TWO_PIXELS, 8);
}

static void assert_stand_ins(const char *fragment) {
    edit(USED PBR "baseColorTexture.index=0; " PBR "metallicRoughnessTexture.index=0; "
                  "materials.0.normalTexture.index=0; materials.0.emissiveTexture.index=0");
    assert_result(try_built(), TUSS_OK);
    assert_logged(TUSS_LOG_WARNING, fragment);
    assert_logged(TUSS_LOG_WARNING, "model.glb: ");
    assert_int_equal(observed.counts[TUSS_LOG_ERROR], 0);
    assert_int_equal(texture_of(0, TUSS_MAP_COLOR)->width * texture_of(0, TUSS_MAP_COLOR)->height, 1);
    assert_values(texture_of(0, TUSS_MAP_COLOR)->pixels, 0, 255, 255, 255, 255);
    assert_values(texture_of(0, TUSS_MAP_METALLIC_ROUGHNESS)->pixels, 0, 255, 255, 0);
    assert_values(texture_of(0, TUSS_MAP_NORMAL)->pixels, 0, 128, 128, 255);
    assert_values(texture_of(0, TUSS_MAP_EMISSIVE)->pixels, 0, 0, 0, 0);
}

static void a_missing_image_gets_a_warning_and_stand_ins(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {"images.0={'uri': 'absent.png'}", "images[0].uri \"absent.png\" cannot be read"},
        {"images.0={'uri': '../absent.png'}", "--asset-root"},
        {"images.0={'uri': 'https:bark.png'}", "never fetched"},
        {"images.0={'uri': 'model.glb'}", "images[0] (model.glb) cannot be decoded: it is not PNG, JPEG or WebP"},
        {"images.0={'uri': 'data:,'}", "images[0] (embedded) cannot be decoded"},
        {"images.0={}", "images[0] has neither"},
        {"textures.0={}", "textures[0] has no PNG, JPEG or WebP source"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        edit("textures.0.source=0; %s", cases[i][0]);
        assert_stand_ins(cases[i][1]);
    }
}

static void a_truncated_image_gets_a_warning_and_stand_ins(void **state) {
    (void)state;
    const Encoded images[] = {two_pixels(), encode_jpeg(TWO_PIXELS, 3, false), two_webp_pixels()};
    const size_t lost[] = {22, 8, 6};
    for (size_t i = 0; i < COUNT_OF(images); i++) {
        add_image(0, (Encoded){images[i].data, images[i].size - lost[i]});
        assert_stand_ins("images[0] (embedded) cannot be decoded");
    }
}

/* Mesh, material and texture number i, for every i below `count`, all showing the bytes of image 0. */
static void use_textures(int count) {
    for (int i = 0; i < count; i++)
        edit("images.%d.bufferView=1; textures.%d.source=%d; materials.%d.emissiveTexture.index=%d; "
             "meshes.0.primitives.%d={'attributes': {'POSITION': 0}, 'material': %d}",
             i, i, i, i, i, i, i);
}

static void many_textures_take_one_call_up_to_the_limit(void **state) {
    (void)state;
    add_image(0, two_pixels());
    use_textures(200);
    load_built();
    assert_int_equal(recorded.textures.count, 200);
    assert_int_equal(recorded.info.materials, 200);
    assert_int_equal(recorded.texture_calls, 1);
    assert_int_equal(recorded.model_calls, 1);
    assert_true(observed.progress_reports == 200 && observed.work_left == 0);
    for (size_t i = 0; i < 200; i++)
        assert_memory_equal(recorded.textures.data[i].pixels, TWO_PIXELS, 8);
    use_textures(16385);
    assert_refused(try_built(), TUSS_ERROR_LIMIT, "textures[16384] takes the scene past the limit of 16384 textures");
}

static void huge_images_are_refused_before_any_is_decoded(void **state) {
    (void)state;
    add_image(0, encode_png((PngForm){16384, 16384, PNG_COLOR_TYPE_GRAY, 1, false}, NULL));
    use_textures(20);
    assert_refused(try_built(), TUSS_ERROR_LIMIT, "images[15] takes its decoded data past the limit of 16 GiB");
    add_image(0, encode_png((PngForm){16385, 1, PNG_COLOR_TYPE_GRAY, 1, false}, NULL));
    assert_refused(try_built(), TUSS_ERROR_LIMIT, "images[0] is 16385 x 1, past the limit of 16384 a side");
    assert_true(observed.largest_block < 1 << 20);
}

static void a_texture_says_whether_its_alpha_is_used(void **state) {
    (void)state;
    assert_int_equal(load_color_map(two_pixels())->use, TUSS_TEXTURE_OPAQUE);
    edit("materials.0.alphaMode='MASK'");
    load_built();
    assert_int_equal(texture_of(0, TUSS_MAP_COLOR)->use, TUSS_TEXTURE_CUT_OUT);
    edit("materials.1.pbrMetallicRoughness.baseColorTexture.index=0; "
         "meshes.0.primitives.1={'attributes': {'POSITION': 0}, 'material': 1}");
    load_built();
    assert_int_equal(texture_of(0, TUSS_MAP_COLOR)->use, TUSS_TEXTURE_ANY_USE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GLTF_TEST(the_default_material_is_gltfs_and_not_the_apis),
        GLTF_TEST(factors_are_translated),
        GLTF_TEST(alpha_modes_never_fall_into_the_apis_defaults),
        GLTF_TEST(specular_glossiness_gives_its_diffuse_part),
        GLTF_TEST(any_two_sets_of_uvs_are_mapped_and_transformed),
        GLTF_TEST(one_image_serves_each_way_of_sampling_it_once),
        GLTF_TEST(a_texture_says_whether_its_alpha_is_used),
        GLTF_TEST(every_form_of_png_is_decoded_without_gamma),
        GLTF_TEST(jpeg_may_be_progressive_or_grey),
        GLTF_TEST(webp_goes_before_its_fallback),
        GLTF_TEST(a_missing_image_gets_a_warning_and_stand_ins),
        GLTF_TEST(a_truncated_image_gets_a_warning_and_stand_ins),
        GLTF_TEST(many_textures_take_one_call_up_to_the_limit),
        GLTF_TEST(huge_images_are_refused_before_any_is_decoded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
