#include "mesh/foliage.h"

#include "mesh/geometry.h"
#include "mesh/portrait.h"
#include "mesh/scratch.h"
#include "mesh/tuning.h"

enum { COVERAGE_VIEWS = 8, COVERAGE_SIDE = 144, GAIN_ROUNDS = 5, COLOR_ROUNDS = 4, COLOR_STRIDE = 5 };

#define COLOR_MISS 0.01f

/* Masked cards lose a little in their textures' mips, which the levels make up for. */
#define CARD_ALLOWANCE 1.02f

static float longest_side(const Foliage *foliage) {
    float3 size = sub3(foliage->high, foliage->low);
    return MAX(size.x, MAX(size.y, size.z));
}

tuss_result foliage_open(const tuss_host *host, const MeshSource *source, size_t model, const Swatch *swatches,
                         Foliage *foliage) {
    *foliage = (Foliage){.low = EMPTY_BOX.low, .high = EMPTY_BOX.high};
    TRY(figure_read(host, source, model, swatches, &foliage->source));
    figure_bound(&foliage->source, &foliage->low, &foliage->high);
    foliage->last_error = longest_side(foliage) / 4;
    return leaves_find(host, &foliage->source, &foliage->leaves);
}

void foliage_free(const tuss_host *host, Foliage *foliage) {
    for (size_t i = 0; i < foliage->levels.count; i++)
        figure_free(host, &foliage->levels.data[i]);
    ARRAY_FREE(host, foliage->levels);
    ARRAY_FREE(host, foliage->meshes);
    leaves_free(host, &foliage->leaves);
    figure_free(host, &foliage->source);
}

bool foliage_is_plant(const Foliage *foliage) {
    float area = 0;
    size_t cards = 0;
    for (size_t i = 0; i < foliage->leaves.list.count; i++) {
        const Leaf *leaf = &foliage->leaves.list.data[i];
        bool is_card = foliage->source.swatches[leaf->part].cutoff > 0;
        area += is_card ? leaf->area : 0;
        cards += is_card;
    }
    return cards >= PLANT_CARDS && area > PLANT_AREA * longest_side(foliage) * longest_side(foliage);
}

bool foliage_part_is_leafy(const Foliage *foliage, uint32_t part) {
    return 2 * foliage->leaves.wood.parts[part].indices.count < foliage->source.parts[part].indices.count;
}

/* One plant on its way. */
typedef struct Thinning {
    const tuss_host *host;
    Foliage *foliage;
    const PreparedMesh *wood;
    tuss_mesh_desc meshes[FIGURE_PART_LIMIT];
    MeshUsage usages[FIGURE_PART_LIMIT];
    uint32_t parts[FIGURE_PART_LIMIT]; /* the figure's, for each of the wood's */
    PortraitPixel *pixels;
    tuss_result result;
} Thinning;

static MeshSource describe_wood(Thinning *thinning) {
    const Foliage *foliage = thinning->foliage;
    Figure wood = foliage->leaves.wood;
    uint32_t count = 0;
    for (uint32_t part = 0; part < wood.part_count; part++) {
        wood.parts[part].vertices = foliage->source.parts[part].vertices;
        thinning->parts[count] = part;
        thinning->usages[count] = wood.swatches[part].usage;
        thinning->usages[count].part = count;
        count += wood.parts[part].indices.count > 0;
    }
    return (MeshSource){thinning->meshes, thinning->usages, figure_describe(&wood, thinning->meshes), count};
}

static const MeshLevel *wood_level(const PreparedMesh *wood, uint32_t part, float error) {
    const MeshLevel *levels = wood->chain.levels + wood->parts[part].first_level;
    uint32_t chosen = 0;
    while (chosen + 1 < wood->parts[part].level_count && levels[chosen + 1].error <= WOOD_SLACK * error)
        chosen++;
    return &levels[chosen];
}

static tuss_result add_wood(const Thinning *thinning, Figure *level) {
    const MeshChain *chain = &thinning->wood->chain;
    for (uint32_t i = 0; i < thinning->wood->part_count; i++) {
        const MeshLevel *chosen = wood_level(thinning->wood, i, level->error);
        FigurePart *part = &level->parts[thinning->parts[i]];
        for (uint32_t k = 0; k < chosen->index_count; k++) {
            uint32_t index = chain->indices[chosen->first_index + k];
            TRY(ARRAY_PUSH(thinning->host, part->indices, index));
            while (part->vertices.count <= index) {
                size_t at = chosen->first_vertex + part->vertices.count;
                RichVertex vertex = thinning->wood->parts[i].is_rich
                                        ? chain->rich_vertices[at]
                                        : (RichVertex){chain->lean_vertices[at], {.color = UINT32_MAX}};
                TRY(ARRAY_PUSH(thinning->host, part->vertices, figure_unpack(vertex.vertex, vertex.extra)));
            }
        }
    }
    return TUSS_OK;
}

static size_t count_triangles(const Thinning *thinning, float error) {
    size_t count = leaves_count_triangles(&thinning->foliage->leaves, error);
    for (uint32_t i = 0; i < thinning->wood->part_count; i++)
        count += wood_level(thinning->wood, i, error)->index_count / 3;
    return count;
}

typedef struct Impression {
    float coverage;
    float3 color; /* the mean of what shows */
} Impression;

/* Plants are mostly seen from the side, or from a little above. */
static Impression look_at(const Thinning *thinning, const Figure *figure) {
    const Foliage *foliage = thinning->foliage;
    float3 margin = scale3(sub3(foliage->high, foliage->low), 0.1f);
    float covered = 1e-30f;
    float3 color = {1e-3f, 1e-3f, 1e-3f};
    float samples = 1;
    for (uint32_t view = 0; view < COVERAGE_VIEWS; view++) {
        Bearing bearing = bearing_from(0.3f + 0.39f * (float)view, view % 2 ? 0.5f : 0.08f);
        Framing framing = framing_around(bearing, sub3(foliage->low, margin), add3(foliage->high, margin));
        Portrait portrait = {COVERAGE_SIDE, COVERAGE_SIDE, thinning->pixels, framing};
        size_t pixels = portrait_draw(&portrait, figure);
        covered += (float)pixels * (framing.right - framing.left) * (framing.top - framing.bottom);
        for (size_t i = 0; i < (size_t)COVERAGE_SIDE * COVERAGE_SIDE; i += COLOR_STRIDE)
            if (portrait.pixels[i].nearness > -INFINITY) {
                FigureVertex spot = portrait_sample(&portrait, figure, i);
                color =
                    add_scaled3(color, xyz(spot.color), foliage->brightness ? foliage->brightness(foliage, &spot) : 1);
                samples++;
            }
    }
    return (Impression){covered, scale3(color, 1 / samples)};
}

static tuss_result fill_level(const Thinning *thinning, LeafGains gains, Figure *level) {
    for (uint32_t i = 0; i < level->part_count; i++)
        level->parts[i].vertices.count = level->parts[i].indices.count = 0;
    TRY(add_wood(thinning, level));
    return leaves_add(thinning->host, &thinning->foliage->leaves, gains, level);
}

/* Leaves overlap, so coverage grows more slowly than their area. The secant method finds how much. */
static tuss_result match_coverage(const Thinning *thinning, float coverage, LeafGains *gains, Figure *level) {
    float gain = 0; /* this and the misses are logarithms */
    float last_gain = 0;
    float last_miss = 0;
    for (int round = 0;; round++) {
        gains->area = expf(gain);
        TRY(fill_level(thinning, *gains, level));
        if (round == GAIN_ROUNDS || thinning->foliage->leaves.list.count == 0)
            return TUSS_OK;
        float miss = logf(look_at(thinning, level).coverage / coverage);
        if (!(fabsf(miss) > COVERAGE_MISS))
            return TUSS_OK;
        float slope = gain != last_gain ? (miss - last_miss) / (gain - last_gain) : 0.5f;
        last_gain = gain;
        last_miss = miss;
        gain = MIN(MAX(gain - miss / MAX(slope, 0.1f), -GAIN_LIMIT), GAIN_LIMIT);
    }
}

/* What shows of a plant is its outer leaves and their tips, which are often brighter than the mean that a level has. */
static tuss_result match_color(const Thinning *thinning, float3 wanted, LeafGains gains, Figure *level) {
    for (int round = 0; round < COLOR_ROUNDS && thinning->foliage->leaves.list.count > 0; round++) {
        float3 seen = look_at(thinning, level).color;
        if (!(length3(sub3(seen, wanted)) > COLOR_MISS * length3(wanted)))
            break;
        gains.color = mul3(gains.color, make3(wanted.x / seen.x, wanted.y / seen.y, wanted.z / seen.z));
        TRY(fill_level(thinning, gains, level));
    }
    return TUSS_OK;
}

static tuss_result make_levels(const Thinning *thinning) {
    Foliage *foliage = thinning->foliage;
    size_t before = figure_triangle_count(&foliage->source);
    Impression full = look_at(thinning, &foliage->source);
    full.coverage *= foliage_is_plant(foliage) ? CARD_ALLOWANCE : 1;
    for (int step = FOLIAGE_ERROR_STEPS; step > 0 && foliage->levels.count < FOLIAGE_LEVEL_LIMIT; step--) {
        float error = foliage->last_error * exp2f((float)-step / 4);
        size_t triangles = count_triangles(thinning, error);
        if ((float)triangles > FOLIAGE_STEP * (float)before || triangles < LEAST_FOLIAGE_TRIANGLES || !(error > 0))
            continue;
        Figure level = {.swatches = foliage->source.swatches, .part_count = foliage->source.part_count, .error = error};
        TRY(ARRAY_PUSH(thinning->host, foliage->levels, level));
        Figure *added = &foliage->levels.data[foliage->levels.count - 1];
        LeafGains gains = {1, {1, 1, 1}};
        TRY(match_coverage(thinning, full.coverage, &gains, added));
        TRY(match_color(thinning, full.color, gains, added));
        before = triangles;
    }
    return TUSS_OK;
}

static void thin_plant(void *context, size_t index) {
    Thinning *thinning = (Thinning *)context + index;
    thinning->pixels = host_allocate(thinning->host, (size_t)COVERAGE_SIDE * COVERAGE_SIDE, sizeof *thinning->pixels);
    thinning->result = thinning->pixels ? make_levels(thinning) : TUSS_ERROR_HOST_MEMORY;
    host_free(thinning->host, thinning->pixels);
}

static tuss_result thin_all(Scratch *scratch, const tuss_cache *cache, Foliage *const *plants, size_t count) {
    Thinning *thinnings;
    MeshSource *sources;
    PreparedMesh *woods;
    TRY(SCRATCH_NEW(scratch, thinnings, count));
    TRY(SCRATCH_NEW(scratch, sources, count));
    TRY(SCRATCH_NEW(scratch, woods, count));
    for (size_t i = 0; i < count; i++) {
        thinnings[i] = (Thinning){scratch->host, plants[i], &woods[i]};
        sources[i] = describe_wood(&thinnings[i]);
    }
    TRY(mesh_prepare(scratch->host, cache, TUSS_PATH_LISTS, sources, count, woods));
    host_run_jobs(scratch->host, thin_plant, thinnings, count);
    tuss_result result = TUSS_OK;
    for (size_t i = 0; i < count; i++) {
        result = result != TUSS_OK ? result : thinnings[i].result;
        mesh_free(scratch->host, &woods[i]);
    }
    return result;
}

tuss_result foliage_thin(const tuss_host *host, const tuss_cache *cache, Foliage *const *plants, size_t count) {
    Scratch scratch = {.host = host};
    tuss_result result = count > 0 ? thin_all(&scratch, cache, plants, count) : TUSS_OK;
    scratch_free(&scratch);
    return result;
}

tuss_result foliage_describe(const tuss_host *host, Foliage *foliage, tuss_model_desc *desc) {
    TRY(ARRAY_RESERVE(host, foliage->meshes, (foliage->levels.count + 1) * foliage->source.part_count));
    tuss_mesh_desc *next = foliage->meshes.data;
    *desc = (tuss_model_desc){next, figure_describe(&foliage->source, next), foliage->level_descs,
                              foliage->levels.count, .keeps_detail = true};
    next += desc->mesh_count;
    for (size_t i = 0; i < foliage->levels.count; i++) {
        const Figure *level = &foliage->levels.data[i];
        foliage->level_descs[i] = (tuss_level_desc){next, figure_describe(level, next), level->error};
        next += foliage->level_descs[i].mesh_count;
    }
    return TUSS_OK;
}
