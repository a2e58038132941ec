/* The section "cameras". One that stands still is a flight of one key. */
#include "base/array.h"
#include "io/world/camera.h"
#include "io/world/section.h"

#include <math.h>
#include <string.h>

static const Rule key_members[] = {
    {"time", "seconds from the start, more than the key before", NUMBER(0, 1e9), REQUIRED},
    {GROUP(pose_members)},
    {"fov", "the vertical field of view, in degrees; default the camera's", NUMBER(0.01, 179)},
    {0},
};

static const Rule camera_members[] = {
    {GROUP(pose_members)},
    {"flight", "in place of one pose, keys that it passes through smoothly", LIST(1, ANY_LENGTH, OBJECT(key_members))},
    {GROUP(lens_members)},
    {GROUP(coordinates_members)},
    {GROUP(on_ground_members)},
    {0},
};

/* What a key holds, each by its first number. The eye's height is that above GROUND. */
enum { EYE = 0, TARGET = 3, UP = 6, ROTATION = 9, GROUND = 13, FOV, CURVE_COUNT };

typedef struct Key {
    double time;
    double curves[CURVE_COUNT];
} Key;

typedef struct Flight {
    tuss_named_camera lens;
    json_t *name;
    bool is_aimed; /* at every key */
    bool is_on_ground;
    ARRAY(Key) keys;
} Flight;

typedef ARRAY(Flight) Flights;

/* `object` is a key of `camera`, or the camera itself. */
static tuss_result read_key(const WorldReader *reader, json_t *camera, json_t *object, Flight *flight) {
    const JsonFile *file = &reader->file;
    Key key = {.time = number_of(object, "time", 0)};
    const Key *last = flight->keys.count ? &flight->keys.data[flight->keys.count - 1] : NULL;
    if (last && key.time < last->time + SMALL)
        return REFUSE(file, MEMBER_OF(object, "time"), "is %g, but must be after the key before, at %g", key.time,
                      last->time);
    if (has(object, "fov") && flight->lens.camera.projection != TUSS_PROJECTION_PERSPECTIVE)
        return REFUSE(file, MEMBER_OF(object, "fov"), "needs a camera that has a field of view");
    Pose pose;
    TRY(camera_pose_read(file, object, &pose));
    double ground;
    if (pose.is_aimed)
        TRY(world_locate(reader, camera, MEMBER_OF(object, "target"), pose.target, 3, pose.target, &ground));
    Place eye = MEMBER_OF(object, pose.is_aimed ? "eye" : "position");
    TRY(world_locate(reader, camera, eye, pose.position, 3, pose.position, &ground));
    tuss_camera posed;
    camera_pose_apply(&pose, &posed);

    /* A quaternion and its negative are one rotation, and the nearer of the two turns the short way. */
    double agreement = 0;
    for (int i = 0; i < 4 && last; i++)
        agreement += last->curves[ROTATION + i] * posed.rotation[i];
    for (int i = 0; i < 4; i++)
        key.curves[ROTATION + i] = agreement < 0 ? -posed.rotation[i] : posed.rotation[i];
    memcpy(key.curves + EYE, pose.position, sizeof pose.position);
    memcpy(key.curves + TARGET, pose.target, sizeof pose.target);
    memcpy(key.curves + UP, has(object, "up") ? pose.up : (const double[]){0, 1, 0}, sizeof pose.up);
    key.curves[EYE + 1] -= ground;
    key.curves[GROUND] = ground;
    key.curves[FOV] = number_of(object, "fov", number_of(camera, "fov", 60)) * RADIANS_A_DEGREE;
    flight->is_aimed &= pose.is_aimed;
    return ARRAY_PUSH(&reader->world->host, flight->keys, key);
}

static tuss_result read_flight(const WorldReader *reader, json_t *camera, Flight *flight) {
    TRY(camera_lens_read(&reader->file, camera, &flight->lens));
    flight->name = json_incref(json_object_get(camera, "name"));
    flight->is_aimed = true;
    flight->is_on_ground = switch_of(camera, "on_ground");
    json_t *keys = json_object_get(camera, "flight");
    if (!keys)
        return read_key(reader, camera, camera, flight);
    for (const Rule *member = pose_members; member->key; member++)
        if (has(camera, member->key))
            return REFUSE(&reader->file, MEMBER_OF(camera, member->key), "belongs in the keys of the \"flight\"");
    for (size_t i = 0; i < json_array_size(keys); i++)
        TRY(read_key(reader, camera, json_array_get(keys, i), flight));
    tuss_gltf_info *info = &reader->world->info;
    info->animations++;
    info->duration = fmax(info->duration, flight->keys.data[flight->keys.count - 1].time);
    return TUSS_OK;
}

static tuss_result read_flights(const WorldReader *reader, json_t *value, void *state) {
    Flights *flights = state;
    TRY(cameras_check_names(&reader->file, value));
    for (size_t i = 0; i < json_array_size(value); i++) {
        TRY(ARRAY_PUSH(&reader->world->host, *flights, (Flight){0}));
        TRY(read_flight(reader, json_array_get(value, i), &flights->data[i]));
    }
    reader->world->info.cameras = (uint32_t)flights->count;
    return TUSS_OK;
}

static void close_flights(const tuss_host *host, void *state) {
    Flights *flights = state;
    for (size_t i = 0; i < flights->count; i++) {
        json_decref(flights->data[i].name);
        ARRAY_FREE(host, flights->data[i].keys);
    }
    ARRAY_FREE(host, *flights);
}

static double slope_after(const Key *key, int curve) {
    return (key[1].curves[curve] - key[0].curves[curve]) / (key[1].time - key[0].time);
}

/* The harmonic mean of the slopes on both sides keeps a curve between its keys (Fritsch and Butland, 1984). So a camera
 * can pause, and never dips below the heights that it was given. */
static double tangent_at(const Flight *flight, const Key *key, int curve) {
    const Key *first = flight->keys.data;
    double before = slope_after(key > first ? key - 1 : key, curve);
    double after = slope_after(key < first + flight->keys.count - 1 ? key : key - 1, curve);
    return before * after > 0 ? 2 * before * after / (before + after) : 0;
}

static Key sample_flight(const Flight *flight, double seconds) {
    const Key *key = flight->keys.data;
    for (size_t count = flight->keys.count; count > 1; count -= count / 2)
        key += key[count / 2].time <= seconds ? count / 2 : 0;
    Key sample = *key;
    if (seconds <= key->time || key == flight->keys.data + flight->keys.count - 1)
        return sample;
    double span = key[1].time - key->time;
    double share = (seconds - key->time) / span;
    for (int curve = 0; curve < CURVE_COUNT; curve++) {
        double slope = slope_after(key, curve);
        double bend = (1 - share) * (tangent_at(flight, key, curve) - slope) -
                      share * (tangent_at(flight, key + 1, curve) - slope);
        sample.curves[curve] += span * share * (slope + (1 - share) * bend);
    }
    return sample;
}

tuss_result tuss_world_get_camera(const tuss_world *world, uint32_t index, double seconds, tuss_named_camera *camera) {
    if (!world || !camera)
        return FAIL(world ? &world->host : NULL, TUSS_ERROR_ARGUMENT, "the camera to fill in is NULL");
    if (index >= world->info.cameras)
        return FAIL(&world->host, TUSS_ERROR_ARGUMENT, "there is no camera %u; the world has %u", index,
                    world->info.cameras);
    if (!isfinite(seconds))
        return FAIL(&world->host, TUSS_ERROR_ARGUMENT, "the time %g is not finite", seconds);
    const Flight *flight = &((const Flights *)world->states[cameras_number])->data[index];
    Key key = sample_flight(flight, seconds);
    if (flight->is_on_ground)
        tuss_terrain_desc_get_height(world_terrain(world), key.curves[EYE], key.curves[EYE + 2], &key.curves[GROUND]);
    key.curves[EYE + 1] += key.curves[GROUND];
    Pose pose = {.is_aimed = flight->is_aimed};
    memcpy(pose.position, key.curves + EYE, sizeof pose.position);
    memcpy(pose.target, key.curves + TARGET, sizeof pose.target);
    memcpy(pose.up, key.curves + UP, sizeof pose.up);
    memcpy(pose.rotation, key.curves + ROTATION, sizeof pose.rotation);
    *camera = flight->lens;
    camera->camera.vertical_fov = (float)key.curves[FOV];
    camera_pose_apply(&pose, &camera->camera);
    return TUSS_OK;
}

const Section cameras_section = {
    .rule = {"cameras", "the first is the default", LIST(0, ANY_LENGTH, OBJECT(camera_members))},
    .state_size = sizeof(Flights),
    .read = read_flights,
    .close = close_flights,
};
