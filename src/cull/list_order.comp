// Takes the place of list_items.comp when each batch is to be drawn near to far. It first makes a pair of each pick,
// whose key is its batch and then its distance. Once those are sorted, it runs again to make the items.
#version 450

#include "cull/work.glsl"
#include "shared/sort.h"

layout(local_size_x = CULL_GROUP_SIZE) in;

layout(constant_id = 0) const uint IS_SORTED = 0u;

OUTPUT_TABLE(1, Item, put_item)

layout(binding = 2, std430) restrict buffer Pairs {
    uvec2 pairs[];
};

TABLE(3, Batch, batch_at)
TABLE(4, Visible, visible_at)
TABLE(5, View, view_at)

void make_pair(uint pick) {
    uint picked = work[parameters.picks_at + 2u * pick];
    uint batch = work[parameters.picks_at + 2u * pick + 1u];
    Visible visible = visible_at(picked & ~PICK_FADES_OUT);
    uint farness = ~sort_key_of_nearness(view_at(visible.view), visible.world_from_model, vec3(0.0));
    pairs[pick] = uvec2(batch << parameters.distance_bits | farness >> 32u - parameters.distance_bits, picked);
}

void place_pair(uint rank) {
    uint batch = pairs[rank].x >> parameters.distance_bits;
    uint earlier = 0u; // pairs of other batches
    for (uint count = rank + 1u; count > 1u; count -= count / 2u)
        earlier += pairs[earlier + count / 2u - 1u].x >> parameters.distance_bits < batch ? count / 2u : 0u;
    if (rank == earlier)
        work[parameters.item_counts_at + batch] = 0u;
    Batch drawn = batch_at(batch % parameters.batch_count);
    put_item(work[parameters.first_items_at + batch] + rank - earlier,
             make_item(pairs[rank].y, drawn.material, drawn.label));
}

void main() {
    uint pick_count = counts[parameters.pass].picks;
    for (uint i = gl_GlobalInvocationID.x; i < pick_count; i += gl_NumWorkGroups.x * CULL_GROUP_SIZE)
        if (IS_SORTED != 0u)
            place_pair(i);
        else
            make_pair(i);
}
