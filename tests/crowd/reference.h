/* The glTF rules for nodes, keys, morph targets and skins, in double precision. It shares no code with the library, and
 * reads only plain files: no sparse accessors, compression or data URIs. */
#ifndef TESTS_CROWD_REFERENCE_H
#define TESTS_CROWD_REFERENCE_H

#include "support/oracle.h"

#include <jansson.h>

typedef struct Reference {
    json_t *root; /* for the caller to release */
    const uint8_t *buffers[8];
} Reference;

Reference reference_open(const char *path);

/* Fills the oracle with a piece for each primitive, in the file's world space. All have the id 1. */
void reference_pose(const Reference *file, size_t animation, double seconds, Oracle *oracle);

#endif
