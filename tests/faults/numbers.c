/* Gives NaN and both infinities for each number that the API takes. A call refuses them, unless its header says what
 * they mean, and the scene draws on. */
#include "crowd/figures.h"
#include "faults/samples.h"
#include "vegetation/garden.h"

#include <string.h>
#include <tussock/culler.h>
#include <tussock/world.h>

enum { TAKES_NAN = 1, TAKES_INFINITY = 2, TAKES_MINUS_INFINITY = 4, TAKES_ANY = 7 };

typedef struct Field {
    const char *name;
    void *first;
    size_t size, element_size;
    int takes;
} Field;

#define FLOATS(value, ...) \
    { #value, &(value), sizeof(value), sizeof(float), __VA_ARGS__ }
#define DOUBLES(value, ...) \
    { #value, &(value), sizeof(value), sizeof(double), __VA_ARGS__ }

static const double spoilers[] = {NAN, INFINITY, -INFINITY};
static tuss_view *view;
static int wrong_answers;

/* The first or the last element. */
static void put_number(const Field *field, bool is_last, double value) {
    void *at = (char *)field->first + (is_last ? field->size - field->element_size : 0);
    memcpy(at, field->element_size == sizeof value ? (void *)&value : &(float){(float)value}, field->element_size);
}

static void judge(const Field *field, size_t spoiler, tuss_result result) {
    bool is_refused = (result == TUSS_ERROR_ARGUMENT || result == TUSS_ERROR_LIMIT) && watch.complaints == 1;
    if (field->takes >> spoiler & 1 ? result != TUSS_OK : !is_refused) {
        print_error("%s of %g gives %s\n", field->name, spoilers[spoiler], tuss_result_name(result));
        wrong_answers++;
    }
    watch.complaints = 0;
    if (result == TUSS_OK)
        verify(view);
}

/* The call must first succeed as it is. What that makes, `undo` takes away. */
#define SPOIL(call, undo, ...)                                       \
    do {                                                             \
        const Field fields[] = {__VA_ARGS__};                        \
        assert_ok(call);                                             \
        undo;                                                        \
        for (size_t turn = 0; turn < 6 * COUNT_OF(fields); turn++) { \
            const Field *field = &fields[turn / 6];                  \
            char kept[256];                                          \
            memcpy(kept, field->first, field->size);                 \
            put_number(field, turn % 2, spoilers[turn / 2 % 3]);     \
            set_context("%s in %s", field->name, #call);             \
            tuss_result result = call;                               \
            judge(field, turn / 2 % 3, result);                      \
            if (result == TUSS_OK)                                   \
                undo;                                                \
            memcpy(field->first, kept, field->size);                 \
        }                                                            \
    } while (0)

#define NO_UNDO ((void)0)

static void begin(void) {
    wrong_answers = 0;
    view = make_view((tuss_view_desc){8, 8, {{0, 2, 9}}});
}

static void finish(void) {
    verify(view);
    assert_int_equal(wrong_answers, 0);
}

#define TRANSFORM(t) DOUBLES((t).position), FLOATS((t).rotation), FLOATS((t).scale), FLOATS((t).shear)
#define TRAITS(t) FLOATS((t).tint), FLOATS((t).draw_distance, TAKES_INFINITY)

static void instances(void) {
    begin();
    tuss_instance_desc desc = {.model = make_quad()};
    tuss_instance id;
    SPOIL(tuss_instance_add(stage.scene, &desc, 0, 1, &id), NO_UNDO, TRANSFORM(desc.transform), TRAITS(desc.traits));
    SPOIL(tuss_instance_move(stage.scene, &id, &desc.transform, 0, 1), NO_UNDO, TRANSFORM(desc.transform));
    SPOIL(tuss_instance_set_traits(stage.scene, &id, &desc.traits, 0, 1), NO_UNDO, TRAITS(desc.traits));
    tuss_box box = {{-1, -1, -1}, {1, 1, 1}};
    SPOIL(tuss_instance_set_bounds(stage.scene, &id, &box, 0, 1), NO_UNDO, FLOATS(box));
    double matrix[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
    SPOIL(tuss_instance_move(stage.scene, &id, (tuss_transform[]){tuss_transform_from_matrix(matrix)}, 0, 1), NO_UNDO,
          DOUBLES(matrix[0]), DOUBLES(matrix[6]), DOUBLES(matrix[10]), DOUBLES(matrix[14]));
    double origin[3] = {0};
    assert_ok(tuss_scene_reserve_transforms(stage.scene, 1, &(tuss_buffer *){0}));
    SPOIL(tuss_instance_drive(stage.scene, &id, 1, 0, origin), NO_UNDO, DOUBLES(origin));
    SPOIL(tuss_scene_set_time(stage.scene, origin[0]), NO_UNDO, DOUBLES(origin[0]));
    finish();
}

static tuss_result aim(const double eye[3], const double target[3]) {
    tuss_camera camera = {0};
    tuss_camera_look_at(&camera, eye, target);
    return tuss_view_set_camera(view, &camera);
}

static void views_and_light(void) {
    begin();
    add(make_quad(), placed(vector(0, 0, -5), 1), 1);
    tuss_view_desc desc = {8, 8};
    tuss_camera *camera = &desc.camera;
    SPOIL(tuss_view_set(view, &desc), NO_UNDO, DOUBLES(camera->position), FLOATS(camera->rotation),
          FLOATS(camera->vertical_fov), FLOATS(camera->near_plane), FLOATS(camera->far_plane, TAKES_INFINITY),
          FLOATS(desc.lod_error), FLOATS(desc.fade_seconds), FLOATS(desc.shadows.distance), FLOATS(desc.frustum_margin),
          FLOATS(desc.frustum_turn));
    camera->projection = TUSS_PROJECTION_ORTHOGRAPHIC;
    SPOIL(tuss_view_set(view, &desc), NO_UNDO, FLOATS(camera->height), FLOATS(camera->near_plane),
          FLOATS(camera->far_plane, TAKES_INFINITY));
    float from_world[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
    float clip[16] = {1, 0, 0, 0, 0, -1, 0, 0, 0, 0, -1, -1, 0, 0, -0.1f, 0};
    SPOIL(tuss_view_set_camera(view, (tuss_camera[]){tuss_camera_from_matrices(from_world, clip, 0)}), NO_UNDO,
          FLOATS(from_world), FLOATS(clip));
    double eye[3] = {0, 0, 1};
    double target[3] = {0};
    SPOIL(aim(eye, target), NO_UNDO, DOUBLES(eye), DOUBLES(target));

    tuss_lighting light = tuss_renderer_get_lighting(stage.renderer);
    SPOIL(tuss_renderer_set_lighting(stage.renderer, &light), NO_UNDO, FLOATS(light.toward_sun), FLOATS(light.sun),
          FLOATS(light.sky), FLOATS(light.ground), FLOATS(light.background),
          FLOATS(light.haze_distance, TAKES_INFINITY));
    tuss_inspector *inspector;
    assert_ok(tuss_inspector_create(stage.renderer, view, &inspector));
    tuss_instruments instruments = {.is_frozen = true};
    SPOIL(tuss_inspector_set(inspector, &instruments), assert_ok(tuss_inspector_set(inspector, &(tuss_instruments){0})),
          DOUBLES(instruments.frozen_camera.position), FLOATS(instruments.frozen_camera.vertical_fov));
    tuss_question question = {TUSS_TOPIC_MAP, .map_size = 10};
    SPOIL(tuss_inspector_ask(inspector, &question), NO_UNDO, DOUBLES(question.map_center), DOUBLES(question.map_size));
    question = (tuss_question){TUSS_TOPIC_EXPLAIN, 1, .has_point = true};
    SPOIL(tuss_inspector_ask(inspector, &question), NO_UNDO, DOUBLES(question.point));
    tuss_inspector_destroy(inspector);
    finish();
}

static void materials_and_models(void) {
    begin();
    const tuss_texture texture = make_texture((tuss_texture_desc){(const uint8_t[]){9, 9, 250, 255}, 1, 1});
    tuss_material_desc paint = {.alpha = TUSS_ALPHA_MASK, .maps = {{texture}, [TUSS_MAP_NORMAL] = {texture, 1}}};
    tuss_material material;
    SPOIL(tuss_material_create(stage.renderer, &paint, &material), NO_UNDO, FLOATS(paint.color), FLOATS(paint.emissive),
          FLOATS(paint.metallic), FLOATS(paint.smoothness), FLOATS(paint.normal_fade), FLOATS(paint.occlusion_fade),
          FLOATS(paint.alpha_cutoff), FLOATS(paint.maps[0].offset), FLOATS(paint.maps[0].rotation),
          FLOATS(paint.maps[0].scale));
    float positions[9] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    float normals[9] = {0, 0, 1, 0, 0, 1, 0, 0, 1};
    float tangents[12] = {1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1};
    float uvs[2][6] = {{0}};
    float colors[12] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
    const tuss_mesh_desc mesh = {3,        {positions},         {normals}, {tangents}, {{uvs[0]}, {uvs[1]}},
                                 {colors}, .material = material};
    tuss_level_desc level = {&mesh, 1, 0.1f};
    const tuss_model_desc desc = {&mesh, 1, &level, 1};
    SPOIL(tuss_model_create(stage.renderer, &desc, 1, &(tuss_model){0}), NO_UNDO, FLOATS(positions), FLOATS(normals),
          FLOATS(tangents), FLOATS(uvs), FLOATS(colors), FLOATS(level.error), FLOATS(level.distance));
    finish();
}

static void a_culler(void) {
    begin();
    tuss_scene *scene;
    tuss_culler *culler;
    assert_ok(tuss_scene_create(stage.device, &scene));
    assert_ok(tuss_culler_create(scene, NULL, &culler));
    tuss_range levels[] = {{3}, {3, .error = 1}};
    tuss_range_model model = {{{-1, -1, -1}, {1, 1, 1}}, 0, &(tuss_range_part){levels, 2}, 1};
    tuss_instance_desc desc = {0};
    SPOIL(tuss_culler_add_models(culler, &model, 1, &desc.model), NO_UNDO, FLOATS(model.bounds), FLOATS(model.radius),
          FLOATS(levels[0].error), FLOATS(levels[1].error));
    tuss_instance instance;
    assert_ok(tuss_instance_add(scene, &desc, 0, 1, &instance));
    tuss_instance_pose pose = {model.bounds};
    SPOIL(tuss_instance_set_poses(scene, &instance, &pose, 0, 1), NO_UNDO, FLOATS(pose.bounds));
    tuss_culler_destroy(culler);
    tuss_scene_destroy(scene);
    finish();
}

static void ask_terrain(const tuss_terrain *terrain, const tuss_terrain_desc *desc, double bad) {
    tuss_ground ground;
    float color[3];
    assert_false(tuss_terrain_get_ground(terrain, bad, 1, &ground) ||
                 tuss_terrain_get_ground(terrain, 1, bad, &ground));
    assert_false(tuss_terrain_desc_get_height(desc, bad, 1, &ground.distance));
    assert_false(tuss_terrain_get_color(terrain, 1, bad, 0, color));
    assert_true(!tuss_terrain_get_color(terrain, 1, 1, (float)bad, color) || isfinite(color[0] + color[1] + color[2]));
    const double down[3] = {0, -1, 0};
    for (int axis = 0; axis < 3; axis++) {
        double origin[3] = {1, 9, 1};
        double direction[3] = {0, -1, 0};
        direction[axis] = bad;
        assert_false(tuss_terrain_cast_ray(terrain, origin, direction, INFINITY, &ground));
        origin[axis] = bad;
        assert_false(tuss_terrain_cast_ray(terrain, origin, down, INFINITY, &ground));
    }
    assert_int_equal(tuss_terrain_cast_ray(terrain, (const double[]){1, 9, 1}, down, bad, &ground), bad > 0);
}

/* The open end of a terrain's band may be infinite. */
#define BAND(b) FLOATS((b).min, TAKES_MINUS_INFINITY), FLOATS((b).max, TAKES_INFINITY), FLOATS((b).blend)

static void terrain(void) {
    begin();
    Land land = land_flat(4, 4, 1, 1);
    tuss_terrain_desc *desc = &land.desc;
    tuss_terrain_layer layers[2] = {{.heights = {0, 1}, .slopes = {0, 1}}, {.heights = {0, 1}, .slopes = {0, 1}}};
    desc->layers = layers;
    desc->layer_count = COUNT_OF(layers);
    desc->photograph = (tuss_terrain_image){(const uint8_t[]){9, 9, 9, 9}, 1, 1, {0, 0}, {2, 2}};
    tuss_terrain *made;
    SPOIL(tuss_terrain_create(stage.renderer, desc, &made), tuss_terrain_destroy(made), DOUBLES(desc->heights.scale),
          DOUBLES(desc->heights.offset), DOUBLES(desc->origin), DOUBLES(desc->spacing), FLOATS(desc->error_factor),
          FLOATS(layers[1].color), FLOATS(layers[1].mottle), FLOATS(layers[1].smoothness), FLOATS(layers[1].bumpiness),
          FLOATS(layers[1].texture_size), BAND(layers[1].heights), BAND(layers[1].slopes),
          DOUBLES(desc->photograph.min), DOUBLES(desc->photograph.max));
    made = land_create(&land);
    float height = 1;
    tuss_heights edit = {&height, TUSS_HEIGHT_FLOAT, 1, 1};
    SPOIL(tuss_terrain_edit(made, 3, 3, &edit), NO_UNDO, FLOATS(height, TAKES_ANY), DOUBLES(edit.scale),
          DOUBLES(edit.offset));
    SPOIL(tuss_terrain_set_error_factor(made, height), NO_UNDO, FLOATS(height));
    for (size_t i = 0; i < COUNT_OF(spoilers); i++)
        ask_terrain(made, desc, spoilers[i]);
    finish();
}

#define WIND(w) FLOATS((w).velocity), FLOATS((w).steadiness)
#define REGION(r) DOUBLES((r).center), DOUBLES((r).size), FLOATS((r).heading)

static void vegetation(void) {
    begin();
    tuss_vegetation_desc desc = {NULL, {-4, -4}, {4, 4}};
    SPOIL(tuss_vegetation_create(stage.renderer, &desc, &garden), tuss_vegetation_destroy(garden), DOUBLES(desc.min),
          DOUBLES(desc.max), DOUBLES(desc.ground_height), FLOATS(desc.ground_color), WIND(desc.wind));
    garden_on_level(4);
    SPOIL(tuss_vegetation_set_wind(garden, &desc.wind), NO_UNDO, WIND(desc.wind));
    Shape tuft = shape_tuft(1);
    const tuss_mesh_desc mesh = shape_describe(tuft, DEFAULT_MATERIAL);
    tuss_species_desc species = {&mesh, 1, TUSS_HABIT_GRASS};
    SPOIL(tuss_vegetation_add_species(garden, &species, 1, NULL), NO_UNDO, FLOATS(species.stiffness),
          FLOATS(species.opacity), FLOATS(tuft.positions[0]));
    float weight = 1;
    tuss_layer_desc layer = {&(uint32_t){0},  &weight,           1,
                             .density = 0.1f, .min = {-1, -1},   .max = {1, 1},
                             .patch_size = 1, .heights = {0, 1}, .slopes = {0, 1},
                             .scale = {1, 2}};
    SPOIL(tuss_vegetation_add_layer(garden, &layer, NULL), NO_UNDO, FLOATS(weight), FLOATS(layer.density),
          FLOATS(layer.spacing), DOUBLES(layer.min), DOUBLES(layer.max), FLOATS(layer.patch_size),
          FLOATS(layer.patch_share), FLOATS(layer.heights), FLOATS(layer.slopes), FLOATS(layer.scale),
          FLOATS(layer.color_spread), FLOATS(layer.ground_blend), FLOATS(layer.draw_distance));
    tuss_plant plant = {0};
    SPOIL(tuss_vegetation_place(garden, &plant, 0, 1), NO_UNDO, DOUBLES(plant.position), FLOATS(plant.height),
          FLOATS(plant.heading));
    tuss_region region = square_at(0, 0, 1);
    SPOIL(tuss_vegetation_paint(garden, 0, &region, weight), NO_UNDO, REGION(region), FLOATS(weight));
    SPOIL(tuss_vegetation_clear(garden, &region), NO_UNDO, REGION(region));
    SPOIL(tuss_vegetation_find(garden, 0, &region, NULL, 0, &(size_t){0}), NO_UNDO, REGION(region));
    finish();
}

static void strike_pose(void *user, uint32_t clip, double seconds, tuss_pose pose) {
    (void)clip;
    (void)seconds;
    const tuss_pose *wanted = user;
    pose.joints[0] = wanted->joints[0];
    pose.weights[0] = wanted->weights[0];
}

static void crowds(void) {
    begin();
    tuss_joint joint = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    float morph = 0.5f;
    float moves[2][12] = {{0}};
    float weights[4] = {1, 1, 1, 1};
    double key = 0.5;
    tuss_pose pose = {&joint, &morph};
    const tuss_figure_mesh mesh = {
        shape_describe(shape_quad(), DEFAULT_MATERIAL),          (const uint16_t[4]){0}, weights, 1,
        .targets = &(tuss_morph_target){{moves[0]}, {moves[1]}}, .target_count = 1};
    tuss_clip_desc clip = {"still", 1, &key, 1};
    tuss_figure_desc desc = {&mesh, 1, 1, 1, &clip, 1, strike_pose, &pose};
    tuss_figure *figure;
    SPOIL(tuss_figure_create(stage.renderer, &desc, &figure), NO_UNDO, FLOATS(joint), FLOATS(morph), FLOATS(moves),
          FLOATS(weights), DOUBLES(key), DOUBLES(clip.duration), FLOATS(desc.tolerance));
    tuss_instance instance = add(tuss_figure_get_info(figure).model, placed(vector(0, 0, 0), 1), 1);
    SPOIL(tuss_figure_pose(figure, pose, &instance, 1), NO_UNDO, FLOATS(joint), FLOATS(morph));
    tuss_crowd_desc units = {figure, 1};
    tuss_crowd *crowd;
    SPOIL(tuss_crowd_create(&units, &crowd), NO_UNDO, DOUBLES(units.origin));
    tuss_place place = {0};
    SPOIL(tuss_crowd_move(crowd, 0, &place, 0, 1), NO_UNDO, FLOATS(place));
    tuss_play start = {0};
    SPOIL(tuss_crowd_play(crowd, 0, &start, 0, 1), NO_UNDO, FLOATS(start.phase), FLOATS(start.speed),
          FLOATS(start.delay), FLOATS(start.blend));
    tuss_outfit outfit = {0};
    SPOIL(tuss_crowd_dress(crowd, 0, &outfit, 0, 1), NO_UNDO, FLOATS(outfit.team), FLOATS(outfit.scale));
    finish();
}

static void skies_and_probes(void) {
    begin();
    add(make_model(shape_box(1), DEFAULT_MATERIAL), placed(vector(0, -2, 0), 2), 1);
    tuss_placed_probe placed_probe = {{0, 1, 0}};
    tuss_probes_desc grid = {
        {{-1, -1, -1}, {1, 1, 1}}, .layers = 1, .placed = &placed_probe, .placed_count = 1, .directions = 16};
    tuss_probes *probes;
    SPOIL(tuss_probes_create(stage.renderer, &grid, &probes), tuss_probes_destroy(probes), DOUBLES(grid.box),
          FLOATS(grid.spacing), FLOATS(grid.height), DOUBLES(placed_probe.position), FLOATS(placed_probe.radius));
    assert_ok(tuss_probes_create(stage.renderer, &grid, &probes));
    SPOIL(tuss_probes_bake(probes, &grid.box), NO_UNDO, DOUBLES(grid.box));
    for (size_t i = 0; i < 3 * COUNT_OF(spoilers); i++) {
        double position[3] = {0, 1, 0};
        float normal[3] = {0, 1, 0};
        normal[i % 3] = (float)spoilers[i / 3];
        assert_true(tuss_probes_sample(probes, position, normal).share == 0);
        position[i % 3] = spoilers[i / 3];
        assert_true(tuss_probes_sample(probes, position, (const float[]){0, 1, 0}).share == 0);
    }
    tuss_probes_destroy(probes);

    tuss_sky_desc desc = {{(const float[6]){1, 1, 1}, 2, 1}};
    tuss_sky *sky;
    assert_ok(tuss_sky_create(stage.renderer, &desc, &sky));
    SPOIL(tuss_sky_set(sky, &desc), NO_UNDO, FLOATS(desc.heading), FLOATS(desc.exposure),
          FLOATS(desc.haze_distance, TAKES_INFINITY), FLOATS(desc.latitude), FLOATS(desc.declination),
          FLOATS(desc.toward_sun), FLOATS(desc.dust), FLOATS(desc.clouds), FLOATS(desc.ground_color));
    tuss_sky_time time = {12};
    SPOIL(tuss_sky_set_time(sky, time), NO_UNDO, DOUBLES(time));
    finish();
}

static void files(void) {
    begin();
    const tuss_host host = lending_samples(watched_host);
    tuss_heightmap_desc map = {host, &(const char *){"hill.r16"}, 1, .spacing = {1, 1}, .height_range = {0, 2}};
    tuss_heightmap *heightmap;
    SPOIL(tuss_heightmap_open(&map, &heightmap), tuss_heightmap_close(heightmap), DOUBLES(map.spacing),
          DOUBLES(map.height_range));

    tuss_gltf *gltf;
    tuss_gltf_player *player;
    double seconds = 0.5;
    assert_ok(tuss_gltf_open(&(tuss_gltf_desc){host, "sail.gltf"}, &gltf));
    assert_ok(tuss_gltf_import_with(gltf, stage.renderer, &(tuss_gltf_import_desc){.player = &player}));
    SPOIL(tuss_gltf_pose(player, 0, seconds), NO_UNDO, DOUBLES(seconds));
    SPOIL(tuss_gltf_get_camera(gltf, 0, seconds, &(tuss_camera){0}), NO_UNDO, DOUBLES(seconds));
    tuss_instance_desc copy = {0};
    const tuss_gltf_import_desc copies = {.copies = &copy, .copy_count = 1};
    SPOIL(tuss_gltf_import_with(gltf, stage.renderer, &copies), NO_UNDO, TRANSFORM(copy.transform));
    tuss_gltf_player_destroy(player);
    tuss_gltf_close(gltf);

    tuss_world_desc desc = {host, "world.json"};
    tuss_world *world;
    SPOIL(tuss_world_open(&desc, &world), tuss_world_close(world), FLOATS(desc.error_factor));
    assert_ok(tuss_world_open(&desc, &world));
    assert_ok(tuss_world_import(world, stage.renderer));
    SPOIL(tuss_world_pose(world, seconds), NO_UNDO, DOUBLES(seconds));
    SPOIL(tuss_world_get_camera(world, 0, seconds, &(tuss_named_camera){0}), NO_UNDO, DOUBLES(seconds));
    tuss_world_close(world);
    finish();
}

int main(int count, char **arguments) {
    (void)count;
    const GpuTest tests[] = {ONCE(instances), ONCE(views_and_light),  ONCE(materials_and_models),
                             ONCE(a_culler),  ONCE(terrain),          ONCE(vegetation),
                             ONCE(crowds),    ONCE(skies_and_probes), ONCE(files)};
    return run_gpu_tests(tests, COUNT_OF(tests), arguments);
}
