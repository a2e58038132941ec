/* Depths, ids and normals against Embree's rays through the source triangles. */
#include "support/oracle.h"

typedef enum Verdict { AGREES, ON_AN_EDGE, WRONG } Verdict;

static bool shows(Picture picture, size_t at, Hit hit, double degrees) {
    return picture.ids[at] == hit.id &&
           (hit.id == 0 || degrees_between(VECTOR_OF(picture.normals[at]), hit.normal) <= degrees);
}

static bool lies_between(double depth, double least, double most, double tolerance) {
    return depth >= least * (1 - tolerance) && depth <= most * (1 + tolerance);
}

/* Snapping moves vertices by a small share of a pixel, so a pixel that its own ray does not explain must lie among the
 * rays around it. */
static Verdict judge(const Oracle *oracle, Picture picture, uint32_t column, uint32_t row) {
    const double reach = 1.0 / 32;
    size_t at = pixel_at(picture, column, row);
    Hit own = cast(oracle, column + 0.5, row + 0.5);
    if (shows(picture, at, own, 1) && lies_between(picture.depths[at], own.depth, own.depth, 1e-4))
        return AGREES;
    double least = INFINITY;
    double most = 0;
    bool is_nearby = false;
    for (int i = 0; i <= 16; i++) {
        Hit hit =
            i == 16 ? own : cast(oracle, column + 0.5 + reach * cos(i * PI / 8), row + 0.5 + reach * sin(i * PI / 8));
        least = hit.id == picture.ids[at] ? MIN(least, hit.depth) : least;
        most = hit.id == picture.ids[at] ? MAX(most, hit.depth) : most;
        is_nearby |= shows(picture, at, hit, 15);
    }
    if (shows(picture, at, own, 1) && lies_between(picture.depths[at], least, most, 1e-4))
        return AGREES;
    if (is_nearby && lies_between(picture.depths[at], least, most, 0.01))
        return ON_AN_EDGE;
    print_error("pixel %u, %u shows id %u at %g m; its ray finds %u at %g m, %g degrees off\n", column, row,
                picture.ids[at], picture.depths[at], own.id, own.depth,
                degrees_between(VECTOR_OF(picture.normals[at]), own.normal));
    return WRONG;
}

static void compare(Oracle *oracle, double least_coverage) {
    oracle->view.lod_error = TUSS_LOD_FULL_DETAIL;
    tuss_view *view = make_view(oracle->view);
    draw(view);
    verify(view);
    Picture picture = take_picture(view);
    build_scene(oracle);
    size_t counts[WRONG + 1] = {0};
    for (uint32_t row = 0; row < picture.height && counts[WRONG] == 0; row++)
        for (uint32_t column = 0; column < picture.width; column++)
            counts[judge(oracle, picture, column, row)]++;
    rtcReleaseScene(oracle->scene);
    assert_int_equal(counts[WRONG], 0);
    assert_between((double)counts[ON_AN_EDGE] / (double)picture.size, 0, 0.005);
    assert_between(1 - (double)count_id(picture, 0) / (double)picture.size, least_coverage, 1);
}

static void set_lens(Oracle *oracle, bool is_perspective, double half_height, double near, double far) {
    double half_width = half_height * oracle->view.width / oracle->view.height;
    oracle->window = (Window){is_perspective, -half_width, half_width, -half_height, half_height, near, far};
    tuss_camera *camera = &oracle->view.camera;
    camera->projection = is_perspective ? TUSS_PROJECTION_PERSPECTIVE : TUSS_PROJECTION_ORTHOGRAPHIC;
    camera->vertical_fov = (float)(2 * atan(half_height));
    camera->height = (float)(2 * half_height);
    camera->near_plane = (float)near;
    camera->far_plane = (float)far;
}

/* Smooth, flat, two-sided and two-part models, turned, stretched, mirrored and sheared, 12 m before the camera. */
static Oracle *scatter(Vector center) {
    Oracle *oracle = SCRATCH(Oracle, 1);
    Shape shapes[] = {shape_ball(7, 0.15), shape_ball(2, 0.2), shape_quad(), shape_box(2),
                      shape_moved(shape_ball(4, 0), vector(1.5, 0.5, 0), vector(0.7, 0.7, 0.7))};
    shapes[1].normals = NULL;
    tuss_model models[4] = {make_model(shapes[0], DEFAULT_MATERIAL), make_model(shapes[1], DEFAULT_MATERIAL)};
    models[2] = make_model(shapes[2], make_material((tuss_material_desc){.two_sided = true}));
    const tuss_mesh_desc parts[] = {shape_describe(shapes[3], DEFAULT_MATERIAL),
                                    shape_describe(shapes[4], make_material((tuss_material_desc){.metallic = 1}))};
    models[3] = make_model_of(parts, 2);
    Dice dice = {7};
    for (size_t i = 0; i < 80; i++) {
        tuss_transform transform = roll_transform(&dice, 0.8);
        store_doubles(plus(center, roll_point(&dice, 5)), transform.position);
        add_pieces(oracle, models[i % 4], &shapes[i % 4], i % 4 == 3 ? 2 : 1, i % 4 == 2, transform);
    }
    oracle->view = (tuss_view_desc){.width = 117, .height = 83};
    roll_rotation(&dice, oracle->view.camera.rotation);
    store_doubles(plus(center, rotate(oracle->view.camera.rotation, vector(0, 0, 12))), oracle->view.camera.position);
    return oracle;
}

static void a_perspective_view_agrees_with_rays(void) {
    Oracle *oracle = scatter(vector(1e6, -2e5, 3e6));
    set_lens(oracle, true, 0.6, 0.1, INFINITY);
    compare(oracle, 0.25);
}

static void an_orthographic_view_agrees_with_rays(void) {
    Oracle *oracle = scatter(vector(0, 0, 0));
    set_lens(oracle, false, 6, 0, 40);
    compare(oracle, 0.25);
}

static void a_flipped_off_centre_view_agrees_with_rays(void) {
    Oracle *oracle = scatter(vector(0, 0, 0));
    oracle->window = (Window){true, 0.7, -0.3, -0.1, 0.6, 0.5, 100};
    set_window(&oracle->view.camera, oracle->window);
    compare(oracle, 0.25);
}

static void the_near_and_far_planes_cut_where_rays_end(void) {
    Oracle *oracle = scatter(vector(0, 0, 0));
    for (int is_perspective = 0; is_perspective < 2; is_perspective++) {
        set_context("%s", is_perspective ? "perspective" : "orthographic");
        set_lens(oracle, is_perspective, is_perspective ? 0.5 : 6, 10.5, 14);
        compare(oracle, 0.1);
    }
}

/* Each of the room's twelve triangles is far larger than the view, and most reach behind the eye. */
static void very_large_triangles_agree_with_rays(void) {
    Oracle *oracle = SCRATCH(Oracle, 1);
    Shape room = shape_inside_out(shape_box(1));
    add_pieces(oracle, make_model(room, DEFAULT_MATERIAL), &room, 1, false,
               stretched(vector(30, 3, -50), vector(400, 5, 900)));
    oracle->view = (tuss_view_desc){.width = 150, .height = 70};
    Dice dice = {11};
    for (int i = 0; i < 6; i++) {
        set_context("camera %d", i);
        roll_rotation(&dice, oracle->view.camera.rotation);
        set_lens(oracle, true, i % 2 ? 1.5 : 0.2, i < 4 ? 0.05 : 3, INFINITY);
        compare(oracle, i < 4 ? 1 : 0.1);
    }
}

int main(int count, char **arguments) {
    (void)count;
    const GpuTest tests[] = {
        EACH_VARIANT(a_perspective_view_agrees_with_rays),
        EACH_VARIANT(an_orthographic_view_agrees_with_rays),
        EACH_VARIANT(a_flipped_off_centre_view_agrees_with_rays),
        EACH_VARIANT(the_near_and_far_planes_cut_where_rays_end),
        EACH_VARIANT(very_large_triangles_agree_with_rays),
    };
    return run_gpu_tests(tests, COUNT_OF(tests), arguments);
}
