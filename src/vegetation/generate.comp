// Generates and culls the plants of one layer. A workgroup takes 64 sites of a plot, and a thread takes a site.
//
// They hide little, so they keep no history: all wait for the last pass, and are tested against what has been drawn.
#version 450

#include "cull/candidate.glsl"

VECTOR_TABLE(10, layer_vector)
VECTOR_TABLE(11, land_vector)
WORD_TABLE(12, height_word)

#include "vegetation/generate.h"

READER(PlantLayer, layer_at, layer_vector)
READER(Land, land_at, land_vector)
READER(HeightLevel, page_at, land_vector)

uint layer_word(uint at) {
    return layer_vector(at / 4u)[at % 4u];
}

uint land_word(uint at) {
    return land_vector(at / 4u)[at % 4u];
}

bool is_layer_due(View view, PlantLayer layer) {
    if (is_counting())
        return view.triangle_budget > 0u;
    return view_tests_occlusion(view, layer.flags) ? is_last_pass() : is_first_pass();
}

void cull_site(CellRun run, uint number) {
    View view = view_for_pass(run.view);
    PlantLayer layer = layer_at(0u);
    if (number >= plot_sites(layer) || !is_layer_due(view, layer))
        return;
    if (gl_LocalInvocationID.x == 0u && !is_counting())
        atomicAdd(counts[parameters.last_pass].tested_cells, 1u);
    uint page = parameters.slot_count;
    Visible plant = generate_plant(view, land_at(0u), page, page_at(LAND_PAGES_AT + page), layer,
                                   run_site(view, layer, run, number));
    if (plant.model_and_flags == 0u)
        return;
    Candidate candidate = make_candidate(plant.world_from_model, plant.model_and_flags,
                                         Traits(plant.tint, plant.user_value, 0.0, layer.layer_mask));
    candidate.effect_words = uvec3(plant.effect_0, plant.effect_1, plant.effect_2);
    if (may_be_seen(view, candidate))
        draw_candidate(view, run.view, candidate, plant.id, plant.key);
}

void main() {
    for (uint i = gl_WorkGroupID.y; i < parameters.run_count; i += gl_NumWorkGroups.y) {
        CellRun run = run_at(parameters.first_run + i);
        if (gl_WorkGroupID.x < run.cell_count)
            cull_site(run,
                      ((run.first_cell & RUN_CELL_MASK) + gl_WorkGroupID.x) * CELL_INSTANCES + gl_LocalInvocationID.x);
    }
}
