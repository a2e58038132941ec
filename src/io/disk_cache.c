/* One file an entry, named after its key. A file's time of change is the time of its last use. There is no index and no
 * lock: files appear by renaming, and a reader that loses a race sees an absent entry. */
#include "base/array.h"
#include "io/files.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tussock/disk_cache.h>
#include <xxhash.h>

#define SUFFIX ".tussock"
#define DEFAULT_MAX_BYTES (UINT64_C(4) << 30)

/* A temporary file of this age, in nanoseconds, was left by a process that died. */
#define ABANDONED_AGE (INT64_C(3600) * 1000000000)

enum { KEY_SIZE = 16, NAME_CAPACITY = 2 * KEY_SIZE + sizeof SUFFIX };

/* The folder is listed again after this share of the cap is stored, and trimming frees as much. So listing costs each
 * store a constant, and what other processes add is soon seen. */
enum { SLACK_DIVISOR = 8 };

struct tuss_disk_cache {
    tuss_host host;
    tuss_host quiet; /* without the log: the cache is disposable, so running out of memory in it is no error */
    uint64_t max_bytes;
    _Atomic int64_t allowance; /* bytes that may be stored before the next listing */
    atomic_bool trimming, has_complained;
    char folder[PATH_CAPACITY - NAME_CAPACITY]; /* empty if the user has no cache folder */
};

typedef struct Header {
    char mark[8];
    uint8_t key[KEY_SIZE];
    uint64_t size, checksum;
} Header;

typedef struct Entry {
    char name[NAME_CAPACITY];
    uint64_t size;
    int64_t age;
} Entry;

typedef struct Listing {
    const tuss_disk_cache *cache;
    ARRAY(Entry) entries;
    uint64_t bytes;
} Listing;

static Header make_header(const uint8_t key[KEY_SIZE], const void *data, size_t size) {
    Header header = {.mark = "tussock", .size = size, .checksum = XXH3_64bits(data, size)};
    memcpy(header.key, key, KEY_SIZE);
    return header;
}

static void make_path(const tuss_disk_cache *cache, const uint8_t key[KEY_SIZE], char path[PATH_CAPACITY]) {
    char digits[2 * KEY_SIZE + 1];
    for (size_t i = 0; i < KEY_SIZE; i++)
        (void)snprintf(digits + 2 * i, 3, "%02x", key[i]);
    (void)snprintf(path, PATH_CAPACITY, "%s/%s" SUFFIX, cache->folder, digits);
}

static void remove_file(const tuss_disk_cache *cache, const char *name) {
    char path[PATH_CAPACITY];
    if (snprintf(path, sizeof path, "%s/%s", cache->folder, name) < PATH_CAPACITY)
        (void)remove(path);
}

static bool list_file(void *context, const FolderEntry *file) {
    Listing *listing = context;
    if (file->is_link)
        return true;
    if (file_is_temporary(file->name) && file->age > ABANDONED_AGE)
        remove_file(listing->cache, file->name);
    if (strspn(file->name, "0123456789abcdef") != 2 * KEY_SIZE || strcmp(file->name + 2 * KEY_SIZE, SUFFIX) != 0)
        return true;
    Entry entry = {.size = file->size, .age = file->age};
    memcpy(entry.name, file->name, sizeof entry.name);
    listing->bytes += entry.size;
    return ARRAY_PUSH(&listing->cache->quiet, listing->entries, entry) == TUSS_OK;
}

static int oldest_first(const void *first, const void *second) {
    const Entry *a = first;
    const Entry *b = second;
    return (a->age < b->age) - (a->age > b->age);
}

/* Returns the new allowance. */
static uint64_t trim(const tuss_disk_cache *cache) {
    uint64_t slack = cache->max_bytes / SLACK_DIVISOR;
    Listing listing = {.cache = cache};
    (void)folder_list(cache->folder, list_file, &listing);
    if (listing.bytes > cache->max_bytes && listing.entries.count > 0) {
        qsort(listing.entries.data, listing.entries.count, sizeof(Entry), oldest_first);
        for (size_t i = 0; i < listing.entries.count; i++) {
            bool is_newest = i + 1 == listing.entries.count;
            if (listing.bytes <= cache->max_bytes - (is_newest ? 0 : slack))
                break;
            remove_file(cache, listing.entries.data[i].name);
            listing.bytes -= listing.entries.data[i].size;
        }
    }
    ARRAY_FREE(&cache->quiet, listing.entries);
    return MIN(cache->max_bytes - MIN(listing.bytes, cache->max_bytes), slack);
}

/* No thread waits for another's trimming: what it stores meanwhile comes off the new allowance. */
static void account_for(tuss_disk_cache *cache, uint64_t bytes) {
    cache->allowance -= (int64_t)bytes;
    while (cache->allowance < 0 && !atomic_exchange(&cache->trimming, true)) {
        cache->allowance = 0;
        cache->allowance += (int64_t)trim(cache);
        cache->trimming = false;
    }
}

static void store(void *user, const uint8_t key[KEY_SIZE], const void *data, size_t size) {
    tuss_disk_cache *cache = user;
    if (!cache->folder[0] || sizeof(Header) + size > cache->max_bytes)
        return;
    char path[PATH_CAPACITY];
    make_path(cache, key, path);
    Header header = make_header(key, data, size);
    const Bytes pieces[] = {{(const uint8_t *)&header, sizeof header}, {data, size}};
    int error = file_save(path, pieces, COUNT_OF(pieces));
    if (error == ENOENT) {
        error = folder_make(cache->folder);
        error = error ? error : file_save(path, pieces, COUNT_OF(pieces));
    }
    if (!error) {
        file_touch(path);
        account_for(cache, sizeof header + size);
    } else if (!atomic_exchange(&cache->has_complained, true)) {
        host_log(&cache->host, TUSS_LOG_NOTICE, "prepared meshes cannot be kept in %s: %s", cache->folder,
                 file_error_text(error));
    }
}

static void *read_entry(const tuss_host *host, const File *file, const uint8_t key[KEY_SIZE], size_t *size) {
    Header header;
    if (file_read(file, &header, sizeof header) != 0 || header.size != file->size - sizeof header ||
        header.size > PTRDIFF_MAX)
        return NULL;
    *size = (size_t)header.size;
    void *data = host_allocate(host, *size, 1);
    if (data && file_read(file, data, *size) == 0) {
        Header expected = make_header(key, data, *size);
        if (memcmp(&header, &expected, sizeof header) == 0)
            return data;
    }
    host_free(host, data);
    return NULL;
}

static void *load(void *user, const tuss_host *host, const uint8_t key[KEY_SIZE], size_t *size) {
    const tuss_disk_cache *cache = user;
    char path[PATH_CAPACITY];
    make_path(cache, key, path);
    File file;
    if (!cache->folder[0] || file_open(path, &file) != 0)
        return NULL;
    tuss_host quiet = host ? *host : (tuss_host){0};
    quiet.log = NULL;
    void *data = read_entry(&quiet, &file, key, size);
    file_close(&file);
    if (data)
        file_touch(path);
    return data;
}

/* The XDG base directory specification has a path that is not absolute ignored. */
static void find_default_folder(tuss_disk_cache *cache) {
    const char *base = getenv("XDG_CACHE_HOME");
    const char *rest = "tussock";
    if (!base || base[0] != '/') {
        base = getenv("HOME");
        rest = ".cache/tussock";
    }
    if (base && base[0] &&
        (size_t)snprintf(cache->folder, sizeof cache->folder, "%s/%s", base, rest) < sizeof cache->folder)
        return;
    cache->folder[0] = '\0';
    host_log(&cache->host, TUSS_LOG_NOTICE, "prepared meshes are not kept: neither XDG_CACHE_HOME nor HOME is usable");
}

tuss_result tuss_disk_cache_create(const tuss_disk_cache_desc *desc, tuss_disk_cache **cache) {
    tuss_disk_cache_desc given = desc ? *desc : (tuss_disk_cache_desc){0};
    if (!cache)
        return FAIL(&given.host, TUSS_ERROR_ARGUMENT, "the place for the disk cache is NULL");
    *cache = NULL;
    if (given.folder && (!given.folder[0] || strlen(given.folder) >= sizeof(*cache)->folder))
        return FAIL(&given.host, TUSS_ERROR_ARGUMENT, "the cache's folder has a name of %zu bytes, which no path has",
                    strlen(given.folder));
    tuss_disk_cache *made = host_allocate_zeroed(&given.host, 1, sizeof *made);
    if (!made)
        return TUSS_ERROR_HOST_MEMORY;
    made->host = made->quiet = given.host;
    made->quiet.log = NULL;
    made->max_bytes = given.max_bytes ? given.max_bytes : DEFAULT_MAX_BYTES;
    if (given.folder)
        memcpy(made->folder, given.folder, strlen(given.folder));
    else
        find_default_folder(made);
    *cache = made;
    return TUSS_OK;
}

void tuss_disk_cache_destroy(tuss_disk_cache *cache) {
    if (!cache)
        return;
    tuss_host host = cache->host;
    host_free(&host, cache);
}

tuss_cache tuss_disk_cache_get(tuss_disk_cache *cache) {
    return cache ? (tuss_cache){.user = cache, .load = load, .store = store} : (tuss_cache){0};
}
