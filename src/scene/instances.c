/* Edits and removes instances. Each call checks and reserves first, so that a failure changes nothing. */
#include "scene/slots.h"

#include <tussock/culler.h>

static void note_removal(tuss_scene *scene, size_t slot) {
    Order *order = &scene->order;
    if (slot < order->settled_slots) {
        order->gaps++;
        return;
    }
    order->newcomers -= !(scene_instance(scene, slot)->model_and_flags & INSTANCE_RESTLESS);
    order->disorder++;
    order->credit += EDIT_CREDIT;
}

tuss_result tuss_instance_remove(tuss_scene *scene, const tuss_instance *instances, size_t count) {
    TRY(check_array(scene, instances, count, "instances"));
    TRY(id_pool_check_removal(&scene->device->host, &scene->instances, "instances", instances, count, (Users){0}));
    for (size_t i = 0; i < count; i++) {
        id_pool_prefetch(&scene->instances, instances[MIN(i + 2 * LOOK_AHEAD, count - 1)].index);
        slot_prefetch(scene, slot_of(scene, instances[MIN(i + LOOK_AHEAD, count - 1)]), COLUMN_INSTANCES);
        size_t slot = slot_of(scene, instances[i]);
        note_removal(scene, slot);
        slot_clear(scene, slot);
        id_pool_release(&scene->instances, instances[i].index);
    }
    return TUSS_OK;
}

static void set_bits(SlotContent *content, uint32_t mask, uint32_t bits) {
    content->instance.model_and_flags = (content->instance.model_and_flags & ~mask) | bits;
}

static void apply_model(const void *value, SlotContent *content) {
    set_bits(content, INSTANCE_MODEL_MASK, ((const tuss_model *)value)->index);
}

static void apply_flags(const void *value, SlotContent *content) {
    set_bits(content, INSTANCE_USER_FLAGS, *(const uint32_t *)value << INSTANCE_MODEL_BITS);
}

static void apply_traits(const void *value, SlotContent *content) {
    traits_pack(value, content);
}

bool scene_box_is_empty(const tuss_box *box) {
    for (int i = 0; i < 3; i++)
        if (box->min[i] != 0 || box->max[i] != 0)
            return false;
    return true;
}

Box scene_pack_box(const tuss_box *box) {
    float3 low = make3(box->min[0], box->min[1], box->min[2]);
    float3 high = make3(box->max[0], box->max[1], box->max[2]);
    float3 extent = scale3(sub3(high, low), 0.5f);
    return (Box){extend(scale3(add3(low, high), 0.5f), 0), extend(extent, length3(extent))};
}

static void apply_bounds(const void *value, SlotContent *content) {
    content->bounds = scene_pack_box(value);
    set_bits(content, INSTANCE_HAS_BOUNDS, scene_box_is_empty(value) ? 0 : INSTANCE_HAS_BOUNDS);
}

static tuss_result check_pose(const tuss_scene *scene, const void *value, size_t index) {
    const tuss_instance_pose *pose = value;
    if (pose->vertex_offset >= TUSS_VERTEX_OFFSET_LIMIT)
        return FAIL(&scene->device->host, TUSS_ERROR_LIMIT, "poses[%zu].vertex_offset is %.0f, but must be below %d",
                    index, (double)pose->vertex_offset, TUSS_VERTEX_OFFSET_LIMIT);
    if (pose->vertex_offset > 0 && scene_box_is_empty(&pose->bounds))
        return FAIL(&scene->device->host, TUSS_ERROR_ARGUMENT, "poses[%zu] has a vertex_offset, but no bounds", index);
    return check_box(scene, &pose->bounds, index);
}

static void apply_pose(const void *value, SlotContent *content) {
    const tuss_instance_pose *pose = value;
    apply_bounds(&pose->bounds, content);
    content->bounds.center.w = (float)pose->vertex_offset;
}

tuss_result tuss_instance_set_poses(tuss_scene *scene, const tuss_instance *instances, const tuss_instance_pose *poses,
                                    size_t stride, size_t count) {
    return amend(scene, instances, poses, stride, count,
                 &(Property){"poses", sizeof *poses, COLUMN_BOUNDS, check_pose, apply_pose});
}

tuss_result tuss_instance_set_model(tuss_scene *scene, const tuss_instance *instances, const tuss_model *models,
                                    size_t stride, size_t count) {
    return amend(scene, instances, models, stride, count,
                 &(Property){"models", sizeof *models, COLUMN_INSTANCES, check_model, apply_model, .is_tallied = true});
}

tuss_result tuss_instance_set_flags(tuss_scene *scene, const tuss_instance *instances, const uint32_t *flags,
                                    size_t stride, size_t count) {
    return amend(scene, instances, flags, stride, count,
                 &(Property){"flags", sizeof *flags, COLUMN_INSTANCES, check_flags, apply_flags});
}

tuss_result tuss_instance_set_traits(tuss_scene *scene, const tuss_instance *instances, const tuss_traits *traits,
                                     size_t stride, size_t count) {
    return amend(scene, instances, traits, stride, count,
                 &(Property){"traits", sizeof *traits, COLUMN_TRAITS, check_traits, apply_traits});
}

tuss_result tuss_instance_set_bounds(tuss_scene *scene, const tuss_instance *instances, const tuss_box *boxes,
                                     size_t stride, size_t count) {
    return amend(scene, instances, boxes, stride, count,
                 &(Property){"boxes", sizeof *boxes, COLUMN_BOUNDS, check_box, apply_bounds});
}

tuss_result tuss_instance_get(const tuss_scene *scene, tuss_instance instance, tuss_instance_desc *desc) {
    TRY(check_array(scene, desc, 1, "desc"));
    TRY(check_instance(scene, &instance, 0));
    SlotContent content;
    slot_read(scene, slot_of(scene, instance), &content);
    uint32_t model = content.instance.model_and_flags & INSTANCE_MODEL_MASK;
    float3 tint = unpack_tint(content.traits.tint);
    *desc = (tuss_instance_desc){
        .transform = transform_unpack(&content),
        .model = {model, scene->catalog.ids.entries.data[model].generation},
        .id = content.id,
        .flags = (content.instance.model_and_flags & INSTANCE_USER_FLAGS) >> INSTANCE_MODEL_BITS,
        .traits = {{tint.x, tint.y, tint.z},
                   content.traits.user_value,
                   content.traits.draw_distance,
                   content.traits.layers},
    };
    return TUSS_OK;
}
