/* One input of a fuzzer, as files in memory. The first is called "input". Each further one follows a line break and a
 * line "@file NAME". So any ordinary file is an input too. */
#ifndef TESTS_FUZZ_BUNDLE_H
#define TESTS_FUZZ_BUNDLE_H

#include "base/file_system.h"
#include "base/host.h"

#include <jansson.h>

#define FILE_MARK "\n@file "
#define FIRST_FILE "input"

enum { BUNDLE_FILE_LIMIT = 16 };

typedef struct BundledFile {
    char name[64];
    Bytes bytes;
} BundledFile;

typedef struct Bundle {
    BundledFile files[BUNDLE_FILE_LIMIT];
    size_t count;
    size_t errors; /* that were logged since the last bundle_check */
} Bundle;

/* It points into `data`. */
Bundle bundle_split(const uint8_t *data, size_t size);

/* Lends the files, runs jobs on the calling thread, and refuses a large block, so that every input is quick. */
tuss_host bundle_host(Bundle *bundle);

/* Aborts unless an error was logged if and only if the call failed. Returns whether it succeeded. */
bool bundle_check(Bundle *bundle, tuss_result result);

/* Aborts, which is a finding. */
void require(bool holds, const char *what);

/* Lets the address sanitizer see that all of it can be read. */
void touch(const void *memory, size_t size);

/* From 0 to `count` - 1, by the seed that libFuzzer gave the mutation at hand. */
size_t pick(size_t count);

/* Each target has these two. The second changes the first file, if that is JSON, in ways that its format suggests. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
void fuzz_suggest(const Bundle *bundle, json_t *root);

#endif
