#include "io/support.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <tussock/disk_cache.h>
#include <unistd.h>

/* An entry's file is its payload and a header. */
enum { PAYLOAD = 960, ENTRY = 1000, LARGEST_PAYLOAD = 20000 };

#define FIRST_ENTRY "cache/01000000000000000000000000000000.tussock"
#define SECOND_ENTRY "cache/02000000000000000000000000000000.tussock"

static tuss_cache open_cache(const char *folder, uint64_t max_bytes) {
    tuss_disk_cache *cache;
    assert_result(tuss_disk_cache_create(&(tuss_disk_cache_desc){test_host, folder, max_bytes}, &cache), TUSS_OK);
    return tuss_disk_cache_get(cache);
}

static void close_cache(tuss_cache cache) {
    tuss_disk_cache_destroy(cache.user);
}

/* A key's payload follows from its number. */
static void make_entry(uint32_t number, uint8_t key[16], uint8_t *payload, size_t size) {
    memset(key, 0, 16);
    memcpy(key, &number, sizeof number);
    for (size_t i = 0; i < size; i++)
        payload[i] = (uint8_t)next_random(&number);
}

static void store(tuss_cache cache, uint32_t number, size_t size) {
    uint8_t key[16];
    uint8_t payload[LARGEST_PAYLOAD] = {0};
    make_entry(number, key, payload, size);
    cache.store(cache.user, key, payload, size);
}

typedef enum Found { ABSENT, INTACT, WRONG } Found;

static Found load(tuss_cache cache, uint32_t number, size_t size) {
    uint8_t key[16];
    uint8_t payload[LARGEST_PAYLOAD];
    make_entry(number, key, payload, size);
    size_t loaded_size = 0;
    void *loaded = cache.load(cache.user, &test_host, key, &loaded_size);
    Found found = !loaded ? ABSENT : loaded_size == size && memcmp(loaded, payload, size) == 0 ? INTACT : WRONG;
    host_free(&test_host, loaded);
    return found;
}

static bool exists(const char *path) {
    return access(path, F_OK) == 0;
}

static void entries_outlive_the_cache_and_the_folder_is_made_late(void **state) {
    (void)state;
    tuss_cache cache = open_cache("a/b/cache/", 0);
    assert_int_equal(load(cache, 1, PAYLOAD), ABSENT);
    assert_false(exists("a"));
    store(cache, 1, 5);
    store(cache, 1, PAYLOAD);
    store(cache, 2, 0);
    close_cache(cache);
    cache = open_cache("a/b/cache", 0);
    assert_int_equal(load(cache, 1, PAYLOAD), INTACT);
    assert_int_equal(load(cache, 2, 0), INTACT);
    assert_int_equal(count_files("a/b/cache"), 2);
    assert_int_equal(rename("a", "deleted"), 0);
    store(cache, 3, PAYLOAD);
    assert_int_equal(load(cache, 3, PAYLOAD), INTACT);
    observed.failing_allocation = observed.allocations + 1;
    assert_int_equal(load(cache, 3, PAYLOAD), ABSENT);
    close_cache(cache);
    assert_quiet();
}

static void any_damage_makes_an_entry_absent(void **state) {
    (void)state;
    tuss_cache cache = open_cache("cache", 0);
    store(cache, 1, 50);
    size_t size;
    uint8_t *bytes = read_file(FIRST_ENTRY, &size);
    for (size_t i = 0; i < size; i++) {
        bytes[i] ^= 0x10;
        write_file(FIRST_ENTRY, bytes, size);
        keep_seed("cache", FIRST_ENTRY);
        assert_int_equal(load(cache, 1, 50), ABSENT);
        bytes[i] ^= 0x10;
        write_file(FIRST_ENTRY, bytes, i ? i : size + 1);
        assert_int_equal(load(cache, 1, 50), ABSENT);
    }
    write_file(SECOND_ENTRY, bytes, size);
    free(bytes);
    assert_int_equal(load(cache, 2, 50), ABSENT);
    store(cache, 1, 50);
    assert_int_equal(load(cache, 1, 50), INTACT);
    close_cache(cache);
    assert_quiet();
}

static void the_least_recently_used_go_first(void **state) {
    (void)state;
    tuss_cache cache = open_cache("cache", 8 * ENTRY);
    for (uint32_t i = 1; i <= 8; i++)
        store(cache, i, PAYLOAD);
    assert_int_equal(count_files("cache"), 8);
    assert_int_equal(load(cache, 1, PAYLOAD), INTACT);
    store(cache, 9, PAYLOAD);
    for (uint32_t i = 1; i <= 9; i++)
        assert_int_equal(load(cache, i, PAYLOAD), i == 2 || i == 3 ? ABSENT : INTACT);

    store(cache, 10, 8 * ENTRY);
    assert_int_equal(load(cache, 10, 8 * ENTRY), ABSENT);
    assert_int_equal(count_files("cache"), 7);
    store(cache, 11, 7 * ENTRY + PAYLOAD);
    assert_int_equal(load(cache, 11, 7 * ENTRY + PAYLOAD), INTACT);
    assert_int_equal(count_files("cache"), 1);
    close_cache(cache);
}

/* Each listing of the folder allocates, and nothing else in a store does. */
static void the_cap_holds_without_listing_on_every_store(void **state) {
    (void)state;
    enum { STORES = 3000, CAPACITY = 1000 };
    tuss_cache cache = open_cache("cache", CAPACITY * ENTRY);
    int listings = 0;
    for (uint32_t i = 0; i < STORES; i++) {
        long before = observed.allocations;
        store(cache, i, PAYLOAD);
        listings += observed.allocations > before;
        if (i % 100 == 99)
            assert_in_range(count_files("cache"), MIN(i, CAPACITY * 7 / 8), CAPACITY);
    }
    assert_in_range(listings, 1, STORES / 100);
    close_cache(cache);
}

static void only_its_own_files_are_deleted(void **state) {
    (void)state;
    const char *const kept[] = {"cache/notes.txt", "cache/scene.tussock", "cache/03000000000000000000000000000000",
                                "cache/03000000000000000000000000000000.tussock.bak", "cache/.tussock-unfinished-1-2"};
    const char *abandoned = "cache/.tussock-unfinished-1-1";
    const struct timespec long_ago[2] = {{.tv_sec = 1}, {.tv_sec = 1}};
    static const char filler[2 * ENTRY];
    assert_int_equal(mkdir("cache", 0700) | symlink("notes.txt", SECOND_ENTRY), 0);
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        write_file(kept[i], filler, sizeof filler);
    write_file(abandoned, filler, sizeof filler);
    assert_int_equal(utimensat(AT_FDCWD, abandoned, long_ago, 0) | utimensat(AT_FDCWD, kept[0], long_ago, 0), 0);
    tuss_cache cache = open_cache("cache", ENTRY);
    store(cache, 1, PAYLOAD);
    store(cache, 4, PAYLOAD);
    close_cache(cache);
    assert_false(exists(abandoned) || exists(FIRST_ENTRY));
    assert_int_equal(count_files("cache"), COUNT_OF(kept) + 2);
}

static void a_folder_that_takes_nothing_gets_one_notice(void **state) {
    (void)state;
    write_file("file", "", 0);
    const char *const folders[] = {"file/cache", "full"};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        forget_log();
        tuss_cache cache = open_cache(folders[i], 0);
        limit_file_size(100);
        store(cache, 1, PAYLOAD);
        store(cache, 2, PAYLOAD);
        limit_file_size(0);
        assert_int_equal(load(cache, 1, PAYLOAD), ABSENT);
        close_cache(cache);
        assert_logged(TUSS_LOG_NOTICE, folders[i]);
        assert_int_equal(observed.counts[TUSS_LOG_ERROR] + observed.counts[TUSS_LOG_WARNING], 0);
    }
    assert_int_equal(count_files("full"), 0);
}

static void store_by_default(const char *cache_home, const char *home) {
    assert_int_equal(setenv("XDG_CACHE_HOME", cache_home, 1) | setenv("HOME", home, 1), 0);
    tuss_cache cache = open_cache(NULL, 0);
    store(cache, 1, PAYLOAD);
    close_cache(cache);
}

static void the_default_folder_is_the_users(void **state) {
    (void)state;
    char here[4096];
    assert_non_null(getcwd(here, sizeof here));
    store_by_default("", "");
    assert_logged(TUSS_LOG_NOTICE, "HOME");
    store_by_default(here, here);
    assert_int_equal(count_files("tussock"), 1);
    assert_int_equal(count_files("."), 1);
    store_by_default("relative", here);
    assert_int_equal(count_files(".cache/tussock"), 1);

    tuss_disk_cache *cache;
    assert_result(tuss_disk_cache_create(NULL, &cache), TUSS_OK);
    tuss_disk_cache_destroy(cache);
    assert_result(tuss_disk_cache_create(&(tuss_disk_cache_desc){.folder = ""}, &cache), TUSS_ERROR_ARGUMENT);
}

typedef struct Crowd {
    tuss_cache cache;
    atomic_int found[WRONG + 1];
} Crowd;

static void jostle(void *context, size_t index) {
    Crowd *crowd = context;
    uint32_t seed = (uint32_t)index + (uint32_t)getpid();
    for (int i = 0; i < 100; i++) {
        store(crowd->cache, next_random(&seed) % 24, LARGEST_PAYLOAD);
        crowd->found[load(crowd->cache, next_random(&seed) % 24, LARGEST_PAYLOAD)]++;
    }
}

static void threads_and_processes_share_a_folder(void **state) {
    (void)state;
    pid_t child = fork();
    assert_true(child >= 0);
    Crowd crowd = {.cache = open_cache("cache", 16 * LARGEST_PAYLOAD)};
    host_run_jobs(NULL, jostle, &crowd, 4);
    close_cache(crowd.cache);
    bool sound = crowd.found[WRONG] == 0 && crowd.found[INTACT] > 0 && observed.counts[TUSS_LOG_NOTICE] == 0;
    if (child == 0)
        _exit(!sound);
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(sound && status == 0);
    assert_in_range(count_files("cache"), 1, 18);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(entries_outlive_the_cache_and_the_folder_is_made_late),
        SCRATCH_TEST(any_damage_makes_an_entry_absent),
        SCRATCH_TEST(the_least_recently_used_go_first),
        SCRATCH_TEST(the_cap_holds_without_listing_on_every_store),
        SCRATCH_TEST(only_its_own_files_are_deleted),
        SCRATCH_TEST(a_folder_that_takes_nothing_gets_one_notice),
        SCRATCH_TEST(the_default_folder_is_the_users),
        SCRATCH_TEST(threads_and_processes_share_a_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
