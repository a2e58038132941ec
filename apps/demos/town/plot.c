#include "demos/town/plot.h"

#include <stdlib.h>

Plot plot_create(Workshop *workshop, float half_width, int side) {
    return (Plot){workshop_allocate(workshop, (size_t)side * (size_t)side, sizeof(PlotCell)), side, half_width};
}

void plot_destroy(Plot *plot) {
    free(plot->cells);
}

static float cell_width(const Plot *plot) {
    return 2 * plot->half_width / (float)plot->side;
}

static int index_of(const Plot *plot, float metres) {
    return (int)floorf((metres + plot->half_width) / cell_width(plot));
}

static PlotCell *find_cell(const Plot *plot, int column, int row) {
    bool is_inside = plot->cells && column >= 0 && column < plot->side && row >= 0 && row < plot->side;
    return is_inside ? &plot->cells[row * plot->side + column] : NULL;
}

PlotCell plot_at(const Plot *plot, vec3s point) {
    const PlotCell *cell = find_cell(plot, index_of(plot, point.x), index_of(plot, point.z));
    return cell ? *cell : (PlotCell){0};
}

/* `height` is the site's over that cell. Returns whether to go on. */
typedef bool Visitor(PlotCell *cell, float height);

static bool visit(const Plot *plot, Site site, Visitor *visitor) {
    const Footprint *shape = &site.footprint;
    float reach = hypotf(shape->half_width, shape->half_depth);
    float sine = sinf(site.yaw);
    float cosine = cosf(site.yaw);
    int low[2] = {index_of(plot, site.centre.x - reach), index_of(plot, site.centre.z - reach)};
    int high[2] = {index_of(plot, site.centre.x + reach), index_of(plot, site.centre.z + reach)};
    for (int row = low[1]; row <= high[1]; row++)
        for (int column = low[0]; column <= high[0]; column++) {
            float x = ((float)column + 0.5f) * cell_width(plot) - plot->half_width - site.centre.x;
            float z = ((float)row + 0.5f) * cell_width(plot) - plot->half_width - site.centre.z;
            float across = fabsf(x * cosine - z * sine) / shape->half_width;
            float along = fabsf(x * sine + z * cosine) / shape->half_depth;
            const float falls[] = {across, along, across * across + along * along};
            float fall = falls[shape->form];
            PlotCell *cell = find_cell(plot, column, row);
            if (cell && across < 1 && along < 1 && fall < 1 && !visitor(cell, glm_lerp(shape->top, shape->eaves, fall)))
                return false;
        }
    return true;
}

static bool build_cell(PlotCell *cell, float height) {
    cell->height = fmaxf(cell->height, height);
    cell->crowding = fminf(cell->height / 6, 1);
    return true;
}

static bool pave_cell(PlotCell *cell, float height) {
    (void)height;
    cell->paving = 1;
    return true;
}

static bool is_cell_free(PlotCell *cell, float height) {
    (void)height;
    return cell->height == 0 && cell->paving == 0;
}

void plot_build(Plot *plot, Site site) {
    visit(plot, site, build_cell);
}

void plot_pave(Plot *plot, Site site) {
    visit(plot, site, pave_cell);
}

bool plot_is_free(const Plot *plot, Site site) {
    return visit(plot, site, is_cell_free);
}

static void soften(PlotCell *cell, const PlotCell *neighbour, float spread) {
    if (!neighbour)
        return;
    cell->paving += (neighbour->paving - cell->paving) * 0.3f;
    cell->crowding += (neighbour->crowding - cell->crowding) * spread;
}

void plot_bake(Plot *plot) {
    if (!plot->cells)
        return;
    int side = plot->side;

    /* An exponential blur, run once in each of the four directions. */
    float spread = expf(-cell_width(plot) / 1.8f);
    for (int pass = 0; pass < 4; pass++) {
        int step = pass % 2 ? -1 : 1;
        int first = pass % 2 ? side - 1 : 0;
        for (int row = first; row >= 0 && row < side; row += step)
            for (int column = first; column >= 0 && column < side; column += step)
                soften(&plot->cells[row * side + column],
                       pass < 2 ? find_cell(plot, column - step, row) : find_cell(plot, column, row - step), spread);
    }
}
