// Gives each batch that was picked its place among the items, and an indirect command. A workgroup takes a chunk of
// batches for one of a view's lists, and keeps their order.
#version 450

#include "cull/work.glsl"

const uint THREADS = 128u;
const uint THREAD_BATCHES = CHUNK_BATCHES / THREADS;
const uint COMMAND_WORDS = 5u;

layout(local_size_x = THREADS) in;

#define SCAN_THREADS THREADS
#include "cull/scan.glsl"

layout(constant_id = 0) const uint VARIANT = 0u;

layout(binding = 1, std430) restrict writeonly buffer Commands {
    uint commands[];
};

OUTPUT_TABLE(2, ItemRange, put_range)
TABLE(3, Batch, batch_at)
TABLE(4, BatchChunk, chunk_at)

// Pairs count items and commands.
shared uvec2 chunk_start;

uvec2 allocate(BatchChunk chunk, uvec2 total) {
    uint first_item = atomicAdd(counts[parameters.pass].items, total.x);
    for (uint pass = 0u; pass < parameters.pass; pass++)
        first_item += counts[pass].items;
    uint list = gl_WorkGroupID.y;
    uint earlier =
        atomicAdd(work[parameters.command_counts_at + list * parameters.bucket_count + chunk.bucket], total.y);
    return uvec2(first_item, list * parameters.batch_count + chunk.bucket_first_batch + earlier);
}

void count_triangles(uint instances, uint each) {
    uint high, low, carry;
    umulExtended(instances, each, high, low);
    uaddCarry(atomicAdd(counts[parameters.pass].triangles_low, low), low, carry);
    if (high + carry > 0u)
        atomicAdd(counts[parameters.pass].triangles_high, high + carry);
}

void write_command(uint command, Batch batch, uint first_item, uint item_count) {
    uint at = command * COMMAND_WORDS;
    commands[at] = batch.index_count;
    commands[at + 1u] = item_count;
    commands[at + 2u] = batch.first_index;
    commands[at + 3u] = batch.first_vertex;
    commands[at + 4u] = (VARIANT & COMMANDS_HAVE_RANGES) != 0u ? 0u : first_item;
    if ((VARIANT & COMMANDS_HAVE_RANGES) != 0u)
        put_range(command, ItemRange(first_item, item_count, batch.material, 0u));
    if (item_count > 0u)
        count_triangles(item_count, batch.index_count / 3u);
}

void main() {
    if (gl_GlobalInvocationID.xy == uvec2(0u) && parameters.first_run == 0u) {
        uint groups = (counts[parameters.pass].picks + CULL_GROUP_SIZE - 1u) / CULL_GROUP_SIZE;
        counts[parameters.pass].pick_groups_x = min(groups, CULL_MAX_GROUPS);
        counts[parameters.pass].pick_groups_y = counts[parameters.pass].pick_groups_z = 1u;
    }
    BatchChunk chunk = chunk_at(parameters.first_run + gl_WorkGroupID.x);
    uint first = gl_LocalInvocationID.x * THREAD_BATCHES;
    uint first_in_list = gl_WorkGroupID.y * parameters.batch_count + chunk.first_batch + first;
    uint item_counts[THREAD_BATCHES];
    uvec2 own = uvec2(0u);
    for (uint i = 0u; i < THREAD_BATCHES; i++) {
        item_counts[i] = first + i < chunk.batch_count ? work[parameters.item_counts_at + first_in_list + i] : 0u;
        own += uvec2(item_counts[i], min(item_counts[i], 1u));
    }

    uvec2 sum = scan(own);
    if (gl_LocalInvocationID.x == THREADS - 1u)
        chunk_start = sum.y > 0u ? allocate(chunk, sum) : uvec2(0u);
    barrier();

    const bool IS_COUNTED = (VARIANT & COMMANDS_ARE_COUNTED) != 0u;
    uvec2 next = chunk_start + sum - own;
    for (uint i = 0u; i < THREAD_BATCHES; i++)
        if (IS_COUNTED ? item_counts[i] > 0u : first + i < chunk.batch_count) {
            work[parameters.first_items_at + first_in_list + i] = next.x;
            write_command(IS_COUNTED ? next.y : first_in_list + i, batch_at(chunk.first_batch + first + i), next.x,
                          item_counts[i]);
            next += uvec2(item_counts[i], 1u);
        }
}
