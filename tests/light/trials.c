#include "light/trials.h"

enum { LINE = 240, METER_LAYER = 2, METER_ID = 501 };

#define PICTURE_STEP 0.014 /* a little over that of 8 bits */

void assert_day_has_no_dip_and_no_cast(tuss_sky *sky) {
    double darkest[2] = {INFINITY, INFINITY};
    for (int minutes = 0; minutes <= 720; minutes += minutes < 180 ? 20 : 4) {
        set_context("%d minutes after noon", minutes);
        set_time(-minutes);
        set_hours(sky, 12 + minutes / 60.0);
        tuss_sky_light light = light_of(sky);
        Vector level = all_light_on(&light, UP);
        double all_around =
            luminance(plus(times(VECTOR_OF(light.ambient[0]), 1 / sqrt(4 * PI)), times(VECTOR_OF(light.sun), 0.25)));
        assert_between(luminance(level), 0.1, 1.02 * darkest[0]);
        assert_between(all_around, 0.04, 1.05 * darkest[1]);
        darkest[0] = fmin(darkest[0], luminance(level));
        darkest[1] = fmin(darkest[1], all_around);
        assert_near(level.y / sqrt(level.x * level.z), 1, 0.07);
        assert_between(level.z / level.x, 0.7, 3);
    }
}

void assert_picture_of_day_has_no_dip(tuss_sky *sky, tuss_view *const *views, size_t count) {
    double darkest = INFINITY;
    for (int minutes = 0; minutes <= 720; minutes += 15) {
        set_context("%d minutes before noon", minutes);
        set_hours(sky, 12 - minutes / 60.0);
        draw_views(views, count);
        double sum = 0;
        for (size_t view = 0; view < count; view++) {
            Picture picture = take_picture(views[view]);
            for (size_t i = 0; i < picture.size; i++)
                sum += luminance(color_at(picture, i)) / (double)(picture.size * count);
        }
        assert_between(sum, 0.03, 1.04 * darkest);
        darkest = fmin(darkest, sum);
    }
}

static double ground_at(const tuss_terrain *terrain, double x, double z) {
    tuss_ground ground = {0};
    assert_true(!terrain || tuss_terrain_get_ground(terrain, x, z, &ground));
    return ground.position[1];
}

/* The heights at a terrain's samples: a function's, or without one its own. */
static tuss_terrain_desc sample_terrain(const tuss_terrain *terrain, double (*height)(double x, double z)) {
    tuss_terrain_info info = {2, 2, {128, 128}, {-64, 0, -64}};
    info = terrain ? tuss_terrain_get_info(terrain) : info;
    float *values = SCRATCH(float, (size_t)info.width *info.height);
    for (uint32_t row = 0; row < info.height; row++)
        for (uint32_t column = 0; column < info.width; column++) {
            double x = info.bounds_min[0] + column * info.spacing[0];
            double z = info.bounds_min[2] + row * info.spacing[1];
            values[row * info.width + column] = (float)(height ? height(x, z) : ground_at(terrain, x, z));
        }
    return (tuss_terrain_desc){{values, TUSS_HEIGHT_FLOAT, info.width, info.height},
                               {info.bounds_min[0], 0, info.bounds_min[2]},
                               {info.spacing[0], info.spacing[1]}};
}

static void reshape(tuss_terrain *terrain, double (*height)(double x, double z)) {
    tuss_heights heights = sample_terrain(terrain, height).heights;
    assert_ok(tuss_terrain_edit(terrain, 0, 0, &heights));
}

/* Seen from above, on what is on the meters' layer. */
static void meter_row(Vector middle, uint32_t count, double pixel, double *values) {
    tuss_view_desc desc = meter_view(middle, UP, count, pixel);
    desc.layer_mask = METER_LAYER;
    tuss_view *view = make_view(desc);
    draw(view);
    Picture picture = take_picture(view);
    for (size_t i = 0; i < count; i++) {
        assert_int_equal(picture.ids[i], METER_ID);
        values[i] = metered_light(picture, i);
    }
}

/* Along +X at z = 1, on a grey copy of the ground. Returns the greatest difference between neighbours. */
static double meter_line(const tuss_terrain *terrain, double middle, double pixel, double values[LINE]) {
    tuss_terrain_desc desc = sample_terrain(terrain, NULL);
    desc.layers = &(tuss_terrain_layer){.color = {GREY, GREY, GREY}};
    desc.layer_count = 1;
    desc.id = METER_ID;
    desc.layer_mask = METER_LAYER;
    tuss_terrain *copy;
    assert_ok(tuss_terrain_create(stage.renderer, &desc, &copy));
    meter_row(vector(middle, 30, 1), LINE, pixel, values);
    tuss_terrain_destroy(copy);
    double greatest = 0;
    for (size_t i = 1; i < LINE; i++)
        greatest = fmax(greatest, fabs(values[i] - values[i - 1]));
    return greatest;
}

static double sky_share_at(const tuss_probes *probes, Vector point) {
    return matte_light(sample_at(probes, point).sky, 1, UP);
}

tuss_instance add_wall_beside_line(void) {
    return add(make_model(shape_box(1), grey_material()), stretched(vector(-14, 10, 0), vector(1, 15, 40)), WALL_ID);
}

void assert_line_has_no_step(const tuss_terrain *terrain, const tuss_probes *probes, double ends[2]) {
    double values[LINE];
    assert_between(meter_line(terrain, 3, 0.125, values), 0, PICTURE_STEP);
    ends[0] = values[0];
    ends[1] = values[LINE - 1];

    double last = sky_share_at(probes, vector(-12, ground_at(terrain, -12, 1), 1));
    for (int centimetres = -1200; centimetres < 800; centimetres++) {
        double x = centimetres / 100.0;
        set_context("at %g m", x);
        tuss_probe_sample sample = sample_at(probes, vector(x, ground_at(terrain, x, 1), 1));
        double sum = sample.darkness;
        for (uint32_t i = 0; i < sample.count; i++)
            sum += sample.weights[i];
        assert_near(sum, 1, 1e-5);
        assert_near(sample.share, 1, 0);
        assert_near(matte_light(sample.sky, 1, UP), last, 4e-4);
        last = matte_light(sample.sky, 1, UP);
    }
}

static double slope(double x, double z) {
    return tan(30 * DEGREE) * (0.8 * x + 0.6 * z);
}

void assert_slope_has_no_bands(tuss_terrain *terrain) {
    set_context("on a slope");
    reshape(terrain, slope);
    for (uint32_t layers = 1; layers <= 3; layers += 2) {
        tuss_probes *probes = make_probes((tuss_probes_desc){square_around(16), .terrain = terrain, .layers = layers});
        tuss_probe first = probe_at(probes, 0);
        assert_near(first.position[1], slope(first.position[0], first.position[2]) + 1.2, 0.01);
        double values[LINE];
        meter_line(terrain, 0, 0.1, values);
        for (size_t i = 0; i < LINE; i++) {
            double x = 0.1 * (double)i - 12;
            assert_near(values[i], values[0], 0.013);
            assert_near(sky_share_at(probes, vector(x, slope(x, 1), 1)), (1 + cos(30 * DEGREE)) / 2, 0.015);
        }
        tuss_probes_destroy(probes);
    }
}

static double cliff(double x, double z) {
    (void)z;
    return x > 0 ? 0 : 20;
}

/* The face is one cell of the terrain wide. */
void assert_cliff_edge_has_no_jump(tuss_terrain *terrain) {
    set_context("at a cliff");
    reshape(terrain, cliff);
    double foot = tuss_terrain_get_info(terrain).spacing[0];
    tuss_probes *probes = make_probes((tuss_probes_desc){{{-17, 0, -8}, {23, 0, 8}}, .terrain = terrain});
    double values[LINE];
    assert_between(meter_line(terrain, -7.5, 0.05, values), 0, PICTURE_STEP);
    assert_near(values[0], 1, 0.03);
    assert_near(values[LINE - 1], 1, foot > 1 ? 0.1 : 0.03); /* probes stand on a wide face, and see less sky */
    assert_between(meter_line(terrain, 2 * foot + 6.5, 0.05, values), 0, PICTURE_STEP);
    assert_between(sky_share_at(probes, vector(foot + 1.5, 0, 1)), 0.5, 0.7 + 0.5 * sin(atan2(foot - 1, 20)));

    /* From the top, over the edge and down the face, a centimetre at a time. */
    double last = 1;
    for (int step = -300; step < 2000; step++) {
        set_context("step %d", step);
        double fallen = fmax(step, 0) / 100.0;
        tuss_probe_sample sample =
            sample_at(probes, vector(step < 0 ? step / 100.0 : foot * fallen / 20, 20 - fallen, 1));
        double light = 1 + sample.share * (matte_light(sample.sky, 1, UP) - 1);
        assert_near(light, last, 0.01);
        last = light;
        assert_between(last, 0.4, 1.02);
    }
    tuss_probes_destroy(probes);
}

static Picture look_at_crown(void) {
    tuss_view *view = make_view((tuss_view_desc){32, 32});
    look_at(view, vector(0, 9, 12), vector(0, 6, 0));
    verify(view);
    return take_picture(view);
}

static double light_on_shrub(const tuss_terrain *terrain, double x) {
    Vector middle = vector(x, ground_at(terrain, x, 0) + 0.3, 0);
    tuss_instance shrub = add(make_model(shape_box(1), grey_material()), placed(middle, 0.3), METER_ID);
    assert_ok(tuss_instance_set_traits(stage.scene, &shrub, &(tuss_traits){.layers = METER_LAYER}, 0, 1));
    double light;
    meter_row(plus(middle, vector(0, 0.3, 0)), 1, 0.01, &light);
    take_away(shrub);
    return light;
}

void assert_tree_shades_shrub_and_has_no_blotch(const tuss_terrain *terrain) {
    set_context("at a tree");
    Picture before = look_at_crown();
    tuss_probes *probes = make_probes((tuss_probes_desc){square_around(16), .terrain = terrain, .layers = 3});
    for (uint32_t i = 0; i < tuss_probes_get_info(probes).count; i++) /* a terrain hides a little of the sky itself */
        assert_near(matte_light(probe_at(probes, i).sky, 1, UP), 1, terrain ? 0.02 : 0.001);

    /* The ground's bounce is darker than the white below the horizon, and that is all that changes. It is all that the
     * underside of a bough gets, and in the meadow it is dark. */
    Picture after = look_at_crown();
    assert_between(count_id(after, TREE_ID), 150, 900);
    size_t darker = 0;
    for (size_t i = 0; i < after.size; i++)
        if (after.ids[i] == TREE_ID && (!terrain || after.normals[i][1] > 0)) {
            assert_between(metered_light(after, i) / metered_light(before, i), 0.45, 1.03);
            darker += after.colors[i][1] < before.colors[i][1];
        }
    assert_between(darker, terrain ? 50 : 100, INFINITY);
    assert_between(light_on_shrub(terrain, 0) / light_on_shrub(terrain, 14), 0.2, 0.85);
    tuss_probes_destroy(probes);
}
