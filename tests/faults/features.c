/* Runs out of memory in terrain, vegetation, crowds, skies and probes. */
#include "crowd/figures.h"
#include "faults/life.h"
#include "vegetation/garden.h"

static tuss_terrain *add_terrain(bool is_painted) {
    static const uint8_t photograph[] = {200, 40, 40, 128};
    Land land = land_rough(40, 34, 0.5, 0.5, 0.2);
    *land_sample(&land, 18, 18) = NAN;
    land.desc.origin[0] = land.desc.origin[2] = -10;
    tuss_terrain_layer layer = {0};
    if (is_painted) {
        layer.texture = life_texture();
        land.desc.layers = &layer;
        land.desc.layer_count = 1;
        land.desc.photograph = (tuss_terrain_image){photograph, 1, 1};
    }
    tuss_terrain *terrain;
    INSIST(tuss_terrain_create(life.renderer, &land.desc, &terrain));
    return terrain;
}

static void raise_mound(tuss_terrain *terrain) {
    const float mound[3][3] = {{2, 2, 2}, {2, 3, 2}, {2, 2, NAN}};
    INSIST(tuss_terrain_edit(terrain, 20, 22, &(tuss_heights){mound, TUSS_HEIGHT_FLOAT, 3, 3}));
}

static void tell_of_terrain(void) {
    life_begin(SPARING);
    tuss_terrain *terrain = add_terrain(true);
    assert_true(life_draw() > 50);
    raise_mound(terrain);
    INSIST(tuss_terrain_set_error_factor(terrain, 0.1f));
    life_draw();
}

void terrain_may_run_out(void) {
    live(tell_of_terrain, 30);
}

static void sow(tuss_vegetation *vegetation) {
    tuss_material leaf = life_material((tuss_material_desc){.alpha = TUSS_ALPHA_BLEND, .two_sided = true});
    const tuss_mesh_desc meshes[] = {shape_describe(shape_crown(12), leaf), shape_describe(shape_tuft(3), leaf)};
    const tuss_species_desc species[] = {{meshes, 1}, {meshes + 1, 1, TUSS_HABIT_GRASS}};
    INSIST(tuss_vegetation_add_species(vegetation, species, COUNT_OF(species), NULL));
    const tuss_density_map map = {(const uint8_t[]){255, 128}, 2, 1};
    const tuss_layer_desc layers[] = {{&(uint32_t){0}, NULL, 1, .density = 0.1f, .map = map},
                                      {&(uint32_t){1}, NULL, 1, .density = 1, .map = map, .draw_distance = 15}};
    for (size_t i = 0; i < COUNT_OF(layers); i++)
        INSIST(tuss_vegetation_add_layer(vegetation, &layers[i], NULL));
    INSIST(tuss_vegetation_place(vegetation, &(tuss_plant){{3, 2}}, 0, 1));
}

static void tell_of_vegetation(void) {
    life_begin(SPARING);
    tuss_terrain *terrain = add_terrain(false);
    tuss_vegetation *vegetation;
    INSIST(tuss_vegetation_create(life.renderer, &(tuss_vegetation_desc){terrain}, &vegetation));
    sow(vegetation);
    life_draw();
    const tuss_region region = square_at(2, 2, 6);
    INSIST(tuss_vegetation_clear(vegetation, &region));
    INSIST(tuss_vegetation_paint(vegetation, 0, &region, 1));
    INSIST(tuss_vegetation_paint(vegetation, 1, &region, 0.5f));
    raise_mound(terrain);
    size_t count = 0;
    INSIST(tuss_vegetation_find(vegetation, 1, &region, NULL, 0, &count));
    assert_true(count > 5);
    witness(&count, sizeof count);
    life_draw();
    tuss_vegetation_info info = tuss_vegetation_get_info(vegetation);
    witness(&info, sizeof info);
}

void vegetation_may_run_out(void) {
    live(tell_of_vegetation, 50);
}

static tuss_figure *add_figure(tuss_animation_method method, bool is_posed_by_hand) {
    tuss_figure_mesh mesh = {shape_describe(shape_box(1), DEFAULT_MATERIAL), .target_count = 1,
                             .team = TUSS_TEAM_EVERYWHERE};
    mesh.targets = &(tuss_morph_target){mesh.mesh.positions};
    tuss_figure_desc desc = describe_slider(&mesh);
    desc.target_count = 1;
    desc.method = method;
    desc.is_posed_by_hand = is_posed_by_hand;
    tuss_figure *figure;
    INSIST(tuss_figure_create(life.renderer, &desc, &figure));
    return figure;
}

static void tell_of_crowds(void) {
    enum { UNITS = 70 };
    life_begin(SPARING);
    tuss_figure *puppet = add_figure(TUSS_ANIMATE_JOINTS, true);
    tuss_instance instance = life_add(tuss_figure_get_info(puppet).model, placed(vector(0, 3, 0), 1));
    const tuss_crowd_desc desc = {add_figure(TUSS_ANIMATE_VERTICES, false), UNITS};
    tuss_crowd *crowd;
    INSIST(tuss_crowd_create(&desc, &crowd));
    tuss_place places[UNITS];
    for (size_t i = 0; i < UNITS; i++)
        places[i] = (tuss_place){{(float)(i % 5) * 2.5f - 5, 0, -0.5f * (float)i}};
    INSIST(tuss_crowd_move(crowd, 0, places, 0, UNITS));
    assert_true(life_draw() > 30);

    INSIST(tuss_crowd_dress(crowd, 1, &(tuss_outfit){{1, 0, 0}, 1.2f}, 0, 1));
    INSIST(tuss_crowd_play(crowd, 2, &(tuss_play){CLIP_DOWN, .blend = 0.2f}, 0, 1));
    tuss_joint joint = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {-2, 0, 0}}};
    INSIST(tuss_figure_pose(puppet, (tuss_pose){&joint, &(float){0.5f}}, &instance, 1));
    if (has_occlusion())
        INSIST(tuss_crowd_drive(crowd, &(tuss_buffer *){0}));
    INSIST(tuss_scene_set_time(life.scene, 0.1));
    life_draw();
}

void crowds_may_run_out(void) {
    live(tell_of_crowds, 50);
}

/* The ambient light is still easing from one sky to the other. */
static void tell_of_skies(void) {
    static const float pixels[4 * 2 * 3] = {1, 0, 0, 1, 1, 0, 0, 1, 0, 2, 2, 2};
    life_begin(SPARING);
    life_add(life_model(shape_box(1), DEFAULT_MATERIAL), placed(vector(0, 0, 0), 2));
    INSIST(tuss_scene_set_time(life.scene, 0));
    tuss_sky *sky;
    INSIST(tuss_sky_create(life.renderer, NULL, &sky));
    life_draw();
    INSIST(tuss_sky_set(sky, &(tuss_sky_desc){{pixels, 4, 2}}));
    INSIST(tuss_scene_set_time(life.scene, 0.1));
    life_draw();
    INSIST(tuss_scene_set_time(life.scene, 0.2));
    tuss_sky_light light;
    INSIST(tuss_sky_get_light(sky, &light));
    witness(light.ambient, sizeof light.ambient);
}

void skies_may_run_out(void) {
    live(tell_of_skies, 30);
}

static void witness_probes(const tuss_probes *probes) {
    for (uint32_t i = 0; i < tuss_probes_get_info(probes).count; i++) {
        tuss_probe probe;
        assert_ok(tuss_probes_get(probes, i, &probe));
        witness(probe.position, sizeof probe.position);
        witness(probe.sky, sizeof probe.sky);
        witness(probe.ground_color, sizeof probe.ground_color);
    }
}

static void tell_of_probes(void) {
    life_begin(SPARING);
    tuss_model box = life_model(shape_box(1), DEFAULT_MATERIAL);
    life_add(box, stretched(vector(0, -1, 0), vector(4, 1, 4)));
    const tuss_probes_desc desc = {
        {{-1, -1, -1}, {1, 3, 1}}, .placed = &(tuss_placed_probe){{0, 1, 0}}, .placed_count = 1, .directions = 16};
    tuss_probes *probes;
    INSIST(tuss_probes_create(life.renderer, &desc, &probes));
    witness_probes(probes);
    life_add(box, placed(vector(0, 3, 0), 1));
    INSIST(tuss_probes_bake(probes, NULL));
    witness_probes(probes);
    life_draw();
}

void probes_may_run_out(void) {
    live(tell_of_probes, 50);
}
