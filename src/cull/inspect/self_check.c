/* Holds one view's lists against the CPU's copy of the stored instances.
 *
 * It does not repeat the GPU's tests, whose faults it would share. An instance must be listed if some point inside its
 * bounds lies in the frustum, and in front of the pyramid's finest level. It may be listed unless it is far out. */
#include "cull/inspect/inspect.h"

#include "shared/frustum.h"
#include "shared/lod.h"
#include "shared/pyramid.h"

#include <inttypes.h>
#include <stdlib.h>

/* About so many instances are looked at in one check. */
enum { SAMPLE_INSTANCES = 1 << 18 };

/* What is allowed for rounding, as a share. */
#define SLACK 0.01f
#define DEPTH_SLACK 1e-4f
#define PLACE_SLACK 1e-4f

static bool is_in_sample(const SelfCheck *check, uint32_t key) {
    return key % check->stride == check->turn % check->stride;
}

static Reference make_reference(const tuss_scene *scene, const View *view, size_t slot, Reference reference) {
    const Instance *instance = scene_instance(scene, slot);
    uint32_t flags = instance->model_and_flags;
    reference.is_unsure = flags & INSTANCE_DRIVEN;
    reference.may_be_listed = view_takes(*view, flags);
    if (reference.is_unsure || !reference.may_be_listed)
        return reference;

    const Affine *affines = scene_page(scene, slot)->affines.records;
    Affine affine = flags & INSTANCE_AFFINE ? affines[instance->rotation_low] : instance_affine(*instance);
    affine = reference.world_from_model = view_place(*view, *instance, affine);
    const Model *model = scene_model(scene, flags);
    Model bounds = flags & INSTANCE_HAS_BOUNDS
                       ? model_with_bounds(*model, *(const Box *)scene_record(scene, COLUMN_BOUNDS, slot))
                       : *model;
    reference.sphere = bounds.sphere;
    reference.box = (Box){bounds.box_center, bounds.box_extent};
    float stretch = affine_stretch(affine);
    /* Levels go by the parts' sphere, which leaves out the room that an effect needs. */
    const Part *parts = scene->catalog.parts.records;
    if (!view_has(*view, VIEW_RECALLS_LOD) && view->triangle_budget == 0 && model->part_count > 0 &&
        !(model->flags & MODEL_HAS_PIECES))
        reference.allowed_error =
            lod_allowed_error(*view, model->flags, affine, stretch, lod_present_pose(*view, model->flags, stretch),
                              parts[model->first_part].sphere);

    Traits traits =
        flags & INSTANCE_HAS_TRAITS ? *(const Traits *)scene_record(scene, COLUMN_TRAITS, slot) : default_traits();
    float distance = length3(affine_point(affine, xyz(bounds.box_center)));
    Clipper clipper = clipper_for_model(*view, affine, stretch, bounds.sphere);
    clipper.error = scale4(clipper.error, 4);
    Volume box = box_volume(xyz(bounds.box_center), scale3(xyz(bounds.box_extent), 1 + SLACK));
    reference.may_be_listed = view_admits(*view, traits, distance * (1 - SLACK)) &&
                              !(view_tests_frustum(*view, flags) && is_outside_frustum(clipper, box));
    reference.is_unsure = !view_admits(*view, traits, distance * (1 + SLACK));
    return reference;
}

static tuss_result make_references(const tuss_scene *scene, const View *view, SelfCheck *check) {
    for (size_t slot = 0; slot < scene->slot_count; slot++) {
        const Instance *instance = scene_instance(scene, slot);
        if (!(instance->model_and_flags & INSTANCE_LIVE))
            continue;
        uint32_t id = *(const uint32_t *)scene_record(scene, COLUMN_IDS, slot);
        uint32_t key = instance_key(*instance, id, *(const uint32_t *)scene_record(scene, COLUMN_OWNERS, slot));
        Reference known = {id, key, instance->model_and_flags, .allowed_error = -1};
        if (is_in_sample(check, key))
            TRY(ARRAY_PUSH(&scene->device->host, check->references, make_reference(scene, view, slot, known)));
    }
    return TUSS_OK;
}

tuss_result self_check_record(const Culler *culler, const CullFrame *frame, uint32_t view, uint64_t most_visibles,
                              SelfCheck *check) {
    const tuss_scene *scene = culler->scene;
    const View *record = culler_view(culler, view);
    check->has_other_producers = frame->producer_count > 0;
    check->stride = (uint32_t)(scene->instances.alive / SAMPLE_INSTANCES + 1);
    TRY(list_copy_record(culler, view, most_visibles, &check->lists));
    if (view_has(*record, VIEW_OCCLUSION)) {
        GpuRect finest = {record->pyramid_x, record->pyramid_y, pyramid_side(record->pyramid_width, 0),
                          pyramid_side(record->pyramid_height, 0)};
        TRY(parcel_from_texture(scene->device, culler->pyramid, finest, &check->pyramid));
    }
    TRY(make_references(scene, record, check));
    check->device_frame = scene->device->frame;
    return TUSS_OK;
}

static bool is_point_in_sight(const View *view, const float *pyramid, float3 point) {
    const Projective *clip = &view->clip_from_world;
    float w = row_times_point(clip->w, point);
    float x = row_times_point(clip->x, point) / w;
    float y = row_times_point(clip->y, point) / w;
    float depth = row_times_point(clip->z, point) / w;
    if (!(w > 0 && larger(fabsf(x), fabsf(y)) < 1 - PLACE_SLACK && depth > 0 && depth < 1))
        return false;
    uint32_t column = (uint32_t)((x + 1) / 2 * (float)view->width) >> (view->pyramid_shift + 1);
    uint32_t row = (uint32_t)((y + 1) / 2 * (float)view->height) >> (view->pyramid_shift + 1);
    return !pyramid || depth * (1 - DEPTH_SLACK) > pyramid[(size_t)row * pyramid_side(view->pyramid_width, 0) + column];
}

/* It tries a lattice of points in the box, less those outside the sphere. */
static bool is_in_sight(const View *view, const float *pyramid, const Reference *reference) {
    if (!reference->may_be_listed || reference->is_unsure)
        return false;
    if (!view_tests_frustum(*view, reference->model_and_flags))
        return true;
    pyramid = view_tests_occlusion(*view, reference->model_and_flags) ? pyramid : NULL;
    for (int i = 0; i < 27; i++) {
        const int steps[3] = {i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1};
        float3 side = scale3(make3((float)steps[0], (float)steps[1], (float)steps[2]), 0.9f);
        float3 point = add3(xyz(reference->box.center), mul3(side, xyz(reference->box.extent)));
        if (length3(sub3(point, xyz(reference->sphere))) < (1 - SLACK) * reference->sphere.w &&
            is_point_in_sight(view, pyramid, affine_point(reference->world_from_model, point)))
            return true;
    }
    return false;
}

static bool is_same_row(float4 a, float4 b, float stretch, float reach) {
    return length3(sub3(xyz(a), xyz(b))) <= PLACE_SLACK * stretch && fabsf(a.w - b.w) <= PLACE_SLACK * reach;
}

static bool is_in_place(const Reference *reference, const Visible *visible) {
    Affine own = reference->world_from_model;
    Affine listed = visible->world_from_model;
    float stretch = affine_stretch(own);
    float reach = length3(affine_point(own, make3(0, 0, 0))) + GRID_STEP;
    return reference->is_unsure ||
           (is_same_row(own.x, listed.x, stretch, reach) && is_same_row(own.y, listed.y, stretch, reach) &&
            is_same_row(own.z, listed.z, stretch, reach));
}

static int compare_references(const void *first, const void *second) {
    const Reference *a = first;
    const Reference *b = second;
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    return (a->id > b->id) - (a->id < b->id);
}

/* One comparison, and the first fault that it has found. */
typedef struct Trial {
    SelfCheck *check;
    tuss_self_check *sums;
    uint64_t faults;
    const char *fault;
    uint32_t id;
} Trial;

static void blame(Trial *trial, uint64_t *sum, uint32_t id, const char *fault) {
    ++*sum;
    if (trial->faults++ == 0) {
        trial->fault = fault;
        trial->id = id;
    }
}

static Reference *first_reference(const SelfCheck *check, const Reference *wanted) {
    Reference *first = check->references.data;
    for (size_t count = check->references.count; count > 0; count /= 2)
        if (compare_references(&first[count / 2], wanted) < 0)
            first += count-- / 2 + 1;
    return first;
}

/* Instances that differ only in their rotation have one key. Returns the error that it is allowed. */
static float match(Trial *trial, const Visible *visible) {
    const SelfCheck *check = trial->check;
    const Reference wanted = {visible->id, visible->key};
    Reference *end = check->references.data + check->references.count;
    Reference *spare = NULL;
    bool is_known = false;
    for (Reference *each = first_reference(check, &wanted); each < end && compare_references(each, &wanted) == 0;
         each++) {
        is_known = true;
        if (each->is_matched || !each->may_be_listed)
            continue;
        spare = each;
        if (is_in_place(each, visible)) {
            each->is_matched = true;
            return each->allowed_error;
        }
    }
    if (spare) {
        spare->is_matched = true;
        blame(trial, &trial->sums->misplaced, visible->id, "is listed with a transform that is not its own");
    } else if (is_known || !check->has_other_producers) {
        blame(trial, &trial->sums->surplus, visible->id,
              is_known ? "is listed twice, or where it cannot be seen" : "is listed, but is not in the scene");
    }
    return -1;
}

static void check_levels(Trial *trial, const float *allowed_errors) {
    const ListCopy *lists = &trial->check->lists;
    for (const tuss_item *item = lists->items.data; item < lists->items.data + lists->items.count; item++) {
        const tuss_listed *listed = &lists->listed.data[item->listed];
        const BatchNote *batch = &lists->batches.data[item->batch];
        float allowed = allowed_errors[item->listed];
        if (batch->model != listed->model ||
            (allowed >= 0 && (batch->error > allowed * (1 + SLACK) || batch->next_error < allowed * (1 - SLACK))))
            blame(trial, &trial->sums->wrong_levels, listed->id, "is drawn at a level that it should not have");
    }
}

/* `balances` has a zero for each pass and batch. */
static void check_commands(Trial *trial, int64_t *balances) {
    const ListCopy *lists = &trial->check->lists;
    for (const tuss_item *item = lists->items.data; item < lists->items.data + lists->items.count; item++)
        balances[lists->listed.data[item->listed].pass * lists->batches.count + item->batch]++;
    for (const tuss_command *each = lists->commands.data; each < lists->commands.data + lists->commands.count; each++)
        balances[each->pass * lists->batches.count + each->batch] -= each->instance_count;
    uint64_t wrong = lists->stray_items > 0;
    for (size_t i = 0; i < lists->pass_count * lists->batches.count; i++)
        wrong += balances[i] != 0;
    trial->sums->wrong_commands += wrong;
    trial->faults += wrong;
}

static void compare(Trial *trial, const float *pyramid, float *allowed_errors, int64_t *balances) {
    SelfCheck *check = trial->check;
    const ListCopy *lists = &check->lists;
    if (check->references.count > 0)
        qsort(check->references.data, check->references.count, sizeof(Reference), compare_references);
    for (size_t i = 0; i < lists->visibles.count; i++) {
        const Visible *visible = &lists->visibles.data[i];
        allowed_errors[i] = is_in_sample(check, visible->key) ? match(trial, visible) : -1;
    }
    for (size_t i = 0; i < check->references.count; i++) {
        const Reference *reference = &check->references.data[i];
        if (!reference->is_matched && is_in_sight(&lists->view, pyramid, reference))
            blame(trial, &trial->sums->missing, reference->id, "is in sight, but in no list");
    }
    check_levels(trial, allowed_errors);
    check_commands(trial, balances);
    trial->sums->checks++;
    trial->sums->instances += check->references.count;
}

tuss_result self_check_compare(tuss_device *device, SelfCheck *check, tuss_self_check *sums) {
    const tuss_host *host = &device->host;
    ListCopy *lists = &check->lists;
    TRY(list_copy_unpack(device, lists));
    if (!lists->is_whole)
        return TUSS_OK;
    const float *pyramid = parcel_open(device, &check->pyramid);
    TRY(gpu_take_failure(device));
    Trial trial = {check, sums};
    float *allowed_errors = host_allocate(host, lists->visibles.count, sizeof *allowed_errors);
    int64_t *balances =
        allowed_errors ? host_allocate_zeroed(host, lists->pass_count * lists->batches.count, sizeof *balances) : NULL;
    if (balances)
        compare(&trial, pyramid, allowed_errors, balances);
    tuss_result result = balances ? TUSS_OK : TUSS_ERROR_HOST_MEMORY;
    host_free(host, allowed_errors);
    host_free(host, balances);

    if (trial.fault)
        host_log(host, TUSS_LOG_ERROR,
                 "self-check: in frame %" PRIu64 ", the instance with id %" PRIu32 " %s (faults in all: %" PRIu64 ")",
                 check->frame, trial.id, trial.fault, trial.faults);
    else if (trial.faults > 0)
        host_log(host, TUSS_LOG_ERROR,
                 "self-check: in frame %" PRIu64 ", the indirect commands do not match their lists", check->frame);
    return result;
}

void self_check_free(tuss_device *device, SelfCheck *check) {
    list_copy_free(device, &check->lists);
    parcel_free(device, &check->pyramid);
    ARRAY_FREE(&device->host, check->references);
    check->device_frame = 0;
}
