#include "fuzz/bundle.h"
#include "io/support.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { LARGEST_SEED = 1 << 16 };

static FILE *seed;
static const char *mentions;
static size_t folder_length;

static void append(const char *path) {
    size_t size;
    uint8_t *bytes = read_file(path, &size);
    assert_int_equal(fwrite(bytes, 1, size, seed), size);
    free(bytes);
}

/* A name without its ending also finds a model's buffers and a picture's place. */
static int append_if_mentioned(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)kind;
    char stem[256];
    (void)snprintf(stem, sizeof stem, "%.*s", (int)strcspn(path + place->base, "."), path + place->base);
    if (S_ISREG(status->st_mode) && status->st_size < LARGEST_SEED && strstr(mentions, stem) && !access(path, R_OK)) {
        (void)fprintf(seed, FILE_MARK "%s\n", path + folder_length + 1);
        append(path);
    }
    return 0;
}

static bool begin_seed(const char *reader) {
    static int serial;
    const char *folder = getenv("TUSSOCK_TEST_SEEDS");
    char path[PATH_CAPACITY];
    (void)snprintf(path, sizeof path, "%s/%s/%ld-%d", folder ? folder : "", reader, (long)getpid(), serial++);
    seed = folder && !observed.failing_allocation ? fopen(path, "wb") : NULL;
    return seed;
}

static void end_seed(const char *folder, const char *text) {
    mentions = text;
    folder_length = strlen(folder);
    assert_int_equal(nftw(folder, append_if_mentioned, 8, FTW_PHYS), 0);
    assert_int_equal(fclose(seed), 0);
}

void keep_seed(const char *reader, const char *path) {
    struct stat status;
    if (!path || stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size >= LARGEST_SEED ||
        access(path, R_OK) != 0 || !begin_seed(reader))
        return;
    append(path);
    char folder[PATH_CAPACITY];
    (void)snprintf(folder, sizeof folder, "%.*s.", (int)path_folder_length(path), path);
    char *text = (char *)read_file(path, &(size_t){0});
    end_seed(folder, text);
    free(text);
}

void keep_seed_of_maps(const char *paths) {
    if (begin_seed("heightmap"))
        end_seed(".", paths);
}
