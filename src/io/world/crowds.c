/* The section "crowds": animated glTF files, and the formations in which their copies march. */
#include "base/array.h"
#include "io/world/march.h"

#include <math.h>
#include <string.h>

enum { BATCH = 512, PHASE_LUCK = 2, CLIP_LUCK = 3 };

#define FINAL_BLEND 0.3f   /* seconds */
#define LONGEST_DELAY 1e6  /* a crowd that halts later than this keeps its clips */
#define DARKEST_TEAM 0.01f /* the API reads zero as no colour */
#define NAMES LIST(1, TUSS_FIGURE_CLIP_LIMIT - 1, TEXT)

static const char *const method_names[] = {
    [TUSS_ANIMATE_AUTO] = "auto", [TUSS_ANIMATE_JOINTS] = "joints", [TUSS_ANIMATE_VERTICES] = "vertices", NULL};

static const Rule crowd_members[] = {
    {"model", "the path of a .gltf or .glb file, whose figure faces +Z", TEXT, REQUIRED},
    {"name", "what the crowd is called in a table of ids; default its path", TEXT},
    {"parts", "the names of the nodes that a unit has, which may end in *; default all", NAMES},
    {"scale", "multiplies the model's size", NUMBER(1e-6, 1e6)},
    {"clips", "the animations that units loop, each one chosen by chance; default the first", NAMES},
    {"final_clip", "the animation that they blend into at the path's end", TEXT},
    {"clip_speed", "multiplies the speed of the clips", NUMBER(1e-3, 1e3)},
    {"phase_spread", "from 0, where all are in step, to 1, the default", NUMBER(0, 1)},
    {"team", "the colour that replaces the model's; linear", NUMBERS(3, 0, 3.99)},
    {"team_parts", "the names of the nodes that take it; default all", NAMES},
    {"team_by_alpha", "they take it only as far as their alpha says", SWITCH},
    {"method", "how it is animated; default auto, the one that takes less memory", CHOICE(method_names)},
    {GROUP(march_members)},
    {GROUP(shadow_members)},
    {0},
};

typedef struct Troop {
    json_t *object;
    tuss_gltf *gltf;
    const char **names; /* for all the lists of `desc` */
    tuss_gltf_figure_desc desc;
    uint32_t looped_clips; /* the final clip follows them */
    uint32_t first_id;
    March march;
    tuss_crowd *crowd;
    double seconds; /* of the march, at the last move */
} Troop;

typedef ARRAY(Troop) Troops;

static tuss_names take_names(const json_t *object, const char *key, const char ***next) {
    const json_t *list = json_object_get(object, key);
    tuss_names names = {*next, json_array_size(list)};
    for (size_t i = 0; i < names.count; i++)
        *(*next)++ = json_string_value(json_array_get(list, i));
    return names;
}

static tuss_result describe_figure(const tuss_host *host, Troop *troop) {
    const json_t *object = troop->object;
    size_t count = json_array_size(json_object_get(object, "parts")) +
                   json_array_size(json_object_get(object, "team_parts")) +
                   json_array_size(json_object_get(object, "clips")) + 2;
    const char **next = troop->names = (const char **)host_allocate(host, count, sizeof *next);
    if (!next)
        return TUSS_ERROR_HOST_MEMORY;
    tuss_gltf_figure_desc *desc = &troop->desc;
    desc->team_by_alpha = switch_of(object, "team_by_alpha");
    desc->method = choice_of(object, "method", method_names);
    desc->parts = take_names(object, "parts", &next);
    desc->team_parts = take_names(object, "team_parts", &next);
    desc->clips = take_names(object, "clips", &next);
    if (desc->clips.count == 0 && tuss_gltf_get_info(troop->gltf).animations > 0) {
        *next++ = "0";
        desc->clips.count++;
    }
    troop->looped_clips = (uint32_t)MAX(desc->clips.count, 1);
    *next = text_of(object, "final_clip", NULL);
    desc->clips.count += *next != NULL;
    return TUSS_OK;
}

/* The bounds hold the units where they start and where they halt, in the pose that the file gives. */
static void add_bounds(const Troop *troop, Box *bounds) {
    tuss_gltf_info own = tuss_gltf_get_info(troop->gltf);
    Box box;
    memcpy(box.min, own.bounds_min, sizeof box.min);
    memcpy(box.max, own.bounds_max, sizeof box.max);
    const March *march = &troop->march;
    float scale = (float)number_of(troop->object, "scale", 1);
    for (size_t i = 0; i < 2 * march->count; i++) {
        tuss_place place = march_place(march, i / 2, i % 2 && !march->loops ? march_duration(march) : 0);
        tuss_transform transform = {.rotation = {0, sinf(place.heading / 2), 0, cosf(place.heading / 2)},
                                    .scale = {scale, scale, scale}};
        for (size_t axis = 0; axis < 3; axis++)
            transform.position[axis] = march->origin[axis] + place.position[axis];
        box_merge_placed(bounds, &box, &transform);
    }
}

static tuss_result read_troop(const WorldReader *reader, Troop *troop) {
    tuss_world *world = reader->world;
    char path[PATH_CAPACITY];
    TRY(world_find_path(reader, MEMBER_OF(troop->object, "model"), path));
    TRY(march_read(reader, troop->object, &troop->march));
    TRY(tuss_gltf_open(&(tuss_gltf_desc){world->host, path, reader->assets.root}, &troop->gltf));
    TRY(describe_figure(&world->host, troop));
    uint64_t triangles;
    TRY(tuss_gltf_check_figure(troop->gltf, &troop->desc, &triangles));
    troop->first_id = world_first_model_id(world) + (uint32_t)world->info.instances;
    TRY(world_count_copies(reader, troop->object, troop->gltf, troop->march.count, triangles, troop->march.count));
    world->info.moving_instances += troop->march.count;
    add_bounds(troop, &world->bounds);
    return TUSS_OK;
}

static tuss_result read_crowds(const WorldReader *reader, json_t *value, void *state) {
    Troops *troops = state;
    uint64_t units = 0;
    for (size_t i = 0; i < json_array_size(value); i++) {
        units += (uint64_t)number_of(json_array_get(value, i), "count", 0);
        TRY(world_check_room(reader, json_array_get(value, i), units));
    }
    for (size_t i = 0; i < json_array_size(value); i++) {
        TRY(ARRAY_PUSH(&reader->world->host, *troops, (Troop){0}));
        troops->data[i].object = json_incref(json_array_get(value, i));
        TRY(read_troop(reader, &troops->data[i]));
    }
    return TUSS_OK;
}

static tuss_result move_troop(Troop *troop, double seconds) {
    for (size_t first = 0; first < troop->march.count; first += BATCH) {
        tuss_place places[BATCH];
        size_t count = MIN(troop->march.count - first, BATCH);
        for (size_t i = 0; i < count; i++)
            places[i] = march_place(&troop->march, first + i, seconds);
        TRY(tuss_crowd_move(troop->crowd, first, places, 0, count));
    }
    troop->seconds = seconds;
    return TUSS_OK;
}

static tuss_result import_troop(Troop *troop, Additions *added) {
    const json_t *object = troop->object;
    tuss_crowd_desc desc = {.count = troop->march.count, .first_id = troop->first_id};
    TRY(gltf_add_figure(troop->gltf, added, &troop->desc, &desc.figure));
    memcpy(desc.origin, troop->march.origin, sizeof desc.origin);
    TRY(tuss_crowd_create(&desc, &troop->crowd));

    tuss_outfit outfit = {.scale = (float)number_of(object, "scale", 1), .flags = shadow_flags_of(object)};
    if (floats_of(object, "team", 3, outfit.team))
        outfit.team[0] = fmaxf(outfit.team[0], DARKEST_TEAM);
    double halt = march_duration(&troop->march);
    bool has_final = has(object, "final_clip") && halt < LONGEST_DELAY;
    double spread = number_of(object, "phase_spread", 1);
    tuss_play play = {.speed = (float)number_of(object, "clip_speed", 1)};
    for (size_t unit = 0; unit < desc.count; unit++) {
        play.clip = (uint32_t)(march_luck(unit, CLIP_LUCK) * troop->looped_clips);
        play.phase = (float)(march_luck(unit, PHASE_LUCK) * spread);
        TRY(tuss_crowd_dress(troop->crowd, unit, &outfit, 0, 1));
        TRY(tuss_crowd_play(troop->crowd, unit, &play, 0, 1));
        tuss_play final = {troop->looped_clips, play.phase, play.speed, (float)halt, FINAL_BLEND};
        TRY(has_final ? tuss_crowd_play(troop->crowd, unit, &final, 0, 1) : TUSS_OK);
    }
    return move_troop(troop, 0);
}

static tuss_result import_crowds(tuss_world *world, tuss_renderer *renderer, void *state) {
    (void)renderer;
    Troops *troops = state;
    for (size_t i = 0; i < troops->count; i++)
        TRY(import_troop(&troops->data[i], &world->owned));
    return TUSS_OK;
}

tuss_result tuss_world_pose(tuss_world *world, double seconds) {
    if (!world || !world->is_imported || !isfinite(seconds))
        return FAIL(world ? &world->host : NULL, TUSS_ERROR_ARGUMENT,
                    "the world is not imported, or the time is not finite");
    Troops *troops = world->states[crowds_number];
    for (size_t i = 0; troops && i < troops->count; i++) {
        Troop *troop = &troops->data[i];
        double marched = fmin(fmax(seconds, 0), march_duration(&troop->march));
        TRY(marched == troop->seconds ? TUSS_OK : move_troop(troop, marched));
    }
    return TUSS_OK;
}

tuss_gltf_origin world_find_unit(const tuss_world *world, uint32_t id) {
    const Troops *troops = world->states[crowds_number];
    for (size_t i = troops ? troops->count : 0; i-- > 0;) {
        const Troop *troop = &troops->data[i];
        if (id >= troop->first_id)
            return (tuss_gltf_origin){.first_id = id,
                                      .count = 1,
                                      .node = id - troop->first_id,
                                      .name = "",
                                      .group =
                                          text_of(troop->object, has(troop->object, "name") ? "name" : "model", "")};
    }
    return (tuss_gltf_origin){0};
}

static void unload_crowds(void *state) {
    Troops *troops = state;
    for (size_t i = 0; i < troops->count; i++) {
        tuss_crowd_destroy(troops->data[i].crowd);
        troops->data[i].crowd = NULL;
    }
}

static void close_crowds(const tuss_host *host, void *state) {
    Troops *troops = state;
    for (size_t i = 0; i < troops->count; i++) {
        Troop *troop = &troops->data[i];
        march_free(host, &troop->march);
        host_free(host, (void *)troop->names);
        tuss_gltf_close(troop->gltf);
        json_decref(troop->object);
    }
    ARRAY_FREE(host, *troops);
}

const Section crowds_section = {
    .rule = {"crowds", "animated glTF files, and the formations in which their copies march",
             LIST(0, ANY_LENGTH, OBJECT(crowd_members))},
    .state_size = sizeof(Troops),
    .read = read_crowds,
    .import = import_crowds,
    .unload = unload_crowds,
    .close = close_crowds,
};
