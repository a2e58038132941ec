/* What the CPU can ask of baked probes. */
#include "probes/probes.h"

#include "render/probe_blend.h"

#include <inttypes.h>

tuss_probes_info tuss_probes_get_info(const tuss_probes *probes) {
    if (!probes)
        return (tuss_probes_info){0};
    const ProbeField *field = &probes->field;
    return (tuss_probes_info){field->columns, field->rows, field->layers, probes->count,
                              probes->table.count * sizeof(float4)};
}

tuss_result tuss_probes_get(const tuss_probes *probes, uint32_t index, tuss_probe *probe) {
    const tuss_host *host = probes ? &probes->renderer->device->host : NULL;
    if (!probes || !probe)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "probe is NULL");
    if (index >= probes->count)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "index is %" PRIu32 ", but there are %" PRIu32 " probes", index,
                    probes->count);
    const Probe *record = probes_at(probes, index);
    *probe = (tuss_probe){
        {probes->origin[0] + record->place.x, probes->origin[1] + record->place.y, probes->origin[2] + record->place.z},
        .exists = (record->flags & PROBE_EXISTS) != 0,
        .is_sealed = (record->flags & PROBE_IS_SEALED) != 0};
    if (probe->exists)
        store_harmonics(probe_sky(*record), probe->sky, 1);
    store_float3(xyz(unpack_color(record->ground_color)), probe->ground_color);
    return TUSS_OK;
}

static void list_weights(const tuss_probes *probes, ProbeSearch search, tuss_probe_sample *sample) {
    const float4 *table = probes->table.records;
    float3 factors = probe_factors(probes_sum(table, probes->field, search, true),
                                   probes_sum(table, probes->field, search, false).weight);
    sample->darkness = factors.z;
    for (uint32_t number = 0; number < search.count; number++) {
        ProbeWeight candidate = probe_candidate(table, probes->field, search, number);
        if (candidate.kernel <= 0)
            continue;
        Probe probe = *probes_at(probes, candidate.index);
        float weight = factors.x * probe_weight(probe, candidate.kernel, probe_visibility(probe, search)) +
                       factors.y * probe_weight(probe, candidate.kernel, 1);
        if (weight > 0 && sample->count < TUSS_PROBE_SAMPLE_LIMIT) {
            sample->indices[sample->count] = candidate.index;
            sample->weights[sample->count] = weight;
        }
        sample->count += weight > 0;
    }
}

tuss_probe_sample tuss_probes_sample(const tuss_probes *probes, const double position[3], const float normal[3]) {
    tuss_probe_sample sample = {0};
    if (!probes || !position || !normal)
        return sample;
    float3 point = make3((float)(position[0] - probes->origin[0]), (float)(position[1] - probes->origin[1]),
                         (float)(position[2] - probes->origin[2]));
    if (!isfinite(length3(point) + length3(load_float3(normal))))
        return sample;
    ProbeSearch search = probe_search(probes->table.records, probes->field, point, load_float3(normal));
    ProbeLight light = probes_blend(probes->table.records, probes->field, search);
    sample.share = light.share;
    store_harmonics(light.sky, sample.sky, 1);
    list_weights(probes, search, &sample);
    return sample;
}
