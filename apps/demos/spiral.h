/* Walks the squares of a grid outward from (0, 0), so that a scene of any count is centred on the camera. */
#ifndef DEMOS_SPIRAL_H
#define DEMOS_SPIRAL_H

typedef struct Spiral {
    int x, z;
} Spiral;

static inline Spiral spiral_next(Spiral at) {
    if (at.z <= at.x && at.z <= -at.x)
        return (Spiral){at.x + 1, at.z};
    if (at.z < at.x)
        return (Spiral){at.x, at.z + 1};
    if (at.z > -at.x)
        return (Spiral){at.x - 1, at.z};
    return (Spiral){at.x, at.z - 1};
}

#endif
