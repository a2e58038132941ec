/* A chain whose parts choose their levels apart. Each part is built as a model of its own, with the points that it
 * shares pinned, and the results are joined. */
#ifndef MESH_APART_H
#define MESH_APART_H

#include "mesh/block.h"

/* What a part's own source points at. */
typedef struct Piece {
    MeshUsage usage;
    bool *pinned; /* the caller's to free, even after a failure */
} Piece;

/* Fills in one piece and one source for each mesh of `whole`, which has passed both checks. The pieces start zeroed. */
tuss_result apart_split(const tuss_host *host, const MeshSource *whole, Piece *pieces, MeshSource *sources);

/* `pieces` are the chains that were built from those sources. */
tuss_result apart_join(const tuss_host *host, const PreparedMesh *pieces, uint32_t count, Block **block);

#endif
