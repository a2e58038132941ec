/* Fails each allocation of a story in turn.
 *
 * A story is a row of calls that each go through INSIST. A call that runs out of memory must say so once, and is made
 * again. What the story then shows must equal, bit for bit, what it shows when nothing fails. Without
 * $TUSSOCK_TEST_THOROUGH, only a sample of the allocations fail. */
#ifndef TESTS_FAULTS_SWEEP_H
#define TESTS_FAULTS_SWEEP_H

#include "support/harness.h"

typedef struct Story {
    void (*tell)(void);
    void (*end)(void);    /* destroys what it has made, wherever it has stopped */
    void (*settle)(void); /* optional: after each failure, before the memory that is held is measured */

    /* It makes its own device, which is too slow to do over and over. So it is told once, and a call's sweep starts
     * again whenever a failed attempt has kept something. */
    bool is_slow;
} Story;

/* Returns how many calls failed. */
long sweep(Story story);
bool sweep_is_thorough(void);

#define INSIST(call)                             \
    for (sweep_begin(#call); sweep_again(call);) \
    continue

void sweep_begin(const char *call);
bool sweep_again(tuss_result result);

void witness(const void *data, size_t size);

/* The watched host, which also weighs what is held. */
extern const tuss_host swept_host;

/* For what stands in for a driver: whether this allocation is the one to fail, and objects that are made or destroyed.
 */
bool sweep_strikes(void);
void sweep_weigh(long objects);

/* Counts the calls and their repeats. */
long sweep_attempts(void);

#endif
