/* Writes the levels of a model as a MeshChain. */
#include "mesh/build.h"

#include "mesh/optimizer.h"
#include "mesh/scratch.h"
#include "mesh/tuning.h"

#include <string.h>

/* A level that made it into the chain. */
typedef struct Link {
    const Level *level;
    Loss loss; /* since the link before */
    float error;
} Link;

static size_t vertex_words(const Build *build, uint32_t part) {
    return (build->model.parts[part].is_rich ? sizeof(RichVertex) : sizeof(Vertex)) / sizeof(uint32_t);
}

/* `marks`, `used` and `fetched` have room for the surface's vertices. */
static tuss_result add_slice(const Build *build, Stretch stretch, uint32_t *marks, uint32_t *used, uint32_t *fetched,
                             Output *output) {
    Slice slice = {.part = surface_part(stretch.surface, stretch.first),
                   .index_count = 3 * stretch.count,
                   .first_word = output->words.count};
    TRY(ARRAY_RESERVE(build->host, output->words, slice.first_word + slice.index_count));
    uint32_t *indices = output->words.data + slice.first_word;
    memcpy(indices, stretch.surface->indices.data + 3 * (size_t)stretch.first, slice.index_count * sizeof *indices);
    slice.vertex_count = renumber_vertices(indices, slice.index_count, marks, used);
    TRY(optimizer_order_for_cache(build->host, indices, slice.index_count, slice.vertex_count));
    renumber_vertices(indices, slice.index_count, marks, fetched);
    output->words.count += slice.index_count;

    size_t words = vertex_words(build, slice.part);
    TRY(ARRAY_RESERVE(build->host, output->words, output->words.count + words * slice.vertex_count));
    for (uint32_t i = 0; i < slice.vertex_count; i++, output->words.count += words) {
        const SurfaceVertex *vertex = &stretch.surface->vertices.data[used[fetched[i]]];
        RichVertex rich = {vertex->vertex, vertex_extra(vertex)};
        memcpy(output->words.data + output->words.count, &rich, words * sizeof(uint32_t));
    }
    return ARRAY_PUSH(build->host, output->slices, slice);
}

static tuss_result add_slices(Scratch *scratch, const Build *build, Group *group) {
    size_t vertex_count = group->surface.vertices.count;
    uint32_t *room;
    TRY(SCRATCH_NEW(scratch, room, 3 * vertex_count));
    TRY(split_by_part(build->host, &group->surface, &group->ends));
    for (size_t i = 0; i < group->ends.count; i++)
        TRY(add_slice(build, stretch_at(&group->surface, &group->ends, i), room, room + vertex_count,
                      room + 2 * vertex_count, &group->output));
    return TUSS_OK;
}

tuss_result chain_add_group(const Build *build, Group *group) {
    Scratch scratch = {.host = build->host};
    tuss_result result = add_slices(&scratch, build, group);
    scratch_free(&scratch);
    TRY(result);
    group->ends.count = 0;
    if (build->hand_made) /* no level is made from its patches */
        return TUSS_OK;
    bool is_whole = build_level(build)->group_count == 1;
    size_t patch_size = is_whole ? surface_triangle_count(&group->surface) : CHAIN_PATCH_TRIANGLES;
    return split_evenly(build->host, &group->surface, patch_size, &group->ends);
}

static void add_loss(Loss *sum, const Loss *loss) {
    sum->deviation = MAX(sum->deviation, loss->deviation);
    sum->drift = MAX(sum->drift, loss->drift);
    sum->distortion += loss->distortion;
    sum->area += loss->area;
    sum->repainted += loss->repainted;
    sum->distance += loss->distance;
    sum->removed += loss->removed;
}

/* Leaves out each level whose successor has about as small an error, since it would hardly ever be drawn. */
static size_t choose_links(const Build *build, Link links[MAX_LEVELS]) {
    size_t count = 1;
    links[0] = (Link){.level = build->levels.data};
    for (size_t index = 1; index < build->levels.count; index++) {
        Link link = {.level = &build->levels.data[index]};
        for (size_t i = 0; i < link.level->group_count; i++)
            add_loss(&link.loss, &link.level->groups[i].loss);
        if (link.loss.removed == 0)
            continue;
        while (count > 1 && loss_error(&build->model, &link.loss, 0) < LEAST_ERROR_STEP * links[count - 1].error) {
            count--;
            link.loss.distortion += links[count].loss.distortion;
            link.loss.removed += links[count].loss.removed;
        }
        link.error = loss_error(&build->model, &link.loss, links[count - 1].error);
        links[count++] = link;
    }
    return count;
}

/* Keeps no more than the model's limit, about evenly spaced by the ratios of their triangles. */
static size_t thin_links(const Build *build, Link links[MAX_LEVELS], size_t count) {
    size_t limit = build->model.level_limit;
    if (limit == 0 || count <= limit)
        return count;
    double first = (double)links[0].level->triangle_count;
    double last = MIN((double)FEW_TRIANGLES, first / 4);
    for (size_t kept = 1, next = 1; kept < limit; kept++) {
        double wanted = first * pow(last / first, (double)kept / (double)(limit - 1));
        while (count - next > limit - kept &&
               (double)links[next].level->triangle_count * (double)links[next + 1].level->triangle_count >
                   wanted * wanted)
            next++;
        links[kept] = links[next++];
    }
    return limit;
}

static size_t list_hand_made_links(const Build *build, Link links[MAX_LEVELS]) {
    for (size_t i = 0; i < build->levels.count; i++)
        links[i] = (Link){.level = &build->levels.data[i], .error = source_level_error(build->hand_made, i)};
    return build->levels.count;
}

/* Where the next slice of one level of one part goes. */
typedef struct Cursor {
    size_t index, vertex;
} Cursor;

/* Moves each slice's cursor past it, and copies it there if there is a block. */
static void place_slices(const Build *build, const Level *level, Cursor *cursors, const MeshLevel *levels,
                         size_t stride, Block *block) {
    for (const Group *group = level->groups; group < level->groups + level->group_count; group++)
        for (size_t i = 0; i < group->output.slices.count; i++) {
            const Slice *slice = &group->output.slices.data[i];
            Cursor *cursor = &cursors[slice->part * stride];
            if (block) {
                const MeshLevel *target = &levels[slice->part * stride];
                const uint32_t *words = group->output.words.data + slice->first_word;
                uint32_t *indices = block_array(block, BLOCK_INDICES);
                for (size_t k = 0; k < slice->index_count; k++)
                    indices[target->first_index + cursor->index + k] = words[k] + (uint32_t)cursor->vertex;
                bool is_rich = build->model.parts[slice->part].is_rich;
                uint32_t *vertices = block_array(block, is_rich ? BLOCK_RICH_VERTICES : BLOCK_LEAN_VERTICES);
                size_t width = vertex_words(build, slice->part);
                memcpy(vertices + (target->first_vertex + cursor->vertex) * width, words + slice->index_count,
                       slice->vertex_count * width * sizeof *words);
            }
            cursor->index += slice->index_count;
            cursor->vertex += slice->vertex_count;
        }
}

static tuss_result assemble(Scratch *scratch, const Build *build, Block **block) {
    Link links[MAX_LEVELS];
    size_t link_count =
        build->hand_made ? list_hand_made_links(build, links) : thin_links(build, links, choose_links(build, links));
    size_t counts[BLOCK_ARRAYS] = {[BLOCK_CHAIN_LEVELS] = link_count * build->model.part_count};
    Cursor *cursors; /* both are by part, and then by link */
    MeshLevel *levels;
    TRY(SCRATCH_NEW(scratch, cursors, counts[BLOCK_CHAIN_LEVELS]));
    TRY(SCRATCH_NEW(scratch, levels, counts[BLOCK_CHAIN_LEVELS]));
    for (size_t link = 0; link < link_count; link++)
        place_slices(build, links[link].level, cursors + link, NULL, link_count, NULL);
    for (size_t i = 0; i < counts[BLOCK_CHAIN_LEVELS]; i++) {
        int array = build->model.parts[i / link_count].is_rich ? BLOCK_RICH_VERTICES : BLOCK_LEAN_VERTICES;
        levels[i] = (MeshLevel){links[i % link_count].error, (uint32_t)counts[BLOCK_INDICES],
                                (uint32_t)cursors[i].index, (uint32_t)counts[array]};
        counts[BLOCK_INDICES] += cursors[i].index;
        counts[array] += cursors[i].vertex;
        cursors[i] = (Cursor){0};
    }
    TRY(block_create(build->host, &build->model, counts, block));
    memcpy(block_array(*block, BLOCK_CHAIN_LEVELS), levels, counts[BLOCK_CHAIN_LEVELS] * sizeof *levels);
    MeshPart *parts = block_array(*block, BLOCK_PARTS);
    for (size_t part = 0; part < build->model.part_count; part++) {
        parts[part].first_level = (uint32_t)(part * link_count);
        parts[part].level_count = (uint32_t)link_count;
    }
    for (size_t link = 0; link < link_count; link++)
        place_slices(build, links[link].level, cursors + link, levels + link, link_count, *block);
    return TUSS_OK;
}

tuss_result chain_assemble(const Build *build, Block **block) {
    Scratch scratch = {.host = build->host};
    tuss_result result = assemble(&scratch, build, block);
    scratch_free(&scratch);
    return result;
}
