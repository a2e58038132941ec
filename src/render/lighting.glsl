// Lights a surface with the metallic-roughness model of glTF's appendix B, and maps the result to the display's range.
#ifndef RENDER_LIGHTING_GLSL
#define RENDER_LIGHTING_GLSL

#include "render/ambient.glsl"
#include "render/canopy.glsl"
#include "render/leaf.glsl"
#include "render/look_surface.glsl"
#include "render/shadow.glsl"
#include "render/surface.glsl"
#include "render/tone.glsl"

#ifdef LOOK_LIGHTING
const bool HAS_OWN_LIGHT = true;
#else
const bool HAS_OWN_LIGHT = false;
#endif

float fifth_power(float x) {
    return x * x * x * x * x;
}

// The reflectance times pi, so that a light of 1 on a white, matte surface gives 1.
vec3 sunlight(Surface surface, vec3 diffuse, vec3 specular, vec3 toward_eye, vec3 toward_sun) {
    vec3 halfway = safe_normalize(toward_eye + toward_sun);
    float lit = max(dot(surface.normal, toward_sun), 0.0);
    float seen = max(dot(surface.normal, toward_eye), 1e-3);
    float aligned = max(dot(surface.normal, halfway), 0.0);
    float alpha = max(surface.roughness * surface.roughness, 4e-3);

    float spread = alpha / max(aligned * aligned * (alpha * alpha - 1.0) + 1.0, alpha * alpha);
    // Hammon's approximation of the height-correlated Smith term, "PBR Diffuse Lighting for GGX+Smith", 2017.
    float visibility = 0.5 / mix(2.0 * lit * seen, lit + seen, alpha);
    float steepness = clamp(dot(toward_eye, halfway), 0.0, 1.0);
    vec3 fresnel = surface.is_bushy ? specular : mix(specular, vec3(1.0), fifth_power(1.0 - steepness));
    visibility *= surface.is_bushy ? steepness * steepness : 1.0;
    return lit * (diffuse * (1.0 - fresnel) + fresnel * (spread * spread * visibility));
}

// Plants are taken as seen head on, so that both faces of a leaf get the same.
vec3 ambient_light(Lighting lighting, View view, Surface surface, vec3 position, vec3 diffuse, vec3 specular,
                   vec3 toward_eye) {
    vec3 normal = ambient_normal_of(surface);
    bool is_foliage = surface.ambient_normal != vec3(0.0);
    toward_eye = is_foliage || surface.is_bushy ? normal : toward_eye;
    float seen = clamp(dot(normal, toward_eye), 0.0, 1.0);
    vec3 mirrored = mix(2.0 * seen * normal - toward_eye, normal, surface.roughness * surface.roughness);
    AmbientLight light = under_probes(open_light(lighting, normal, mirrored, surface.roughness), lighting, view,
                                      position, is_foliage ? normal : surface.bare_normal, normal);
    vec3 fresnel = mix(specular, max(specular, 1.0 - surface.roughness), fifth_power(1.0 - seen));
    return diffuse * (1.0 - fresnel) * light.matte + fresnel * light.mirrored;
}

vec3 add_haze(Lighting lighting, vec3 color, vec3 position) {
    return mix(min(lighting.background.rgb, 1.0), color, exp(-lighting.background.w * length(position)));
}

// Linear, within 0..1.
vec3 shade(View view, Material material, Surface surface, vec3 position, uint instance_flags) {
    if ((material.flags & MATERIAL_UNLIT) != 0u)
        return min(surface.color.rgb, 1.0);

    Lighting lighting = lighting_at(0u);
    vec3 toward_eye = safe_normalize(view.viewpoint.xyz - position * view.viewpoint.w);
    vec3 diffuse = surface.color.rgb * (1.0 - surface.metallic);
    vec3 specular = mix(vec3(DIELECTRIC_REFLECTANCE), surface.color.rgb, surface.metallic);
    vec3 sun = lighting.sun.rgb * (sunlight(surface, diffuse, specular, toward_eye, lighting.toward_sun.xyz) +
                                   leaf_sunlight(surface, diffuse, toward_eye, lighting.toward_sun.xyz));
    position += surface.shift;
    bool is_shadowed = (VARIANT & LIGHT_HAS_SHADOWS) != 0u && (instance_flags & INSTANCE_NO_RECEIVE_SHADOW) == 0u;
    float shadow = is_shadowed && (HAS_OWN_LIGHT || sun != vec3(0.0))
                       ? sun_seen(lighting, view, position, surface.bare_normal)
                       : 1.0;
    surface.occlusion *= canopy_openness(view, position);
    vec3 ambient = surface.occlusion * ambient_light(lighting, view, surface, position, diffuse, specular, toward_eye);
    vec3 light = sun * shadow + ambient + surface.emissive;
#ifdef LOOK_LIGHTING
    // This is 0, but keeps probes that were blended at the vertices in use, as blends_probes_at_vertices needs.
    vec3 least = (VARIANT & LIGHT_PROBES_ARE_GIVEN) != 0u ? min(ambient, 0.0) : vec3(0.0);
    light = max(look_light(seen_instance, point_for_look, surface_for_look(surface),
                           tuss_light(toward_eye, lighting.toward_sun.xyz, lighting.sun.rgb, shadow, ambient, light)),
                least);
#endif
    return has_sky() ? tone_map(lighting, add_air(lighting, view, light, position))
                     : add_haze(lighting, tone_map(lighting, light), position);
}

#endif
