// Moves each pick to its batch's place among the items. That counts the batches down to 0, ready for the next pass.
#version 450

#include "cull/work.glsl"

layout(local_size_x = CULL_GROUP_SIZE) in;

OUTPUT_TABLE(1, Item, put_item)

TABLE(3, Batch, batch_at)

void main() {
    uint pick_count = counts[parameters.pass].picks;
    for (uint i = gl_GlobalInvocationID.x; i < pick_count; i += gl_NumWorkGroups.x * CULL_GROUP_SIZE) {
        uint visible = work[parameters.picks_at + 2u * i];
        uint batch = work[parameters.picks_at + 2u * i + 1u];
        uint remaining = atomicAdd(work[parameters.item_counts_at + batch], ~0u);
        Batch drawn = batch_at(batch % parameters.batch_count);
        put_item(work[parameters.first_items_at + batch] + remaining - 1u,
                 make_item(visible, drawn.material, drawn.label));
    }
}
