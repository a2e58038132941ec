// Evaluates a surface, through its model's effect if it has one. The effect NAME has, in NAME/surface.glsl:
//
//   Surface NAME_surface(Visible visible, View view, uint material, SurfacePoint point)
//     which may start from evaluate_surface, or from plain_surface.
//   MaskPoint NAME_mask_point(Visible visible, uint material, SurfacePoint point)
//   Mask NAME_mask(Visible visible, uint material, MaskPoint point)
//   float NAME_margin(Visible visible, Mask mask, vec3 at, float margin)
//     which are called only if the material is masked, for the three steps of mask.glsl. The last may change what
//     read_mask has found. It must call enter_effect itself if it reads the effect's tables.
//
// They see all that NAME/vertex.glsl does. They take no derivatives but those of the point.
#ifndef RENDER_EFFECT_SURFACE_GLSL
#define RENDER_EFFECT_SURFACE_GLSL

#include "render/effect_vertex.glsl"
#include "render/mask.glsl"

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

MaskPoint mask_point_of(Visible visible, uint material, SurfacePoint point) {
#define VISIT(name, kind)         \
    if (IS_EFFECT(visible, kind)) \
        return name##_mask_point(visible, material, point);
    FOR_EACH_EFFECT(VISIT)
#undef VISIT
    return locate_mask(material, point);
}

Mask mask_of(Visible visible, uint material, MaskPoint point) {
    Mask mask;
#define VISIT(name, kind)                             \
    if (IS_EFFECT(visible, kind)) {                   \
        mask = name##_mask(visible, material, point); \
        mask.effect = kind;                           \
    } else
    FOR_EACH_EFFECT(VISIT) {
#undef VISIT
        mask = prepare_mask(material, point);
    }
    return mask;
}

float margin_of(Visible visible, Mask mask, vec3 at) {
    float margin = read_mask(mask, at);
#define VISIT(name, kind)                                                \
    if ((VARIANT & EFFECT_VARIANT(kind)) != 0u && mask.effect == (kind)) \
        margin = name##_margin(visible, mask, at, margin);
    FOR_EACH_EFFECT(VISIT)
#undef VISIT
    return margin;
}

#endif
