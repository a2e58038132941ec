/* Times crowds of a glTF file's figure. Every unit is in the frustum and moves in every frame, and the nearest are 200
 * pixels tall. */
#include "bench.h"
#include "host_compute.h"

#include <tussock/gltf.h>
#include <tussock/image.h>

#include <math.h>
#include <string.h>

enum { WIDTH = 1920, HEIGHT = 1080, NEAREST_PIXELS = 200, TIMED_FRAMES = 120, MARCH_GROUP = 64 };

#define PI 3.14159265358979323846
#define FOV (PI / 3)
#define SPACING 0.8     /* between units, in their height */
#define EYE_HEIGHT 2.7  /* likewise */
#define PITCH 0.21      /* down from level */
#define WEDGE_SLOPE 0.9 /* of the field's sides; the frustum's is 1.03 */

extern const tuss_shader shader_march;

typedef struct Case {
    const char *name;
    size_t count;
    tuss_renderer_desc renderer;
    tuss_animation_method method;
    bool is_driven;
} Case;

static const Case cases[] = {
    {"thousand", 1000, {.plain = true}},
    {"thousand-lists", 1000, {TUSS_PATH_LISTS, .plain = true, .pyramid_limit = 512}},
    {"army", 100000, {.plain = true}},
    {"army-vertices", 100000, {.plain = true}, TUSS_ANIMATE_VERTICES},
    {"army-defaults", 100000},
    {"army-lists", 100000, {TUSS_PATH_LISTS, .plain = true}},
    {"million", 1000000, {.plain = true}, .is_driven = true},
};

typedef struct Bench {
    tuss_device *device;
    const tuss_gltf *gltf;
    const char *clip;
    const Case *trial;
    tuss_scene *scene;
    tuss_renderer *renderer;
    tuss_view *view;
    tuss_crowd *crowd;
    tuss_place *places;
    uint64_t frame;
} Bench;

/* Rows fill a wedge that widens away from the eye. Returns the camera. */
static tuss_camera lay_out(const Bench *bench) {
    tuss_gltf_info info = tuss_gltf_get_info(bench->gltf);
    double height = info.bounds_max[1] - info.bounds_min[1];
    double nearest = height * HEIGHT / (2 * tan(FOV / 2) * NEAREST_PIXELS);
    double first_row = sqrt(nearest * nearest - pow((EYE_HEIGHT - 0.5) * height, 2));
    uint64_t random = 1;
    for (size_t unit = 0, row = 0; unit < bench->trial->count; row++) {
        double distance = first_row + (double)row * SPACING * height;
        int half_width = (int)(distance * WEDGE_SLOPE / (SPACING * height));
        for (int column = -half_width; column <= half_width && unit < bench->trial->count; column++)
            bench->places[unit++] = (tuss_place){{(float)(column * SPACING * height), 0, (float)-distance},
                                                 (float)(2 * PI * next_random(&random) / 0x1p32)};
    }
    return (tuss_camera){{0, EYE_HEIGHT * height, 0}, {(float)-sin(PITCH / 2), 0, 0, (float)cos(PITCH / 2)}};
}

static void add_ground(const Bench *bench) {
    static const float corners[] = {-1, 0, 0, 1, 0, 0, 1, 0, -1, -1, 0, -1};
    tuss_mesh_desc mesh = {4, {corners}, .indices = (const uint32_t[]){0, 1, 2, 0, 2, 3}, .index_count = 6};
    float side = -2 * bench->places[bench->trial->count - 1].position[2];
    tuss_instance_desc ground = {{.scale = {side, side, side}}};
    need(tuss_material_create(bench->renderer, &(tuss_material_desc){{0.2f, 0.3f, 0.1f, 1}}, &mesh.material));
    need(tuss_model_create(bench->renderer, &(tuss_model_desc){&mesh, 1}, 1, &ground.model));
    need(tuss_instance_add(bench->scene, &ground, 0, 1, NULL));
}

static void muster(Bench *bench) {
    const Case *trial = bench->trial;
    tuss_figure *figure;
    need(tuss_scene_create(bench->device, &bench->scene));
    need(tuss_renderer_create(bench->scene, &trial->renderer, &bench->renderer));
    need(tuss_gltf_create_figure(bench->gltf, bench->renderer,
                                 &(tuss_gltf_figure_desc){.clips = {&bench->clip, 1}, .method = trial->method},
                                 &figure));
    need(tuss_crowd_create(&(tuss_crowd_desc){figure, trial->count}, &bench->crowd));
    bench->places = allocate(trial->count, sizeof *bench->places);
    need(tuss_view_create(bench->scene, &(tuss_view_desc){WIDTH, HEIGHT, lay_out(bench)}, &bench->view));
    add_ground(bench);
    need(tuss_crowd_move(bench->crowd, 0, bench->places, 0, trial->count));
    uint64_t random = 2;
    for (size_t unit = 0; unit < trial->count; unit++)
        need(tuss_crowd_play(bench->crowd, unit, &(tuss_play){.phase = (float)(next_random(&random) / 0x1p32)}, 0, 1));
    if (!trial->is_driven)
        return;
    tuss_buffer *buffer;
    need(tuss_crowd_drive(bench->crowd, &buffer));
    host_compute_open(bench->device, shader_march.spirv, buffer, (uint32_t)(trial->count / MARCH_GROUP + 1));
}

static void march(tuss_place *places, size_t count) {
    for (tuss_place *place = places; place < places + count; place++) {
        place->position[0] += 0.01f * sinf(place->heading);
        place->position[2] += 0.01f * cosf(place->heading);
        place->heading = fmodf(place->heading + 0.05f, (float)(2 * PI));
    }
}

/* The CPU's time includes the move, and not the host's own working out of places. */
static tuss_frame_stats run_frame(Bench *bench) {
    if (!bench->trial->is_driven)
        march(bench->places, bench->trial->count);
    double start = now_ms();
    if (bench->trial->is_driven)
        host_compute_run();
    else
        need(tuss_crowd_move(bench->crowd, 0, bench->places, 0, bench->trial->count));
    double move_ms = now_ms() - start;
    need(tuss_scene_set_time(bench->scene, (double)bench->frame++ / 60));
    need(tuss_renderer_draw(bench->renderer, &bench->view, 1));
    need(tuss_device_wait(bench->device));
    tuss_frame_stats stats = {0};
    while (tuss_renderer_take_stats(bench->renderer, &stats))
        continue;
    stats.cpu_ms += move_ms;
    return stats;
}

/* Without a pause between frames, so that the GPU raises its clock. */
static void wake_gpu(Bench *bench) {
    run_frame(bench);
    run_frame(bench);
    for (double start = now_ms(); now_ms() < start + WAKE_MS;)
        need(tuss_renderer_draw(bench->renderer, &bench->view, 1));
    for (int frame = 0; frame < 2 * 3; frame++)
        run_frame(bench);
}

static void measure(Bench *bench) {
    tuss_frame_stats sum = {0};
    tuss_frame_stats stats;
    int frames = tuss_device_get_info(bench->device)->is_software ? 1 : TIMED_FRAMES;
    for (int frame = 0; frame < frames; frame++) {
        stats = run_frame(bench);
        sum.gpu_ms += stats.gpu_ms / frames;
        sum.cpu_ms += stats.cpu_ms / frames;
        for (size_t stage = 0; stage < TUSS_STAGE_COUNT; stage++)
            sum.stage_ms[stage] += stats.stage_ms[stage] / frames;
    }
    printf("%-15s%9zu%8.3f%8.3f%7u%10.0f%11.0f%9.2f ", bench->trial->name, bench->trial->count, sum.gpu_ms, sum.cpu_ms,
           stats.draw_calls, (double)stats.visible_instances, (double)stats.triangles,
           (double)tuss_device_get_memory(bench->device).lists / 1e6);
    for (tuss_stage stage = 0; stage < TUSS_STAGE_COUNT; stage++)
        if (sum.stage_ms[stage] > 0)
            printf(" %s %.2f", tuss_stage_name(stage), sum.stage_ms[stage]);
    printf("\n");
    (void)fflush(stdout);
}

static void save_picture(const Bench *bench, const char *folder) {
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/%s.png", folder, bench->trial->name);
    size_t size = (size_t)WIDTH * HEIGHT * tuss_output_pixel_size(TUSS_OUTPUT_COLOR);
    void *pixels = allocate(size, 1);
    need(tuss_renderer_read(bench->renderer, bench->view, TUSS_OUTPUT_COLOR, pixels, size));
    need(tuss_image_save(&(tuss_host){.user = stderr, .log = print},
                         &(tuss_image){TUSS_OUTPUT_COLOR, WIDTH, HEIGHT, pixels}, path));
    free(pixels);
}

static void run_case(Bench bench, const char *folder) {
    muster(&bench);
    wake_gpu(&bench);
    measure(&bench);
    if (folder)
        save_picture(&bench, folder);
    if (bench.trial->is_driven)
        host_compute_close();
    tuss_view_destroy(bench.view);
    tuss_renderer_destroy(bench.renderer);
    tuss_scene_destroy(bench.scene);
    need(tuss_device_wait(bench.device));
    free(bench.places);
}

static bool is_listed(const char *list, const char *name) {
    size_t length = strlen(name);
    for (const char *at = list; (at = strstr(at, name)); at++)
        if ((at == list || at[-1] == ',') && (at[length] == ',' || at[length] == 0))
            return true;
    return strcmp(list, "all") == 0;
}

int main(int count, char **arguments) {
    if (count < 3 || count > 6) {
        (void)fprintf(stderr, "usage: %s FILE CLIP [CASE,...|all [TIER [FOLDER FOR PICTURES]]]\n", arguments[0]);
        return 2;
    }
    tuss_gltf *gltf;
    need(tuss_gltf_open(&(tuss_gltf_desc){{.user = stderr, .log = print}, arguments[1]}, &gltf));
    Bench bench = {open_device(count > 4 ? arguments[4] : NULL), gltf, arguments[2]};
    printf("%-15s%9s%8s%8s%7s%10s%11s%9s  %s\n", "case", "units", "GPU ms", "CPU ms", "draws", "visible", "triangles",
           "lists MB", "stages");
    for (bench.trial = cases; bench.trial < cases + sizeof cases / sizeof *cases; bench.trial++)
        if (is_listed(count > 3 ? arguments[3] : "all", bench.trial->name))
            run_case(bench, count > 5 ? arguments[5] : NULL);
    tuss_device_destroy(bench.device);
    tuss_gltf_close(gltf);
    return EXIT_SUCCESS;
}
