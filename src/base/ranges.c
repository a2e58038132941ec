/* The gaps are a treap (Aragon and Seidel, 1989) in the order of their places, so each call takes logarithmic time. */
#include "base/ranges.h"

struct Gap {
    Range range;
    uint64_t longest;       /* of this gap and those below it */
    uint32_t before, after; /* the trees below it; while it is unused, `after` is the next unused one */
};

/* Gap 0 stands for an empty tree, and stays zero. */
tuss_result ranges_reserve(const tuss_host *host, Ranges *ranges, size_t count) {
    TRY(ARRAY_RESERVE(host, ranges->gaps, ranges->taken + count + 2));
    if (ranges->gaps.count == 0)
        ranges->gaps.data[ranges->gaps.count++] = (Gap){0};
    return TUSS_OK;
}

static uint32_t priority(uint32_t gap) {
    gap *= 0x9e3779b1u;
    return (gap ^ gap >> 15) * 0x85ebca6bu;
}

static uint32_t measure(Gap *gaps, uint32_t tree) {
    Gap *gap = &gaps[tree];
    gap->longest = MAX(gap->range.count, MAX(gaps[gap->before].longest, gaps[gap->after].longest));
    return tree;
}

/* All of `before` lies before all of `after`. */
static uint32_t join(Gap *gaps, uint32_t before, uint32_t after) {
    if (!before || !after)
        return before | after;
    if (priority(before) > priority(after)) {
        gaps[before].after = join(gaps, gaps[before].after, after);
        return measure(gaps, before);
    }
    gaps[after].before = join(gaps, before, gaps[after].before);
    return measure(gaps, after);
}

/* Returns the gaps that start before `place`, and leaves the others in `after`. */
static uint32_t split(Gap *gaps, uint32_t tree, uint64_t place, uint32_t *after) {
    if (!tree)
        return *after = 0;
    if (gaps[tree].range.first < place) {
        gaps[tree].after = split(gaps, gaps[tree].after, place, after);
        return measure(gaps, tree);
    }
    uint32_t before = split(gaps, gaps[tree].before, place, &gaps[tree].before);
    *after = measure(gaps, tree);
    return before;
}

static void discard(Ranges *ranges, uint32_t gap) {
    ranges->gaps.data[gap].after = ranges->first_unused;
    ranges->first_unused = gap;
}

/* Fills in `range.first` from the first gap that is long enough, of which the tree has one. */
static uint32_t shorten(Ranges *ranges, uint32_t tree, Range *range) {
    Gap *gaps = ranges->gaps.data;
    Gap *gap = &gaps[tree];
    if (gaps[gap->before].longest >= range->count) {
        gap->before = shorten(ranges, gap->before, range);
    } else if (gap->range.count < range->count) {
        gap->after = shorten(ranges, gap->after, range);
    } else {
        range->first = gap->range.first;
        gap->range = (Range){range->first + range->count, gap->range.count - range->count};
    }
    if (gap->range.count > 0)
        return measure(gaps, tree);
    uint32_t rest = join(gaps, gap->before, gap->after);
    discard(ranges, tree);
    return rest;
}

Range ranges_take(Ranges *ranges, uint64_t count) {
    if (count == 0)
        return (Range){0};
    ranges->taken++;
    Range range = {ranges->end, count};
    if (ranges->gaps.data[ranges->root].longest >= count)
        ranges->root = shorten(ranges, ranges->root, &range);
    else
        ranges->end += count;
    return range;
}

void ranges_give(Ranges *ranges, Range range) {
    if (range.count == 0)
        return;
    ranges->taken--;
    Gap *gaps = ranges->gaps.data;
    uint32_t after;
    uint32_t before = split(gaps, ranges->root, range.first, &after);
    uint32_t next = split(gaps, after, range.first + range.count + 1, &after);
    range.count += gaps[next].range.count;
    if (next)
        discard(ranges, next);

    uint32_t last = before;
    while (gaps[last].after)
        last = gaps[last].after;
    if (last && gaps[last].range.first + gaps[last].range.count == range.first) {
        range = (Range){gaps[last].range.first, gaps[last].range.count + range.count};
        before = split(gaps, before, range.first, &last);
        discard(ranges, last);
    }
    if (range.first + range.count == ranges->end) {
        ranges->end = range.first;
        ranges->root = before;
        return;
    }
    uint32_t gap = ranges->first_unused ? ranges->first_unused : (uint32_t)ranges->gaps.count++;
    ranges->first_unused = ranges->first_unused ? gaps[gap].after : 0;
    gaps[gap] = (Gap){range, range.count};
    ranges->root = join(gaps, join(gaps, before, gap), after);
}

void ranges_free(const tuss_host *host, Ranges *ranges) {
    host_free(host, ranges->gaps.data);
    *ranges = (Ranges){0};
}
