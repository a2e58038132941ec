#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include <tussock/base.h>

/* The length of the UTF-8 character that starts `size` bytes, or 0 if they start none. RFC 3629, section 4. */
static inline size_t utf8_length(const uint8_t *text, size_t size) {
    uint8_t first = text[0];
    size_t length = first < 0x80 ? 1 : first < 0xc2 ? 0 : first < 0xe0 ? 2 : first < 0xf0 ? 3 : first < 0xf5 ? 4 : 0;
    int least = first == 0xe0 ? 0xa0 : first == 0xf0 ? 0x90 : 0x80;
    int most = first == 0xed ? 0x9f : first == 0xf4 ? 0x8f : 0xbf;
    for (size_t i = 1; i < length; i++)
        if (i == size || text[i] < (i == 1 ? least : 0x80) || text[i] > (i == 1 ? most : 0xbf))
            return 0;
    return length;
}

#endif
