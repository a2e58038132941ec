#include "mesh/reduce.h"

#include "mesh/tuning.h"
#include "mesh/work.h"

static tuss_result reduce_work(Work *work, const Reduction *reduction, Surface *coarse, Loss *loss) {
    TRY(work_open(work, reduction->locks));
    TRY(work_open_samples(work));
    Work before;
    TRY(work_copy_shape(work, &before));
    Collapsed collapsed;
    TRY(work_collapse(work, reduction->target, reduction->cost_limit, &collapsed));
    work_settle_samples(work);
    TRY(work_flip_edges(work));
    bool is_dense = reduction->model_triangles > DENSE_TRIANGLES;
    TRY(work_fit(work, is_dense ? DENSE_FIT_ROUNDS : FIT_ROUNDS));
    /* Steps slide in unrelated directions, so their drifts add like noise. */
    loss->drift = sqrtf(reduction->drift * reduction->drift + collapsed.drift * collapsed.drift);
    TRY(work_find_deviation(work, &before, work->model->motion ? 0 : loss->drift, &loss->deviation));
    TRY(work_find_deviation_in_motion(work, &before, &loss->deviation));
    work_measure(work, loss);
    TRY(work_measure_parts(work, loss));
    loss->removed = surface_triangle_count(work->surface) - work->face_count;
    TRY(work_close(work, coarse));
    return work_close_samples(work, is_dense ? DENSE_FACE_SAMPLES : FACE_SAMPLES, coarse);
}

tuss_result reduce_surface(const tuss_host *host, const Reduction *reduction, Surface *fine, Surface *coarse,
                           Loss *loss) {
    Scratch scratch = {.host = host};
    Work work = {.scratch = &scratch, .model = reduction->model, .surface = fine, .length = reduction->length};
    tuss_result result = reduce_work(&work, reduction, coarse, loss);
    scratch_free(&scratch);
    return result;
}

tuss_result reduce_probe(const tuss_host *host, const Reduction *reduction, const Surface *fine, float *cost) {
    Scratch scratch = {.host = host};
    Work work = {.scratch = &scratch, .model = reduction->model, .surface = fine, .length = reduction->length};
    Collapsed collapsed = {0};
    tuss_result result = work_open(&work, reduction->locks);
    if (result == TUSS_OK)
        result = work_collapse(&work, reduction->target, INFINITY, &collapsed);
    *cost = collapsed.cost;
    scratch_free(&scratch);
    return result;
}

/* Distortion on screen grows with the square of the scale, and triangles do not. So a picture has the least of it for
 * its triangles when every step is taken at the same ratio of the two, which the root turns into a length. */
float loss_error(const Model *model, const Loss *loss, float before) {
    const Space *space = &model->space;
    double shading = SHADING_SCALE * sqrt(MAX(loss->distortion, 0) / (double)MAX(loss->removed, 1));
    double silhouette = loss->area > 0 ? SILHOUETTE_SCALE * loss->distance / loss->area : 0;
    double seen = MAX(shading, silhouette);
    seen = model->motion ? MAX(seen, DEVIATION_SCALE * loss->drift) : seen;
    seen /= sqrt(1 + seen / SMALL_MODEL_ERROR);
    /* A wrong mean colour shows however small the model is. Squared, the small shares of fine levels count little. */
    double repainted = loss->area > 0 ? loss->repainted / loss->area : 0;
    seen = MAX(seen, REPAINT_SCALE * repainted * repainted);
    float error = (float)MAX(seen, DEVIATION_SCALE * loss->deviation) * space->sphere.w + space->grid.w;
    float least = MAX(1e-6f * space->sphere.w, 1e-30f);
    return MAX(error, MAX(before * (1 + 1.0f / 1024), least));
}
