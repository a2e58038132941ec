/* Sets of numbers, with a bit for each. */
#ifndef BASE_BITS_H
#define BASE_BITS_H

#include "base/host.h"

enum { WORD_BITS = 64 };

/* Returns whether it was there already. */
static inline bool bits_add(uint64_t *bits, size_t number) {
    bool was_there = bits[number / WORD_BITS] >> number % WORD_BITS & 1;
    bits[number / WORD_BITS] |= UINT64_C(1) << number % WORD_BITS;
    return was_there;
}

/* The first number from `first` on whose bit is `wanted`, or `end`. */
static inline size_t bits_find(const uint64_t *bits, size_t first, size_t end, bool wanted) {
    for (; first < end; first += WORD_BITS - first % WORD_BITS) {
        uint64_t rest = (wanted ? bits[first / WORD_BITS] : ~bits[first / WORD_BITS]) >> first % WORD_BITS;
        if (rest)
            return MIN(first + (size_t)__builtin_ctzll(rest), end);
    }
    return end;
}

/* Writes the numbers from `first` until `end` that are in the set, and returns how many there are. */
static inline size_t bits_list(const uint64_t *bits, size_t first, size_t end, uint32_t *numbers) {
    size_t count = 0;
    for (; first < end; first += WORD_BITS - first % WORD_BITS) {
        uint64_t wanted = UINT64_MAX >> (WORD_BITS - MIN(end - first, WORD_BITS));
        for (uint64_t rest = bits[first / WORD_BITS] >> first % WORD_BITS & wanted; rest; rest &= rest - 1)
            numbers[count++] = (uint32_t)first + (uint32_t)__builtin_ctzll(rest);
    }
    return count;
}

#endif
