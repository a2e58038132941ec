#include "cull/sort.h"

extern const GpuShader shader_sort;

enum {
    LONE_GROUP_PAIRS = 2 * SORT_TILE, /* up to here, one workgroup is done before a second dispatch could start */
    GROUP_LIMIT = 256,                /* more would spend longer on reading each other's tallies than they save */
    ROW_BYTES = SORT_DIGITS * sizeof(uint32_t),
};

/* It is even, so that the pairs end where they began. */
static uint32_t pass_count(const SortJob *job) {
    return 2 * DIVIDE_UP(job->key_bits, 2 * SORT_DIGIT_BITS);
}

/* A power of two, so that the commands seldom change from frame to frame. */
static uint32_t group_count(const SortJob *job) {
    if (job->capacity <= LONE_GROUP_PAIRS)
        return 1;
    return (uint32_t)MIN(next_power_of_two(1, DIVIDE_UP(job->capacity, SORT_TILE)), GROUP_LIMIT);
}

/* Each group has a row of tallies, and then each team has one for each pass. */
static uint32_t first_team_row(const SortJob *job, uint32_t pass) {
    return group_count(job) + pass * DIVIDE_UP(group_count(job), SORT_TEAM);
}

tuss_result sort_reserve(tuss_device *device, Sort *sort, const SortJob *job, double headroom) {
    TRY(gpu_buffer_reserve(device, &sort->pairs, GPU_ACCOUNT_LISTS, job->capacity * sizeof(tuss_pair), headroom, 0));
    TRY(gpu_buffer_reserve(device, &sort->spare, GPU_ACCOUNT_LISTS, job->capacity * sizeof(tuss_pair), headroom, 0));
    return gpu_buffer_reserve(device, &sort->tallies, GPU_ACCOUNT_LISTS,
                              (uint64_t)first_team_row(job, pass_count(job)) * ROW_BYTES, 0, 0);
}

void sort_record(tuss_device *device, const Sort *sort, const SortJob *job) {
    SortParameters parameters = {
        .pass_count = pass_count(job),
        .capacity = job->capacity,
        .count_at = job->count_at,
        .upper_words_at = job->upper_words_at,
        .upper_stride = job->upper_stride,
    };
    GpuDispatch dispatch = {
        &shader_sort,
        {{{GPU_WRITE, sort->pairs}, {GPU_WRITE, sort->spare}, {GPU_WRITE, sort->tallies}, {GPU_READ, job->ledger}},
         .parameters = &parameters,
         .parameter_bytes = sizeof parameters,
         .variant = SORT_STEP_ALL},
        {group_count(job)},
    };
    if (group_count(job) == 1) {
        gpu_dispatch(device, &dispatch);
        return;
    }
    uint64_t first = first_team_row(job, 0);
    uint64_t end = first_team_row(job, parameters.pass_count);
    gpu_buffer_clear(device, sort->tallies, (GpuRange){first * ROW_BYTES, (end - first) * ROW_BYTES});
    for (; parameters.pass < parameters.pass_count; parameters.pass++) {
        parameters.team_tallies_at = first_team_row(job, parameters.pass) * SORT_DIGITS;
        dispatch.arguments.variant = SORT_STEP_TALLY;
        gpu_dispatch(device, &dispatch);
        dispatch.arguments.variant = SORT_STEP_SCATTER;
        gpu_dispatch(device, &dispatch);
    }
}

void sort_free(tuss_device *device, Sort *sort) {
    gpu_buffer_destroy(device, &sort->pairs);
    gpu_buffer_destroy(device, &sort->spare);
    gpu_buffer_destroy(device, &sort->tallies);
}

static void sort_by_digit(const tuss_pair *from, tuss_pair *to, uint32_t count, uint32_t shift) {
    uint32_t places[SORT_DIGITS + 1] = {0};
    for (uint32_t i = 0; i < count; i++)
        places[(from[i].key >> shift) % SORT_DIGITS + 1]++;
    for (uint32_t digit = 1; digit < SORT_DIGITS; digit++)
        places[digit] += places[digit - 1];
    for (uint32_t i = 0; i < count; i++)
        to[places[(from[i].key >> shift) % SORT_DIGITS]++] = from[i];
}

void sort_on_cpu(const SortJob *job, const uint32_t *ledger, tuss_pair *pairs, tuss_pair *spare) {
    for (uint32_t pass = 0; pass < pass_count(job); pass += 2) {
        uint32_t shift = pass % SORT_WORD_PASSES * SORT_DIGIT_BITS;
        for (uint32_t i = 0; pass > 0 && shift == 0 && i < job->capacity; i++)
            pairs[i].key =
                ledger[job->upper_words_at + (size_t)pairs[i].value * job->upper_stride + pass / SORT_WORD_PASSES - 1];
        sort_by_digit(pairs, spare, job->capacity, shift);
        sort_by_digit(spare, pairs, job->capacity, shift + SORT_DIGIT_BITS);
    }
}
