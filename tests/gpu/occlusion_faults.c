/* Ways in which other renderers' culling has lost pixels. */
#include "support/stage.h"

enum { HIDDEN_ID = 999 };

/* Rectangles for a slit that runs down the view, or across it. */
static tuss_transform slit_rectangle(bool runs_down, double across, double along, double breadth, double length,
                                     double depth) {
    return runs_down ? over_pixels(across, along, breadth, length, depth)
                     : over_pixels(along, across, length, breadth, depth);
}

/* Behind the slit lie bars of every pyramid level's size, each on a line of its own. */
static void sweep_slit(uint32_t width, uint32_t height, bool runs_down, const int *places, size_t place_count) {
    stage_restart((StageDesc){0});
    tuss_model quad = make_quad();
    tuss_view *view = make_view(pixel_view(width, height));
    int breadth = (int)(runs_down ? width : height);
    uint32_t length = runs_down ? height : width;
    uint32_t bar_count = MIN(length, 11);
    tuss_instance bars[11];
    tuss_instance walls[2];
    for (uint32_t i = 0; i < bar_count; i++)
        bars[i] = add(quad, (tuss_transform){0}, 1 + i);
    for (int i = 0; i < 2; i++)
        walls[i] = add_wall(quad, (tuss_transform){0});
    tuss_instance hidden = add(quad, (tuss_transform){0}, HIDDEN_ID);

    for (size_t step = 0; step < place_count; step++) {
        int slit = places[step] < 0 ? breadth + places[step] : places[step];
        set_context("%u x %u, a slit %s at %d", width, height, runs_down ? "down" : "across", slit);
        move(walls[0], slit_rectangle(runs_down, -2, -2, slit + 2, length + 4, 10));
        move(walls[1], slit_rectangle(runs_down, slit + 1, -2, breadth - slit + 1, length + 4, 10));
        move(hidden, slit_rectangle(runs_down, (slit + breadth / 2) % breadth, 0, 1, 1, 30));
        for (uint32_t i = 0; i < bar_count; i++) {
            double size = 1 << i;
            double line = length - 1 - i * (length / bar_count); // NOLINT(bugprone-integer-division): whole lines
            move(bars[i], slit_rectangle(runs_down, slit - floor(size * (i % 3) / 2.01), line, size, 1, 20));
        }
        blink(view, 1);
        Drawn drawn = verify(view);
        assert_in_range(drawn.stats.early_instances, 0, 2);
        Picture picture = take_depths_and_ids(view);
        for (uint32_t i = 0; i < bar_count; i++)
            assert_between(count_id(picture, 1 + i), slit < breadth, slit < breadth);
        if (breadth > 1)
            assert_in_range(drawn.stats.visible_instances, bar_count, bar_count + 2);
        else if (slit >= breadth)
            assert_int_equal(drawn.stats.visible_instances, 1);
    }
}

static void a_one_pixel_slit_is_seen_at_odd_sizes(void) {
    for (int runs_down = 0; runs_down < 2; runs_down++) {
        sweep_slit(1023, 577, runs_down, (int[]){511, -1}, 2);
        sweep_slit(33, 17, runs_down, (int[]){0, 1, 7, 8, 15, -3, -2, -1}, 8);
        sweep_slit(1, 1, runs_down, (int[]){0, 1, 0}, 3);
    }
}

/* Bar n is n pixels long, which takes in every 2^k - 1, 2^k and 2^k + 1. The camera rolls to try each direction. */
static void one_pixel_past_an_edge_is_seen_at_every_size(void) {
    enum { SIDE = 288, BARS = 258, EDGE = 270 };
    tuss_model quad = make_quad();
    add_wall(quad, over_pixels(-SIDE, -SIDE, SIDE + EDGE, 3 * SIDE, 10));
    for (uint32_t size = 1; size <= BARS; size++)
        add(quad, over_pixels(EDGE + 1.0 - size, 14 + size, size, 1, 20), size);
    add(quad, over_pixels(40, 40, 60, 60, 30), HIDDEN_ID);

    tuss_view *view = make_view(pixel_view(SIDE, SIDE));
    for (int step = 0; step < 8; step++) {
        set_context("step %d", step);
        tuss_camera camera = pixel_view(SIDE, SIDE).camera;
        set_rotation(camera.rotation, vector(0, 0, 1), step * PI / 2);
        camera.position[0] += step < 4 ? 0 : 3 * step - 22;
        assert_ok(tuss_view_set_camera(view, &camera));
        blink(view, 1);
        Drawn drawn = verify(view);
        assert_int_equal(drawn.stats.early_instances, 1);
        assert_int_equal(culled(drawn), 1);
        Picture picture = take_depths_and_ids(view);
        assert_int_equal(picture.size - count_id(picture, 0) - count_id(picture, WALL_ID), BARS);
    }
}

/* The footprint is an octagon, so its slanted sides are tried too: each hole shows one pixel at the rim of a ball. */
static void one_pixel_at_the_rim_of_a_ball_is_seen(void) {
    enum { SIDE = 96 };
    tuss_model quad = make_quad();
    tuss_instance ball = add(make_model(shape_ball(8, 0), DEFAULT_MATERIAL), (tuss_transform){0}, 1);
    add(quad, over_pixels(2, 2, 2, 2, 100), HIDDEN_ID);
    add_wall(quad, over_pixels(-1, -1, SIDE + 2, 48, 10));
    add_wall(quad, over_pixels(-1, 48, SIDE + 2, 50, 10));
    add_wall(quad, over_pixels(-1, 46, 49, 3, 10));
    add_wall(quad, over_pixels(49, 46, 50, 3, 10));
    tuss_view *view = make_view(pixel_view(SIDE, SIDE));
    for (int step = 0; step < 16; step++) {
        set_context("step %d", step);
        double radius = 2 + 2.3 * (step * 7 % 16);
        Vector outward = vector(cos(step * PI / 8), sin(step * PI / 8), 0);
        move(ball, placed(minus(vector(48.5, -47.5, -60), times(outward, 0.97 * radius)), radius));
        blink(view, 1);
        assert_int_equal(culled(verify(view)), 1);
        assert_int_equal(count_id(take_depths_and_ids(view), 1), 1);
    }
}

/* Steep slivers, some far longer than the view is wide, stop just short of a wall. A rasteriser that carries a depth
 * past a triangle's corners would draw them through it, but only with culling off. */
static void slivers_behind_a_wall_stay_behind_it(void) {
    Dice dice = {6};
    Shape shape = shape_triangles(600);
    for (size_t i = 0; i < shape.vertex_count; i += 3) {
        Vector first = roll_point(&dice, 1);
        Vector second = roll_point(&dice, 1);
        double breadth = roll_magnitude(&dice, 1e-6, 1e-2);
        Vector third = plus(times(plus(first, second), 0.5), roll_point(&dice, breadth));
        store_floats(vector(first.x, first.y, 0), shape.positions[i]);
        store_floats(vector(second.x, second.y, -1), shape.positions[i + 1]);
        store_floats(vector(third.x, third.y, 0), shape.positions[i + 2]);
    }
    tuss_instance slivers =
        add(make_model(shape, make_material((tuss_material_desc){.two_sided = true})), (tuss_transform){0}, 1);
    add_wall(make_quad(), placed(vector(0, 0, -10), 20));
    tuss_view_desc desc = {
        .width = 120, .height = 90, .camera = {.height = 12, .far_plane = 100}, .lod_error = TUSS_LOD_FULL_DETAIL};
    for (int i = 0; i < 6; i++) {
        set_context("case %d", i);
        double reach = 3 * pow(6, i % 3);
        desc.camera.projection = i < 3 ? TUSS_PROJECTION_PERSPECTIVE : TUSS_PROJECTION_ORTHOGRAPHIC;
        move(slivers, stretched(vector(0, 0, -10.02), vector(reach, reach, 30)));
        tuss_view *view = make_view(desc);
        draw(view);
        assert_int_equal(culled(verify(view)), 1);
    }
}

/* A blinder flies with the camera and leaves only a strip at the right, so wrongly projected bounds are hidden. */
static void fly_past(Shape shape, tuss_transform transform, size_t least_sightings) {
    stage_restart((StageDesc){0});
    tuss_model quad = make_quad();
    add(make_model(shape, make_material((tuss_material_desc){.two_sided = true})), transform, 1);
    add(quad, placed(vector(-20, 0, -100), 1), HIDDEN_ID);
    tuss_instance blinder = add_wall(quad, (tuss_transform){0});
    tuss_view *view = make_view((tuss_view_desc){.width = 40, .height = 40, .camera.vertical_fov = (float)(PI / 2)});
    size_t sightings = 0;
    for (int step = 0; step < 14; step++) {
        double z = 13.05 - 2 * step;
        set_context("z = %g", z);
        look_at(view, vector(0, 0, z), vector(0, 0, z - 1));
        move(blinder, placed(vector(-0.16, 0, z - 0.2), 0.3));
        blink(view, 0.15);
        assert_true(culled(verify(view)) >= 1 || !has_occlusion());
        sightings += count_id(take_depths_and_ids(view), 1) > 0;
    }
    assert_in_range(sightings, least_sightings, 14);
}

static void bounds_hold_across_the_camera_plane(void) {
    fly_past(shape_ball(4, 0), placed(vector(0, 0, 0), 10), 10);
    fly_past(shape_ball(4, 0), placed(vector(10.2, 0, 0), 10), 7);
    fly_past(shape_box(1), stretched(vector(1.5, 0, 0), vector(0.5, 0.5, 12)), 11);
}

/* Every part of the beam is farther from the eye than the middle of the wall, and yet its end sticks out of it. */
static void depth_is_not_confused_with_distance(void) {
    tuss_model box = make_model(shape_box(1), DEFAULT_MATERIAL);
    add_wall(make_quad(), placed(vector(0, 0, -10), 30));
    tuss_instance beam = add(box, (tuss_transform){0}, 1);
    tuss_instance ball = add(make_model(shape_ball(4, 0), DEFAULT_MATERIAL), (tuss_transform){0}, 2);
    tuss_view *view = make_view((tuss_view_desc){
        .width = 96, .height = 96, .camera.vertical_fov = (float)(110 * DEGREE), .lod_error = TUSS_LOD_FULL_DETAIL});
    for (int side = 0; side < 4; side++) {
        Vector outward = vector(cos(side * PI / 2), sin(side * PI / 2), 0);
        Vector along = unit(vector(outward.x, outward.y, -2));
        const double juts[] = {4, 0.2, -1.5};
        for (size_t i = 0; i < COUNT_OF(juts); i++) {
            set_context("side %d, jutting %g m", side, juts[i]);
            Vector crossing = plus(times(outward, 11), vector(0, 0, -10));
            tuss_transform transform = stretched(plus(crossing, times(along, 4 - juts[i])), vector(0.6, 0.6, 4));
            set_rotation(transform.rotation, cross(vector(0, 0, -1), along), atan(0.5));
            move(beam, transform);
            move(ball, placed(vector(-12 * outward.x, -12 * outward.y, MIN(juts[i], 0.4) - 11), 1));
            blink(view, 1);
            assert_int_equal(culled(verify(view)), juts[i] > 0 ? 0 : 2);
            Picture picture = take_depths_and_ids(view);
            assert_int_equal(count_id(picture, 1) > 0, juts[i] > 0);
            assert_int_equal(count_id(picture, 2) > 0, juts[i] > 0);
        }
    }
}

static void orthographic_occlusion_holds_while_zooming_and_orbiting(void) {
    enum { SIDE = 8 };
    tuss_model box = make_model(shape_box(1), DEFAULT_MATERIAL);
    for (int x = -SIDE / 2; x < SIDE / 2; x++)
        for (int z = -SIDE / 2; z < SIDE / 2; z++) {
            add(box, stretched(vector(x + 0.5, 0, z + 0.5), vector(0.5, 0.002, 0.5)), 1);
            add(box, placed(vector(x + 0.5, -0.8, z + 0.5), 0.3), HIDDEN_ID);
        }
    tuss_view_desc desc = {.width = 61, .height = 47, .camera.projection = TUSS_PROJECTION_ORTHOGRAPHIC};
    tuss_view *view = make_view(desc);
    uint64_t occluded = 0;
    for (int step = 0; step <= 30; step++) {
        set_context("step %d", step);
        desc.camera.height = (float)(12 * pow(1000, -step / 30.0));
        assert_ok(tuss_view_set(view, &desc));
        look_at(view, vector(20 * cos(0.2 * step), 25 + 10 * sin(0.3 * step), 20 * sin(0.2 * step)), vector(0, 0, 0));
        uint64_t visible = verify(view).stats.visible_instances;
        if (step % 5 == 0)
            occluded += count_in_frustum(view) - visible;
    }
    assert_between(occluded, 20, INFINITY);
}

/* Two cards at each edge: one covers the outermost pixel's centre, and one stops a tenth of a pixel short of the view.
 */
static void try_edges(Window window) {
    enum { WIDTH = 37, HEIGHT = 23 };
    const struct {
        uint32_t column, row;
        double outward_x, outward_y;
    } edges[] = {{0, 5, -1, 0}, {WIDTH - 1, 17, 1, 0}, {9, 0, 0, -1}, {30, HEIGHT - 1, 0, 1}};
    stage_restart((StageDesc){0});
    tuss_model quad = make_quad();
    tuss_view_desc desc = {.width = WIDTH, .height = HEIGHT, .camera = {.position = {3, -2, 7}}};
    set_rotation(desc.camera.rotation, vector(1, 2, 3), 0.7);
    set_window(&desc.camera, window);
    Vector half_pixel = minus(window_point(window, 0.5 / WIDTH, 0.5 / HEIGHT, 9), window_point(window, 0, 0, 9));
    Vector size = vector(fabs(half_pixel.x), fabs(half_pixel.y), 1);
    for (uint32_t i = 0; i < 2 * COUNT_OF(edges); i++) {
        double shift = i < COUNT_OF(edges) ? 0.4 : 1.1;
        double across = (edges[i % 4].column + 0.5 + shift * edges[i % 4].outward_x) / WIDTH;
        double down = (edges[i % 4].row + 0.5 + shift * edges[i % 4].outward_y) / HEIGHT;
        add(quad, before_camera(&desc.camera, window_point(window, across, down, 9), size), 1 + i);
    }
    tuss_view *view = make_view(desc);
    assert_int_equal(culled(verify(view)), COUNT_OF(edges));
    Picture picture = take_depths_and_ids(view);
    assert_int_equal(picture.size - count_id(picture, 0), COUNT_OF(edges));
    for (uint32_t i = 0; i < COUNT_OF(edges); i++) {
        size_t at = pixel_at(picture, edges[i].column, edges[i].row);
        assert_int_equal(picture.ids[at], 1 + i);
        assert_near(picture.depths[at], 9, 1e-3);
    }
}

static void the_frustum_need_not_be_symmetric(void) {
    const struct {
        const char *name;
        double left, right, bottom, top;
    } windows[] = {
        {"off-centre", -0.2, 1.1, -0.7, 0.1},     {"beside the axis", 0.5, 1.4, 0.3, 0.9},
        {"jittered", -0.79, 0.81, -0.515, 0.485}, {"flipped in x", 1.1, -0.2, -0.7, 0.1},
        {"flipped in y", -0.2, 1.1, 0.1, -0.7},   {"flipped in both", 1.1, -0.2, 0.1, -0.7},
    };
    for (size_t i = 0; i < COUNT_OF(windows); i++)
        for (int is_perspective = 0; is_perspective < 2; is_perspective++) {
            set_context("%s, %s", windows[i].name, is_perspective ? "perspective" : "orthographic");
            try_edges((Window){is_perspective, windows[i].left, windows[i].right, windows[i].bottom, windows[i].top,
                               0.5, 50});
        }
}

static Vector rightmost_vertex(Shape shape, const double matrix[16]) {
    Vector best = {-INFINITY, 0, 0};
    for (size_t i = 0; i < shape.vertex_count; i++) {
        Vector point = VECTOR_OF(matrix + 12);
        for (int axis = 0; axis < 3; axis++)
            point = plus(point, times(VECTOR_OF(matrix + 4 * axis), shape.positions[i][axis]));
        best = point.x > best.x ? point : best;
    }
    return best;
}

/* A turned child of a parent with the scale 10, 1, 1. Its tip enters the view, and then comes out from behind a wall.
 */
static void try_sheared_tip(Shape shape, double angle) {
    const double pixel = 0.02;
    const double matrix[16] = {
        10 * cos(angle), sin(angle), 0, 0, -10 * sin(angle), cos(angle), 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
    stage_restart((StageDesc){0});
    add(make_model(shape, DEFAULT_MATERIAL), tuss_transform_from_matrix(matrix), 1);
    Vector tip = rightmost_vertex(shape, matrix);
    tuss_view_desc desc = pixel_view(33, 33);
    desc.camera.height = (float)(33 * pixel);
    tuss_view *view = make_view(desc);
    for (int inside = 12; inside >= -2; inside -= 14) {
        Vector target = plus(tip, vector((16.5 - inside) * pixel, 0, 0));
        look_at(view, plus(target, vector(0, 0, 20)), target);
        assert_int_equal(culled(verify(view)), inside < 0);
        assert_int_equal(count_id(take_depths_and_ids(view), 1) > 0, inside > 0);
    }
    look_at(view, plus(tip, vector(0, 0, 20)), tip);
    add_wall(make_quad(), placed(plus(tip, vector(-2 - 12 * pixel, 0, 10)), 2));
    blink(view, 1);
    assert_int_equal(verify(view).stats.early_instances, has_occlusion() ? 1 : 2);
    assert_true(count_id(take_depths_and_ids(view), 1) > 0);
}

static void bounds_hold_under_shear(void) {
    for (int degrees = 20; degrees < 90; degrees += 25) {
        set_context("%d degrees", degrees);
        try_sheared_tip(shape_moved(shape_box(1), vector(40, 25, 0), vector(1, 1, 1)), degrees * DEGREE);
        try_sheared_tip(shape_moved(shape_ball(6, 0), vector(40, 25, 0), vector(1, 1, 1)), degrees * DEGREE);
    }
}

int main(int count, char **arguments) {
    (void)count;
    const GpuTest tests[] = {
        WITH_OCCLUSION(a_one_pixel_slit_is_seen_at_odd_sizes),
        WITH_OCCLUSION(one_pixel_past_an_edge_is_seen_at_every_size),
        WITH_OCCLUSION(one_pixel_at_the_rim_of_a_ball_is_seen),
        WITH_OCCLUSION(slivers_behind_a_wall_stay_behind_it),
        EACH_VARIANT(bounds_hold_across_the_camera_plane),
        WITH_OCCLUSION(depth_is_not_confused_with_distance),
        WITH_OCCLUSION(orthographic_occlusion_holds_while_zooming_and_orbiting),
        EACH_VARIANT(the_frustum_need_not_be_symmetric),
        EACH_VARIANT(bounds_hold_under_shear),
    };
    return run_gpu_tests(tests, COUNT_OF(tests), arguments);
}
