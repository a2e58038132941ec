// Shades each pixel of the visibility buffer once.
#version 460

#define SHADES
#include "render/clusters/decode.glsl"

#include "render/lighting.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 5, rgba8) uniform writeonly image2D color_image;
layout(binding = 6, r32f) uniform writeonly image2D depth_image;
layout(binding = 7, rg32ui) uniform writeonly uimage2D data_image;

vec3 encode_srgb(vec3 color) {
    return mix(1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055, 12.92 * color, lessThan(color, vec3(0.0031308)));
}

// Also gives the cluster's triangle.
ClusterDraw find_draw(View view, uint index, uint word, out uint triangle) {
    triangle = word % CLUSTER_TRIANGLES;
    if (word < PIXEL_SPILLED)
        return draw_pointer(word >> PIXEL_TRIANGLE_BITS).value;
    uint detail = spilled_detail_pointer(index).value;
    triangle = detail % CLUSTER_TRIANGLES;
    Visible visible = visible_pointer(word - PIXEL_SPILLED).value;
    ClusterModel model = cluster_model_of(visible);
    return make_draw(word - PIXEL_SPILLED, visible, view, model, cluster_at(model, detail >> PIXEL_TRIANGLE_BITS));
}

void main() {
    View view = view_at(gl_WorkGroupID.z);
    uvec2 pixel = gl_GlobalInvocationID.xy;
    if (pixel.x >= view.width || pixel.y >= view.height)
        return;
    uint index = pixel_index(view, pixel);
    uvec2 word_and_depth = unpackUint2x32(pixel_pointer(index).value);

    vec3 color = parameters.background.rgb;
    uvec2 data = uvec2(0u);
    if (word_and_depth.y != 0u) {
        uint triangle;
        ClusterDraw draw = find_draw(view, index, word_and_depth.x, triangle);
        Drawn drawn = Drawn(draw, visible_pointer(draw.visible).value, view);
        SurfacePoint point = interpolate(drawn, load_corners(drawn, triangle), ivec2(pixel));
        point.color.rgb *= unpack_tint(drawn.visible.tint);
        Material material = material_at(draw.material);
        Surface surface = evaluate_surface(material, draw.material, point);
        color = shade(parameters.lighting, view, material, surface, point.position);
        data = uvec2(drawn.visible.id, pack_surface_normal(surface));
    }

    ivec2 texel = ivec2(pixel + uvec2(view.target_x, view.target_y));
    imageStore(color_image, texel, vec4(encode_srgb(color), 1.0));
    imageStore(depth_image, texel, vec4(uintBitsToFloat(word_and_depth.y)));
    if ((VARIANT & VARIANT_DATA) != 0u)
        imageStore(data_image, texel, uvec4(data, 0u, 0u));
}
