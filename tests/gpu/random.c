/* Seeded scenes, cameras, sizes, flags and edits, each frame held to the promise.
 *
 *     TUSSOCK_TEST_SEEDS  N for the seeds 1 to N, or FIRST:LAST */
#include "support/stage.h"

#include <stdlib.h>

enum { DEFAULT_SEEDS = 3, FRAMES = 8, MODELS = 5, INSTANCES = 160, VIEWS = 3 };

typedef enum Theme { ORDINARY, SLIVERS, COPLANAR, EXTREME_SCALES } Theme;

typedef struct World {
    Theme theme;
    Dice dice;
    Vector center;
    double size;    /* instances lie within this of the centre */
    float plane[4]; /* the rotation of the plane through the centre that COPLANAR keeps to */
    tuss_model models[MODELS];
    tuss_instance instances[INSTANCES];
    tuss_view *views[VIEWS];
    size_t view_count;
} World;

static Shape roll_triangles(World *world) {
    Dice *dice = &world->dice;
    Shape shape = shape_triangles(1 + roll_below(dice, 30));
    for (size_t i = 0; i < shape.vertex_count; i += 3) {
        Vector first = roll_point(dice, 1);
        Vector second = roll_point(dice, 1);
        Vector between = plus(first, times(minus(second, first), roll(dice, 0, 1)));
        double breadth = world->theme == SLIVERS ? roll_magnitude(dice, 1e-6, 0.03) : 1;
        store_floats(first, shape.positions[i]);
        store_floats(second, shape.positions[i + 1]);
        store_floats(plus(between, roll_point(dice, breadth)), shape.positions[i + 2]);
    }
    return shape;
}

static tuss_material roll_material(Dice *dice) {
    static const uint8_t holes[] = {255, 255, 255, 255, 9, 9, 9, 0, 9, 9, 9, 0, 255, 255, 255, 255};
    tuss_material_desc desc = {.two_sided = roll_chance(dice, 0.5)};
    if (roll_chance(dice, 0.25)) {
        desc.alpha = TUSS_ALPHA_MASK;
        desc.maps[TUSS_MAP_COLOR].texture = make_texture((tuss_texture_desc){holes, 2, 2});
    }
    return make_material(desc);
}

static void roll_models(World *world) {
    Dice *dice = &world->dice;
    Shape shapes[MODELS] = {shape_box(1), shape_quad()};
    shapes[2] = shape_ball(2 + roll_below(dice, 6), 0.2);
    shapes[3] = roll_triangles(world);
    shapes[4] = shape_moved(roll_triangles(world), vector(3, -2, 1), vector(1, 1, 1));
    world->models[0] = make_model(shapes[0], DEFAULT_MATERIAL);
    for (size_t i = 1; i < MODELS; i++) {
        tuss_mesh_desc meshes[2];
        meshes[0] = shape_describe(shapes[i], roll_material(dice));
        meshes[1] = shape_describe(shapes[i - 1], roll_material(dice));
        world->models[i] = make_model_of(meshes, i == MODELS - 1 ? 2 : 1);
    }
}

static tuss_transform roll_in_plane(World *world, bool is_large) {
    Dice *dice = &world->dice;
    Vector place = roll_point(dice, world->size);
    double closeness = roll_magnitude(dice, 1e-8, is_large ? 1e-5 : 0.1);
    double size = world->size * (is_large ? 1 : roll_magnitude(dice, 0.005, 0.3));
    place.z *= closeness;
    tuss_transform transform =
        stretched(plus(world->center, rotate(world->plane, place)), vector(size, size, size * closeness));
    for (int i = 0; i < 4; i++)
        transform.rotation[i] = world->plane[i] + (float)roll(dice, -closeness, closeness);
    return transform;
}

/* The first few are large, to hide the rest. */
static tuss_transform roll_place(World *world, size_t index) {
    Dice *dice = &world->dice;
    if (world->theme == COPLANAR)
        return roll_in_plane(world, index < 6);
    double size = index < 6 ? 0.35 : roll_chance(dice, 0.3) ? roll_magnitude(dice, 0.005, 0.05) : roll(dice, 0.05, 0.2);
    tuss_transform transform = roll_transform(dice, world->size * size);
    store_doubles(plus(world->center, roll_point(dice, world->size)), transform.position);
    if (world->theme == SLIVERS && index >= 6)
        transform.scale[index % 3] *= (float)roll_magnitude(dice, 1e-5, 1);
    for (int i = 0; world->theme == EXTREME_SCALES && index >= 6 && i < 3; i++) {
        if (roll_chance(dice, 0.3))
            transform.scale[i] *= (float)roll_magnitude(dice, 1e-9, 1);
        else if (roll_chance(dice, 0.02))
            transform.scale[i] *= (float)roll_magnitude(dice, 1, 1e6);
        else if (roll_chance(dice, 0.02))
            transform.scale[i] = 0;
    }
    return transform;
}

static void roll_instance(World *world, size_t index) {
    Dice *dice = &world->dice;
    uint32_t flags = roll_chance(dice, 0.08) ? roll_below(dice, 16) : 0;
    size_t model = index < 6 ? 0 : roll_below(dice, world->theme == COPLANAR ? 2 : MODELS);
    world->instances[index] = add_flagged(world->models[model], roll_place(world, index), 0, flags);
}

static void roll_projection(Dice *dice, double size, tuss_camera *camera) {
    bool is_perspective = roll_chance(dice, 0.7);
    double near = size * (is_perspective ? roll_magnitude(dice, 1e-4, 0.5) : roll(dice, -2, 0.5));
    double far = size * roll_magnitude(dice, 2, 100);
    double span = is_perspective ? roll_magnitude(dice, 0.1, 2) : size * roll_magnitude(dice, 0.1, 1.5);
    camera->projection = is_perspective ? TUSS_PROJECTION_PERSPECTIVE : TUSS_PROJECTION_ORTHOGRAPHIC;
    camera->vertical_fov = (float)(2 * atan(span));
    camera->height = (float)(2 * span);
    camera->near_plane = (float)near;
    camera->far_plane = is_perspective && roll_chance(dice, 0.5) ? 0 : (float)far;
    if (roll_chance(dice, 0.7))
        return;
    Vector shift = roll_point(dice, span);
    double across = roll_chance(dice, 0.3) ? -span : span;
    double up = roll_chance(dice, 0.3) ? -span : 0.7 * span;
    set_window(camera,
               (Window){is_perspective, shift.x - across, shift.x + across, shift.y - up, shift.y + up, near, far});
    if (roll_chance(dice, 0.5)) { /* a skewed picture and a slanted near plane */
        camera->clip_from_view[4] = camera->clip_from_view[0] * (float)roll(dice, -0.5, 0.5);
        camera->clip_from_view[2] = camera->clip_from_view[10] * (float)roll(dice, -0.3, 0.3);
    }
}

static tuss_view_desc roll_view(World *world) {
    Dice *dice = &world->dice;
    tuss_view_desc desc = {0};
    desc.width = (uint32_t)roll_magnitude(dice, roll_chance(dice, 0.15) ? 1 : 80, 200);
    desc.height = (uint32_t)roll_magnitude(dice, roll_chance(dice, 0.15) ? 1 : 60, 140);
    desc.culling = roll_chance(dice, 0.9) ? TUSS_CULLING_FULL : TUSS_CULLING_FRUSTUM;
    desc.lod_error = roll_chance(dice, 0.3) ? TUSS_LOD_FULL_DETAIL : (float)roll_magnitude(dice, 0.2, 8);
    desc.no_history = roll_chance(dice, 0.2);
    desc.casters_only = roll_chance(dice, 0.1);
    roll_projection(dice, world->size, &desc.camera);
    double eye[3];
    double target[3];
    store_doubles(plus(world->center, roll_point(dice, 2 * world->size)), eye);
    store_doubles(plus(world->center, roll_point(dice, 0.5 * world->size)), target);
    tuss_camera_look_at(&desc.camera, eye, target);
    return desc;
}

static void change_view(World *world, tuss_view *view) {
    Dice *dice = &world->dice;
    tuss_view_desc desc = roll_chance(dice, 0.15) ? roll_view(world) : tuss_view_get(view);
    store_doubles(plus(VECTOR_OF(desc.camera.position), roll_point(dice, 0.03 * world->size)), desc.camera.position);
    for (int i = 0; i < 4; i++)
        desc.camera.rotation[i] += (float)roll(dice, -0.01, 0.01);
    assert_ok(tuss_view_set(view, &desc));
    if (roll_chance(dice, 0.05))
        tuss_view_reset_history(view);
}

static void change_world(World *world) {
    Dice *dice = &world->dice;
    for (size_t i = 0; i < world->view_count; i++)
        change_view(world, world->views[i]);
    for (uint32_t edits = roll_below(dice, 12); edits > 0; edits--) {
        size_t index = roll_below(dice, INSTANCES);
        if (roll_chance(dice, 0.5)) {
            move(world->instances[index], roll_place(world, index));
        } else {
            take_away(world->instances[index]);
            roll_instance(world, index);
        }
    }
}

/* Returns how many instances occlusion removed from the last frame's first view. */
static uint64_t try_seed(Theme theme, unsigned long seed) {
    World world = {theme, {seed << 8 | theme}};
    Dice *dice = &world.dice;
    stage_restart((StageDesc){0});
    world.size = theme == EXTREME_SCALES ? roll_magnitude(dice, 1e-3, 1e5) : roll_magnitude(dice, 2, 200);
    world.center = roll_point(dice, roll_chance(dice, 0.5) ? 1.5e7 : world.size);
    roll_rotation(dice, world.plane);
    roll_models(&world);
    for (size_t i = 0; i < INSTANCES; i++)
        roll_instance(&world, i);
    world.view_count = 1 + roll_below(dice, VIEWS);
    for (size_t i = 0; i < world.view_count; i++)
        world.views[i] = make_view(roll_view(&world));

    uint64_t visible = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        set_context("seed %lu, frame %d", seed, frame);
        change_world(&world);
        visible = verify_views(world.views, frame < FRAMES - 1 ? world.view_count : 1).stats.visible_instances;
    }
    uint64_t in_frustum = count_in_frustum(world.views[0]);
    assert_in_range(visible, 0, in_frustum);
    return in_frustum - visible;
}

static void try_seeds(Theme theme) {
    const char *text = getenv("TUSSOCK_TEST_SEEDS");
    char *rest = "";
    unsigned long first = 1;
    unsigned long last = text ? strtoul(text, &rest, 10) : DEFAULT_SEEDS;
    if (*rest == ':') {
        first = last;
        last = strtoul(rest + 1, NULL, 10);
    }
    uint64_t occluded = 0;
    for (unsigned long seed = first; seed <= last; seed++)
        occluded += try_seed(theme, seed);
    assert_true(occluded > 0 || first == last || !has_occlusion());
}

static void random_scenes_keep_the_promise(void) {
    try_seeds(ORDINARY);
}

static void random_slivers_keep_the_promise(void) {
    try_seeds(SLIVERS);
}

static void random_coplanar_surfaces_keep_the_promise(void) {
    try_seeds(COPLANAR);
}

static void random_extreme_scales_keep_the_promise(void) {
    try_seeds(EXTREME_SCALES);
}

int main(int count, char **arguments) {
    (void)count;
    const GpuTest tests[] = {
        EACH_VARIANT(random_scenes_keep_the_promise),
        EACH_VARIANT(random_slivers_keep_the_promise),
        EACH_VARIANT(random_coplanar_surfaces_keep_the_promise),
        EACH_VARIANT(random_extreme_scales_keep_the_promise),
    };
    return run_gpu_tests(tests, COUNT_OF(tests), arguments);
}
