/* Changes one file of a bundle. Random bytes seldom leave JSON whole, so that is mostly changed as a tree. */
#include "base/array.h"
#include "fuzz/bundle.h"

#include <stdlib.h>

enum { GLB_LENGTH_AT = 8, JSON_LENGTH_AT = 12, JSON_AT = 20 };

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);

typedef struct Slot {
    json_t *holder, *value;
    const char *key; /* NULL in an array */
    size_t index;
} Slot;

typedef ARRAY(Slot) Slots;

static uint64_t random_state;

size_t pick(size_t count) {
    random_state = random_state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (size_t)(random_state >> 33) % count;
}

static void list_slots(json_t *holder, Slots *slots) {
    const char *key;
    size_t index;
    json_t *value;
    json_array_foreach(holder, index, value) {
        (void)ARRAY_PUSH(NULL, *slots, (Slot){holder, value, NULL, index});
        list_slots(value, slots);
    }
    json_object_foreach(holder, key, value) {
        (void)ARRAY_PUSH(NULL, *slots, (Slot){holder, value, key});
        list_slots(value, slots);
    }
}

static json_t *vary(const json_t *value) {
    static const double edges[] = {0,      1,      2,      3,    4,     6,     -1,   0.5,   255,
                                   256,    5120,   5121,   5122, 5123,  5125,  5126, 65536, 0x1p24,
                                   0x1p31, 0x1p32, 0x1p53, 1e12, 1e-12, 1e-45, 3e38, 1e300};
    if (json_is_real(value) && pick(2))
        return json_real(json_real_value(value) + (double)pick(9) - 4);
    if (json_is_string(value) && json_string_length(value) < 256) {
        uint8_t text[256];
        memcpy(text, json_string_value(value), json_string_length(value));
        return json_stringn((char *)text, LLVMFuzzerMutate(text, json_string_length(value), sizeof text));
    }
    if (json_is_boolean(value))
        return json_boolean(json_is_false(value));
    return pick(16) ? json_real(edges[pick(COUNT_OF(edges))] * (pick(8) ? 1 : -1)) : json_null();
}

static void change_slot(Slot slot, Slot other) {
    size_t way = pick(8);
    if (way == 0) {
        slot.key ? json_object_del(slot.holder, slot.key) : json_array_remove(slot.holder, slot.index);
    } else if (way == 1 && !slot.key) {
        json_array_append_new(slot.holder, json_deep_copy(slot.value));
    } else if (way == 1 && other.key) {
        json_object_set_new(slot.holder, other.key, json_deep_copy(other.value));
    } else {
        json_t *value = way == 2 ? json_deep_copy(other.value) : vary(slot.value);
        slot.key ? json_object_set_new(slot.holder, slot.key, value)
                 : json_array_set_new(slot.holder, slot.index, value);
    }
}

/* NULL if the text is not JSON. The caller frees the new one. */
static char *change_json(const Bundle *bundle, Bytes text, bool is_first) {
    json_t *root = json_loadb((const char *)text.data, text.size, JSON_DECODE_INT_AS_REAL, NULL);
    Slots slots = {0};
    list_slots(root, &slots);
    if (root && is_first && pick(3) == 0)
        fuzz_suggest(bundle, root);
    else if (slots.count > 0)
        change_slot(slots.data[pick(slots.count)], slots.data[pick(slots.count)]);
    ARRAY_FREE(NULL, slots);
    char *changed = json_dumps(root, JSON_COMPACT);
    json_decref(root);
    return changed;
}

static uint32_t word_at(const uint8_t *file, size_t offset) {
    uint32_t word;
    memcpy(&word, file + offset, sizeof word);
    return word;
}

/* These two take a file that has `room` bytes to grow in, and return its size; 0 if it is unchanged. */

static size_t change_as_tree(const Bundle *bundle, uint8_t *file, size_t size, size_t room, bool is_first) {
    bool is_glb = size >= JSON_AT && memcmp(file, "glTF", 4) == 0 && word_at(file, JSON_LENGTH_AT) <= size - JSON_AT;
    size_t start = is_glb ? JSON_AT : 0;
    size_t end = is_glb ? start + word_at(file, JSON_LENGTH_AT) : size;
    char *text = change_json(bundle, (Bytes){file + start, end - start}, is_first);
    size_t length = text ? ROUND_UP(strlen(text), 4) : room + 1;
    size_t total = start + length + size - end;
    if (total <= room) {
        memmove(file + start + length, file + end, size - end);
        memcpy(memset(file + start, ' ', length), text, strlen(text)); // NOLINT(bugprone-not-null-terminated-result)
    }
    if (total <= room && is_glb)
        memcpy(file + GLB_LENGTH_AT, (const uint32_t[]){(uint32_t)total, (uint32_t)length}, 2 * sizeof(uint32_t));
    free(text);
    return total <= room ? total : 0;
}

/* Binary formats are full of offsets and lengths, so most changes keep the size. */
static size_t change_as_bytes(uint8_t *file, size_t size, size_t room) {
    size_t span = 8 + pick(120);
    if (size <= span || pick(4) == 0)
        return LLVMFuzzerMutate(file, size, room);
    size_t range = pick(2) ? size - span : MIN(size - span, 256);
    size_t offset = pick(range + 1);
    LLVMFuzzerMutate(file + (pick(2) ? offset : size - span - offset), span, span);
    return size;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
    random_state = seed;
    Bundle bundle = bundle_split(data, size);
    size_t index = pick(2) && bundle.files[0].bytes.size > 0 ? 0 : pick(bundle.count);
    Bytes old = bundle.files[index].bytes;
    if (old.size == 0 || size > room || pick(64) == 0)
        return LLVMFuzzerMutate(data, size, room);
    size_t start = (size_t)(old.data - data);
    size_t rest = size - start - old.size;
    size_t file_room = room - start - rest;
    uint8_t *file = memcpy(malloc(file_room), old.data, old.size);
    size_t changed = pick(4) ? change_as_tree(&bundle, file, old.size, file_room, index == 0) : 0;
    changed = changed ? changed : change_as_bytes(file, old.size, file_room);
    memmove(data + start + changed, old.data + old.size, rest);
    memcpy(data + start, file, changed);
    free(file);
    return start + changed + rest;
}
