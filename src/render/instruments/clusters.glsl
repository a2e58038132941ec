// What the instruments want to know of a cluster that is being shaded.
#ifndef RENDER_INSTRUMENTS_CLUSTERS_GLSL
#define RENDER_INSTRUMENTS_CLUSTERS_GLSL

#include "render/instruments/paint.glsl"

CONSTANT_POINTER(ClusterLevelPointer, ClusterLevel, 16);

// Clusters' words lie in the order of their levels, the coarsest first.
uint level_of(ClusterModel model, ClusterDraw draw) {
    uint found = 0u;
    for (uint i = 0u; i < model.level_count; i++) {
        ClusterLevel level = ClusterLevelPointer(element(geometry(model.levels_at), i, 16u)).value;
        uint first = level.cluster_count > 0u ? level.first_cluster : 0u;
        if (level.cluster_count > 0u && model.words_at + cluster_at(model, first).first_word / 2u <= draw.words_at)
            found = model.level_count - 1u - i;
    }
    return found;
}

// `word` is the low one of the pixel.
Piece cluster_piece(Drawn drawn, uint word) {
    uint rasterizer = word >= PIXEL_SPILLED                                               ? RASTERIZER_SPILLED
                      : word >> PIXEL_TRIANGLE_BITS >= parameters.memory.compute_capacity ? RASTERIZER_HARDWARE
                                                                                          : RASTERIZER_COMPUTE;
    bool needs_level = (drawn.view.instruments & COLORING_MASK) == COLORING_LOD;
    return Piece(needs_level ? level_of(cluster_model_of(drawn.visible), drawn.draw) : 0u,
                 hash_on(drawn.visible.model_and_flags & INSTANCE_MODEL_MASK, drawn.draw.material << 20),
                 drawn.draw.words_at, rasterizer, drawn.draw.counts >> DRAW_VERDICT_SHIFT);
}

#endif
