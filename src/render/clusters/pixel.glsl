// Reads a pixel of the visibility buffer.
#ifndef RENDER_CLUSTERS_PIXEL_GLSL
#define RENDER_CLUSTERS_PIXEL_GLSL

#include "render/clusters/memory.glsl"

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

// Homogeneous.
vec4 pixel_point(View view, uvec2 pixel, uint depth_bits) {
    return view_unproject(view, float(pixel.x) + 0.5, float(pixel.y) + 0.5, uintBitsToFloat(depth_bits));
}

// A pixel is lit no farther than this from where its depth puts it, though a triangle seen edge on may say otherwise.
float pixel_slack(View view, vec3 position) {
    return 2.0 * view_pixel_size(view, length(position));
}

#endif
