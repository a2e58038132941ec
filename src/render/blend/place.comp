// Gives each sorted item its first triangle, and each view its command. If there are several workgroups, they first run
// with BLEND_ONLY_SUMS, to tell each other how many triangles their shares have.
#version 450

#include "render/blend/ledger.glsl"

#define SCAN_THREADS BLEND_GROUP_SIZE
#include "cull/scan.glsl"

OUTPUT_TABLE(3, BlendPlace, put_place)

shared uvec2 group_total;

// Pairs count triangles over all sweeps, and over one. Returns the sum before this thread, and adds all to `total`.
uvec2 scan_on(uvec2 own, inout uvec2 total) {
    uvec2 sum = total + scan(own);
    if (gl_LocalInvocationID.x == BLEND_GROUP_SIZE - 1u)
        group_total = sum;
    barrier();
    total = group_total;
    return sum - own;
}

uvec2 triangles_of(uint rank) {
    BlendLevel level = blend_level_at(entry_at(pairs[rank].y).level);
    return level.triangles * uvec2(level.sweeps, 1u);
}

// A view's count of vertices is where its last item ends, less where its first one starts.
void place(uint rank, uint count, uint first_triangle, uint end_triangle) {
    BlendEntry entry = entry_at(pairs[rank].y);
    uint at = 2u * parameters.view_count + rank;
    uint command_at = BLEND_COMMANDS_AT + entry.view * BLEND_COMMAND_WORDS;
    put_place(at, BlendPlace(first_triangle, pairs[rank].y, entry.level, 0u));
    if (rank == 0u || entry_at(pairs[max(rank, 1u) - 1u].y).view != entry.view) {
        put_place(2u * entry.view, BlendPlace(first_triangle, at, 0u, 0u));
        atomicAdd(ledger[command_at], 0u - 3u * first_triangle);
        ledger[command_at + 1u] = 1u;
    }
    if (rank + 1u == count || entry_at(pairs[min(rank + 1u, count - 1u)].y).view != entry.view) {
        put_place(2u * entry.view + 1u, BlendPlace(end_triangle, at + 1u, 0u, 0u));
        atomicAdd(ledger[command_at], 3u * end_triangle);
    }
}

void main() {
    uint thread = gl_LocalInvocationID.x;
    uint count = min(ledger[BLEND_COUNT_AT], parameters.capacity);
    uint threads = gl_NumWorkGroups.x * BLEND_GROUP_SIZE;
    uint each = (count + threads - 1u) / threads * BLEND_GROUP_SIZE;
    uint first = gl_WorkGroupID.x * each;
    uint end = min(first + each, count);
    if (first >= end)
        return;

    uvec2 total = uvec2(0u);
    uvec2 own = uvec2(0u);
    if ((VARIANT & BLEND_ONLY_SUMS) != 0u) {
        for (uint rank = first + thread; rank < end; rank += BLEND_GROUP_SIZE)
            own += triangles_of(rank);
        scan_on(own, total);
        if (thread < 2u)
            ledger[BLEND_SUMS_AT + 2u * gl_WorkGroupID.x + thread] = total[thread];
        return;
    }

    if (thread < gl_WorkGroupID.x)
        own = uvec2(ledger[BLEND_SUMS_AT + 2u * thread], ledger[BLEND_SUMS_AT + 2u * thread + 1u]);
    scan_on(own, total);
    for (; first < end; first += BLEND_GROUP_SIZE) {
        uint rank = first + thread;
        own = rank < end ? triangles_of(rank) : uvec2(0u);
        uint before = scan_on(own, total).x;
        if (rank < end)
            place(rank, count, before, before + own.x);
    }
    if (end == count && thread == 0u) {
        uint carry;
        counts[0].triangles_low = uaddCarry(counts[0].triangles_low, total.y, carry);
        counts[0].triangles_high += carry;
    }
}
