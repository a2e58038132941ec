#include "io/gltf/reader.h"

/* Warnings come last, so that a bad file gets its one error and nothing else. */
static tuss_result read_file(Reader *reader, const tuss_gltf_desc *desc) {
    const char *path = reader_copy_text(reader, desc->path);
    TRY(reader_status(reader));
    reader->gltf->path = path;
    TRY(container_read(reader));
    TRY(uri_begin(reader, desc->asset_root));
    TRY(buffers_begin(reader));
    TRY(accessors_begin(reader));
    TRY(textures_begin(reader));
    TRY(materials_begin(reader));
    TRY(nodes_read(reader));
    TRY(scene_walk(reader, desc->scene));
    TRY(cameras_read(reader));
    TRY(lights_read(reader));
    TRY(animation_read(reader));
    TRY(lod_plan(reader));
    TRY(models_read(reader));
    TRY(instances_read(reader));
    TRY(movers_list(reader));
    TRY(textures_decode(reader));
    if (reader->mended_attributes)
        reader_log(reader, TUSS_LOG_WARNING,
                   "normals, tangents, UVs or colours that are NaN or infinite are read as 0 (accessors: %zu)",
                   reader->mended_attributes);
    if (reader->dropped_maps)
        reader_log(reader, TUSS_LOG_WARNING, "maps that need a third set of UVs in their material are left out (%zu)",
                   reader->dropped_maps);
    if (reader->ignored_lods)
        reader_log(reader, TUSS_LOG_WARNING,
                   "nodes whose MSFT_lod levels cannot be one rigid model get generated levels instead (%zu)",
                   reader->ignored_lods);
    if (reader->skipped_primitives)
        reader_log(reader, TUSS_LOG_NOTICE, "primitives of points and lines are skipped (%zu)",
                   reader->skipped_primitives);
    if (reader->skipped_lights)
        reader_log(reader, TUSS_LOG_NOTICE, "lights other than the brightest directional one are skipped (%zu)",
                   reader->skipped_lights);
    return reader_status(reader);
}

tuss_result tuss_gltf_open(const tuss_gltf_desc *desc, tuss_gltf **gltf) {
    if (!desc || !desc->path || !gltf)
        return FAIL(desc ? &desc->host : NULL, TUSS_ERROR_ARGUMENT, "the glTF's path or the place for it is NULL");
    *gltf = NULL;
    Reader reader = {.quiet = desc->host};
    reader.quiet.log = NULL;
    reader.gltf = host_allocate_zeroed(&reader.quiet, 1, sizeof *reader.gltf);
    if (!reader.gltf)
        return FAIL(&desc->host, TUSS_ERROR_HOST_MEMORY, "%s: out of memory", desc->path);
    reader.gltf->host = desc->host;
    reader.gltf->path = desc->path;

    tuss_result result = read_file(&reader, desc);
    json_decref(reader.root);
    ARRAY_FREE(&reader.quiet, reader.node_slices);
    if (result == TUSS_OK) {
        *gltf = reader.gltf;
        return TUSS_OK;
    }
    /* Only a failed allocation gets here with nothing said yet. */
    reader_fail(&reader, result, "out of memory");
    tuss_gltf_close(reader.gltf);
    return reader_status(&reader);
}

void tuss_gltf_close(tuss_gltf *gltf) {
    if (!gltf)
        return;
    tuss_host host = gltf->host;
    for (size_t i = 0; i < gltf->files.count; i++)
        contents_free(&host, &gltf->files.data[i]);
    ARRAY_FREE(&host, gltf->files);
    ARRAY_FREE(&host, gltf->textures);
    ARRAY_FREE(&host, gltf->materials);
    ARRAY_FREE(&host, gltf->meshes);
    ARRAY_FREE(&host, gltf->models);
    ARRAY_FREE(&host, gltf->placements);
    ARRAY_FREE(&host, gltf->cameras);
    ARRAY_FREE(&host, gltf->movers);
    blocks_free(gltf);
    host_free(&host, gltf);
}

tuss_gltf_info tuss_gltf_get_info(const tuss_gltf *gltf) {
    return gltf ? gltf->info : (tuss_gltf_info){0};
}
