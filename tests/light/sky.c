/* The sky's light against closed forms and brute force, and its picture. */
#include "light/trials.h"

#include <tussock/panorama.h>

enum { NORMALS = 300, SIDE = 24 };

static Picture look_toward(Vector direction, double degrees, uint32_t side) {
    tuss_view *view = make_view((tuss_view_desc){side, side, .camera.vertical_fov = (float)(degrees * DEGREE)});
    look_at(view, vector(0, 0, 0), direction);
    verify(view);
    return take_picture(view);
}

static Picture look_at_ball(tuss_material material) {
    add(make_model(shape_ball(6, 0), material), placed(vector(0, 0, -3), 1), 1);
    return look_toward(vector(0, 0, -1), 50, SIDE);
}

static void a_white_sky_shows_base_colours(void) {
    tuss_sky_light light = light_of(make_sky((tuss_sky_desc){paint_panorama(8, white_everywhere)}));
    assert_near(length(VECTOR_OF(light.sun)), 0, 0);
    for (size_t i = 0; i < NORMALS; i++)
        assert_near(ambient_on(&light, spread_direction(i, NORMALS)).y, 1, 0.004);

    Picture picture = look_at_ball(grey_material());
    assert_between(count_id(picture, 1), 200, 400);
    for (size_t i = 0; i < picture.size; i++) {
        const double white = 1 - 0.24 * 0.24 / (0.96 + 0.24 - 0.76); /* tone mapped */
        assert_near(picture.colors[i][1], srgb_from_linear(picture.ids[i] ? 0.96 * GREY : white), 1.2);
        assert_true(picture.ids[i] || picture.depths[i] == 0);
    }
}

static double white_above(Vector direction) {
    return direction.y > 0;
}

static void half_a_sky_gives_the_closed_form(void) {
    tuss_sky_light light = light_of(make_sky((tuss_sky_desc){paint_panorama(16, white_above)}));
    for (size_t i = 0; i < NORMALS; i++) {
        Vector normal = spread_direction(i, NORMALS);
        assert_near(ambient_on(&light, normal).x, (1 + normal.y) / 2, 0.012);
    }
}

static void a_mirror_is_sharp_and_a_rough_metal_is_not(void) {
    const size_t above = (SIDE / 2 - 2) * SIDE + SIDE / 2;
    const size_t below = (SIDE / 2 + 1) * SIDE + SIDE / 2;
    double contrasts[3];
    for (int i = 0; i < 3; i++) {
        stage_restart((StageDesc){0});
        make_sky((tuss_sky_desc){paint_panorama(64, white_above)});
        Picture picture = look_at_ball(make_material(
            (tuss_material_desc){.color = {GREY, GREY, GREY, 1}, .metallic = 1, .smoothness = 1 - 0.5f * (float)i}));
        contrasts[i] = color_at(picture, above).y - color_at(picture, below).y;
    }
    assert_near(contrasts[0], GREY - 0.02, 0.02);
    assert_between(contrasts[1], contrasts[2] + 0.05, contrasts[0] - 0.05);
    assert_between(contrasts[2], 0.03, 0.12);
}

static void a_sunny_photograph_is_within_5_percent_of_brute_force(void) {
    tuss_panorama panorama;
    assert_ok(tuss_panorama_load(&watched_host, data_path("sky/noon_grass/noon_grass_1k.hdr"), &panorama));
    tuss_sky_light light = light_of(make_sky((tuss_sky_desc){panorama}));

    enum { COUNT = 64 };
    Vector normals[COUNT];
    Vector truths[COUNT] = {0};
    for (size_t i = 0; i < COUNT; i++)
        normals[i] = spread_direction(i, COUNT);
    for (size_t pixel = 0; pixel < (size_t)panorama.width * panorama.height; pixel++) {
        Vector direction = panorama_direction(panorama, pixel);
        Vector share = times(VECTOR_OF(panorama.pixels + 3 * pixel), panorama_solid_angle(panorama, pixel) / PI);
        for (size_t i = 0; i < COUNT; i++)
            if (dot(normals[i], direction) > 0)
                truths[i] = plus(truths[i], times(share, dot(normals[i], direction)));
    }
    tuss_panorama_free(&watched_host, &panorama);

    double worst[2] = {0};
    for (size_t i = 0; i < COUNT; i++) {
        Vector found = all_light_on(&light, normals[i]);
        worst[0] = fmax(worst[0], fabs(luminance(found) / luminance(truths[i]) - 1));
        worst[1] = fmax(worst[1], length(minus(found, truths[i])) / length(truths[i]));
    }
    print_message("worst error: %.1f%% in luminance, %.1f%% in colour\n", 100 * worst[0], 100 * worst[1]);
    assert_between(worst[0], 0, 0.05);
    assert_between(worst[1], 0, 0.05);
    for (size_t i = 0; i < 4000; i++) {
        Vector ambient = ambient_on(&light, spread_direction(i, 4000));
        assert_between(fmin(ambient.x, fmin(ambient.y, ambient.z)), 0, 0.3 * light.sun[1]);
    }
}

static const Vector lamp = {0.48, 0.6, 0.64};

/* The brighter becomes the sun, and the other stays in the harmonics. */
static double two_lamps(Vector direction) {
    return degrees_between(direction, vector(-0.6, 0.8, 0)) < 2 ? 900 : degrees_between(direction, lamp) < 3 ? 200 : 0;
}

static void a_second_lamp_leaves_no_negative_light_and_no_halo(void) {
    tuss_panorama panorama = paint_panorama(256, two_lamps);
    tuss_sky_light light = light_of(make_sky((tuss_sky_desc){panorama}));
    double sums[2] = {0};
    for (size_t i = 0; i < (size_t)panorama.width * panorama.height; i++)
        sums[panorama.pixels[3 * i] > 500] += panorama.pixels[3 * i] * panorama_solid_angle(panorama, i);
    assert_near(degrees_between(VECTOR_OF(light.toward_sun), vector(-0.6, 0.8, 0)), 0, 0.5);
    assert_near(light.sun[0] * PI / sums[1], 1, 0.001);
    assert_near(light.ambient[0][0] * sqrt(4 * PI) / sums[0], 1, 0.02);

    double peak = ambient_on(&light, lamp).x;
    for (size_t i = 0; i < 2000; i++)
        assert_between(ambient_on(&light, spread_direction(i, 2000)).x, 0, 1.01 * peak);
    Vector side = unit(cross(lamp, UP));
    double last = peak;
    for (int degrees = 5; degrees <= 180; degrees += 5) {
        double value =
            ambient_on(&light, plus(times(lamp, cos(degrees * DEGREE)), times(side, sin(degrees * DEGREE)))).x;
        assert_between(value, 0, last + 0.002 * peak);
        last = fmin(last, value);
    }
}

static void a_heading_turns_the_light_and_the_picture_alike(void) {
    tuss_sky_light light =
        light_of(make_sky((tuss_sky_desc){paint_panorama(256, two_lamps), .heading = (float)(PI / 2)}));
    Vector turned = vector(lamp.z, lamp.y, -lamp.x);
    assert_near(degrees_between(VECTOR_OF(light.toward_sun), vector(0, 0.8, 0.6)), 0, 0.5);
    assert_near(degrees_between(vector(light.ambient[1][0], light.ambient[2][0], light.ambient[3][0]), turned), 0, 5);
    assert_between(look_toward(turned, 1, 2).colors[0][0], 250, 255);
    assert_between(look_toward(lamp, 1, 2).colors[0][0], 0, 1);
}

static void a_day_has_no_dip_and_no_cast(void) {
    const tuss_sky_desc places[] = {{.dust = 1}, {.latitude = 0.05f, .dust = 4}, {.latitude = 1, .declination = -0.3f}};
    tuss_sky *sky = make_sky(places[0]);
    for (size_t place = 0; place < COUNT_OF(places); place++) {
        assert_ok(tuss_sky_set(sky, &places[place]));
        assert_day_has_no_dip_and_no_cast(sky);
    }
}

static void the_picture_of_a_day_has_no_dip(void) {
    tuss_sky *sky = make_sky((tuss_sky_desc){0});
    add(make_model(shape_box(1), grey_material()), stretched(vector(0, -3, 0), vector(500, 1, 500)), 1);
    tuss_view *view = make_view((tuss_view_desc){8, 8, .no_history = true});
    assert_picture_of_day_has_no_dip(sky, &view, 1);
}

static void the_sun_and_the_moon_stand_where_they_shine_from(void) {
    tuss_sky *sky = make_sky((tuss_sky_desc){.latitude = (float)(50 * DEGREE)});
    const struct {
        double hours;
        Vector toward;
    } hours[] = {{12, {0, cos(50 * DEGREE), sin(50 * DEGREE)}},
                 {8, {sin(60 * DEGREE), cos(50 * DEGREE) / 2, sin(50 * DEGREE) / 2}},
                 {24, {0, cos(50 * DEGREE), sin(50 * DEGREE)}}};
    for (size_t i = 0; i < COUNT_OF(hours); i++) {
        set_context("at %g", hours[i].hours);
        set_hours(sky, hours[i].hours);
        assert_near(degrees_between(VECTOR_OF(light_of(sky).toward_sun), hours[i].toward), 0, 0.01);
        Picture picture = look_toward(hours[i].toward, 12, 33);
        assert_between(color_at(picture, picture.size / 2).x, fmax(color_at(picture, 0).x + 0.25, 0.5), 1);
    }
}

/* Over so narrow a view the sky changes by a step or two, which would show as stripes. */
static void a_smooth_sky_has_no_bands(void) {
    make_sky((tuss_sky_desc){0});
    Picture picture = look_toward(vector(0, 0.5, -1), 1.5, 96);
    double means[12] = {0};
    for (size_t i = 0; i < picture.size; i++)
        means[i / (picture.size / 12)] += picture.colors[i][1] / ((double)picture.size / 12);
    double step = (means[11] - means[0]) / 11;
    assert_between(step, 0.05, 0.4);
    for (int i = 0; i < 11; i++)
        assert_near(means[i + 1] - means[i], step, 0.1);
}

static void haze_hides_63_percent_at_its_distance(void) {
    make_sky((tuss_sky_desc){paint_panorama(8, white_everywhere), .haze_distance = 200});
    tuss_material black = make_material((tuss_material_desc){.color = {0, 0, 0, 1}, .metallic = 1});
    add(make_model(shape_quad(), black), placed(vector(0, 0, -200), 50), 1);
    assert_near(color_at(look_toward(vector(0, 0, -1), 1, 1), 0).y + 0.04, 1 - exp(-1), 0.01);
}

/* Each band has 0.1 more of one of its functions than a white sky. */
static double gentle_change(Vector direction) {
    return 1.05 + 0.1 * direction.x + 0.1 * direction.x * direction.z;
}

static double dim_everywhere(Vector direction) {
    return 0.12 * white_everywhere(direction);
}

/* Settles on one sky, and then runs `frames` frames of another at a rate. */
static tuss_sky_light ease(double (*from)(Vector), double (*to)(Vector), double rate, int frames,
                           double *greatest_step) {
    stage_restart((StageDesc){0});
    set_time(0);
    tuss_sky *sky = make_sky((tuss_sky_desc){paint_panorama(32, from)});
    tuss_sky_light light = light_of(sky);
    assert_ok(tuss_sky_set(sky, &(tuss_sky_desc){paint_panorama(32, to)}));
    for (int frame = 1; frame <= frames; frame++) {
        double before = light.ambient[0][0];
        set_time(frame / rate);
        light = light_of(sky);
        *greatest_step = fmax(*greatest_step, fabs(light.ambient[0][0] / before - 1));
    }
    return light;
}

static void bands_ease_at_their_own_pace_at_any_frame_rate(void) {
    double step = 0;
    tuss_sky_light start = ease(white_everywhere, gentle_change, 60, 0, &step);
    tuss_sky_light settled = ease(white_everywhere, gentle_change, 0.5, 1, &step); /* a jump */
    const struct {
        int coefficient;
        double seconds;
    } bands[] = {{0, 0.1}, {1, 0.3}, {5, 1.2}};
    for (int rate = 10; rate <= 160; rate *= 4) {
        tuss_sky_light light = ease(white_everywhere, gentle_change, rate, rate * 3 / 10, &step);
        for (size_t band = 0; band < COUNT_OF(bands); band++) {
            int i = bands[band].coefficient;
            assert_near((light.ambient[i][0] - start.ambient[i][0]) / (settled.ambient[i][0] - start.ambient[i][0]),
                        1 - exp(-0.3 / bands[band].seconds), 0.01);
        }
    }
}

static void a_large_change_is_capped_at_any_frame_rate(void) {
    double steps[3] = {0};
    double at_60 = ease(dim_everywhere, white_everywhere, 60, 18, &steps[0]).ambient[0][0];
    ease(white_everywhere, dim_everywhere, 60, 18, &steps[1]);
    assert_between(steps[0], 0.05, 0.1);
    assert_between(steps[1], 0.05, 0.1);
    assert_near(ease(dim_everywhere, white_everywhere, 20, 6, &steps[2]).ambient[0][0] / at_60, 1, 0.01);
    assert_near(ease(dim_everywhere, white_everywhere, 200, 60, &steps[2]).ambient[0][0] / at_60, 1, 0.01);
}

static void a_moving_picture_eases_and_a_still_is_settled(void) {
    tuss_sky *sky = make_sky((tuss_sky_desc){paint_panorama(8, dim_everywhere)});
    add(make_model(shape_quad(), grey_material()), placed(vector(0, 0, -2), 9), 1);
    tuss_view *view = make_view((tuss_view_desc){4, 4});
    draw(view);
    double dim = color_at(take_picture(view), 0).y;
    assert_ok(tuss_sky_set(sky, &(tuss_sky_desc){paint_panorama(8, white_everywhere)}));
    verify(view); /* two frames' work, but one step */
    assert_between(color_at(take_picture(view), 0).y / dim, 1.04, 1.1);
    tuss_view_reset_history(view);
    draw(view);
    assert_near(metered_light(take_picture(view), 0), 1, 0.01);
}

static void a_sky_that_changes_in_a_pause_is_settled(void) {
    set_time(3);
    tuss_sky *sky = make_sky((tuss_sky_desc){paint_panorama(8, dim_everywhere)});
    light_of(sky);
    assert_ok(tuss_sky_set(sky, &(tuss_sky_desc){paint_panorama(8, white_everywhere)}));
    tuss_sky_light light = light_of(sky);
    assert_near(ambient_on(&light, UP).x, 1, 0.004);
}

static double bright_poles(Vector direction) {
    return 0.5 + 0.2 * direction.x + direction.y * direction.y;
}

static void band_2_is_limited_only_on_request(void) {
    tuss_sky_desc desc = {paint_panorama(32, bright_poles)};
    tuss_sky_light whole = light_of(make_sky(desc));
    assert_between(whole.ambient[7][0] / whole.ambient[1][0], 2.3, 2.7);
    stage_restart((StageDesc){0});
    desc.limits_band_2 = true;
    tuss_sky_light limited = light_of(make_sky(desc));
    assert_near(limited.ambient[7][0] / limited.ambient[1][0], 0.4, 0.001);
}

static void without_its_sky_a_renderer_is_as_before(void) {
    Picture before = look_at_ball(grey_material());
    tuss_sky *sky = make_sky((tuss_sky_desc){.clouds = 0.5f});
    assert_ptr_equal(tuss_renderer_get_sky(stage.renderer), sky);
    assert_memory_not_equal(look_toward(vector(0, 0, -1), 50, SIDE).colors, before.colors, 4 * before.size);
    tuss_sky_destroy(sky);
    assert_same_picture(look_toward(vector(0, 0, -1), 50, SIDE), before);
}

static void a_plain_renderer_takes_one_sun_and_one_colour(void) {
    stage_restart((StageDesc){.plain = true});
    set_hours(make_sky((tuss_sky_desc){.clouds = 0.5f}), 8);
    Picture picture = look_at_ball(grey_material());
    assert_memory_equal(picture.colors[0], picture.colors[picture.size - 1], 4);
    assert_true(picture.colors[pixel_at(picture, 18, 10)][0] > picture.colors[pixel_at(picture, 5, 10)][0] + 30);
}

static void bad_settings_are_refused_and_change_nothing(void) {
    tuss_sky *sky = make_sky((tuss_sky_desc){0});
    tuss_sky_light before = light_of(sky);
    const float pixel[3] = {0};
    const struct {
        tuss_sky_desc desc;
        const char *complaint;
    } cases[] = {{{{pixel, 0, 1}}, "panorama"},
                 {{{NULL, 2, 1}}, "panorama"},
                 {{.heading = NAN}, "heading"},
                 {{.exposure = 11}, "exposure"},
                 {{.latitude = 40}, "latitude"},
                 {{.dust = -1}, "dust"},
                 {{.haze_distance = -1}, "haze_distance"},
                 {{.clouds = 2}, "clouds"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(tuss_sky_set(sky, &cases[i].desc), TUSS_ERROR_ARGUMENT, cases[i].complaint);
    assert_refused(tuss_sky_set(sky, &(tuss_sky_desc){{pixel, 20000, 1}}), TUSS_ERROR_LIMIT, "20000");
    assert_refused(tuss_sky_set_time(sky, (tuss_sky_time){INFINITY}), TUSS_ERROR_ARGUMENT, "hours");
    assert_refused(tuss_sky_create(stage.renderer, NULL, &(tuss_sky *){0}), TUSS_ERROR_IN_USE, "already");
    tuss_sky_light after = light_of(sky);
    assert_near(after.ambient[2][2], before.ambient[2][2], 0);
}

static void pixels_that_are_not_numbers_do_no_harm(void) {
    const float pixels[] = {NAN, -1, INFINITY, 1, 1, 1};
    tuss_sky_light light = light_of(make_sky((tuss_sky_desc){{pixels, 2, 1}}));
    assert_between(length(all_light_on(&light, UP)), 0.1, 100);
}

static void each_allocation_may_fail(void) {
    const tuss_sky_desc desc = {paint_panorama(8, white_everywhere)};
    tuss_sky *sky = NULL;
    long turn = 1;
    for (; runs_out_at(turn, tuss_sky_create(stage.renderer, &desc, &sky)); turn++)
        assert_true(!sky && !tuss_renderer_get_sky(stage.renderer));
    assert_between(turn, 5, INFINITY);
    assert_true(runs_out_at(1, tuss_sky_set(sky, NULL)));
    tuss_sky_light light = light_of(sky);
    assert_near(ambient_on(&light, UP).x, 1, 0.004);
}

int main(int count, char **arguments) {
    (void)count;
    const GpuTest tests[] = {
        EACH_VARIANT(a_white_sky_shows_base_colours),
        ONCE(half_a_sky_gives_the_closed_form),
        ONCE(a_mirror_is_sharp_and_a_rough_metal_is_not),
        ONCE(a_sunny_photograph_is_within_5_percent_of_brute_force),
        ONCE(a_second_lamp_leaves_no_negative_light_and_no_halo),
        EACH_VARIANT(a_heading_turns_the_light_and_the_picture_alike),
        ONCE(a_day_has_no_dip_and_no_cast),
        ONCE(the_picture_of_a_day_has_no_dip),
        EACH_VARIANT(the_sun_and_the_moon_stand_where_they_shine_from),
        EACH_VARIANT(a_smooth_sky_has_no_bands),
        EACH_VARIANT(haze_hides_63_percent_at_its_distance),
        ONCE(bands_ease_at_their_own_pace_at_any_frame_rate),
        ONCE(a_large_change_is_capped_at_any_frame_rate),
        ONCE(a_moving_picture_eases_and_a_still_is_settled),
        ONCE(a_sky_that_changes_in_a_pause_is_settled),
        ONCE(band_2_is_limited_only_on_request),
        ONCE(without_its_sky_a_renderer_is_as_before),
        ONCE(a_plain_renderer_takes_one_sun_and_one_colour),
        ONCE(bad_settings_are_refused_and_change_nothing),
        ONCE(pixels_that_are_not_numbers_do_no_harm),
        ONCE(each_allocation_may_fail),
    };
    return run_gpu_tests(tests, COUNT_OF(tests), arguments);
}
