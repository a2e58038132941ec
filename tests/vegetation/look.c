/* Plants in the wind and in the light. */
#include "support/lineup.h"
#include "vegetation/garden.h"

enum { GROUND_ID = 3 };

static void add_ground(float red, float green, float blue) {
    tuss_transform flat = stretched(vector(0, 0, 0), vector(900, 900, 1));
    set_rotation(flat.rotation, vector(1, 0, 0), -PI / 2);
    add(make_model(shape_quad(), make_material((tuss_material_desc){{red, green, blue, 1}})), flat, GROUND_ID);
}

static void light(Vector toward_sun, float sun, float sky, float ground) {
    tuss_lighting lighting = {.sun = {sun, sun, sun}, .sky = {sky, sky, sky}, .ground = {ground, ground, ground}};
    store_floats(toward_sun, lighting.toward_sun);
    assert_ok(tuss_renderer_set_lighting(stage.renderer, &lighting));
}

/* The camera walks through levels, fades and impostors, with a wall that hides half of them. */
static void the_promise_holds_in_a_gale(void) {
    stage_restart((StageDesc){.shadows = true});
    garden_on_level(60);
    add_layer(add_species(shape_crown(200), AS_TREE), (tuss_layer_desc){.density = 0.02f, .scale = {1, 3}});
    add_layer(add_species(shape_tuft(24), AS_GRASS), (tuss_layer_desc){.density = 0.5f, .draw_distance = 40});
    add_wall(make_quad(), stretched(vector(-9, 0, -9), vector(18, 30, 1)));
    blow(300, -200, 0);
    tuss_view *view =
        make_view((tuss_view_desc){.width = 120, .height = 70, .shadows = {.cascades = 2, .distance = 30}});
    for (int frame = 0; frame < 8; frame++) {
        set_context("frame %d", frame);
        set_time(0.11 * frame);
        look_at(view, vector(0.3 * frame, 1.2 + 0.4 * frame, -0.5 * frame), vector(frame - 3, 1, -30));
        Drawn drawn = verify(view);
        assert_between(drawn.stats.visible_instances, 20, 0.4 * (double)drawn.unculled);
        assert_between(drawn.stats.shadow_instances, 5, INFINITY);
        if (has_occlusion() && frame == 1)
            assert_between(drawn.stats.visible_instances, 20, 0.8 * (double)count_in_frustum(view));
    }
}

static void wind_bends_a_plant_into_view(void) {
    garden_on_level(50);
    Shape crown = shape_crown(2000);
    float right = 0;
    float top = 0;
    for (size_t i = 0; i < crown.vertex_count; i++) {
        right = fmaxf(right, crown.positions[i][0]);
        top = fmaxf(top, crown.positions[i][1]);
    }
    place_plant(add_species(crown, AS_TREE), -20 * right, 0, 20 * top);
    assert_ok(tuss_vegetation_place(garden, &(tuss_plant){{-13, 0}, add_species(shape_tuft(3), AS_GRASS), 30, .id = 1},
                                    0, 1));
    tuss_view_desc desc = pixel_view(40, 60); /* from x = 0 */
    store_doubles(vector(20, 30, 40), desc.camera.position);
    for (int coarse = 0; coarse < 2; coarse++) {
        desc.lod_error = coarse ? 1 : TUSS_LOD_FULL_DETAIL;
        tuss_view *view = make_view(desc);
        blow(0, 0, 1);
        assert_int_equal(count_id(picture_at_time(view, 0), 0), 40 * 60);
        blow(1000, 0, 1);
        size_t tree = 0;
        for (int frame = 0; frame < 6; frame++) {
            Picture picture = picture_at_time(view, 0.7 * frame);
            assert_between(count_id(picture, 1), 5, INFINITY);
            tree += count_id(picture, PLANT_ID);
        }
        assert_between(tree, 1, INFINITY);
    }
}

/* The mean column of the darker half of the ground. */
static double shadow_column(Picture picture) {
    double sum = 0;
    double count = 0;
    for (size_t i = 0; i < picture.size; i++)
        if (picture.ids[i] == GROUND_ID && picture.colors[i][1] < 100) {
            sum += (double)(i % picture.width);
            count++;
        }
    assert_between(count, 50, INFINITY);
    return sum / count;
}

static void shadows_sway_in_gusts(void) {
    stage_restart((StageDesc){.shadows = true});
    garden_on_level(50);
    add_ground(0.8f, 0.8f, 0.8f);
    place_plant(add_species(shape_crown(200), AS_TREE), 0, 20, 30);
    light(vector(0, 1, 1), 1, 0, 0);
    tuss_view *view = make_view(view_from(96, 96, vector(0, 30, -4), vector(0, 0, -4.1)));
    double calm = shadow_column(picture_at_time(view, 0));
    assert_near(shadow_column(picture_at_time(view, 3)), calm, 0.01);
    blow(30, 0, 0);
    double least = INFINITY;
    double most = 0;
    for (int frame = 0; frame < 10; frame++) {
        double lean = shadow_column(picture_at_time(view, 0.37 * frame)) - calm;
        least = fmin(least, lean);
        most = fmax(most, lean);
    }
    assert_between(least, -0.2, 0.6 * most);
    assert_between(most, 0.7, 4);
}

static Vector normal_at(Picture picture, uint32_t row) {
    return VECTOR_OF(picture.normals[pixel_at(picture, picture.width / 2, row)]);
}

/* A blade faces +Z, and fills the rows of the view. */
static void grass_normals_lean_up_with_height(void) {
    garden_on_level(9);
    place_plant(add_species(shape_tuft(1), AS_GRASS), 0, 0, 40);
    tuss_view_desc desc = pixel_view(8, 40);
    store_doubles(vector(0, 20, 20), desc.camera.position);
    Picture picture = picture_at_time(make_view(desc), 0);
    assert_between(degrees_between(normal_at(picture, 39), vector(0, 0, 1)), 0, 3);
    assert_near(degrees_between(normal_at(picture, 30), vector(0, 0, 1)), 45, 5);
    for (uint32_t row = 0; row < 20; row++)
        assert_between(degrees_between(normal_at(picture, row), vector(0, 1, 0)), 0, 0.1);
}

static double mean_upward(Picture picture, uint32_t id) {
    double sum = 0;
    for (size_t i = 0; i < picture.size; i++)
        sum += picture.ids[i] == id ? picture.normals[i][1] : 0;
    return sum / (double)count_id(picture, id);
}

static void a_canopy_shades_the_ground_and_the_grass(void) {
    garden_on_level(50);
    add_ground(0.5f, 0.5f, 0.5f);
    uint32_t tree = add_species(shape_crown(200), AS_TREE);
    uint32_t trees = add_layer(tree, (tuss_layer_desc){.density = 0.02f, .scale = {5, 5}, .layer_mask = 2});
    add_layer(add_species(shape_tuft(6), AS_GRASS), (tuss_layer_desc){.density = 0.5f, .id = PLANT_ID});
    light(vector(0, 1, 0), 0, 1, 1);
    tuss_view_desc desc = view_from(64, 64, vector(0, 2, 0), vector(0, 0, -4));
    desc.layer_mask = 1;
    tuss_view *view = make_view(desc);
    Picture under = picture_at_time(view, 0);
    assert_ok(tuss_vegetation_paint(garden, trees, &(tuss_region){.size = {999, 999}}, 0));
    Picture open = picture_at_time(view, 0);
    assert_between(mean_color(under, GROUND_ID).y / mean_color(open, GROUND_ID).y, 0.2, 0.6);
    assert_between(mean_color(under, PLANT_ID).y / mean_color(open, PLANT_ID).y, 0.2, 0.6);
    assert_between(mean_upward(under, PLANT_ID), 0.3, mean_upward(open, PLANT_ID) - 0.08);
}

static Vector leaf_color(tuss_view *view, double side) {
    look_at(view, vector(0, 1 + side, 0), vector(0, 1, -0.01));
    return mean_color(picture_at_time(view, 0), PLANT_ID);
}

static void both_faces_of_a_leaf_get_the_same_ambient_light_and_the_sun_shines_through(void) {
    garden_on_level(9);
    place_plant(add_species(shape_cap(), AS_TREE), 0, 0, 0);
    tuss_view *view = make_view((tuss_view_desc){32, 32, .lod_error = TUSS_LOD_FULL_DETAIL});
    light(vector(0, 1, 0), 0, 1, 0.1f);
    assert_near(leaf_color(view, -0.8).y / leaf_color(view, 0.8).y, 1, 0.01);
    light(vector(0.5, 1, 0), 0.7f, 0, 0);
    assert_between(leaf_color(view, -0.8).y / leaf_color(view, 0.8).y, 0.4, 2);

    assert_ok(tuss_vegetation_clear(garden, &(tuss_region){.size = {9, 9}}));
    place_plant(add_species(shape_cap(), (tuss_species_desc){.opacity = 1}), 0, 0, 0);
    assert_between(leaf_color(view, -0.8).y / leaf_color(view, 0.8).y, 0, 0.02);
}

static void a_crown_is_darker_within(void) {
    stage_restart((StageDesc){.plain = true}); /* it has no canopy, and the same light from all sides */
    garden_on_level(9);
    Shape dense = shape_crown(600);
    for (size_t i = 0; i < dense.vertex_count; i += 4) /* leaves grow from their first corner to three times the size */
        for (size_t corner = i + 1; corner < i + 4; corner++)
            for (int axis = 0; axis < 3; axis++)
                dense.positions[corner][axis] += 2 * (dense.positions[corner][axis] - dense.positions[i][axis]);
    place_plant(add_species(dense, AS_TREE), 0, 0, 0);
    light(vector(0, 1, 0), 0, 1, 1);
    tuss_view *view = make_view((tuss_view_desc){48, 48, .lod_error = TUSS_LOD_FULL_DETAIL});
    look_at(view, vector(0, 5, 0), vector(0, 2, -0.01));
    double above = mean_color(picture_at_time(view, 0), PLANT_ID).y;
    look_at(view, vector(0, -1, 0), vector(0, 2, -0.01));
    assert_between(mean_color(picture_at_time(view, 0), PLANT_ID).y / above, 0.3, 0.8);
}

/* A narrow view from the side looks at ever farther grass, by moving its near plane. */
static void far_grass_thins_away_and_takes_the_grounds_colour(void) {
    enum { STEPS = 10 };
    tuss_vegetation_desc land = {NULL, {-200, -200}, {200, 200}, .ground_color = {0.5f, 0.3f, 0.2f}};
    assert_ok(tuss_vegetation_create(stage.renderer, &land, &garden));
    add_ground(0.5f, 0.3f, 0.2f);
    add_layer(add_species(shape_tuft(6), AS_GRASS),
              (tuss_layer_desc){.density = 0.2f, .draw_distance = 100, .id = PLANT_ID});
    tuss_view *view = make_view((tuss_view_desc){0});
    double shares[STEPS + 1];
    double misses[STEPS + 1] = {0};
    for (int step = 1; step <= STEPS; step++) {
        tuss_view_desc desc = view_from(128, 128, vector(0, 8, 0), vector(0, 0.4, -10.0 * step));
        desc.camera.vertical_fov = 0.25f;
        desc.camera.near_plane = 10.0f * (float)step;
        desc.camera.far_plane = desc.camera.near_plane + 10;
        desc.no_history = true;
        assert_ok(tuss_view_set(view, &desc));
        Picture picture = picture_at_time(view, 0);
        shares[step] = (double)count_id(picture, PLANT_ID) / (double)picture.size;
        if (shares[step] > 0)
            misses[step] = color_miss(mean_color(picture, PLANT_ID), mean_color(picture, GROUND_ID));
    }
    assert_true(shares[STEPS] == 0 && shares[8] > 0);
    for (int step = 5; step < 9; step++)
        assert_between(shares[step] / shares[step - 1], 0.1, 1);
    assert_between(misses[1], 0.5, 1.5);
    assert_between(misses[8], 0, 0.05);
}

/* An impostor looks its shadow up behind its card or in front of it, where no depth says so. */
static void culling_casters_changes_no_impostors_colour(void) {
    stage_restart((StageDesc){.shadows = true});
    garden_on_level(9);
    place_plant(add_species(shape_crown(600), AS_TREE), 0, 0, 0);
    light(vector(1, 0.6, 0.2), 1, 0.1f, 0.1f);
    Picture pictures[2];
    for (int i = 0; i < 2; i++) {
        tuss_view *view = make_view((tuss_view_desc){.width = 48,
                                                     .height = 48,
                                                     .shadows = {.cascades = 1, .size = 1024, .distance = 6},
                                                     .culling = i == 0 ? TUSS_CULLING_FULL : TUSS_CULLING_FRUSTUM});
        look_at(view, vector(0, 2, 5), vector(0, 2, 0));
        tuss_frame_stats stats = draw(view);
        assert_int_equal(stats.triangles, 2);
        pictures[i] = take_picture(view);
    }
    assert_between(count_id(pictures[0], PLANT_ID), 30, INFINITY);
    assert_same_picture(pictures[0], pictures[1]);
}

/* One plant is small enough to be lit as a whole on clusters, and the other is not. */
static void plants_under_a_roof_get_the_probes_light(void) {
    garden_on_level(40);
    add_ground(0, 0, 0);
    add(make_model(shape_box(1), make_material((tuss_material_desc){{0, 0, 0, 1}})),
        stretched(vector(-20, 14, 0), vector(15, 0.2, 15)), 1);
    light(vector(0, 1, 0), 0, 1, 0);
    uint32_t cap = add_species(shape_cap(), AS_TREE);
    tuss_probes *probes;
    assert_ok(tuss_probes_create(
        stage.renderer,
        &(tuss_probes_desc){{{-30, 0, -10}, {-10, 0, 10}}, 5, .layers = 1, .is_level = true, .directions = 64},
        &probes));
    tuss_view *view = make_view((tuss_view_desc){32, 32, .lod_error = TUSS_LOD_FULL_DETAIL});
    for (int height = 1; height <= 4; height += 3) {
        set_context("%d m high", height);
        double greens[2];
        for (int i = 0; i < 2; i++) {
            assert_ok(tuss_vegetation_clear(garden, &(tuss_region){.size = {80, 80}}));
            place_plant(cap, 40.0 * i - 20, 0, (float)height);
            look_at(view, vector(40.0 * i - 20, 2.0 * height, 0), vector(40.0 * i - 20, 0, -0.01));
            greens[i] = mean_color(picture_at_time(view, 0), PLANT_ID).y;
        }
        /* The roof leaves a level face 0.36 of its light, and a leaf's normal leans toward the open horizon. */
        assert_between(greens[0] / greens[1], 0.33, 0.5);
    }
}

int main(int count, char **arguments) {
    (void)count;
    const GpuTest tests[] = {
        EACH_VARIANT(the_promise_holds_in_a_gale),
        EACH_VARIANT(wind_bends_a_plant_into_view),
        EACH_VARIANT(shadows_sway_in_gusts),
        EACH_VARIANT(grass_normals_lean_up_with_height),
        EACH_VARIANT(a_canopy_shades_the_ground_and_the_grass),
        EACH_VARIANT(both_faces_of_a_leaf_get_the_same_ambient_light_and_the_sun_shines_through),
        EACH_VARIANT(culling_casters_changes_no_impostors_colour),
        EACH_VARIANT(plants_under_a_roof_get_the_probes_light),
        ONCE(a_crown_is_darker_within),
        ONCE(far_grass_thins_away_and_takes_the_grounds_colour),
    };
    return run_gpu_tests(tests, COUNT_OF(tests), arguments);
}
