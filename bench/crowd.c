/* Crowds of a swaying lump, or of a glTF file's figure. Every unit is in the frustum and moves in every frame, and in a
 * picture that is 1,080 pixels high the nearest are 200 tall. */
#include "bench.h"
#include "host_compute.h"

#include <tussock/gltf.h>

enum { HEIGHT = 1080, NEAREST_PIXELS = 200, MARCH_GROUP = 64, FIGURE_TRIANGLES = 7000 };

#define FOV (PI / 3)
#define SPACING 0.8     /* between units, in their height */
#define EYE_HEIGHT 2.7  /* likewise */
#define PITCH 0.21      /* down from level */
#define WEDGE_SLOPE 0.9 /* of the field's sides; the frustum's is 1.03 */

extern const tuss_shader shader_march;

typedef struct Army {
    tuss_animation_method method;
    bool is_driven;
    double height; /* of the figure */
    tuss_crowd *crowd;
    tuss_place *places;
    uint64_t frame;
} Army;

/* The second joint leans from side to side about the feet. */
static void sway(void *user, uint32_t clip, double seconds, tuss_pose pose) {
    (void)user;
    (void)clip;
    float lean = 0.3f * (float)sin(2 * PI * seconds);
    pose.joints[1] = (tuss_joint){{{cosf(lean), sinf(lean), 0}, {-sinf(lean), cosf(lean), 0}, {0, 0, 1}}};
}

static tuss_figure *make_figure(Bench *bench, Army *army) {
    Lumps lump = make_lumps(bench, 1, FIGURE_TRIANGLES);
    uint16_t *joints = allocate(bench, lump.vertex_count, 2 * sizeof *joints);
    float *weights = allocate(bench, lump.vertex_count, 2 * sizeof *weights);
    army->height = 2.4;
    for (size_t i = 0; i < lump.vertex_count; i++) {
        float *position = lump.positions + 3 * i;
        position[0] *= 0.4f;
        position[1] += 1.2f;
        position[2] *= 0.4f;
        joints[2 * i + 1] = 1;
        weights[2 * i + 1] = position[1] / (float)army->height;
        weights[2 * i] = 1 - weights[2 * i + 1];
    }
    const tuss_figure_mesh mesh = {lump_mesh(&lump, 0), joints, weights, 2};
    const tuss_figure_desc desc = {
        &mesh, 1, 2, .clips = &(tuss_clip_desc){"sway", 1}, .clip_count = 1, .pose = sway, .method = army->method};
    tuss_figure *figure;
    TIME(bench, "baking the figure", tuss_figure_create(bench->renderer, &desc, &figure));
    return figure;
}

static tuss_figure *load_figure(Bench *bench, Army *army) {
    tuss_gltf *gltf;
    need(bench, tuss_gltf_open(&(tuss_gltf_desc){bench->host, bench->options.input}, &gltf));
    hold(bench, close_gltf, gltf);
    army->height = tuss_gltf_get_info(gltf).bounds_max[1] - tuss_gltf_get_info(gltf).bounds_min[1];
    const tuss_gltf_figure_desc desc = {.clips = {&bench->options.clip, bench->options.clip != NULL},
                                        .method = army->method};
    tuss_figure *figure;
    TIME(bench, "baking the figure", tuss_gltf_create_figure(gltf, bench->renderer, &desc, &figure));
    return figure;
}

/* Rows fill a wedge that widens away from the eye. */
static void lay_out(Bench *bench, const Army *army) {
    double height = army->height;
    double nearest = height * HEIGHT / (2 * tan(FOV / 2) * NEAREST_PIXELS);
    double first_row = sqrt(nearest * nearest - pow((EYE_HEIGHT - 0.5) * height, 2));
    for (size_t unit = 0, row = 0; unit < bench->size; row++) {
        double distance = first_row + (double)row * SPACING * height;
        int half_width = (int)(distance * WEDGE_SLOPE / (SPACING * height));
        for (int column = -half_width; column <= half_width && unit < bench->size; column++)
            army->places[unit++] = (tuss_place){{(float)(column * SPACING * height), 0, (float)-distance},
                                                (float)uniform(bench, 0, 2 * PI)};
    }
    tuss_camera camera = {{0, EYE_HEIGHT * height, 0}, {(float)-sin(PITCH / 2), 0, 0, (float)cos(PITCH / 2)}};
    need(bench, tuss_view_set_camera(bench->view, &camera));
}

static void add_ground(Bench *bench, const Army *army) {
    static const float corners[] = {-1, 0, 0, 1, 0, 0, 1, 0, -1, -1, 0, -1};
    tuss_mesh_desc mesh = {4, {corners}, .indices = (const uint32_t[]){0, 1, 2, 0, 2, 3}, .index_count = 6};
    float side = -2 * army->places[bench->size - 1].position[2];
    tuss_instance_desc ground = {{.scale = {side, side, side}}};
    need(bench, tuss_material_create(bench->renderer, &(tuss_material_desc){{0.2f, 0.3f, 0.1f, 1}}, &mesh.material));
    need(bench, tuss_model_create(bench->renderer, &(tuss_model_desc){&mesh, 1}, 1, &ground.model));
    need(bench, tuss_instance_add(bench->scene, &ground, 0, 1, NULL));
}

/* The host's own working out of places is not counted. */
static double march(Bench *bench, void *context) {
    Army *army = context;
    for (tuss_place *place = army->places; !army->is_driven && place < army->places + bench->size; place++) {
        place->position[0] += 0.01f * sinf(place->heading);
        place->position[2] += 0.01f * cosf(place->heading);
        place->heading = fmodf(place->heading + 0.05f, (float)(2 * PI));
    }
    double start = now_ms();
    if (army->is_driven)
        host_compute_run();
    else
        need(bench, tuss_crowd_move(army->crowd, 0, army->places, 0, bench->size));
    need(bench, tuss_scene_set_time(bench->scene, (double)army->frame++ / 60));
    return now_ms() - start;
}

static void close_compute(void *unused) {
    (void)unused;
    host_compute_close();
}

static void time_army(Bench *bench, tuss_renderer_desc renderer, Army army) {
    open_stage(bench, renderer);
    tuss_figure *figure = bench->options.input ? load_figure(bench, &army) : make_figure(bench, &army);
    TIME(bench, "creating the crowd", tuss_crowd_create(&(tuss_crowd_desc){figure, bench->size}, &army.crowd));
    army.places = allocate(bench, bench->size, sizeof *army.places);
    lay_out(bench, &army);
    add_ground(bench, &army);
    need(bench, tuss_crowd_move(army.crowd, 0, army.places, 0, bench->size));
    for (size_t unit = 0; unit < bench->size; unit++)
        need(bench, tuss_crowd_play(army.crowd, unit, &(tuss_play){.phase = (float)uniform(bench, 0, 1)}, 0, 1));
    if (army.is_driven) {
        tuss_buffer *buffer;
        need(bench, tuss_crowd_drive(army.crowd, &buffer));
        host_compute_open(bench->device, shader_march.spirv, buffer, (uint32_t)(bench->size / MARCH_GROUP + 1));
        hold(bench, close_compute, NULL);
    }
    time_frames(bench, march, &army);
}

static void time_for_phone(Bench *bench) {
    time_army(bench, (tuss_renderer_desc){.plain = true, .pyramid_limit = 512}, (Army){0});
}

static void time_joints(Bench *bench) {
    time_army(bench, (tuss_renderer_desc){.plain = true}, (Army){0});
}

static void time_vertices(Bench *bench) {
    time_army(bench, (tuss_renderer_desc){.plain = true}, (Army){TUSS_ANIMATE_VERTICES});
}

static void time_driven(Bench *bench) {
    if (tuss_device_get_info(bench->device)->tier <= 1)
        time_army(bench, (tuss_renderer_desc){.plain = true}, (Army){.is_driven = true});
}

const Case crowd_cases[] = {
    {"crowd-small", 1000, "units, with a pyramid of 512", time_for_phone},
    {"crowd", 100000, "units", time_joints},
    {"crowd-vertices", 100000, "units, animated by vertex", time_vertices},
    {"crowd-driven", 1000000, "units that a Vulkan shader moves", time_driven},
    {0},
};
