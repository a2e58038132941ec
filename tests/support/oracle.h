/* Embree's rays through the source triangles of what a test adds to the scene. */
#ifndef TESTS_SUPPORT_ORACLE_H
#define TESTS_SUPPORT_ORACLE_H

#include "support/stage.h"

#include <embree3/rtcore.h>

enum { MAX_PIECES = 256 };

/* One mesh of one instance. */
typedef struct Piece {
    Shape shape;
    tuss_transform transform;
    uint32_t id;
    bool is_two_sided;
} Piece;

typedef struct Oracle {
    Piece pieces[MAX_PIECES];
    uint32_t piece_count;
    tuss_view_desc view;
    Window window;  /* what the view's camera sees, in the tests' own terms */
    RTCScene scene; /* around the eye, so that floats are precise */
} Oracle;

typedef struct Hit {
    uint32_t id;
    double depth;
    Vector normal;
    Vector point; /* from the eye */
} Hit;

/* Adds an instance to the stage, and its shapes to the oracle. */
void add_pieces(Oracle *oracle, tuss_model model, const Shape *shapes, size_t count, bool is_two_sided,
                tuss_transform transform);

/* Once the view is set. The caller releases `scene`. */
void build_scene(Oracle *oracle);

/* Through a place in the picture, in pixels from its top left corner. */
Hit cast(const Oracle *oracle, double column, double row);

/* Whether a ray from a point, measured from the eye, meets either side of any triangle. */
bool is_blocked(const Oracle *oracle, Vector point, Vector direction);

#endif
