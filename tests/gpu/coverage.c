/* Closed meshes show no background, and cluster culling loses nothing. */
#include "support/scenery.h"

/* From inside, any crack anywhere in the view shows. The room is long and the eye near one end, so that the cut mixes
 * many levels. */
static void no_background_shows_from_inside_a_closed_mesh(void) {
    const float errors[] = {TUSS_LOD_FULL_DETAIL, 0.3f, 1, 3, 10, 40};
    Shape shape = shape_inside_out(shape_moved(shape_ball(32, 0.1), vector(0, 0, 0), vector(1, 1, 12)));
    tuss_instance room = add(make_model(shape, DEFAULT_MATERIAL), (tuss_transform){0}, 1);
    tuss_view_desc desc = {.width = 131, .height = 97, .camera = {.vertical_fov = 1, .near_plane = 0.2f}};
    tuss_view *view = make_view(desc);
    Dice dice = {1};
    size_t mixed_cuts = 0;
    for (size_t i = 0; i < 2 * COUNT_OF(errors); i++) {
        set_context("frame %zu", i);
        tuss_transform transform = roll_transform(&dice, 10);
        move(room, transform);
        desc.lod_error = errors[i / 2];
        assert_ok(tuss_view_set(view, &desc));
        Vector eye = transform_point(&transform, plus(vector(0, 0, 8), roll_point(&dice, 0.2)));
        look_at(view, eye, transform_point(&transform, roll_point(&dice, 1)));
        verify(view);
        assert_int_equal(count_id(take_depths_and_ids(view), 0), 0);
        double share = (double)count_triangles(tuss_view_get(view)) / ((double)shape.index_count / 3);
        mixed_cuts += share > 0.02 && share < 0.9;
    }
    assert_true(mixed_cuts >= 5 || stage.variant->path == TUSS_PATH_LISTS);
}

/* The two halves have a material each, so the seam between parts is tried as well. */
static tuss_model make_two_part_ball(Shape shape) {
    tuss_mesh_desc halves[2] = {shape_describe(shape, DEFAULT_MATERIAL),
                                shape_describe(shape, make_material((tuss_material_desc){.metallic = 1}))};
    halves[0].index_count = halves[1].index_count = shape.index_count / 2;
    halves[1].indices += shape.index_count / 2;
    return make_model_of(halves, 2);
}

static void no_background_shows_through_a_closed_mesh_at_any_cut(void) {
    enum { SIDE = 120, RADIUS = 56, CUTS = 9 };
    tuss_instance ball = add(make_two_part_ball(shape_ball(24, 0.08)), (tuss_transform){0}, 1);
    tuss_view_desc desc = pixel_view(SIDE, SIDE);
    desc.fade_seconds = -1; /* so that each frame shows the cut that it asks for */
    tuss_view *view = make_view(desc);
    Dice dice = {2};
    uint64_t triangles[CUTS];
    for (size_t i = 0; i < CUTS; i++) {
        desc.lod_error = i == 0 ? TUSS_LOD_FULL_DETAIL : 0.03f * (float)(1 << i);
        set_context("an error of %g pixels", desc.lod_error);
        tuss_transform transform = placed(vector(SIDE / 2.0, SIDE / -2.0, -64), i % 2 ? -RADIUS : RADIUS);
        roll_rotation(&dice, transform.rotation);
        move(ball, transform);
        assert_ok(tuss_view_set(view, &desc));
        triangles[i] = verify(view).stats.triangles;
        Picture picture = take_depths_and_ids(view);
        for (uint32_t row = 0; row < SIDE; row++)
            for (uint32_t column = 0; column < SIDE; column++)
                if (hypot(column - 59.5, row - 59.5) < 0.9 * RADIUS - 2 * MAX(desc.lod_error, 0))
                    assert_between(picture.depths[pixel_at(picture, column, row)], 1, 64);
    }
    assert_between(triangles[CUTS - 1], 4, (double)triangles[0] / 8);
}

/* Every edge runs through pixel centres. Each pixel belongs to one square, whichever is drawn in front. */
static void an_edge_through_pixel_centres_belongs_to_one_side(void) {
    enum { SQUARES = 5 };
    tuss_model quad = make_quad();
    for (uint32_t side = 2; side <= 18; side += 16) {
        tuss_instance instances[SQUARES * SQUARES];
        for (uint32_t i = 0; i < SQUARES * SQUARES; i++) {
            uint32_t row = i / SQUARES;
            instances[i] =
                add(quad, over_pixels(1.5 + i % SQUARES * side, 1.5 + row * side, side, side, 10 + i * 7 % 11), 1 + i);
        }
        tuss_view *view = make_view(pixel_view(128, 128));
        verify(view);
        Picture picture = take_depths_and_ids(view);
        for (uint32_t i = 0; i < SQUARES * SQUARES; i++)
            assert_int_equal(count_id(picture, 1 + i), side * side);
        assert_ok(tuss_instance_remove(stage.scene, instances, COUNT_OF(instances)));
    }
}

/* A wall slides over one large instance, so its clusters are hidden and revealed while it stays visible. */
static void clusters_are_culled_and_come_back(void) {
    Shape shape = shape_ball(24, 0.1);
    add(make_model(shape, DEFAULT_MATERIAL), placed(vector(40, -40, -60), 38), 1);
    tuss_instance wall = add_wall(make_quad(), over_pixels(-100, 0, 1, 1, 5));
    tuss_view *view = make_view(pixel_view(80, 80));
    const double edges[] = {0, 0, 72, 72, 72, 30, 0, 60};
    uint64_t triangles[COUNT_OF(edges)];
    for (size_t i = 0; i < COUNT_OF(edges); i++) {
        set_context("frame %zu", i);
        move(wall, over_pixels(edges[i] - 90, -1, 90, 82, 5));
        triangles[i] = verify(view).stats.triangles;
    }
    if (stage.variant->path == TUSS_PATH_CLUSTERS) {
        assert_between(triangles[1], 1, 0.95 * (double)shape.index_count / 3); /* some face away */
        assert_between(triangles[4], 1, 0.6 * (double)triangles[1]);
    }
}

/* The split between the rasterisers may change the speed and nothing else. */
static void all_rasterisers_give_the_same_bits(void) {
    Picture first = {0};
    for (const Variant *variant = variants; variant < variants + variant_count; variant++) {
        if (variant->path != TUSS_PATH_CLUSTERS || !variant_runs(variant))
            continue;
        set_context("%s", variant->name);
        stage_restart((StageDesc){.variant = variant});
        add_clutter(vector(0, 0, 0), 150);
        tuss_view *view = make_view(clutter_view(vector(0, 0, -9), 150, 110));
        draw(view);
        Picture picture = take_depths_and_ids(view);
        first = first.size ? first : picture;
        assert_same_picture(picture, first);
    }
    if (first.size == 0)
        skip();
}

int main(int count, char **arguments) {
    (void)count;
    const GpuTest tests[] = {
        EACH_VARIANT(no_background_shows_from_inside_a_closed_mesh),
        EACH_VARIANT(no_background_shows_through_a_closed_mesh_at_any_cut),
        EACH_VARIANT(an_edge_through_pixel_centres_belongs_to_one_side),
        EACH_VARIANT(clusters_are_culled_and_come_back),
        ONCE(all_rasterisers_give_the_same_bits),
    };
    return run_gpu_tests(tests, COUNT_OF(tests), arguments);
}
