/* Edits to the instances of a swarm, or of a glTF file. */
#include "bench.h"

#include <tussock/gltf.h>

enum { MOVING_FRAMES = 120, SHUFFLE_FRAMES = 20 };

/* Fewer than would make the scene think that its instances have come to rest. */
enum { IDLE_FRAMES = 6 };

typedef struct Edits {
    size_t count;
    tuss_instance *instances;
    tuss_instance_desc *descs;
    size_t chosen_count; /* those that each frame edits, at even steps through all */
    tuss_instance *chosen;
    tuss_transform *transforms;
    tuss_traits *traits;
    bool is_quick; /* its frames are */
} Edits;

/* Leaves the scene without instances. */
static void load(Bench *bench, Edits *edits) {
    tuss_gltf *gltf;
    need(bench, tuss_gltf_open(&(tuss_gltf_desc){bench->host, bench->options.input}, &gltf));
    hold(bench, close_gltf, gltf);
    size_t count = (size_t)tuss_gltf_get_info(gltf).instances;
    if (count < edits->count)
        give_up(bench, "the file has too few instances for this --scale");
    tuss_instance *instances = allocate(bench, count, sizeof *instances);
    need(bench, tuss_gltf_import_with(gltf, bench->renderer, &(tuss_gltf_import_desc){.instances = instances}));
    edits->descs = allocate(bench, edits->count, sizeof *edits->descs);
    for (size_t i = 0; i < edits->count; i++)
        need(bench, tuss_instance_get(bench->scene, instances[i], &edits->descs[i]));
    need(bench, tuss_instance_remove(bench->scene, instances, count));
    tuss_camera camera = {0};
    if (tuss_gltf_get_info(gltf).cameras > 0)
        need(bench, tuss_gltf_get_camera(gltf, 0, 0, &camera));
    need(bench, tuss_view_set_camera(bench->view, &camera));
}

static void build_afresh(Bench *bench, Edits *edits) {
    TIME(bench, "removing all", tuss_instance_remove(bench->scene, edits->instances, edits->count));
    need(bench, settle(bench));
    TIME(bench, "adding all", tuss_instance_add(bench->scene, edits->descs, 0, edits->count, edits->instances));
    TIME(bench, "sorting and uploading them", tuss_scene_commit(bench->scene));
}

static void choose(Edits *edits, size_t one_in) {
    edits->chosen_count = (edits->count + one_in - 1) / one_in;
    for (size_t i = 0; i < edits->chosen_count; i++) {
        edits->chosen[i] = edits->instances[i * one_in];
        edits->transforms[i] = edits->descs[i * one_in].transform;
    }
}

/* Each goes its own way at about 3 m/s. Meanwhile the GPU gets other work, as in a game, or it would lower its clock.
 */
static double drift(Bench *bench, void *context) {
    const Edits *edits = context;
    for (int frame = 0; edits->is_quick && frame < IDLE_FRAMES && edits->chosen_count > edits->count / 20; frame++)
        need(bench, tuss_renderer_draw(bench->renderer, &bench->view, 1));
    for (size_t i = 0; i < edits->chosen_count; i++)
        for (size_t axis = 0; axis < 3; axis++)
            edits->transforms[i].position[axis] += 0.007 * ((double)(i >> 4 * axis & 15) - 7.5);
    need(bench, tuss_device_wait(bench->device));
    double start = now_ms();
    need(bench, tuss_instance_move(bench->scene, edits->chosen, edits->transforms, 0, edits->chosen_count));
    return now_ms() - start;
}

static double tint(Bench *bench, void *context) {
    const Edits *edits = context;
    float red = (float)uniform(bench, 0.1, 1);
    for (size_t i = 0; i < edits->chosen_count; i++)
        edits->traits[i] = (tuss_traits){{red, 0.5f, 0.5f}};
    double start = now_ms();
    need(bench, tuss_instance_set_traits(bench->scene, edits->chosen, edits->traits, 0, edits->chosen_count));
    return now_ms() - start;
}

/* A hundredth leave, and come back. */
static double churn(Bench *bench, void *context) {
    const Edits *edits = context;
    size_t count = (edits->count + 99) / 100;
    size_t first = next_random(&bench->random) % (edits->count - count + 1);
    double start = now_ms();
    need(bench, tuss_instance_remove(bench->scene, edits->instances + first, count));
    need(bench, tuss_instance_add(bench->scene, edits->descs + first, 0, count, edits->instances + first));
    return now_ms() - start;
}

static void time_step(Bench *bench, const char *name, Step *step, Edits *edits, uint32_t least_frames) {
    Cost cost = measure_frames(bench, step, edits, least_frames);
    note_frames(bench, name, &cost);
    note(bench, format("%s: the calls", name).text, "ms", cost.step_ms);
    note(bench, format("%s: the worst CPU", name).text, "ms", cost.worst_cpu_ms);
    note(bench, format("%s: GPU upload", name).text, "ms", cost.stage_ms[TUSS_STAGE_UPLOAD]);
    note(bench, format("%s: uploaded", name).text, "kB", cost.uploaded_bytes / 1e3);
}

/* Every instance takes the place of another, some in each frame. */
static void shuffle(Bench *bench, const Edits *edits) {
    for (size_t i = 0; i < edits->count; i++)
        edits->transforms[i] = edits->descs[i * UINT64_C(2654435761) % edits->count].transform;
    for (size_t first = 0, step = edits->count / SHUFFLE_FRAMES + 1; first < edits->count; first += step) {
        size_t count = edits->count - first < step ? edits->count - first : step;
        need(bench, tuss_instance_move(bench->scene, edits->instances + first, edits->transforms + first, 0, count));
        need(bench, tuss_renderer_draw(bench->renderer, NULL, 0));
    }
    for (int frame = 0; frame < SHUFFLE_FRAMES; frame++)
        need(bench, tuss_renderer_draw(bench->renderer, NULL, 0));
}

static void time_edits(Bench *bench) {
    size_t count = bench->size;
    open_stage(bench, (tuss_renderer_desc){.plain = true});
    Edits edits = {count, allocate(bench, count, sizeof *edits.instances),
                   .chosen = allocate(bench, count, sizeof *edits.chosen),
                   .transforms = allocate(bench, count, sizeof *edits.transforms),
                   .traits = allocate(bench, count, sizeof *edits.traits)};
    if (bench->options.input)
        load(bench, &edits);
    else
        edits.descs = make_swarm(bench, count);
    need(bench, tuss_instance_add(bench->scene, edits.descs, 0, count, edits.instances));
    Cost still = measure_frames(bench, NULL, NULL, 0);
    note_frames(bench, "no edit", &still);
    note(bench, "no edit: visibility", "ms", still.visibility_ms);

    const struct {
        const char *name;
        size_t one_in;
    } moves[] = {{"moving one", UINT32_MAX}, {"moving a hundredth", 100}, {"moving a tenth", 10}, {"moving all", 1}};
    edits.is_quick = still.gpu_ms < 2;
    for (size_t i = 0; i < LENGTH(moves); i++) {
        choose(&edits, moves[i].one_in);
        time_step(bench, moves[i].name, drift, &edits, edits.is_quick ? MOVING_FRAMES : 0);
        build_afresh(bench, &edits);
    }
    choose(&edits, 10);
    time_step(bench, "tinting a tenth", tint, &edits, 0);
    time_step(bench, "replacing a hundredth", churn, &edits, edits.is_quick ? MOVING_FRAMES / 2 : 0);
    shuffle(bench, &edits);
    note(bench, "after all moved far: visibility", "ms", measure_frames(bench, NULL, NULL, 0).visibility_ms);
}

const Case edit_cases[] = {{"edits", 1000000, "instances", time_edits}, {0}};
