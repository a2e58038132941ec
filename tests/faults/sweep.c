#include "faults/sweep.h"

#include "support/maths.h"

#include <malloc.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_CALLS = 256, MAX_ATTEMPTS = 5000, TRACE_BYTES = 1 << 20 };

typedef enum Manner { FAIL_NOTHING, FAIL_IN_TURN, GIVE_UP } Manner;

typedef struct Call {
    const char *text;
    long passed; /* its allocations that have had their turn */
    bool is_done;
} Call;

static struct Sweep {
    Story story;
    Manner manner;
    Call calls[MAX_CALLS];
    size_t call_count, told;
    long held, first_attempt; /* when the call began */
    long failures;
    size_t last_call; /* these two to give up */
    long last_allocation;
    jmp_buf escape;
    char *trace;
    size_t traced;
} state;

static atomic_long held;
static long attempts;

static void *reallocate(void *user, void *memory, size_t size) {
    long before = (long)malloc_usable_size(memory);
    void *moved = watched_host.reallocate(user, memory, size);
    if (moved || size == 0)
        held += (long)malloc_usable_size(moved) - before;
    return moved;
}

static void listen_to(void *user, tuss_log_level level, const char *message) {
    watched_host.log(user, level, message);
}

const tuss_host swept_host = {.reallocate = reallocate, .log = listen_to};

bool sweep_strikes(void) {
    return ++watch.allocations == watch.failing_allocation;
}

void sweep_weigh(long objects) {
    held += objects;
}

long sweep_attempts(void) {
    return attempts;
}

bool sweep_is_thorough(void) {
    return getenv("TUSSOCK_TEST_THOROUGH") != NULL;
}

static Call *current(void) {
    return &state.calls[state.told - 1];
}

static void arm(void) {
    long allocation = 0;
    if (state.manner == FAIL_IN_TURN && !current()->is_done)
        allocation = current()->passed + 1;
    if (state.manner == GIVE_UP && state.told - 1 == state.last_call)
        allocation = state.last_allocation;
    set_context("call %zu, %s, failing allocation %ld", state.told, current()->text, allocation);
    watch.failing_allocation = allocation > 0 ? watch.allocations + allocation : 0;
}

static long weigh(void) {
    if (state.story.settle)
        state.story.settle();
    return held;
}

void sweep_begin(const char *call) {
    assert_true(state.told < MAX_CALLS);
    state.calls[state.told++].text = call;
    state.call_count = MAX(state.call_count, state.told);
    state.held = held;
    state.first_attempt = ++attempts;
    arm();
}

/* Some allocations can be done without, such as that for a cache's entry. */
static bool has_succeeded(tuss_result result) {
    bool was_armed = watch.failing_allocation != 0;
    bool was_struck = was_armed && watch.allocations >= watch.failing_allocation;
    watch.failing_allocation = 0;
    if (state.manner == FAIL_IN_TURN && was_armed) {
        current()->is_done = !was_struck;
        current()->passed += !was_struck ? 0 : sweep_is_thorough() ? 1 : 1 + current()->passed / 2;
    }
    if (result == TUSS_OK || !was_struck) {
        assert_ok(result);
        assert_false(report_complaints());
        return true;
    }
    assert_result(result, result == TUSS_ERROR_GPU_MEMORY ? result : TUSS_ERROR_HOST_MEMORY);
    assert_complaint(result == TUSS_ERROR_GPU_MEMORY ? "out of GPU memory" : "out of memory");
    state.failures++;
    return false;
}

/* After an attempt that has kept something, the next has other allocations. Their turns wait for the next telling. */
bool sweep_again(tuss_result result) {
    if (has_succeeded(result))
        return false;
    if (state.manner == GIVE_UP)
        longjmp(state.escape, 1);
    if (++attempts - state.first_attempt > MAX_ATTEMPTS)
        fail_here("every attempt keeps more memory");
    long weight = weigh();
    bool has_kept = weight > state.held && sweep_is_thorough();
    state.held = MAX(state.held, weight);
    if (has_kept && state.story.is_slow)
        current()->passed = 0;
    if (!has_kept || state.story.is_slow)
        arm();
    return true;
}

void witness(const void *data, size_t size) {
    assert_true(state.traced + size <= TRACE_BYTES);
    if (state.manner == FAIL_NOTHING)
        memcpy(state.trace + state.traced, data, size);
    else if (memcmp(state.trace + state.traced, data, size) != 0)
        fail_here("what the story shows at byte %zu has changed, after %ld failures", state.traced, state.failures);
    state.traced += size;
}

static void tell(Manner manner) {
    state.manner = manner;
    state.told = state.traced = 0;
    if (setjmp(state.escape) == 0)
        state.story.tell();
    state.story.end();
}

static bool is_done(void) {
    for (size_t i = 0; i < state.call_count; i++)
        if (!state.calls[i].is_done)
            return false;
    return true;
}

/* Everything is destroyed straight after a failure, in whatever state that has left. */
static void give_up_in_each_call(void) {
    Dice dice = {1};
    for (state.last_call = 0; state.last_call < state.call_count; state.last_call++) {
        size_t count = (size_t)state.calls[state.last_call].passed;
        for (size_t turn = 0; turn < DIVIDE_UP(count, 32) && turn < 4; turn++) {
            state.last_allocation = 1 + (long)roll_below(&dice, count);
            tell(GIVE_UP);
        }
    }
}

long sweep(Story story) {
    state = (struct Sweep){story, .trace = SCRATCH(char, TRACE_BYTES)};
    tell(FAIL_NOTHING);
    int tellings = 0;
    for (; !is_done(); tellings++)
        tell(FAIL_IN_TURN);
    if (sweep_is_thorough() && !story.is_slow)
        give_up_in_each_call();
    print_message("%ld failures in %d tellings\n", state.failures, tellings);
    return state.failures;
}
