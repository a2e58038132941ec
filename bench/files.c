/* Files of awkward shapes, from the disk to a picture: through the API, and through the tool. */
#include "bench.h"

#include <tussock/gltf.h>
#include <tussock/image.h>

enum { SPACING = 3, TEXTURE_SIDE = 128, FLOAT = 5126, UNSIGNED = 5125 };

/* Nodes stand on a grid, and take the meshes in turn. Those take the materials in turn, and those the textures. */
typedef struct Plan {
    size_t nodes, meshes, triangles, materials, textures;
    bool is_animated; /* every node has a channel */
} Plan;

static FILE *create_file(Bench *bench, const char *ending) {
    FILE *file = fopen(path_for(bench, ending).text, "wb");
    if (!file)
        give_up(bench, "a file cannot be made");
    return file;
}

static void finish_file(Bench *bench, FILE *file) {
    bool has_failed = ferror(file);
    if (fclose(file) != 0 || has_failed)
        give_up(bench, "a file cannot be written");
}

static const char *comma(size_t index) {
    return index > 0 ? "," : "";
}

/* The buffer's views are the arrays below, and the first four are also the accessors that all meshes share. */
static void write_geometry(Bench *bench, FILE *json, const Lumps *lumps) {
    static const float times[] = {0, 100};
    static const float turns[] = {0, 0, 0, 1, 0, 1, 0, 0};
    size_t vector_bytes = 3 * sizeof(float) * lumps->vertex_count;
    const struct {
        const void *data;
        size_t size;
    } views[] = {{lumps->indices, sizeof(uint32_t) * lumps->index_count},
                 {lumps->uvs, 2 * sizeof(float) * lumps->vertex_count},
                 {times, sizeof times},
                 {turns, sizeof turns},
                 {lumps->positions, vector_bytes * lumps->count},
                 {lumps->normals, vector_bytes * lumps->count}};
    FILE *data = create_file(bench, ".bin");
    size_t offset = 0;
    (void)fputs("\"bufferViews\":[", json);
    for (size_t i = 0; i < LENGTH(views); offset += views[i++].size) {
        (void)fprintf(json, "%s{\"buffer\":0,\"byteOffset\":%zu,\"byteLength\":%zu}", comma(i), offset, views[i].size);
        (void)fwrite(views[i].data, 1, views[i].size, data);
    }
    finish_file(bench, data);
    (void)fprintf(json,
                  "],\"buffers\":[{\"uri\":\"%s-%zu.bin\",\"byteLength\":%zu}],\"accessors\":["
                  "{\"bufferView\":0,\"componentType\":%d,\"count\":%zu,\"type\":\"SCALAR\"},"
                  "{\"bufferView\":1,\"componentType\":%d,\"count\":%zu,\"type\":\"VEC2\"},"
                  "{\"bufferView\":2,\"componentType\":%d,\"count\":2,\"type\":\"SCALAR\"},"
                  "{\"bufferView\":3,\"componentType\":%d,\"count\":2,\"type\":\"VEC4\"}",
                  bench->name, bench->size, offset, UNSIGNED, lumps->index_count, FLOAT, lumps->vertex_count, FLOAT,
                  FLOAT);
    for (size_t i = 0; i < 2 * lumps->count; i++)
        (void)fprintf(json,
                      ",{\"bufferView\":%zu,\"byteOffset\":%zu,\"componentType\":%d,\"count\":%zu,\"type\":\"VEC3\"}",
                      4 + i % 2, i / 2 * vector_bytes, FLOAT, lumps->vertex_count);
    (void)fputs("],", json);
}

static void write_textures(Bench *bench, FILE *json, size_t count) {
    uint8_t *pixels = allocate(bench, (size_t)TEXTURE_SIDE * TEXTURE_SIDE, 4);
    (void)fputs("\"images\":[", json);
    for (size_t i = 0; i < count; i++) {
        paint_texture(pixels, TEXTURE_SIDE, i);
        need(bench, tuss_image_save(&bench->host, &(tuss_image){TUSS_OUTPUT_COLOR, TEXTURE_SIDE, TEXTURE_SIDE, pixels},
                                    path_for(bench, format("-texture-%zu.png", i).text).text));
        (void)fprintf(json, "%s{\"uri\":\"%s-%zu-texture-%zu.png\"}", comma(i), bench->name, bench->size, i);
    }
    (void)fputs("],\"textures\":[", json);
    for (size_t i = 0; i < count; i++)
        (void)fprintf(json, "%s{\"source\":%zu}", comma(i), i);
    (void)fputs("],", json);
}

static void write_meshes(Bench *bench, FILE *json, Plan plan) {
    (void)fputs("\"materials\":[", json);
    for (size_t i = 0; i < plan.materials; i++) {
        (void)fprintf(json, "%s{\"pbrMetallicRoughness\":{\"metallicFactor\":0,\"roughnessFactor\":%.3f", comma(i),
                      uniform(bench, 0.3, 1));
        if (plan.textures > 0)
            (void)fprintf(json, ",\"baseColorTexture\":{\"index\":%zu}", i % plan.textures);
        (void)fputs("}}", json);
    }
    (void)fputs("],\"meshes\":[", json);
    for (size_t i = 0; i < plan.meshes; i++)
        (void)fprintf(json,
                      "%s{\"primitives\":[{\"attributes\":{\"POSITION\":%zu,\"NORMAL\":%zu,\"TEXCOORD_0\":1},"
                      "\"indices\":0,\"material\":%zu}]}",
                      comma(i), 4 + 2 * i, 5 + 2 * i, i % plan.materials);
    (void)fputs("],", json);
}

static void write_nodes(FILE *json, Plan plan) {
    (void)fputs("\"nodes\":[", json);
    for (size_t i = 0; i < plan.nodes; i++) {
        double at[3];
        place_on_grid(i, plan.nodes, SPACING, at);
        (void)fprintf(
            json, "%s{\"name\":\"stone %zu\",\"mesh\":%zu,\"translation\":[%.1f,0,%.1f],\"rotation\":[0,0.6,0,0.8]}",
            comma(i), i, i % plan.meshes, at[0], at[2]);
    }
    if (plan.is_animated)
        (void)fputs("],\"animations\":[{\"samplers\":[{\"input\":2,\"output\":3}],\"channels\":[", json);
    for (size_t i = 0; plan.is_animated && i < plan.nodes; i++)
        (void)fprintf(json, "%s{\"sampler\":0,\"target\":{\"node\":%zu,\"path\":\"rotation\"}}", comma(i), i);
    (void)fputs(plan.is_animated ? "]}],\"scenes\":[{\"nodes\":[" : "],\"scenes\":[{\"nodes\":[", json);
    for (size_t i = 0; i < plan.nodes; i++)
        (void)fprintf(json, "%s%zu", comma(i), i);
    (void)fputs("]}]", json);
}

/* It is written once for each path. */
static Text write_gltf(Bench *bench, Plan plan) {
    if (bench->is_repeat)
        return path_for(bench, ".gltf");
    Lumps lumps = make_lumps(bench, plan.meshes, plan.triangles);
    FILE *json = create_file(bench, ".gltf");
    (void)fputs("{\"asset\":{\"version\":\"2.0\"},", json);
    write_geometry(bench, json, &lumps);
    if (plan.textures > 0)
        write_textures(bench, json, plan.textures);
    write_meshes(bench, json, plan);
    write_nodes(json, plan);
    (void)fputs("}\n", json);
    finish_file(bench, json);
    return path_for(bench, ".gltf");
}

void close_gltf(void *gltf) {
    tuss_gltf_close(gltf);
}

static void destroy_player(void *player) {
    tuss_gltf_player_destroy(player);
}

static void render(Bench *bench, const char *name, const char *scene) {
    Text picture = path_for(bench, "-tool.png");
    time_tool(bench, name, (const char *[]){"render", scene, "-o", picture.text, NULL});
}

static double play(Bench *bench, void *player) {
    double start = now_ms();
    need(bench, tuss_gltf_pose(player, 0, fmod(start / 1000, 100)));
    return now_ms() - start;
}

static void time_file(Bench *bench, Plan plan) {
    Text path = write_gltf(bench, plan);
    tuss_gltf *gltf;
    TIME(bench, "opening", tuss_gltf_open(&(tuss_gltf_desc){bench->host, path.text}, &gltf));
    hold(bench, close_gltf, gltf);
    if (!bench->is_repeat) {
        open_stage(bench, (tuss_renderer_desc){.plain = true});
        bench->ignores_cache = true;
        TIME(bench, "importing", tuss_gltf_import(gltf, bench->renderer));
    }
    open_stage(bench, (tuss_renderer_desc){.plain = true});
    tuss_gltf_player *player = NULL;
    TIME(bench, "importing, from the cache",
         tuss_gltf_import_with(gltf, bench->renderer,
                               &(tuss_gltf_import_desc){.player = plan.is_animated ? &player : NULL}));
    hold(bench, destroy_player, player);
    TIME(bench, "committing", settle(bench));
    look_down_on_grid(bench, plan.nodes, SPACING);
    time_frames(bench, player ? play : NULL, player);
    if (!bench->is_large) /* so that the driver's cache is warm */
        render(bench, NULL, path.text);
    render(bench, "tussock render", path.text);
}

static void time_start(Bench *bench) {
    Text path = write_gltf(bench, (Plan){1, 1, bench->size, 1, 1});
    render(bench, "tussock render, the first time", path.text);
    render(bench, "tussock render", path.text);
    note(bench, "creating the device", "ms", bench->device_ms);
}

static void time_nodes(Bench *bench) {
    time_file(bench, (Plan){bench->size, 8, 80, 8});
}

static void time_meshes(Bench *bench) {
    time_file(bench, (Plan){bench->size, bench->size, 80, 8});
}

static void time_materials(Bench *bench) {
    time_file(bench, (Plan){bench->size, bench->size, 80, bench->size, (2 * bench->size + 4) / 5});
}

static void time_animation(Bench *bench) {
    time_file(bench, (Plan){bench->size, 8, 80, 8, .is_animated = true});
}

static void time_world(Bench *bench) {
    write_gltf(bench, (Plan){1, 1, 80, 1});
    FILE *json = create_file(bench, ".json");
    (void)fprintf(json, "{\"version\":1,\"models\":[{\"file\":\"%s-%zu.gltf\",\"placements\":[", bench->name,
                  bench->size);
    for (size_t i = 0; i < bench->size; i++) {
        double at[3];
        place_on_grid(i, bench->size, SPACING, at);
        (void)fprintf(json, "%s{\"position\":[%.1f,%.1f],\"yaw\":%zu}\n", comma(i), at[0], at[2], i % 360);
    }
    (void)fputs("]}]}\n", json);
    finish_file(bench, json);
    if (!bench->is_large)
        render(bench, NULL, path_for(bench, ".json").text);
    render(bench, "tussock render", path_for(bench, ".json").text);
}

const Case file_cases[] = {
    {"start", 50000, "triangles of one textured model", time_start},
    {"nodes", 1000000, "glTF nodes, without instancing", time_nodes},
    {"meshes", 50000, "different meshes", time_meshes},
    {"materials", 5000, "materials, with 2 textures for 5", time_materials},
    {"animation", 100000, "animated nodes", time_animation},
    {"world", 200000, "placements in a world file", time_world},
    {0},
};
