// The hardware has found that the pixel is covered; depth is as in the compute rasteriser. Every view is
// rasterised at the origin, and moved to its place here.
#version 460
#extension GL_EXT_mesh_shader : require

#include "render/clusters/triangle.glsl"

layout(location = 0) perprimitiveEXT flat in uvec4 plane;
layout(location = 1) perprimitiveEXT flat in ivec4 limit;

void main() {
    uvec2 pixel = uvec2(gl_FragCoord.xy);
    uint index = pixel.y * parameters.memory.pitch + pixel.x;
    if ((VARIANT & VARIANT_ONE_VIEW) == 0u) {
        View view = expand(draw_pointer(plane.w >> PIXEL_TRIANGLE_BITS).value).view;
        if (pixel.x >= view.width || pixel.y >= view.height)
            return;
        index = pixel_index(view, pixel);
    }
    vec3 depth = uintBitsToFloat(plane.xyz);
    Triangle triangle = Triangle(limit.x, limit.y, 0, 0, 0, 0, depth.x, depth.y, depth.z, limit.z, limit.w, 0u);
    count_overdraw(index);
    raise_pixel(index, uvec2(plane.w, depth_bits(triangle, vec2(offset_to(triangle, ivec2(pixel))))));
}
