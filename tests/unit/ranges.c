/* Ranges, against a map with a byte for each place. */
#include "support/harness.h"
#include "support/maths.h"

#include "base/ranges.h"

#include <string.h>

enum { HOLDERS = 300, LONGEST = 9, PLACES = 4 * HOLDERS * LONGEST };

static uint64_t find_first_fit(const bool *is_taken, uint64_t count) {
    uint64_t first = 0;
    for (uint64_t place = 0; place < first + count; place++)
        first = is_taken[place] ? place + 1 : first;
    return first;
}

static void the_first_gap_that_fits_is_taken(void **state) {
    (void)state;
    Ranges ranges = {0};
    Range *held = SCRATCH(Range, HOLDERS);
    bool *is_taken = SCRATCH(bool, PLACES);
    Dice dice = {1};
    for (int turn = 0; turn < 20000; turn++) {
        Range *range = &held[roll_below(&dice, HOLDERS)];
        ranges_give(&ranges, *range);
        memset(is_taken + range->first, false, range->count);
        bool is_emptying = turn / 2000 % 2;
        uint64_t count = is_emptying ? 0 : roll_below(&dice, LONGEST);
        assert_ok(ranges_reserve(&watched_host, &ranges, 1));
        *range = ranges_take(&ranges, count);
        assert_int_equal(range->count, count);
        assert_int_equal(range->first, find_first_fit(is_taken, count));
        memset(is_taken + range->first, true, count);
        assert_true(ranges.end == 0 || is_taken[ranges.end - 1]);
        assert_false(is_taken[ranges.end]);
    }
    assert_between(ranges.gaps.count, 1, HOLDERS);
    ranges_free(&watched_host, &ranges);
}

int main(void) {
    const struct CMUnitTest tests[] = {UNIT_TEST(the_first_gap_that_fits_is_taken)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
