/* Foliage keeps its coverage and its colour at every level, and its edges keep still. */
#include "vegetation/garden.h"

#include <stdio.h>
#include <tussock/gltf.h>

enum { WIDTH = 768, HEADINGS = 4, MOST_COPIES = 400 };

#define TOLERANCE 0.05

/* A plant that can be stood on the stage. */
typedef struct Subject {
    const char *name;
    tuss_model model;  /* if it is an ordinary one; otherwise it is species 0 */
    double size;       /* of a square that holds it from any side */
    double known_miss; /* of its colour, where that is beyond the tolerance; the manual lists these as limits */
} Subject;

static tuss_gltf *open_plant(const char *name) {
    char path[1024];
    (void)snprintf(path, sizeof path, "%s/nature/%s", data_folder(), name);
    tuss_gltf *gltf;
    assert_ok(tuss_gltf_open(&(tuss_gltf_desc){watched_host, path}, &gltf));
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

/* A row of copies along +X, at four headings in turn, and at all places within a pixel. */
static void stand_row(const Subject *subject) {
    for (uint32_t i = 0; i < MOST_COPIES; i++) {
        double x = (i + 0.5) * subject->size * 1.0037;
        float heading = 0.2f + 1.37f * (float)(i % HEADINGS);
        tuss_transform transform = placed(vector(x, 0, 0), 1);
        set_rotation(transform.rotation, vector(0, 1, 0), heading);
        if (subject->model.generation)
            add(subject->model, transform, PLANT_ID);
        else
            assert_ok(tuss_vegetation_place(garden, &(tuss_plant){{x, 0}, 0, 0, heading, PLANT_ID}, 0, 1));
    }
}

static void roll_camera(tuss_camera *camera, double angle) {
    float *q = camera->rotation;
    float half = (float)angle / 2;
    const float rolled[] = {q[0] + half * q[1], q[1] - half * q[0], q[2] + half * q[3], q[3] - half * q[2]};
    for (int i = 0; i < 4; i++)
        q[i] = rolled[i];
}

typedef struct Look {
    double area; /* of one copy, in square metres */
    Vector color;
    double triangles;
} Look;

static Look look_at_row(const Subject *subject, tuss_view *view, double elevation, uint32_t copies, float lod_error) {
    double width = copies * subject->size * 1.0037;
    uint32_t rows = (uint32_t)ceil(1.3 * WIDTH / copies) + 4;
    tuss_view_desc desc = {WIDTH, rows, {.projection = TUSS_PROJECTION_ORTHOGRAPHIC}, .lod_error = lod_error};
    desc.camera.height = (float)(width * rows / WIDTH);
    assert_ok(tuss_view_set(view, &desc));
    Vector target = vector(width / 2, 0.43 * subject->size, 0);
    look_at(view, plus(target, times(vector(0, sin(elevation), cos(elevation)), 99)), target);
    desc = tuss_view_get(view);
    roll_camera(&desc.camera, 3.0 / WIDTH); /* so that the copies lie at all heights within a pixel too */
    assert_ok(tuss_view_set(view, &desc));
    tuss_frame_stats stats = draw(view);
    Picture picture = take_picture(view);
    return (Look){(double)count_id(picture, PLANT_ID) * (width / WIDTH) * (width / WIDTH) / copies,
                  mean_color(picture, PLANT_ID), (double)stats.triangles / (double)stats.visible_instances};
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
        Look full = look_at_row(&subject, view, elevation, HEADINGS, TUSS_LOD_FULL_DETAIL);
        Look look = full;
        for (int step = side ? 0 : -2; HEADINGS * exp2(step / 2.0) <= most_copies; step += 1 + side) {
            uint32_t copies = HEADINGS * (uint32_t)MAX(exp2(step / 2.0) + 0.1, 1);
            look = look_at_row(&subject, view, elevation, copies, exp2f((float)step / 2) * HEADINGS / (float)copies);
            double area = look.area / full.area - 1;
            double color = length(minus(look.color, full.color)) / length(full.color);
            set_context("%s from %.0f degrees, %u pixels wide, %.0f triangles", subject.name, elevation / DEGREE,
                        WIDTH / copies, look.triangles);
            assert_near(area, 0, TOLERANCE);
            assert_near(color, 0, fmax(TOLERANCE, subject.known_miss));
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
    const char *const names[] = {"quaternius_megakit/CommonTree_1.gltf", "quaternius_megakit/CommonTree_3.gltf",
                                 "quaternius_megakit/Pine_1.gltf", "quaternius_megakit/Bush_Common.gltf"};
    bool is_lists = stage.variant->path == TUSS_PATH_LISTS;
    for (size_t i = is_lists; i < COUNT_OF(names); i += 2)
        assert_levels_look_alike(load_subject(names[i], true, TUSS_HABIT_TREE), 48, 2);
}

/* Their materials are part metal, and an impostor loses some of their highlights. */
static void glossy_trees_keep_their_coverage(void) {
    const char *const names[] = {"quaternius/BirchTree_2.glb", "quaternius/PineTree_1.glb"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Subject subject = load_subject(names[i], true, TUSS_HABIT_TREE);
        subject.known_miss = 0.14;
        assert_levels_look_alike(subject, 48, 2);
    }
}

/* Its blades go from black to white, which ribbons of one triangle cannot follow. */
static void real_grass_keeps_its_coverage(void) {
    Subject subject = load_subject("quaternius_megakit/Grass_Common_Tall.gltf", true, TUSS_HABIT_GRASS);
    subject.known_miss = 0.23;
    assert_levels_look_alike(subject, 48, 60);
}

static void an_ordinary_tree_keeps_its_coverage_and_colour(void) {
    assert_levels_look_alike(load_subject("quaternius_megakit/CommonTree_1.gltf", false, 0), 48, 750);
}

static void small_leaves_are_thinned_and_widened(void) {
    stage_restart((StageDesc){.plain = true});
    garden_on_level(5000);
    add_species(shape_crown(6000), AS_TREE);
    assert_levels_look_alike((Subject){"6,000 leaves", .size = 3.5}, 32, 2);
}

/* The root mean square of the second difference of a pixel's green from frame to frame, as the camera pans by a tenth
 * of a pixel in each. A picture that slides smoothly has next to none. */
static double measure_flicker(bool antialiasing) {
    enum { SIDE = 96, SETTLING = 16, FRAMES = 36 };
    stage_restart((StageDesc){.antialiasing = antialiasing, .color_only = true, .still_samples = 1});
    garden_on_level(50);
    tuss_gltf *gltf = open_plant("quaternius_megakit/Bush_Common.gltf");
    assert_ok(tuss_gltf_import_species(gltf, stage.renderer, NULL, NULL));
    tuss_gltf_close(gltf);
    place_plant(0, 0, 0, 0);
    tuss_view *view = make_view((tuss_view_desc){SIDE, SIDE});
    uint8_t(*frames)[SIDE * SIDE][4] = scratch(FRAMES, sizeof *frames);
    double sum = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        look_at(view, vector(0, 0.6, 2.6), vector(0.003 * frame, 0.6, 0));
        draw(view);
        assert_ok(tuss_renderer_read(stage.renderer, view, TUSS_OUTPUT_COLOR, frames[frame], sizeof *frames));
        for (size_t i = 0; frame >= SETTLING && i < (size_t)SIDE * SIDE; i++)
            sum += pow(frames[frame][i][1] - 2.0 * frames[frame - 1][i][1] + frames[frame - 2][i][1], 2);
    }
    return sqrt(sum / (SIDE * SIDE * (FRAMES - SETTLING)));
}

static void edges_do_not_sparkle_in_a_slow_pan(void) {
    double rough = measure_flicker(false);
    double smooth = measure_flicker(true);
    print_message("flicker: %.2f of 255, and %.2f without antialiasing\n", smooth, rough);
    assert_between(smooth, 0, 0.8 * rough);
}

int main(int count, char **arguments) {
    (void)count;
    const GpuTest tests[] = {
        EACH_VARIANT(real_trees_keep_their_coverage_and_colour),
        ONCE(glossy_trees_keep_their_coverage),
        ONCE(real_grass_keeps_its_coverage),
        EACH_VARIANT(an_ordinary_tree_keeps_its_coverage_and_colour),
        ONCE(small_leaves_are_thinned_and_widened),
        EACH_VARIANT(edges_do_not_sparkle_in_a_slow_pan),
    };
    return run_gpu_tests(tests, COUNT_OF(tests), arguments);
}
