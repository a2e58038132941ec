// Evaluates a surface, through its model's effect if it has one. The effect NAME has, in NAME/surface.glsl:
//
//   Surface NAME_surface(Visible visible, View view, uint material, SurfacePoint point)
//     which may start from evaluate_surface, or from plain_surface.
//   float NAME_mask(Visible visible, View view, uint material, SurfacePoint point)
//     which is called only if the material is masked, and is negative in a hole, as mask_margin is. It is EXACT.
//
// They see all that NAME/vertex.glsl does. They take no derivatives but those of the point.
#ifndef RENDER_EFFECT_SURFACE_GLSL
#define RENDER_EFFECT_SURFACE_GLSL

#include "render/effect_vertex.glsl"
#include "render/surface.glsl"

#include "effect_surfaces.glsl"
#include "render/look_surface.glsl"

Surface own_surface(Visible visible, View view, uint material, SurfacePoint point) {
#define VISIT(name, kind)         \
    if (IS_EFFECT(visible, kind)) \
        return name##_surface(visible, view, material, point);
    FOR_EACH_EFFECT(VISIT)
#undef VISIT
    return evaluate_surface(material_at(material), material, point);
}

Surface surface_of(Visible visible, View view, uint material, SurfacePoint point) {
    return colored_by_look(visible, view, point, own_surface(visible, view, material, point));
}

float mask_of(Visible visible, View view, uint material, SurfacePoint point) {
#define VISIT(name, kind)         \
    if (IS_EFFECT(visible, kind)) \
        return name##_mask(visible, view, material, point);
    FOR_EACH_EFFECT(VISIT)
#undef VISIT
    return mask_margin(material_at(material), material, point);
}

#endif
