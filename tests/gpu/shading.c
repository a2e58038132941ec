/* Colours and normals against closed forms. */
#include "support/stage.h"

#include <string.h>

enum { SIDE = 16 };

/* Red and green above blue and white. */
static const uint8_t corners[] = {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 255, 255, 255};
static const Vector red = {1, 0, 0}, green = {0, 1, 0}, blue = {0, 0, 1}, white = {1, 1, 1};

static Vector grey(double value) {
    return vector(value, value, value);
}

/* Within `steps` of 255, after encoding. */
#define assert_color(picture, column, row, linear, steps)                          \
    do {                                                                           \
        const uint8_t *actual_ = (picture).colors[pixel_at(picture, column, row)]; \
        Vector expected_ = linear;                                                 \
        assert_near(actual_[0], srgb_from_linear(expected_.x), steps);             \
        assert_near(actual_[1], srgb_from_linear(expected_.y), steps);             \
        assert_near(actual_[2], srgb_from_linear(expected_.z), steps);             \
    } while (0)

static tuss_transform over_the_view(void) {
    return over_pixels(0, 0, SIDE, SIDE, 20);
}

/* Draws a mesh alone. */
static Picture show_as(tuss_mesh_desc mesh, tuss_transform transform) {
    tuss_instance instance = add(make_model_of(&mesh, 1), transform, 1);
    tuss_view *view = make_view(pixel_view(SIDE, SIDE));
    draw(view);
    take_away(instance);
    return take_picture(view);
}

static tuss_mesh_desc quad_of(tuss_material_desc material) {
    return shape_describe(shape_quad(), make_material(material));
}

static Picture show(tuss_material_desc material) {
    return show_as(quad_of(material), over_the_view());
}

static tuss_texture make_swatch(uint8_t r, uint8_t g, uint8_t b, bool is_data) {
    return make_texture((tuss_texture_desc){(const uint8_t[]){r, g, b, 255}, 1, 1, is_data});
}

static void set_light(tuss_lighting lighting) {
    assert_ok(tuss_renderer_set_lighting(stage.renderer, &lighting));
}

/* Khronos's "PBR Neutral" tone mapper, for a grey. */
static Vector tone_mapped(double light) {
    light -= light < 0.08 ? light - 6.25 * light * light : 0.04;
    return grey(light < 0.76 ? light : 1 - 0.24 * 0.24 / (light + 0.24 - 0.76));
}

/* Appendix B of glTF 2.0, times pi and the cosine, for a grey surface that faces the eye. */
static double reflected(double color, double metallic, double roughness, double sun_angle) {
    double alpha_squared = pow(roughness, 4);
    double lit = cos(sun_angle);
    double halfway = cos(sun_angle / 2);
    double distribution = alpha_squared / pow(halfway * halfway * (alpha_squared - 1) + 1, 2);
    double visibility = 0.5 / (lit + sqrt(alpha_squared + (1 - alpha_squared) * lit * lit));
    double grazing = pow(1 - halfway, 5);
    double fresnel = 0.04 + 0.96 * grazing;
    double dielectric = (1 - fresnel) * color + fresnel * distribution * visibility;
    double metal = (color + (1 - color) * grazing) * distribution * visibility;
    return lit * (dielectric + metallic * (metal - dielectric));
}

static void set_sun(double brightness, double angle) {
    tuss_lighting lighting = {0};
    store_floats(vector(3 * sin(angle), 0, 3 * cos(angle)), lighting.toward_sun);
    store_floats(grey(brightness), lighting.sun);
    set_light(lighting);
}

static void sunlight_follows_the_gltf_model(void) {
    const struct {
        float color, metallic, roughness, sun, degrees;
    } cases[] = {{1, 0, 1, 0.5f, 0}, {1, 0, 1, 0.5f, 60},    {1, 0, 1, 1, 0},          {1, 0, 1, 3, 0},
                 {1, 0, 1, 1, 100},  {0.3f, 0, 0.4f, 1, 10}, {0.8f, 1, 0.6f, 0.3f, 0}, {0.8f, 1, 0.6f, 1, 40}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        set_context("case %zu", i);
        float color = cases[i].color;
        double angle = cases[i].degrees * DEGREE;
        set_sun(cases[i].sun, angle);
        Picture picture = show((tuss_material_desc){
            .color = {color, color, color, 1}, .metallic = cases[i].metallic, .smoothness = 1 - cases[i].roughness});
        double light = cases[i].sun * reflected(color, cases[i].metallic, cases[i].roughness, angle);
        /* The library approximates the Smith term, which is exact head on and 4% low at 40 degrees. */
        assert_color(picture, 5, 9, tone_mapped(MAX(light, 0)), cases[i].metallic > 0 && angle > 0 ? 3.5 : 1);
    }
}

/* A white surface in even light is as bright as that light. The tilted one sees more of the sky. */
static void ambient_light_comes_from_sky_and_ground(void) {
    tuss_transform tilted = over_the_view();
    set_rotation(tilted.rotation, vector(1, 0, 0), -30 * DEGREE);
    for (int plain = 0; plain < 2; plain++) {
        stage_restart((StageDesc){.plain = plain});
        set_light((tuss_lighting){.sky = {0.7f, 0.7f, 0.7f}, .ground = {0.1f, 0.1f, 0.1f}});
        Picture upright = show((tuss_material_desc){0});
        Picture leaning = show_as(quad_of((tuss_material_desc){0}), tilted);
        assert_color(upright, 8, 8, tone_mapped(0.4), 1);
        assert_color(leaning, 8, 8, tone_mapped(plain ? 0.4 : 0.1 + 0.6 * 0.75), 1);
    }
}

static void maps_scale_their_factors(void) {
    set_light((tuss_lighting){.sky = {0.6f, 0.6f, 0.6f}, .ground = {0.6f, 0.6f, 0.6f}});
    tuss_material_desc occluded = {.occlusion_fade = 0.25f};
    occluded.maps[TUSS_MAP_OCCLUSION].texture = make_swatch(51, 255, 255, true);
    Picture picture = show(occluded);
    assert_color(picture, 8, 8, tone_mapped(0.6 * (1 + 0.75 * (0.2 - 1))), 1);

    set_light((tuss_lighting){0});
    tuss_material_desc glowing = {.emissive = {2, 2, 2}};
    glowing.maps[TUSS_MAP_EMISSIVE].texture = make_swatch(128, 128, 128, false);
    picture = show(glowing);
    assert_color(picture, 8, 8, tone_mapped(2 * linear_from_srgb(128)), 1);

    set_sun(0.3, 0);
    tuss_material_desc metal = {.color = {0.8f, 0.8f, 0.8f, 1}, .metallic = 1};
    metal.maps[TUSS_MAP_METALLIC_ROUGHNESS].texture = make_swatch(0, 153, 255, true);
    picture = show(metal);
    assert_color(picture, 8, 8, tone_mapped(0.3 * reflected(0.8, 1, 0.6, 0)), 1.5);
}

static void unlit_colours_are_exact(void) {
    uint8_t ramp[SIDE * SIDE][4];
    for (int i = 0; i < SIDE * SIDE; i++)
        memcpy(ramp[i], (uint8_t[]){(uint8_t)i, (uint8_t)(255 - i), (uint8_t)(i * 7), 255}, 4);
    for (int color_only = 0; color_only < 2; color_only++) {
        stage_restart((StageDesc){.color_only = color_only});
        Picture picture = show((tuss_material_desc){
            .color = {(float)linear_from_srgb(200), (float)linear_from_srgb(3), 7, 1}, .unlit = true});
        assert_memory_equal(picture.colors[37], ((uint8_t[]){200, 3, 255, 255}), 4);
        tuss_material_desc textured = {.unlit = true};
        textured.maps[TUSS_MAP_COLOR].texture = make_texture((tuss_texture_desc){ramp[0], SIDE, SIDE, .nearest = true});
        assert_memory_equal(show(textured).colors, ramp, sizeof ramp);
    }
}

static void check_quarters(Picture picture, Vector top_left, Vector top_right, Vector bottom_left,
                           Vector bottom_right) {
    assert_color(picture, 3, 3, top_left, 0.5);
    assert_color(picture, 12, 3, top_right, 0.5);
    assert_color(picture, 3, 12, bottom_left, 0.5);
    assert_color(picture, 12, 12, bottom_right, 0.5);
}

static tuss_material_desc showing_corners(tuss_map map, tuss_wrap wrap_u, tuss_wrap wrap_v) {
    map.texture = make_texture((tuss_texture_desc){corners, 2, 2, .nearest = true, .wrap_u = wrap_u, .wrap_v = wrap_v});
    return (tuss_material_desc){.unlit = true, .maps[TUSS_MAP_COLOR] = map};
}

static void textures_are_upright_and_follow_their_transform(void) {
    const tuss_wrap repeat = TUSS_WRAP_REPEAT;
    check_quarters(show(showing_corners((tuss_map){0}, repeat, repeat)), red, green, blue, white);
    check_quarters(show(showing_corners((tuss_map){.offset = {0.5f, 0}}, repeat, repeat)), green, red, white, blue);
    check_quarters(show(showing_corners((tuss_map){.offset = {0.5f, 0}, .scale = {0.5f, 1}}, repeat, repeat)), green,
                   green, white, white);
    /* KHR_texture_transform turns coordinates counter-clockwise, and so the picture clockwise. */
    check_quarters(show(showing_corners((tuss_map){.rotation = (float)(PI / 2)}, repeat, repeat)), blue, red, white,
                   green);
    check_quarters(show(showing_corners((tuss_map){.rotation = (float)(PI / 2), .scale = {0.5f, 1}}, repeat, repeat)),
                   blue, blue, white, white);
    const tuss_map beyond = {.offset = {1, 1}};
    check_quarters(show(showing_corners(beyond, TUSS_WRAP_MIRROR, TUSS_WRAP_CLAMP)), white, blue, white, blue);
    check_quarters(show(showing_corners(beyond, TUSS_WRAP_CLAMP, TUSS_WRAP_MIRROR)), white, white, green, green);

    tuss_mesh_desc mesh = quad_of(showing_corners((tuss_map){.uv_set = 1}, repeat, repeat));
    mesh.uvs[1].data = (const float[]){0, 0, 0, 1, 1, 0, 1, 1};
    check_quarters(show_as(mesh, over_the_view()), red, blue, green, white);
}

/* On a floor, v is 0.5 at half the depth, which is far from half way up the picture. */
static void textures_are_perspective_correct(void) {
    tuss_transform floor = stretched(vector(0, -1, -4), vector(8, 3, 1));
    set_rotation(floor.rotation, vector(1, 0, 0), -PI / 2);
    tuss_mesh_desc mesh = quad_of(showing_corners((tuss_map){0}, TUSS_WRAP_CLAMP, TUSS_WRAP_CLAMP));
    add(make_model_of(&mesh, 1), floor, 1);
    tuss_view *view = make_view((tuss_view_desc){.width = 32, .height = 128, .camera.vertical_fov = (float)(PI / 2)});
    draw(view);
    Picture picture = take_picture(view);
    assert_color(picture, 29, 79, green, 0.5);
    assert_color(picture, 29, 80, white, 0.5);
    assert_color(picture, 2, 79, red, 0.5);
    assert_color(picture, 2, 80, blue, 0.5);
}

/* Half of the texels are white: that is 0.5 in linear light, however the texture is encoded. */
static void mips_average_in_linear_light(void) {
    enum { SIZE = 8 * SIDE };
    uint8_t(*checks)[4] = scratch(SIZE * SIZE, 4);
    for (int i = 0; i < SIZE * SIZE; i++) {
        memset(checks[i], (i + i / SIZE) % 2 * 255, 3);
        checks[i][3] = 255;
    }
    for (int is_data = 0; is_data < 2; is_data++) {
        tuss_material_desc material = {.unlit = true};
        material.maps[TUSS_MAP_COLOR].texture = make_texture((tuss_texture_desc){checks[0], SIZE, SIZE, is_data});
        Picture picture = show_as(quad_of(material), over_pixels(0.3, 0.2, SIDE - 1, SIDE - 1, 20));
        for (uint32_t i = 1; i < SIDE - 2; i++)
            assert_color(picture, i, i / 2 + 1, grey(0.5), 1);
    }
}

static void vertex_colours_are_interpolated_multiplied_and_clamped(void) {
    tuss_mesh_desc mesh = quad_of((tuss_material_desc){.color = {1, 0.5f, 1, 1}, .unlit = true});
    mesh.colors.data = (const float[]){-0.01f, 1, 1, 1, 1.01f, 1, 1, 1, -0.01f, 1, 0, 1, 1.01f, 1, 0, 1};
    Picture picture = show_as(mesh, over_the_view());
    for (uint32_t row = 0; row < SIDE; row += 3)
        for (uint32_t column = 0; column < SIDE; column += 3)
            assert_color(picture, column, row, vector((column + 0.5) / SIDE, 0.5, 1 - (row + 0.5) / SIDE), 1);
}

static void masks_cut_holes_that_hide_nothing(void) {
    const uint8_t alphas[] = {255, 255, 255, 0, 255, 255, 255, 100, 255, 255, 255, 150, 255, 255, 255, 255};
    const struct {
        tuss_alpha alpha;
        float factor, cutoff;
        size_t solid_quarters;
    } cases[] = {{TUSS_ALPHA_OPAQUE, 1, 0, 4},
                 {TUSS_ALPHA_MASK, 1, 0, 2},
                 {TUSS_ALPHA_MASK, 1, 0.3f, 3},
                 {TUSS_ALPHA_MASK, 0.7f, 0, 1}};
    tuss_texture texture = make_texture((tuss_texture_desc){alphas, 2, 2, .nearest = true});
    add(make_quad(), over_pixels(3, 3, 2, 2, 30), 2);
    tuss_view *view = make_view(pixel_view(SIDE, SIDE));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        set_context("case %zu", i);
        tuss_material material = make_material((tuss_material_desc){.color = {1, 1, 1, cases[i].factor},
                                                                    .alpha = cases[i].alpha,
                                                                    .alpha_cutoff = cases[i].cutoff,
                                                                    .maps[TUSS_MAP_COLOR].texture = texture});
        tuss_instance leaf = add_wall(make_model(shape_quad(), material), over_the_view());
        blink(view, 1);
        verify(view);
        Picture picture = take_depths_and_ids(view);
        assert_int_equal(count_id(picture, WALL_ID), cases[i].solid_quarters * SIDE * SIDE / 4);
        assert_int_equal(count_id(picture, 2), cases[i].solid_quarters < 4 ? 4 : 0);
        take_away(leaf);
    }
    assert_int_equal(count_id(show((tuss_material_desc){.color = {1, 1, 1, 0.4f}, .alpha = TUSS_ALPHA_MASK}), 1), 0);
}

static void only_two_sided_surfaces_have_a_back(void) {
    set_sun(0.5, 0);
    for (int i = 0; i < 8; i++) {
        bool is_two_sided = i & 1;
        bool is_turned = i & 2;
        set_context("case %d", i);
        tuss_transform transform = over_the_view();
        set_rotation(transform.rotation, vector(0, 1, 0), is_turned ? PI : 0);
        transform.scale[0] *= i & 4 ? -1.0f : 1.0f;
        Picture picture = show_as(quad_of((tuss_material_desc){.two_sided = is_two_sided}), transform);
        assert_int_equal(count_id(picture, 1), is_two_sided || !is_turned ? SIDE * SIDE : 0);
        if (picture.ids[0] == 0)
            continue;
        assert_near(picture.normals[0][2], 1, 1e-4);
        assert_color(picture, 0, 0, tone_mapped(0.5 * reflected(1, 0, 1, 0)), 1);
    }
}

/* The map leans the normal toward growing u and up the texture. Whatever turns the texture must turn that too. */
static void normal_maps_follow_the_texture(void) {
    const Vector bump = {2 * 191 / 255.0 - 1, 2 * 160 / 255.0 - 1, 2 * 230 / 255.0 - 1};
    tuss_material_desc material = {.two_sided = true, .normal_fade = 0.25f};
    material.maps[TUSS_MAP_NORMAL].texture = make_swatch(191, 160, 230, true);
    for (int i = 0; i < 16; i++) {
        bool has_tangents = i & 1;
        bool has_mirrored_uvs = i & 2;
        bool is_mirrored = i & 4;
        bool shows_back = i & 8;
        set_context("case %d", i);
        float sign = has_mirrored_uvs ? -1 : 1;
        const float tangents[] = {sign, 0, 0, sign, sign, 0, 0, sign, sign, 0, 0, sign, sign, 0, 0, sign};
        const float uvs[] = {0, 0, sign, 0, 0, 1, sign, 1};
        tuss_mesh_desc mesh = quad_of(material);
        mesh.uvs[0].data = uvs;
        mesh.tangents.data = has_tangents ? tangents : NULL;
        tuss_transform transform = over_the_view();
        transform.scale[0] *= is_mirrored ? -1.0f : 1.0f;
        set_rotation(transform.rotation, vector(0.2, 1, 0.3), shows_back ? 2.9 : 0.6);
        Picture picture = show_as(mesh, transform);
        Vector expected = transform_direction(&transform, vector(0.75 * bump.x * sign, 0.75 * bump.y, bump.z));
        Vector actual = VECTOR_OF(picture.normals[pixel_at(picture, 7, 9)]);
        assert_between(degrees_between(actual, times(expected, shows_back ? -1 : 1)), 0, 0.3);
    }
}

int main(int count, char **arguments) {
    (void)count;
    const GpuTest tests[] = {
        EACH_VARIANT(sunlight_follows_the_gltf_model),
        EACH_VARIANT(ambient_light_comes_from_sky_and_ground),
        EACH_VARIANT(maps_scale_their_factors),
        EACH_VARIANT(unlit_colours_are_exact),
        EACH_VARIANT(textures_are_upright_and_follow_their_transform),
        EACH_VARIANT(textures_are_perspective_correct),
        EACH_VARIANT(mips_average_in_linear_light),
        EACH_VARIANT(vertex_colours_are_interpolated_multiplied_and_clamped),
        EACH_VARIANT(masks_cut_holes_that_hide_nothing),
        EACH_VARIANT(only_two_sided_surfaces_have_a_back),
        EACH_VARIANT(normal_maps_follow_the_texture),
    };
    return run_gpu_tests(tests, COUNT_OF(tests), arguments);
}
