// What the files of a look see; they need not include it. Each defines one function:
//
//   VERTEX    void look_vertex(tuss_instance instance, inout tuss_vertex vertex, float ago)
//   SURFACE   void look_surface(tuss_instance instance, tuss_point point, inout tuss_surface surface)
//   LIGHTING  vec3 look_light(tuss_instance instance, tuss_point point, tuss_surface surface, tuss_light light)
//
// They also run in compute shaders and on OpenGL ES 3.0, so they take no derivatives, discard nothing, and keep to what
// GLSL 4.50 and ESSL 3.00 share. Their own names should start with `look_`.
#ifndef TUSSOCK_LOOK_GLSL
#define TUSSOCK_LOOK_GLSL

struct tuss_instance {
    uint id, user_value;
    vec3 tint;
    vec3 position; // of its origin, in the world
};

// In the model's space. look_vertex gives the vertex as it was `ago` seconds back, for motion vectors. It runs for all
// but terrain, plants and crowds. A move past the renderer's `look_reach` is cut short, so that culling stays exact.
struct tuss_vertex {
    vec3 position, normal;
    vec4 uvs;   // both sets; zero unless the material has a map that uses them
    vec4 color; // white if the mesh has none
};

struct tuss_point {
    vec3 position;     // in the world
    vec3 relative;     // from the eye, which is precise anywhere
    vec3 across, down; // how the position changes from one pixel to the next
    vec4 uvs;
};

// The material's, with its maps, vertex colours and tint. Alpha counts only if the material is blended.
struct tuss_surface {
    vec4 color;
    vec3 normal;
    vec3 emissive;
    float metallic, roughness, occlusion;
};

// look_light returns linear light, which haze and tone mapping then act on. Unlit materials skip it.
struct tuss_light {
    vec3 toward_eye, toward_sun;
    vec3 sun;      // its colour
    float shadow;  // the share of the sun that the point sees
    vec3 ambient;  // the ambient light that the surface sends to the eye
    vec3 standard; // what the library would return
};

vec4 tuss_parameter(uint index);

// `level` is the mip. Not in look_vertex.
vec4 tuss_texture(uint index, vec2 uv, float level);

#endif
