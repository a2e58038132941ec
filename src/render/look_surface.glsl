// The part of a user's look that colours and lights a surface; see look_vertex.glsl.
#ifndef RENDER_LOOK_SURFACE_GLSL
#define RENDER_LOOK_SURFACE_GLSL
#if defined(LOOK_SURFACE) || defined(LOOK_LIGHTING)

#include "render/look_vertex.glsl"
#include "render/surface.glsl"

layout(binding = 19) uniform sampler2D binding_19;
layout(binding = 20) uniform sampler2D binding_20;

vec4 tuss_texture(uint index, vec2 uv, float level) {
    return index == 0u ? textureLod(binding_19, uv, level) : textureLod(binding_20, uv, level);
}

#include "look_surface_files.glsl"

// Of the surface that was evaluated last, which is the one that is lit.
tuss_instance seen_instance;
tuss_point point_for_look;

tuss_surface surface_for_look(Surface surface) {
    return tuss_surface(surface.color, surface.normal, surface.emissive, surface.metallic, surface.roughness,
                        surface.occlusion);
}

Surface colored_by_look(Visible visible, View view, SurfacePoint point, Surface surface) {
    seen_instance = instance_for_look(visible, view);
    point_for_look =
        tuss_point(point.position + eye_of(view), point.position, point.position_dx, point.position_dy, point.uvs);
#ifdef LOOK_SURFACE
    tuss_surface own = surface_for_look(surface);
    look_surface(seen_instance, point_for_look, own);
    surface.color = own.color;
    surface.normal = safe_normalize(own.normal);
    surface.emissive = own.emissive;
    surface.metallic = own.metallic;
    surface.roughness = own.roughness;
    surface.occlusion = own.occlusion;
#endif
    return surface;
}

#else

#define colored_by_look(visible, view, point, surface) (surface)

#endif
#endif
