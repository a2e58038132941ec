/* Writes a figure's table, as shared/crowd.h lays it out. */
#include "crowd/figure.h"

#include <inttypes.h>
#include <string.h>

static float4 *vector_at(const tuss_figure *figure, size_t index) {
    return (float4 *)figure->table.records + index;
}

static size_t frame_at(const tuss_figure *figure, size_t frame) {
    return figure_head(figure)->frames_at + frame * figure_head(figure)->frame_vectors;
}

static uint32_t further_influence_vectors(const Anchor *anchor) {
    return (anchor->influence_count - 1) / 4;
}

/* Returns the table's length. The head means nothing if that passes 32 bits. */
static uint64_t lay_out(const Rigging *rigging, const Frames *frames, bool by_vertices, FigureHead *head) {
    uint64_t anchors = rigging->anchors.count;
    *head = (FigureHead){
        .flags = by_vertices ? FIGURE_BY_VERTICES : (rigging->has_extras ? FIGURE_HAS_EXTRAS : 0),
        .frame_vectors = (uint32_t)(by_vertices ? 1 + anchors : rigging_pose_vectors(rigging)),
        .marks_at = FIGURE_HEAD_VECTORS + (uint32_t)frames->clips.count,
        .weights_at = 3 * (uint32_t)rigging->joints.count,
        .joint_count = by_vertices ? 0 : (uint32_t)rigging->joints.count,
    };
    head->reaches_at = head->marks_at + MARK_VECTORS * (uint32_t)frames->marks.count;
    head->anchors_at = head->reaches_at + head->joint_count;
    head->extras_at = head->anchors_at + (by_vertices ? 0 : (uint32_t)anchors);
    uint64_t end = head->extras_at;
    for (size_t i = 0; (head->flags & FIGURE_HAS_EXTRAS) && i < anchors; i++)
        end += 1 + further_influence_vectors(&rigging->anchors.data[i]) + 2 * rigging->anchors.data[i].offset_count;
    head->frames_at = (uint32_t)end;
    return end + (uint64_t)frames->marks.count * head->frame_vectors;
}

static void write_skin(const tuss_figure *figure) {
    const Rigging *rigging = &figure->rigging;
    const FigureHead *head = figure_head(figure);
    for (size_t i = 0; i < rigging->joints.count; i++) {
        Span span = rigging->joints.data[i].span;
        *vector_at(figure, head->reaches_at + i) = extend(span_center(span), 1.001f * length3(span_extent(span)));
    }
    uint32_t next = head->extras_at + (uint32_t)rigging->anchors.count;
    for (size_t i = 0; i < rigging->anchors.count; i++) {
        const Anchor *anchor = &rigging->anchors.data[i];
        const uint32_t *influences = rigging->influences.data + anchor->first_influence;
        size_t first_count = MIN(anchor->influence_count, 4);
        memcpy(vector_at(figure, head->anchors_at + i), influences, first_count * sizeof *influences);
        if (!(head->flags & FIGURE_HAS_EXTRAS))
            continue;
        AnchorExtras extras = {next, further_influence_vectors(anchor), anchor->offset_count};
        memcpy(vector_at(figure, head->extras_at + i), &extras, sizeof extras);
        memcpy(vector_at(figure, next), influences + first_count,
               (anchor->influence_count - first_count) * sizeof *influences);
        next += extras.influence_vectors;
        for (uint32_t k = 0; k < anchor->offset_count; k++, next += 2)
            memcpy(vector_at(figure, next), &rigging->offsets.data[anchor->first_offset + k], sizeof(MorphOffset));
    }
}

static float3 direction_of(float3 vector) {
    return scale3(vector, 1 / MAX(length3(vector), 1e-18f));
}

/* Of any length. For a matrix that is nearly a rotation, once its rows have unit length. */
static float4 turn_of(Affine joint) {
    float3 x = direction_of(xyz(joint.x));
    float3 y = direction_of(xyz(joint.y));
    float3 z = direction_of(xyz(joint.z));
    const float4 choices[4] = {{1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, z.y - y.z},
                               {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, x.z - z.x},
                               {x.z + z.x, y.z + z.y, 1 - x.x - y.y + z.z, y.x - x.y},
                               {z.y - y.z, x.z - z.x, y.x - x.y, 1 + x.x + y.y + z.z}};
    const float sizes[4] = {choices[0].x, choices[1].y, choices[2].z, choices[3].w};
    size_t best = 0;
    for (size_t i = 1; i < 4; i++)
        best = sizes[i] > sizes[best] ? i : best;
    return choices[best];
}

/* `turn`, after the shortest one that takes a direction to another. */
static float4 turn_after_arc(float4 turn, float3 from, float3 to) {
    float3 axis = cross3(direction_of(from), direction_of(to));
    float scalar = MAX(1 + dot3(direction_of(from), direction_of(to)), 1e-6f);
    return extend(add3(add3(scale3(axis, turn.w), scale3(xyz(turn), scalar)), cross3(xyz(turn), axis)),
                  turn.w * scalar - dot3(xyz(turn), axis));
}

static uint32_t pack_pair(float low, float high) {
    return (uint32_t)(low * VERTEX_TURN_STEPS + 32768.5f) | (uint32_t)(high * VERTEX_TURN_STEPS + 32768.5f) << 16;
}

static uint64_t grid_steps(float offset, float step) {
    return (uint64_t)MIN(MAX(offset / step + 0.5f, 0), (1u << VERTEX_POSITION_BITS) - 1);
}

static void write_vertices(const Rigging *rigging, const float4 *pose, FrameMark mark, float4 *frame) {
    float longest = MAX(MAX(mark.extent.x, mark.extent.y), MAX(mark.extent.z, 1e-24f));
    float4 grid = extend(sub3(xyz(mark.center), xyz(mark.extent)), 2 * longest / ((1u << VERTEX_POSITION_BITS) - 1));
    *frame++ = grid;
    for (const Anchor *anchor = rigging->anchors.data; anchor < rigging->anchors.data + rigging->anchors.count;
         anchor++) {
        Affine joint;
        float3 normal;
        float3 offset = sub3(posing_place(rigging, pose, anchor, &joint, &normal), xyz(grid));
        uint64_t point = grid_steps(offset.x, grid.w) | grid_steps(offset.y, grid.w) << VERTEX_POSITION_BITS |
                         grid_steps(offset.z, grid.w) << 2 * VERTEX_POSITION_BITS;
        float4 turn = turn_after_arc(turn_of(joint), anchor->normal, normal);
        turn = scale4(turn, 1 / sqrtf(dot3(xyz(turn), xyz(turn)) + turn.w * turn.w));
        const uint32_t words[4] = {(uint32_t)point, (uint32_t)(point >> 32), pack_pair(turn.x, turn.y),
                                   pack_pair(turn.z, turn.w)};
        memcpy(frame++, words, sizeof words);
    }
}

static void write_frame(const tuss_figure *figure, size_t frame, const float4 *pose, FrameMark mark) {
    const FigureHead *head = figure_head(figure);
    memcpy(vector_at(figure, head->marks_at + frame * MARK_VECTORS), &mark, sizeof mark);
    if (head->flags & FIGURE_BY_VERTICES)
        write_vertices(&figure->rigging, pose, mark, vector_at(figure, frame_at(figure, frame)));
    else
        memcpy(vector_at(figure, frame_at(figure, frame)), pose, head->frame_vectors * sizeof *pose);
}

typedef struct Filling {
    const tuss_figure *figure;
    const Frames *frames;
} Filling;

static void write_frame_job(void *context, size_t frame) {
    const Filling *filling = context;
    const float4 *pose = filling->frames->poses.data + frame * rigging_pose_vectors(&filling->figure->rigging);
    write_frame(filling->figure, frame, pose, filling->frames->marks.data[frame]);
}

tuss_result table_fill(tuss_figure *figure, const Frames *frames, tuss_animation_method wanted) {
    tuss_device *device = figure->renderer->device;
    FigureHead head;
    bool by_vertices = wanted == TUSS_ANIMATE_VERTICES;
    if (wanted == TUSS_ANIMATE_AUTO)
        by_vertices = lay_out(&figure->rigging, frames, true, &head) < lay_out(&figure->rigging, frames, false, &head);
    uint64_t length = lay_out(&figure->rigging, frames, by_vertices, &head);
    uint64_t limit = MIN(device->limits.binding_bytes, (uint64_t)UINT32_MAX * sizeof(float4));
    figure->info.method = by_vertices ? TUSS_ANIMATE_VERTICES : TUSS_ANIMATE_JOINTS;
    figure->effect.is_in_full = head.flags != 0;
    figure->info.gpu_bytes = length * sizeof(float4);
    if (figure->info.gpu_bytes > limit)
        return FAIL(&device->host, TUSS_ERROR_LIMIT,
                    "%zu frames by %s take %" PRIu64 " bytes, past the device's limit of %" PRIu64, frames->marks.count,
                    by_vertices ? "vertices" : "joints", figure->info.gpu_bytes, limit);
    TRY(gpu_table_reserve(device, &figure->table, (size_t)length));
    memcpy(gpu_table_append(&figure->table, (size_t)length), &head, sizeof head);
    for (size_t clip = 0; clip < frames->clips.count; clip++)
        memcpy(vector_at(figure, FIGURE_HEAD_VECTORS + clip), &frames->clips.data[clip], sizeof(FigureClip));
    if (!by_vertices)
        write_skin(figure);
    host_run_jobs(&device->host, write_frame_job, &(Filling){figure, frames}, frames->marks.count);
    return TUSS_OK;
}

void table_set_live(tuss_figure *figure, const float4 *pose, FrameMark mark) {
    gpu_table_edit(&figure->table, figure_head(figure)->marks_at + FRAME_LIVE * MARK_VECTORS, MARK_VECTORS);
    gpu_table_edit(&figure->table, frame_at(figure, FRAME_LIVE), figure_head(figure)->frame_vectors);
    write_frame(figure, FRAME_LIVE, pose, mark);
}

void table_age_live(tuss_figure *figure) {
    size_t count = figure_head(figure)->frame_vectors;
    memcpy(gpu_table_edit(&figure->table, frame_at(figure, FRAME_LIVE_BEFORE), count),
           vector_at(figure, frame_at(figure, FRAME_LIVE)), count * sizeof(float4));
}
