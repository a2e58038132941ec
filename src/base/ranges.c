#include "base/ranges.h"

#include <string.h>

tuss_result ranges_reserve(const tuss_host *host, Ranges *ranges, size_t count) {
    return ARRAY_RESERVE(host, ranges->gaps, ranges->taken + count + 1);
}

static void remove_gap(Ranges *ranges, size_t index) {
    Range *gap = ranges->gaps.data + index;
    memmove(gap, gap + 1, (--ranges->gaps.count - index) * sizeof *gap);
}

Range ranges_take(Ranges *ranges, uint64_t count) {
    if (count == 0)
        return (Range){0};
    ranges->taken++;
    for (size_t i = 0; i < ranges->gaps.count; i++) {
        Range gap = ranges->gaps.data[i];
        if (gap.count < count)
            continue;
        ranges->gaps.data[i] = (Range){gap.first + count, gap.count - count};
        if (gap.count == count)
            remove_gap(ranges, i);
        return (Range){gap.first, count};
    }
    ranges->end += count;
    return (Range){ranges->end - count, count};
}

void ranges_give(Ranges *ranges, Range range) {
    if (range.count == 0)
        return;
    ranges->taken--;
    Range *gaps = ranges->gaps.data;
    size_t at = ranges->gaps.count;
    while (at > 0 && gaps[at - 1].first > range.first)
        at--;
    if (at < ranges->gaps.count && range.first + range.count == gaps[at].first) {
        range.count += gaps[at].count;
        remove_gap(ranges, at);
    }
    if (at > 0 && gaps[at - 1].first + gaps[at - 1].count == range.first) {
        range = (Range){gaps[at - 1].first, gaps[at - 1].count + range.count};
        remove_gap(ranges, --at);
    }
    if (range.first + range.count == ranges->end) {
        ranges->end = range.first;
        return;
    }
    memmove(gaps + at + 1, gaps + at, (ranges->gaps.count++ - at) * sizeof *gaps);
    gaps[at] = range;
}

void ranges_free(const tuss_host *host, Ranges *ranges) {
    host_free(host, ranges->gaps.data);
    *ranges = (Ranges){0};
}
