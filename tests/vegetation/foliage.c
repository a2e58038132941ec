/* Foliage keeps its coverage and its colour at every level, and its edges keep still. */
#include "support/lineup.h"
#include "vegetation/garden.h"

#include <string.h>
#include <tussock/gltf.h>

enum { HEADINGS = 4, MOST_COPIES = 400 };

#define TOLERANCE 0.05
#define MEGAKIT "nature/quaternius_megakit/"

/* A plant that can be stood on the stage. */
typedef struct Subject {
    const char *name;
    tuss_model model; /* if it is an ordinary one; otherwise it is species 0 */
    double size;      /* of a square that holds it from any side */
} Subject;

static tuss_gltf *open_plant(const char *name) {
    tuss_gltf *gltf;
    assert_ok(tuss_gltf_open(&(tuss_gltf_desc){watched_host, data_path(name)}, &gltf));
    return gltf;
}

static Subject load_subject(const char *name, bool is_species, tuss_habit habit) {
    stage_restart((StageDesc){.plain = true});
    tuss_gltf *gltf = open_plant(name);
    tuss_gltf_info info = tuss_gltf_get_info(gltf);
    Subject subject = {name, .size = 1.15 * fmax(info.bounds_max[1], 1.3 * (info.bounds_max[0] - info.bounds_min[0]))};
    if (is_species) {
        garden_on_level(5000);
        assert_ok(tuss_gltf_import_species(gltf, stage.renderer, &(tuss_species_desc){.habit = habit}, NULL));
    } else {
        tuss_instance instance;
        tuss_instance_desc desc;
        assert_ok(tuss_gltf_import_with(gltf, stage.renderer, &(tuss_gltf_import_desc){.instances = &instance}));
        assert_ok(tuss_instance_get(stage.scene, instance, &desc));
        take_away(instance);
        subject.model = desc.model;
    }
    tuss_gltf_close(gltf);
    return subject;
}

/* A row of copies along +X, at four headings in turn. */
static void stand_row(const Subject *subject) {
    for (uint32_t i = 0; i < MOST_COPIES; i++) {
        double x = lineup_x(subject->size, i);
        float heading = 0.2f + 1.37f * (float)(i % HEADINGS);
        tuss_transform transform = placed(vector(x, 0, 0), 1);
        set_rotation(transform.rotation, vector(0, 1, 0), heading);
        if (subject->model.generation)
            add(subject->model, transform, PLANT_ID);
        else
            assert_ok(tuss_vegetation_place(garden, &(tuss_plant){{x, 0}, 0, 0, heading, PLANT_ID}, 0, 1));
    }
}

/* Steps of a square root of two meet every level, at about the size where it takes over. Those that take over at more
 * than a copy's 192 pixels are drawn at that size, with a smaller error. */
static void assert_levels_look_alike(Subject subject, uint32_t most_copies, double last_triangles) {
    stand_row(&subject);
    tuss_view *view = make_view((tuss_view_desc){0});
    double worst_area = 0;
    double worst_color = 0;
    for (int side = 0; side < 2; side++) {
        double elevation = side ? 35 * DEGREE : 4 * DEGREE;
        Look full = look_at_lineup(view, (Lineup){subject.size, elevation, HEADINGS, TUSS_LOD_FULL_DETAIL});
        Look look = full;
        for (int step = side ? 0 : -2; HEADINGS * exp2(step / 2.0) <= most_copies; step += 1 + side) {
            uint32_t copies = HEADINGS * (uint32_t)MAX(exp2(step / 2.0) + 0.1, 1);
            look = look_at_lineup(
                view, (Lineup){subject.size, elevation, copies, exp2f((float)step / 2) * HEADINGS / (float)copies});
            double area = look.area / full.area - 1;
            double color = color_miss(look.color, full.color);
            set_context("%s from %.0f degrees, %u pixels wide, %.0f triangles", subject.name, elevation / DEGREE,
                        LINEUP_WIDTH / copies, look.triangles);
            assert_near(area, 0, TOLERANCE);
            assert_near(color, 0, TOLERANCE);
            worst_area = fmax(worst_area, fabs(area));
            worst_color = fmax(worst_color, color);
        }
        if (side == 0) /* its steps end at the smallest size */
            assert_between(look.triangles, 1, last_triangles);
    }
    print_message("%s: coverage within %.1f%%, and colour within %.1f%%\n", subject.name, 100 * worst_area,
                  100 * worst_color);
}

static void real_trees_keep_their_coverage_and_colour(void) {
    const char *const names[] = {MEGAKIT "CommonTree_1.gltf", MEGAKIT "CommonTree_3.gltf", MEGAKIT "Pine_1.gltf",
                                 MEGAKIT "Bush_Common.gltf"};
    bool is_lists = stage.variant->path == TUSS_PATH_LISTS;
    for (size_t i = is_lists; i < COUNT_OF(names); i += 2)
        assert_levels_look_alike(load_subject(names[i], true, TUSS_HABIT_TREE), 48, 2);
}

/* Their crowns are closed meshes, and their materials are part metal. */
static void glossy_trees_keep_their_coverage_and_colour(void) {
    const char *name = stage.variant->path == TUSS_PATH_LISTS ? "nature/quaternius/BirchTree_2.glb"
                                                              : "nature/quaternius/PineTree_1.glb";
    assert_levels_look_alike(load_subject(name, true, TUSS_HABIT_TREE), 48, 2);
}

/* Little is lit then but what the sun grazes, and an impostor has too few texels of that. */
static void trees_keep_their_colour_against_the_light(void) {
    const char *const names[] = {MEGAKIT "Pine_1.gltf", "nature/quaternius/PineTree_1.glb"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Subject subject = load_subject(names[i], true, TUSS_HABIT_TREE);
        tuss_lighting lighting = tuss_renderer_get_lighting(stage.renderer);
        memcpy(lighting.toward_sun, (float[]){0.05f, 0.1f, -1}, sizeof lighting.toward_sun);
        assert_ok(tuss_renderer_set_lighting(stage.renderer, &lighting));
        assert_levels_look_alike(subject, 48, 2);
    }
}

/* Its blades go from black to white. */
static void real_grass_keeps_its_coverage_and_colour(void) {
    assert_levels_look_alike(load_subject(MEGAKIT "Grass_Common_Tall.gltf", true, TUSS_HABIT_GRASS), 48, 60);
}

static void an_ordinary_tree_keeps_its_coverage_and_colour(void) {
    assert_levels_look_alike(load_subject(MEGAKIT "CommonTree_1.gltf", false, 0), 48, 750);
}

static void small_leaves_are_thinned_and_widened(void) {
    stage_restart((StageDesc){.plain = true});
    garden_on_level(5000);
    add_species(shape_crown(6000), AS_TREE);
    assert_levels_look_alike((Subject){"6,000 leaves", .size = 3.5}, 32, 2);
}

enum { PAN_SIDE = 96, PAN_PIXELS = PAN_SIDE * PAN_SIDE, SETTLING = 16, PAN_FRAMES = 7 };

static void plant_bush(bool antialiasing) {
    stage_restart((StageDesc){.antialiasing = antialiasing, .color_only = true, .still_samples = 1});
    garden_on_level(50);
    tuss_gltf *gltf = open_plant(MEGAKIT "Bush_Common.gltf");
    assert_ok(tuss_gltf_import_species(gltf, stage.renderer, NULL, NULL));
    tuss_gltf_close(gltf);
    place_plant(0, 0, 0, 0);
}

/* The green of each pixel in each frame, in sRGB, as the camera pans by a tenth of a pixel a frame. A pixel is the mean
 * of `fineness` squared. */
static float *film_pan(uint32_t fineness, int settling) {
    uint32_t side = fineness * PAN_SIDE;
    tuss_view *view = make_view((tuss_view_desc){side, side, .lod_error = TUSS_LOD_FULL_DETAIL});
    uint8_t(*pixels)[4] = scratch((size_t)side * side, sizeof *pixels);
    float *film = scratch(PAN_FRAMES, PAN_PIXELS * sizeof *film);
    float linear[256];
    for (int i = 0; i < 256; i++)
        linear[i] = (float)linear_from_srgb(i);
    for (int frame = -settling; frame < PAN_FRAMES; frame++) {
        look_at(view, vector(0, 0.6, 2.6), vector(0.003 * frame, 0.6, 0));
        draw(view);
        if (frame < 0)
            continue;
        assert_ok(tuss_renderer_read(stage.renderer, view, TUSS_OUTPUT_COLOR, pixels, sizeof *pixels * side * side));
        float *greens = film + (size_t)frame * PAN_PIXELS;
        for (uint32_t i = 0; i < side * side; i++)
            greens[i / side / fineness * PAN_SIDE + i % side / fineness] += linear[pixels[i][1]];
        for (size_t i = 0; i < PAN_PIXELS; i++)
            greens[i] = (float)srgb_from_linear((double)greens[i] / fineness / fineness);
    }
    return film;
}

typedef struct Flicker {
    double mean, root_mean_square;
} Flicker;

/* By how much a pixel's change from frame to frame is not the true one. The mean is hardly moved by antialiasing, since
 * an edge that passes in four small jumps adds as much to it as one that passes in a large one. */
static Flicker measure_flicker(const char *name, const float *film, const float *truth) {
    const size_t count = (size_t)(PAN_FRAMES - 1) * PAN_PIXELS;
    double sum = 0;
    double squares = 0;
    for (size_t i = 0; i < count; i++) {
        double miss = (film[i + PAN_PIXELS] - film[i]) - (truth[i + PAN_PIXELS] - truth[i]);
        sum += fabs(miss);
        squares += miss * miss;
    }
    Flicker flicker = {sum / (double)count, sqrt(squares / (double)count)};
    print_message("flicker %s: %.2f of 255, and %.2f in the mean\n", name, flicker.root_mean_square, flicker.mean);
    return flicker;
}

/* Antialiasing must be as steady as a picture that is drawn at twice the size. */
static void edges_do_not_sparkle_in_a_slow_pan(void) {
    static float truth[PAN_FRAMES * PAN_PIXELS]; /* it is slow to draw, and the same for every variant */
    plant_bush(false);
    if (truth[0] == 0)
        memcpy(truth, film_pan(6, 0), sizeof truth);
    Flicker rough = measure_flicker("without antialiasing", film_pan(1, 0), truth);
    Flicker doubled = measure_flicker("at twice the size", film_pan(2, 0), truth);
    plant_bush(true);
    Flicker smooth = measure_flicker("with antialiasing", film_pan(1, SETTLING), truth);
    assert_between(smooth.root_mean_square, 0, fmin(0.8 * rough.root_mean_square, 1.05 * doubled.root_mean_square));
    assert_between(smooth.mean, 0, 1.05 * doubled.mean);
}

int main(int count, char **arguments) {
    (void)count;
    const GpuTest tests[] = {
        EACH_VARIANT(real_trees_keep_their_coverage_and_colour),
        EACH_VARIANT(glossy_trees_keep_their_coverage_and_colour),
        ONCE(trees_keep_their_colour_against_the_light),
        ONCE(real_grass_keeps_its_coverage_and_colour),
        EACH_VARIANT(an_ordinary_tree_keeps_its_coverage_and_colour),
        ONCE(small_leaves_are_thinned_and_widened),
        EACH_VARIANT(edges_do_not_sparkle_in_a_slow_pan),
    };
    return run_gpu_tests(tests, COUNT_OF(tests), arguments);
}
