// A stable radix sort, from the lowest digit up. In each pass every workgroup tallies the digits of its share of the
// pairs, and then moves them to where the tallies of all groups put them. No group waits for another.
#version 450

#include "gpu/table.glsl"
#include "shared/sort.h"

layout(local_size_x = SORT_THREADS) in;

#define SCAN_THREADS SORT_THREADS
#include "cull/scan.glsl"

PARAMETERS(SortParameters)

layout(constant_id = 0) const uint VARIANT = 0u;

// A pair is a key and a value. Even passes move them from the first buffer to the second, and odd ones back.
layout(binding = 0, std430) restrict coherent buffer EvenPairs {
    uvec2 even_pairs[];
};

layout(binding = 1, std430) restrict coherent buffer OddPairs {
    uvec2 odd_pairs[];
};

// A row has a tally for each digit. A thread looks after two digits that are neighbours.
layout(binding = 2, std430) restrict buffer Tallies {
    uint tallies[];
};

layout(binding = 3, std430) restrict readonly buffer Ledger {
    uint ledger[];
};

const uint TILE_ROUNDS = SORT_TILE / SORT_THREADS;
const uint MASK_WORDS = SORT_THREADS / 32u;

shared uint places[SORT_DIGITS];             // first how many pairs have each digit, and then where the next one goes
shared uint masks[MASK_WORDS * SORT_DIGITS]; // the threads that hold each digit in this round

// The pairs of this workgroup.
struct Share {
    uint first, end;
    uint group_count; // of those that have any
};

Share find_share() {
    uint count = min(ledger[parameters.count_at], parameters.capacity);
    uint each = max((count + SORT_TILE * gl_NumWorkGroups.x - 1u) / (SORT_TILE * gl_NumWorkGroups.x), 1u) * SORT_TILE;
    return Share(gl_WorkGroupID.x * each, min((gl_WorkGroupID.x + 1u) * each, count), (count + each - 1u) / each);
}

// Loading a thread's part of a tile at once hides the wait for memory.
void load_tile(uint pass, uint first, uint end, out uvec2 pairs[TILE_ROUNDS]) {
    for (uint i = 0u; i < TILE_ROUNDS; i++) {
        uint index = min(first + i * SORT_THREADS + gl_LocalInvocationID.x, end - 1u);
        pairs[i] = pass % 2u == 0u ? even_pairs[index] : odd_pairs[index];
    }
}

// A pair that is done with one word of its key takes the next.
void store_pair(uint pass, uint index, uvec2 pair) {
    if (pass % SORT_WORD_PASSES == SORT_WORD_PASSES - 1u && pass + 1u < parameters.pass_count)
        pair.x = ledger[parameters.upper_words_at + pair.y * parameters.upper_stride + pass / SORT_WORD_PASSES];
    if (pass % 2u == 0u)
        odd_pairs[index] = pair;
    else
        even_pairs[index] = pair;
}

uint digit_of(uint pass, uvec2 pair) {
    return (pair.x >> pass % SORT_WORD_PASSES * SORT_DIGIT_BITS) % SORT_DIGITS;
}

// Returns the tallies of this thread's digits.
uvec2 tally(uint pass, Share share) {
    uint thread = gl_LocalInvocationID.x;
    places[2u * thread] = places[2u * thread + 1u] = 0u;
    barrier();
    for (uint first = share.first; first < share.end; first += SORT_TILE) {
        uvec2 pairs[TILE_ROUNDS];
        load_tile(pass, first, share.end, pairs);
        for (uint i = 0u; i < TILE_ROUNDS; i++)
            if (first + i * SORT_THREADS + thread < share.end)
                atomicAdd(places[digit_of(pass, pairs[i])], 1u);
    }
    barrier();
    return uvec2(places[2u * thread], places[2u * thread + 1u]);
}

uint row_at(uint first_row_at, uint row) {
    return first_row_at + row * SORT_DIGITS + 2u * gl_LocalInvocationID.x;
}

void publish(uvec2 own) {
    for (uint i = 0u; i < 2u; i++) {
        tallies[row_at(0u, gl_WorkGroupID.x) + i] = own[i];
        if (own[i] > 0u)
            atomicAdd(tallies[row_at(parameters.team_tallies_at, gl_WorkGroupID.x / SORT_TEAM) + i], own[i]);
    }
}

// Rows are read eight at a time, so that their loads overlap.
uvec2 sum_rows(uint first_row_at, uint first, uint end) {
    uvec2 sum = uvec2(0u);
    for (; first < end; first += 8u)
        for (uint i = 0u; i < 8u; i++) {
            uint at = row_at(first_row_at, min(first + i, end - 1u));
            sum += uvec2(tallies[at], tallies[at + 1u]) * uint(first + i < end);
        }
    return sum;
}

// Every thread of the group moves one pair, if it `has_pair`, and they keep their order.
void scatter_round(uint pass, uvec2 pair, bool has_pair) {
    uint digit = digit_of(pass, pair);
    uint own_word = gl_LocalInvocationID.x / 32u;
    uint own_bit = has_pair ? 1u << gl_LocalInvocationID.x % 32u : 0u;
    atomicXor(masks[own_word * SORT_DIGITS + digit], own_bit);
    barrier();

    uint earlier = 0u;
    uint alike = 0u;
    for (uint word = 0u; word < MASK_WORDS; word++) {
        uint mask = masks[word * SORT_DIGITS + digit];
        earlier += uint(bitCount(mask & (word < own_word ? ~0u : word == own_word ? own_bit - 1u : 0u)));
        alike += uint(bitCount(mask));
    }
    uint place = places[digit];
    barrier();

    // This and the next round's setting of bits may come in any order.
    atomicXor(masks[own_word * SORT_DIGITS + digit], own_bit);
    if (has_pair && earlier == 0u)
        places[digit] = place + alike;
    if (has_pair)
        store_pair(pass, place + earlier, pair);
}

// For this thread's digits, `before` counts the pairs of earlier groups, and `total` those of all.
void scatter(uint pass, Share share, uvec2 before, uvec2 total) {
    uint thread = gl_LocalInvocationID.x;
    for (uint i = thread; i < MASK_WORDS * SORT_DIGITS; i += SORT_THREADS)
        masks[i] = 0u;
    uvec2 sum = scan(total) - total;
    places[2u * thread] = sum.x + sum.y + before.x;
    places[2u * thread + 1u] = sum.x + sum.y + total.x + before.y;
    for (uint first = share.first; first < share.end; first += SORT_TILE) {
        uvec2 pairs[TILE_ROUNDS];
        load_tile(pass, first, share.end, pairs);
        for (uint i = 0u; i < TILE_ROUNDS; i++)
            if (first + i * SORT_THREADS < share.end)
                scatter_round(pass, pairs[i], first + i * SORT_THREADS + thread < share.end);
    }
}

void main() {
    Share share = find_share();
    if (share.first >= share.end)
        return;
    if (VARIANT == SORT_STEP_TALLY) {
        publish(tally(parameters.pass, share));
    } else if (VARIANT == SORT_STEP_SCATTER) {
        uint team = gl_WorkGroupID.x / SORT_TEAM;
        uvec2 earlier_teams = sum_rows(parameters.team_tallies_at, 0u, team);
        uvec2 other_teams = sum_rows(parameters.team_tallies_at, team, (share.group_count - 1u) / SORT_TEAM + 1u);
        scatter(parameters.pass, share, earlier_teams + sum_rows(0u, team * SORT_TEAM, gl_WorkGroupID.x),
                earlier_teams + other_teams);
    } else {
        for (uint pass = 0u; pass < parameters.pass_count; pass++) {
            scatter(pass, share, uvec2(0u), tally(pass, share));
            memoryBarrierBuffer();
            barrier();
        }
    }
}
