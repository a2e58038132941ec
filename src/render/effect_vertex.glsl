// Takes a vertex into the world, through its model's effect if it has one. The effect NAME has, in NAME/vertex.glsl:
//
//   MeshVertex NAME_vertex(Visible visible, View view, MeshVertex vertex, float ago)
//     gives the vertex in the view's world as it was `ago` seconds back, most often by ending in place_vertex. All on
//     the way to the position is EXACT, since several shaders must find the same bits.
//   vec4 NAME_bounds(Visible visible, View view, vec4 sphere)
//     gives a sphere of the instance's model space around all that the vertices in `sphere` now become.
//
// They read the effect's tables with `uvec4 effect_first(uint)` and effect_second, and with effect_first_word. The
// includer defines those, and `uint enter_effect(Visible)`, which aims them at an instance's effect and returns its
// kind.
#ifndef RENDER_EFFECT_VERTEX_GLSL
#define RENDER_EFFECT_VERTEX_GLSL

#include "effect_kinds.h"
#include "render/vertex.glsl"
#include "shared/effect.h"

#include "effect_vertices.glsl"
#include "render/look_vertex.glsl"

#define HAS_EFFECTS ((VARIANT & EFFECT_VARIANTS) != 0u)
#define IS_EFFECT(visible, kind) ((VARIANT & EFFECT_VARIANT(kind)) != 0u && enter_effect(visible) == (kind))

bool has_effect(Visible visible) {
#ifdef LOOK_VERTEX
    return true;
#endif
    return HAS_EFFECTS && enter_effect(visible) != 0u;
}

// With a return for each effect, glslc's optimiser can crash.
MeshVertex world_vertex(Visible visible, View view, MeshVertex vertex, float ago) {
#define VISIT(name, kind)                                   \
    if (IS_EFFECT(visible, kind))                           \
        vertex = name##_vertex(visible, view, vertex, ago); \
    else
    FOR_EACH_EFFECT(VISIT) {
#undef VISIT
#ifdef LOOK_VERTEX
        vertex = moved_by_look(visible, view, vertex, ago);
#endif
        vertex = place_vertex(visible, vertex);
    }
    return vertex;
}

vec4 moved_bounds(Visible visible, View view, vec4 sphere) {
#define VISIT(name, kind)         \
    if (IS_EFFECT(visible, kind)) \
        return name##_bounds(visible, view, sphere);
    FOR_EACH_EFFECT(VISIT)
#undef VISIT
#ifdef LOOK_VERTEX
    sphere.w += look_reach();
#endif
    return sphere;
}

#endif
