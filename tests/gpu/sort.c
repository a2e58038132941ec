/* The radix sort against qsort. */
#include "support/host_shader.h"
#include "support/maths.h"

#include <stdlib.h>
#include <tussock/sort.h>

extern const GpuShader shader_sort_count;

typedef enum Keys { KEYS_RANDOM, KEYS_FEW, KEYS_EQUAL, KEYS_FALLING, KEYS_COUNT } Keys;

/* Each value is the pair's place, so that there is one right order. */
static tuss_pair *make_pairs(size_t count, Keys keys) {
    static const uint32_t few[] = {0, 1, 0xff00, 0x7fffffff, 0x80000000, UINT32_MAX};
    Dice dice = {count};
    tuss_pair *pairs = SCRATCH(tuss_pair, count + 1);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t random = roll_below(&dice, UINT32_MAX);
        const uint32_t choices[KEYS_COUNT] = {random, few[random % COUNT_OF(few)], UINT32_MAX, ~i};
        pairs[i] = (tuss_pair){choices[keys], i};
    }
    return pairs;
}

static int compare_pairs(const void *first, const void *second) {
    const tuss_pair *a = first;
    const tuss_pair *b = second;
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    return (a->value > b->value) - (a->value < b->value);
}

static tuss_sorter *make_sorter(size_t capacity) {
    tuss_sorter *sorter;
    assert_ok(tuss_sorter_create(stage.device, capacity, &sorter));
    return sorter;
}

/* Sorts `pairs` too. */
static void assert_sorts(tuss_sorter *sorter, size_t capacity, tuss_pair *pairs, size_t count) {
    tuss_pair *sorted = SCRATCH(tuss_pair, capacity + 1);
    size_t sorted_count;
    assert_ok(tuss_sorter_sort(sorter));
    assert_ok(tuss_sorter_read(sorter, sorted, &sorted_count));
    assert_int_equal(sorted_count, count);
    qsort(pairs, count, sizeof *pairs, compare_pairs);
    for (size_t i = 0; i < count; i++)
        if (compare_pairs(&sorted[i], &pairs[i]) != 0)
            fail_here("pair %zu is {%u, %u}, but should be {%u, %u}", i, sorted[i].key, sorted[i].value, pairs[i].key,
                      pairs[i].value);
}

static void check(size_t capacity, size_t count, Keys keys) {
    set_context("%zu of %zu pairs, with keys of kind %d", count, capacity, keys);
    tuss_sorter *sorter = make_sorter(capacity);
    tuss_pair *pairs = make_pairs(count, keys);
    assert_ok(tuss_sorter_write(sorter, pairs, count));
    assert_sorts(sorter, capacity, pairs, count);
    tuss_sorter_destroy(sorter);
}

/* The sizes lie around a round, a tile, what one workgroup takes, and a team. */
static void it_matches_qsort(void) {
    static const size_t counts[] = {0, 1, 2, 127, 128, 129, 1023, 1024, 1025, 2048, 2049, 5000};
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        for (Keys keys = 0; keys < KEYS_COUNT; keys++)
            check(counts[i], counts[i], keys);
    check(32769, 32769, KEYS_FEW);
    check(70001, 70001, KEYS_RANDOM);
}

static void it_matches_qsort_up_to_ten_million(void) {
    if (tuss_device_get_info(stage.device)->is_software)
        skip_because("a software driver takes too long");
    static const size_t counts[] = {262144, 262145, 1000000, 10000000};
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        check(counts[i], counts[i], KEYS_RANDOM);
    for (Keys keys = KEYS_FEW; keys < KEYS_COUNT; keys++)
        check(10000000, 3000001, keys);
}

static void the_count_may_be_far_below_the_capacity(void) {
    static const size_t counts[] = {9000, 0, 3, 1025};
    tuss_sorter *sorter = make_sorter(40000);
    assert_sorts(sorter, 40000, make_pairs(0, KEYS_RANDOM), 0);
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        tuss_pair *pairs = make_pairs(counts[i], KEYS_RANDOM);
        assert_ok(tuss_sorter_write(sorter, pairs, counts[i]));
        assert_sorts(sorter, 40000, pairs, counts[i]);
    }
    tuss_sorter_destroy(sorter);
}

static void a_hosts_shader_may_set_the_count(void) {
    enum { CAPACITY = 3000 };
    tuss_sorter *sorter = make_sorter(CAPACITY);
    tuss_buffer *buffers[2];
    if (!has_occlusion()) {
        assert_refused(tuss_sorter_get_buffers(sorter, &buffers[0], &buffers[1]), TUSS_ERROR_UNSUPPORTED, "compute");
        tuss_sorter_destroy(sorter);
        return;
    }
    tuss_pair *pairs = make_pairs(CAPACITY, KEYS_RANDOM);
    assert_ok(tuss_sorter_write(sorter, pairs, CAPACITY));
    assert_ok(tuss_sorter_write(sorter, pairs, 300));
    assert_ok(tuss_device_wait(stage.device));
    assert_ok(tuss_sorter_get_buffers(sorter, &buffers[0], &buffers[1]));
    host_shader_open(&shader_sort_count, buffers[1], 1);
    host_shader_run();
    assert_sorts(sorter, CAPACITY, pairs, 2100);
    host_shader_run();
    assert_sorts(sorter, CAPACITY, pairs, CAPACITY);
    host_shader_close();
    tuss_sorter_destroy(sorter);
}

static void limits_are_named(void) {
    enum { MOST = SMALL_BINDING_LIMIT / sizeof(tuss_pair) };
    stage_restart((StageDesc){.has_small_bindings = true});
    check(MOST, MOST, KEYS_RANDOM);
    tuss_sorter *sorter;
    assert_refused(tuss_sorter_create(stage.device, MOST + 1, &sorter), TUSS_ERROR_LIMIT, "8193 pairs");
    assert_refused(tuss_sorter_create(stage.device, 1, NULL), TUSS_ERROR_ARGUMENT, "NULL");
    sorter = make_sorter(2);
    assert_refused(tuss_sorter_write(sorter, make_pairs(3, KEYS_FEW), 3), TUSS_ERROR_LIMIT, "capacity of 2");
    assert_refused(tuss_sorter_write(sorter, NULL, 1), TUSS_ERROR_ARGUMENT, "NULL");
    assert_refused(tuss_sorter_read(sorter, NULL, NULL), TUSS_ERROR_ARGUMENT, "NULL");
    tuss_sorter_destroy(sorter);
}

int main(int count, char **arguments) {
    (void)count;
    const GpuTest tests[] = {
        ONCE(it_matches_qsort),
        ONCE(it_matches_qsort_up_to_ten_million),
        ONCE(the_count_may_be_far_below_the_capacity),
        ONCE(a_hosts_shader_may_set_the_count),
        ONCE(limits_are_named),
    };
    return run_gpu_tests(tests, COUNT_OF(tests), arguments);
}
