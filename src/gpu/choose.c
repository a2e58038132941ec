/* Lists the devices of every back end, and chooses one and its tier. */
#include "gpu/backend.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_BINDING_LIMIT = 65536, LEAST_TEXTURE_LIMIT = 2048 };

#define TIER_0_NEEDS (TUSS_CAPABILITY_MULTI_DRAW | TUSS_CAPABILITY_FIRST_INSTANCE | TUSS_CAPABILITY_INDIRECT_COUNT)

#ifdef WITHOUT_GLES
static const GpuBackend *const backends[] = {&vulkan_backend};
#else
static const GpuBackend *const backends[] = {&vulkan_backend, &gles_backend};
#endif

static const struct {
    uint32_t needs, forgoes;
} tiers[TUSS_TIER_COUNT] = {
    {TUSS_CAPABILITY_COMPUTE | TIER_0_NEEDS, 0},
    {TUSS_CAPABILITY_COMPUTE, TUSS_CAPABILITY_INDIRECT_COUNT},
    {TUSS_CAPABILITY_COMPUTE, 0},
    {0, TUSS_CAPABILITY_COMPUTE},
};

/* In an order in which each comes after all that it depends on. */
static const struct {
    const char *name;
    uint32_t depends_on;
} capabilities[] = {
    {"compute", 0},
    {"multi-draw", TUSS_CAPABILITY_COMPUTE},
    {"first-instance", TUSS_CAPABILITY_COMPUTE},
    {"indirect-count", TUSS_CAPABILITY_MULTI_DRAW | TUSS_CAPABILITY_FIRST_INSTANCE},
    {"vertex-storage", TUSS_CAPABILITY_COMPUTE},
    {"many-buffers", TUSS_CAPABILITY_COMPUTE},
    {"indexed-textures", TUSS_CAPABILITY_INDIRECT_COUNT | GPU_STORAGE_TABLES},
    {"wide-atomics", TUSS_CAPABILITY_INDEXED_TEXTURES},
    {"mesh-shaders", TUSS_CAPABILITY_WIDE_ATOMICS},
    {"clip-control", 0},
    {"anisotropy", 0},
    {"timestamps", 0},
};

/* A device, and what it would be created with. */
typedef struct Choice {
    size_t backend, index;
    tuss_device_info info;
} Choice;

typedef struct Search {
    const tuss_device_desc *desc;
    tuss_device *drivers[COUNT_OF(backends)];
    uint32_t device_count;
    bool has_best;
    Choice best;
    char refusal[640]; /* why the first device that might have served cannot */
} Search;

const char *tuss_capability_name(tuss_capability capability) {
    for (size_t i = 0; i < COUNT_OF(capabilities); i++)
        if ((uint32_t)capability == 1u << i)
            return capabilities[i].name;
    return "unknown";
}

static uint32_t drop_dependents(uint32_t present) {
    for (size_t i = 0; i < COUNT_OF(capabilities); i++)
        if (capabilities[i].depends_on & ~present)
            present &= ~(1u << i);
    return present;
}

/* Writes what keeps a device from a tier, and returns whether there is anything. */
static bool name_missing(const GpuBackend *backend, uint32_t present, int tier, char text[256]) {
    size_t length = 0;
    text[0] = '\0';
    if (tier < backend->first_tier || tier > backend->first_tier + 1) {
        (void)snprintf(text, 256, "%s", tier < backend->first_tier ? "Vulkan" : "OpenGL ES");
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(capabilities); i++)
        if (tiers[tier].needs & ~present & 1u << i)
            length += (size_t)snprintf(text + length, 256 - length, "%s%s", length ? ", " : "", capabilities[i].name);
    return length > 0;
}

static void set_tier(const GpuBackend *backend, int tier, tuss_device_info *info) {
    uint32_t present = info->capabilities;
    info->tier = tier;
    info->capabilities = drop_dependents(present & ~tiers[tier].forgoes);
    info->has_clusters = info->capabilities & TUSS_CAPABILITY_WIDE_ATOMICS;
    if (tier > 0)
        name_missing(backend, present, tier - 1, info->missing);
}

/* Before Mesa 25, llvmpipe's anisotropic filter can take minutes over one small picture. In 22.3, its helper
 * pixels also read nothing from storage buffers, so textures take the wrong mip along every edge of a triangle. */
static void drop_broken(tuss_device_info *info) {
    const char *mesa = strstr(info->driver, "Mesa ");
    if (info->is_software && mesa && strtol(mesa + strlen("Mesa "), NULL, 10) < 25)
        info->capabilities &= ~(uint32_t)(TUSS_CAPABILITY_ANISOTROPY | TUSS_CAPABILITY_VERTEX_STORAGE);
}

static tuss_result open_backend(const GpuBackend *backend, const tuss_device_desc *desc, tuss_device **driver,
                                GpuSurvey *survey) {
    TRY(backend->open(desc, driver, survey));
    for (size_t i = 0; i < survey->count; i++)
        drop_broken(&survey->infos[i]);
    return TUSS_OK;
}

/* A back end fills `missing` for a device that it cannot drive at all. */
static void set_best_tier(const GpuBackend *backend, tuss_device_info *info) {
    char missing[256];
    info->tier = -1;
    if (!info->missing[0])
        set_tier(backend, backend->first_tier + name_missing(backend, info->capabilities, backend->first_tier, missing),
                 info);
}

tuss_result tuss_device_list(const tuss_host *host, tuss_device_info *infos, size_t capacity, size_t *count) {
    if (!count || (capacity > 0 && !infos))
        return FAIL(host, TUSS_ERROR_ARGUMENT, "tuss_device_list: %s is NULL", count ? "infos" : "count");
    tuss_device_desc desc = {.host = host ? *host : (tuss_host){0}};
    *count = 0;
    for (size_t i = 0; i < COUNT_OF(backends); i++) {
        tuss_device *driver;
        GpuSurvey survey;
        TRY(open_backend(backends[i], &desc, &driver, &survey));
        backends[i]->destroy(driver);
        for (size_t index = 0; index < survey.count; index++, ++*count)
            if (*count < capacity) {
                infos[*count] = survey.infos[index];
                infos[*count].number = (uint32_t)*count + 1;
                set_best_tier(backends[i], &infos[*count]);
            }
    }
    return TUSS_OK;
}

static bool is_better(const tuss_device_info *a, const tuss_device_info *b) {
    if (a->is_software != b->is_software)
        return b->is_software;
    if (a->tier != b->tier)
        return a->tier < b->tier;
    if (a->has_clusters != b->has_clusters)
        return a->has_clusters;
    return a->memory_bytes > b->memory_bytes;
}

static void refuse(Search *search, const tuss_device_info *info, int tier, const char *verb, const char *cause) {
    if (!search->refusal[0])
        (void)snprintf(search->refusal, sizeof search->refusal, "%.200s (%s) cannot run tier %d: it %s%.256s",
                       info->name, info->api, tier, verb, cause);
}

static void consider(Search *search, Choice choice) {
    const tuss_device_desc *desc = search->desc;
    const GpuBackend *backend = backends[choice.backend];
    tuss_device_info offered = choice.info;
    set_best_tier(backend, &offered);
    choice.info.capabilities &= ~desc->disabled | backend->inherent;

    int last = desc->forces_tier ? desc->tier : backend->first_tier + 1;
    for (int tier = desc->forces_tier ? desc->tier : backend->first_tier; tier <= last; tier++) {
        char missing[256];
        if (offered.tier < 0) {
            refuse(search, &offered, last, "lacks ", offered.missing);
        } else if (name_missing(backend, choice.info.capabilities, tier, missing)) {
            if (tier == last)
                refuse(search, &offered, tier, "lacks ", missing);
        } else if (desc->allows_tier && !desc->allows_tier(desc->host.user, &offered, tier)) {
            refuse(search, &offered, tier, "is denied that by the host", "");
        } else {
            set_tier(backend, tier, &choice.info);
            if (!search->has_best || is_better(&choice.info, &search->best.info))
                search->best = choice;
            search->has_best = true;
            return;
        }
    }
}

/* Starting a back end takes time, so the search ends as soon as no later one could win. */
static tuss_result search_backend(Search *search, size_t index) {
    const tuss_device_desc *desc = search->desc;
    const GpuBackend *backend = backends[index];
    bool has_tier = !desc->forces_tier || desc->tier / 2 == backend->first_tier / 2;
    if (desc->number ? desc->number <= search->device_count
                     : !has_tier || (search->has_best && !search->best.info.is_software))
        return TUSS_OK;
    GpuSurvey survey;
    TRY(open_backend(backend, desc, &search->drivers[index], &survey));
    for (size_t i = 0; i < survey.count; i++) {
        survey.infos[i].number = ++search->device_count;
        if (desc->number == 0 || desc->number == search->device_count)
            consider(search, (Choice){index, i, survey.infos[i]});
    }
    return TUSS_OK;
}

static tuss_result check_desc(const tuss_device_desc *desc) {
    const tuss_host *host = &desc->host;
    if (desc->forces_tier && (desc->tier < 0 || desc->tier >= TUSS_TIER_COUNT))
        return FAIL(host, TUSS_ERROR_ARGUMENT, "tier is %d, but must be from 0 to %d", desc->tier, TUSS_TIER_COUNT - 1);
    if (desc->disabled & ~(uint32_t)TUSS_CAPABILITY_ALL)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "disabled is 0x%" PRIx32 ", which has unknown bits", desc->disabled);
    if (desc->binding_limit != 0 && desc->binding_limit < LEAST_BINDING_LIMIT)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "binding_limit is %" PRIu64 ", but must be at least %d",
                    desc->binding_limit, LEAST_BINDING_LIMIT);
    if (desc->texture_limit != 0 && desc->texture_limit < LEAST_TEXTURE_LIMIT)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "texture_limit is %" PRIu32 ", but must be at least %d",
                    desc->texture_limit, LEAST_TEXTURE_LIMIT);
    return TUSS_OK;
}

static void lower_limits(const tuss_device_desc *desc, tuss_device *device) {
    GpuLimits *limits = &device->limits;
    limits->memory_bytes = desc->memory_limit;
    if (desc->texture_limit != 0)
        limits->texture_side = MIN(limits->texture_side, desc->texture_limit);
    if (desc->binding_limit != 0)
        limits->binding_bytes = MIN(limits->binding_bytes, desc->binding_limit);
    if (!gpu_can(device, GPU_STORAGE_TABLES))
        limits->binding_bytes = MIN(limits->binding_bytes, (uint64_t)GPU_TABLE_ROW_BYTES * limits->texture_side);
    limits->binding_bytes -= limits->binding_bytes % GPU_ALIGNMENT;
}

tuss_result gpu_start(const tuss_device_desc *desc, tuss_device *device, size_t index, tuss_device **started) {
    device->has_names = gpu_wants_names(desc);
    tuss_result result = device->backend->start(device, index);
    if (result != TUSS_OK) {
        tuss_device_destroy(device);
        return result;
    }
    lower_limits(desc, device);
    *started = device;
    return TUSS_OK;
}

tuss_result gpu_settle_tier(const tuss_device_desc *desc, tuss_device *device) {
    TRY(check_desc(desc));
    Search search = {.desc = desc};
    drop_broken(&device->info);
    consider(&search, (Choice){device->backend == backends[0] ? 0 : 1, 0, device->info});
    if (!search.has_best)
        return FAIL(&desc->host, TUSS_ERROR_UNSUPPORTED, "%s", search.refusal);
    device->info = search.best.info;
    return TUSS_OK;
}

static tuss_result find_best(Search *search) {
    const tuss_device_desc *desc = search->desc;
    const tuss_host *host = &desc->host;
    for (size_t i = 0; i < COUNT_OF(backends); i++)
        TRY(search_backend(search, i));
    if (search->device_count == 0 && desc->forces_tier && desc->number == 0)
        return FAIL(host, TUSS_ERROR_UNSUPPORTED, "tier %d needs a driver for %s, and none was found", desc->tier,
                    desc->tier < 2 ? "Vulkan" : "OpenGL ES on EGL");
    if (search->device_count == 0)
        return FAIL(host, TUSS_ERROR_NO_DEVICE, "no graphics driver was found; Mesa's lavapipe runs without a GPU");
    if (desc->number > search->device_count)
        return FAIL(host, TUSS_ERROR_NO_DEVICE, "there is no device number %" PRIu32 "; the last is %" PRIu32,
                    desc->number, search->device_count);
    if (!search->has_best)
        return FAIL(host, TUSS_ERROR_UNSUPPORTED, "%s", search->refusal);

    const Choice *best = &search->best;
    if (best->info.is_software && desc->number == 0)
        host_log(host, TUSS_LOG_NOTICE, "no usable GPU was found, so %s renders on the CPU", best->info.name);
    search->drivers[best->backend]->info = best->info;
    if (best->backend > 0 && !search->drivers[0]) /* whose devices come first, and were not counted */
        search->drivers[best->backend]->info.number = 0;
    return TUSS_OK;
}

tuss_result tuss_device_create(const tuss_device_desc *desc, tuss_device **device) {
    const tuss_device_desc defaults = {0};
    Search search = {.desc = desc ? desc : &defaults};
    if (!device)
        return FAIL(&search.desc->host, TUSS_ERROR_ARGUMENT, "tuss_device_create: device is NULL");
    TRY(check_desc(search.desc));
    tuss_result result = find_best(&search);
    for (size_t i = 0; i < COUNT_OF(backends); i++)
        if (result != TUSS_OK || i != search.best.backend)
            tuss_device_destroy(search.drivers[i]);
    TRY(result);
    return gpu_start(search.desc, search.drivers[search.best.backend], search.best.index, device);
}
