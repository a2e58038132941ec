/* Spheres around spheres. Each is a centre, and a radius in w; a point is one of radius 0. `count` is at least 1. */
#ifndef MESH_SPHERE_H
#define MESH_SPHERE_H

#include "mesh/geometry.h"

/* The smallest one with this centre. */
float4 sphere_from(float3 center, const float4 *spheres, size_t count);

/* Within a few percent of the smallest of all. */
float4 sphere_around(const float4 *spheres, size_t count);

#endif
