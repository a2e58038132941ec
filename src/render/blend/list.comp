// Makes an item of each blended part of a slice's visible instances, at the level that its view allows.
#version 450

#include "render/blend/ledger.glsl"

OUTPUT_TABLE(3, Visible, put_visible)
TABLE(5, Visible, visible_at)
TABLE(6, View, view_at)
TABLE(7, Model, model_at)
TABLE(8, Part, part_at)

void list_part(Visible visible, Model model, uint number) {
    View view = view_at(visible.view);
    Part part = part_at(blend_first_part(model) + number);
    float allowed = blend_allowed_error(view, model, visible, part, (VARIANT & BLEND_LACKS_BATCHES) != 0u);
    uint at = part.bucket;
    for (uint i = 1u; i < part.level_count && blend_level_at(at + BLEND_LEVEL_VECTORS).error <= allowed; i++)
        at += BLEND_LEVEL_VECTORS;
    BlendLevel level = blend_level_at(at);
    if (level.triangles == 0u)
        return;

    uint item = atomicAdd(ledger[BLEND_COUNT_AT], 1u);
    if (item >= parameters.capacity)
        return;
    put_visible(item, visible);
    uint nearness = sort_key_of_nearness(view, visible.world_from_model, level.center.xyz);
    put_entry(item, BlendEntry(visible.id, nearness, visible.view - parameters.first_view, at));
    pairs[item] = uvec2(visible.key + number, item);
}

void main() {
    uint count = 0u;
    for (uint pass = 0u; pass < CULL_MAX_PASSES; pass++)
        count += counts[pass].visibles;
    for (uint i = gl_GlobalInvocationID.x; i < count; i += gl_NumWorkGroups.x * BLEND_GROUP_SIZE) {
        Model model = model_at(visible_at(i).model_and_flags & INSTANCE_MODEL_MASK);
        uint end = min(model.flags >> MODEL_BLENDED_SHIFT, parameters.first_part + parameters.part_count);
        if (end > parameters.first_part && visible_at(i).view - parameters.first_view < parameters.view_count)
            for (uint number = parameters.first_part; number < end; number++)
                list_part(visible_at(i), model, number);
    }
}
