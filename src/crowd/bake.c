/* Turns clips into frames, between which a straight line is close enough. */
#include "crowd/rigging.h"

#include <string.h>

#define DEFAULT_TOLERANCE 0.001f

enum {
    MOST_HALVINGS = 7, /* of the time between two keys */
    SEGMENTS = 16,     /* that a clip without keys starts with */
};

/* The places of poses in the baker's own room: the end of a stretch at each depth, and these. */
enum { ROOM_TRIAL = MOST_HALVINGS + 1, ROOM_KEY, ROOM_POSES };

typedef struct Baker {
    const Poser *poser;
    Frames *frames;
    size_t pose_vectors;
    size_t frame_limit;
    float tolerance; /* in the figure's units */
    float4 *room;
    uint32_t clip;
} Baker;

static float4 *room_at(const Baker *baker, int place) {
    return baker->room + (size_t)place * baker->pose_vectors;
}

static const float4 *last_pose(const Baker *baker) {
    return baker->frames->poses.data + baker->frames->poses.count - baker->pose_vectors;
}

static tuss_result add_frame(Baker *baker, const float4 *pose, double share) {
    const tuss_host *host = baker->poser->host;
    Frames *frames = baker->frames;
    if (frames->marks.count == baker->frame_limit)
        return FAIL(host, TUSS_ERROR_LIMIT,
                    "the clips are past the limit of %zu frames for this figure; bake fewer, or raise the tolerance",
                    baker->frame_limit);
    TRY(ARRAY_RESERVE(host, frames->poses, frames->poses.count + baker->pose_vectors));
    memcpy(frames->poses.data + frames->poses.count, pose, baker->pose_vectors * sizeof *pose);
    frames->poses.count += baker->pose_vectors;
    FrameMark mark = posing_mark(baker->poser->rigging, pose);
    mark.center.w = (float)share;
    return ARRAY_PUSH(host, frames->marks, mark);
}

/* From the last frame to the pose at `depth`. The middle alone would miss a motion that eases in and out. */
static tuss_result add_stretch(Baker *baker, double start, double end, int depth) {
    static const float trials[] = {0.5f, 0.21f, 0.79f};
    const Poser *poser = baker->poser;
    bool is_straight = true;
    for (size_t i = 0; i < COUNT_OF(trials) && is_straight && depth < MOST_HALVINGS; i++) {
        float4 *trial = room_at(baker, ROOM_TRIAL);
        TRY(poser_ask(poser, baker->clip, start + (end - start) * trials[i], trial));
        is_straight =
            posing_stray(poser->rigging, trial, last_pose(baker), room_at(baker, depth), trials[i]) <= baker->tolerance;
    }
    if (is_straight)
        return add_frame(baker, room_at(baker, depth), end / poser->desc->clips[baker->clip].duration);
    double middle = (start + end) / 2;
    TRY(poser_ask(poser, baker->clip, middle, room_at(baker, depth + 1)));
    TRY(add_stretch(baker, start, middle, depth + 1));
    memcpy(room_at(baker, depth + 1), room_at(baker, depth), baker->pose_vectors * sizeof(float4));
    return add_stretch(baker, middle, end, depth + 1);
}

/* Goes up to the moment before a key, and adds a second frame if the pose jumps there. */
static tuss_result add_key(Baker *baker, double start, double time) {
    const Poser *poser = baker->poser;
    float4 *key = room_at(baker, ROOM_KEY);
    TRY(poser_ask(poser, baker->clip, nextafter(time, 0), room_at(baker, 0)));
    TRY(add_stretch(baker, start, time, 0));
    TRY(poser_ask(poser, baker->clip, time, key));
    if (posing_stray(poser->rigging, key, last_pose(baker), last_pose(baker), 0) <= baker->tolerance / 4)
        return TUSS_OK;
    return add_frame(baker, key, time / poser->desc->clips[baker->clip].duration);
}

static tuss_result bake_clip(Baker *baker) {
    const tuss_clip_desc *clip = &baker->poser->desc->clips[baker->clip];
    Frames *frames = baker->frames;
    uint32_t first = (uint32_t)frames->marks.count;
    TRY(poser_ask(baker->poser, baker->clip, 0, room_at(baker, 0)));
    TRY(add_frame(baker, room_at(baker, 0), 0));
    size_t key_count = clip->key_count > 0 ? clip->key_count : SEGMENTS;
    double start = 0;
    for (size_t key = 0; key < key_count; key++) {
        double time = clip->key_count > 0 ? clip->keys[key] : clip->duration * (double)key / SEGMENTS;
        if (time <= start || time >= clip->duration)
            continue;
        TRY(add_key(baker, start, time));
        start = time;
    }
    TRY(clip->duration > 0 ? add_key(baker, start, clip->duration) : add_frame(baker, room_at(baker, 0), 1));
    return ARRAY_PUSH(baker->poser->host, frames->clips, (FigureClip){first, (uint32_t)frames->marks.count - first});
}

static tuss_result bake_all(Baker *baker) {
    const Poser *poser = baker->poser;
    const tuss_figure_desc *desc = poser->desc;
    posing_reset(poser->rigging, poser->given);
    posing_pack(poser->rigging, poser->given, baker->room);
    for (uint32_t frame = 0; frame < LIVE_FRAMES; frame++)
        TRY(add_frame(baker, baker->room, 0));
    if (desc->is_posed_by_hand || desc->clip_count == 0)
        return TUSS_OK;

    /* The bind pose may be at another scale than the clips. */
    TRY(poser_ask(poser, 0, 0, baker->room));
    float posed_radius = length3(xyz(posing_mark(poser->rigging, baker->room).extent));
    float radius = posed_radius > 0 ? posed_radius : length3(xyz(baker->frames->marks.data[FRAME_LIVE].extent));
    baker->tolerance = radius * (desc->tolerance > 0 ? desc->tolerance : DEFAULT_TOLERANCE);
    for (; baker->clip < desc->clip_count; baker->clip++)
        TRY(bake_clip(baker));
    return TUSS_OK;
}

tuss_result frames_bake(const Poser *poser, uint64_t byte_limit, Frames *frames) {
    size_t vectors = rigging_pose_vectors(poser->rigging);
    Baker baker = {.poser = poser,
                   .frames = frames,
                   .pose_vectors = vectors,
                   .frame_limit = (size_t)MIN(byte_limit / (vectors * sizeof(float4)), TUSS_FIGURE_FRAME_LIMIT),
                   .room = host_allocate(poser->host, ROOM_POSES * vectors, sizeof(float4))};
    tuss_result result = baker.room ? bake_all(&baker) : TUSS_ERROR_HOST_MEMORY;
    host_free(poser->host, baker.room);
    return result;
}

void frames_free(const tuss_host *host, Frames *frames) {
    ARRAY_FREE(host, frames->poses);
    ARRAY_FREE(host, frames->marks);
    ARRAY_FREE(host, frames->clips);
}
