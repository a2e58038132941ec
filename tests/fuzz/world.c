/* Opens a world file with the surveys, models and maps that it names, and the same text as a list of cameras. */
#include "fuzz/bundle.h"
#include "io/world/section.h"

#include <math.h>

enum { MOST_RUNS = 200 };

static void ask_about(Bundle *bundle, const tuss_world *world) {
    tuss_gltf_info info = tuss_world_get_info(world);
    for (int axis = 0; axis < 3; axis++)
        require(isfinite(info.bounds_max[axis] - info.bounds_min[axis]), "the bounds are finite");
    for (uint32_t i = 0; i < info.cameras; i++) {
        tuss_named_camera named;
        bundle_check(bundle, tuss_world_get_camera(world, i, info.duration / 3, &named));
        require(isfinite(named.camera.position[1] + named.camera.rotation[3]), "a camera is finite");
    }
    tuss_gltf_origin origin;
    for (uint32_t id = 1, runs = 0; runs < MOST_RUNS && (origin = tuss_world_find_origin(world, id)).count; runs++) {
        require(origin.first_id == id, "runs of ids follow each other");
        json_t *name = json_sprintf("%s%s", origin.name, origin.group);
        require(name, "names are UTF-8");
        json_decref(name);
        id += origin.count;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Bundle bundle = bundle_split(data, size);
    tuss_host host = bundle_host(&bundle);
    tuss_world *world;
    if (bundle_check(&bundle, tuss_world_open(&(tuss_world_desc){host, FIRST_FILE}, &world)))
        ask_about(&bundle, world);
    tuss_world_close(world);
    tuss_cameras *cameras;
    bundle_check(&bundle, tuss_cameras_open(&host, FIRST_FILE, &cameras));
    tuss_cameras_close(cameras);
    return 0;
}

static json_t *invent(const Bundle *bundle, const Rule *rule);

static void add_required(const Bundle *bundle, const Rule *members, json_t *object) {
    for (; members->kind != RULE_END; members++)
        if (members->kind == RULE_GROUP)
            add_required(bundle, members->inner, object);
        else if (members->is_required)
            json_object_set_new(object, members->key, invent(bundle, members));
}

static json_t *invent_text(const Bundle *bundle, const Rule *rule) {
    size_t count = 0;
    while (rule->choices && rule->choices[count])
        count++;
    if (count > 0)
        return json_string(rule->choices[pick(count)]);
    bool is_path = rule->help && (strstr(rule->help, "path of") || strstr(rule->help, ".hdr"));
    return json_string(is_path ? bundle->files[pick(bundle->count)].name : pick(2) ? "0" : "*");
}

/* A value that keeps the rule, and often only just. */
static json_t *invent(const Bundle *bundle, const Rule *rule) {
    if (rule->otherwise && pick(2))
        return invent(bundle, rule->otherwise);
    double usual = fmin(fmax((double)pick(pick(2) ? 4 : 400), rule->least), rule->most);
    if (rule->kind == RULE_NUMBER || rule->kind == RULE_WHOLE)
        return json_real(pick(4) ? usual : pick(2) ? rule->least : rule->most);
    if (rule->kind == RULE_SWITCH)
        return json_boolean(pick(2));
    if (rule->kind == RULE_TEXT)
        return invent_text(bundle, rule);
    json_t *value = rule->kind == RULE_LIST ? json_array() : json_object();
    for (int i = 0; rule->kind == RULE_LIST && i < fmin(rule->least + (double)pick(3), rule->most); i++)
        json_array_append_new(value, invent(bundle, rule->inner));
    if (rule->kind == RULE_OBJECT)
        add_required(bundle, rule->inner, value);
    return value;
}

/* Goes down one of the members that the object may have, and invents it. */
static void grow(const Bundle *bundle, const Rule *members, json_t *object) {
    size_t count = 1;
    while (members[count].kind != RULE_END)
        count++;
    const Rule *rule = &members[pick(count)];
    if (rule->kind == RULE_GROUP) {
        grow(bundle, rule->inner, object);
        return;
    }
    json_t *value = json_object_get(object, rule->key);
    const Rule *inner = rule;
    if (rule->kind == RULE_LIST && json_array_size(value) > 0) {
        value = json_array_get(value, pick(json_array_size(value)));
        inner = rule->inner;
    }
    if (inner->kind == RULE_OBJECT && json_is_object(value))
        grow(bundle, inner->inner, value);
    else
        json_object_set_new(object, rule->key, invent(bundle, rule));
}

void fuzz_suggest(const Bundle *bundle, json_t *root) {
    Rule members[SECTION_COUNT + 2];
    grow(bundle, world_rule(members).inner, root);
}
