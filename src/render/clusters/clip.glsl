// Cuts a triangle to the near plane and the guard band (Sutherland and Hodgman, 1974).
#ifndef RENDER_CLUSTERS_CLIP_GLSL
#define RENDER_CLUSTERS_CLIP_GLSL

#include "render/clusters/triangle.glsl"

const uint CLIP_PLANES = 5u;
const uint POLYGON_CORNERS = 3u + CLIP_PLANES;

struct ClipCorner {
    vec4 clip;
    vec3 mask; // MaskPoint.at
};

// Two polygons, of which each plane reads one and writes the other.
ClipCorner polygons[2u * POLYGON_CORNERS];

float height_above(uint plane, vec4 clip) {
    float side = plane < 3u ? clip.x : clip.y;
    precise float height = plane == 0u ? clip.w - clip.z : GUARD_BAND * clip.w + (plane % 2u == 0u ? side : -side);
    return height;
}

// Both triangles on an edge go from its inner end to its outer one, so they find the same point and leave no crack.
ClipCorner crossing(uint plane, ClipCorner inner, ClipCorner outer) {
    float inner_height = height_above(plane, inner.clip);
    precise float share = inner_height / (inner_height - height_above(plane, outer.clip));
    precise vec4 point = inner.clip + (outer.clip - inner.clip) * share;
    precise vec3 mask = inner.mask + (outer.mask - inner.mask) * share;
    // On a long edge, w has lost most of its digits by the time that it is as small as z.
    if (plane == 0u && abs(outer.clip.z - inner.clip.z) < abs(outer.clip.w - inner.clip.w))
        point.w = point.z;
    return ClipCorner(point, mask);
}

// Returns the number of corners, which polygon_corner gives.
uint clip_triangle(ClipCorner a, ClipCorner b, ClipCorner c) {
    polygons[0] = a;
    polygons[1] = b;
    polygons[2] = c;
    uint count = 3u;
    [[dont_unroll]] for (uint plane = 0u; plane < CLIP_PLANES; plane++) {
        uint source = plane % 2u * POLYGON_CORNERS;
        uint target = POLYGON_CORNERS - source;
        uint kept = 0u;
        [[dont_unroll]] for (uint i = 0u; i < count; i++) {
            ClipCorner from = polygons[source + i];
            ClipCorner to = polygons[source + (i + 1u == count ? 0u : i + 1u)];
            bool is_inside = height_above(plane, from.clip) >= 0.0;
            if (is_inside && kept < POLYGON_CORNERS)
                polygons[target + kept++] = from;
            if (is_inside != height_above(plane, to.clip) >= 0.0 && kept < POLYGON_CORNERS)
                polygons[target + kept++] = crossing(plane, is_inside ? from : to, is_inside ? to : from);
        }
        count = kept;
    }
    return count;
}

ClipCorner polygon_corner(uint index) {
    return polygons[CLIP_PLANES % 2u * POLYGON_CORNERS + index];
}

#endif
