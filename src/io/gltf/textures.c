/* The textures that materials ask for, and their images, decoded in parallel once all else is known to be good. */
#include "io/gltf/field.h"
#include "io/picture.h"

#include <stdio.h>

enum { TEXTURE_LIMIT = 16384, IMAGE_SIDE_LIMIT = 16384 };
enum { FILTER_NEAREST = 9728, WRAP_CLAMP = 33071, WRAP_MIRROR = 33648 };

/* The slot of one of the file's images, or of a texture that has none. */
struct Image {
    uint32_t last_texture; /* 1 + the head of the list of the document's textures that show it, or 0 */
    struct Load *load;
};

struct Texture {
    uint32_t image;
    uint32_t previous; /* as `last_texture` */
    tuss_map_kind kind;
};

typedef struct Load {
    uint32_t image;
    const json_t *uri; /* NULL if `bytes` is from a buffer view */
    Contents contents;
    Bytes bytes;
    Picture picture;
    Problem problem; /* empty while all is well */
} Load;

typedef struct Loads {
    Reader *reader;
    Load *loads;
    size_t count;
    atomic_size_t done;
} Loads;

static const char TASK[] = "decoding images";

tuss_result textures_begin(Reader *reader) {
    size_t textures = field_item_count(reader, "textures");
    reader->images =
        reader_allocate_zeroed(reader, field_item_count(reader, "images") + textures, sizeof *reader->images);
    reader->textures = reader_allocate(reader, MIN(textures * TUSS_MAP_COUNT, TEXTURE_LIMIT), sizeof *reader->textures);
    return reader_status(reader);
}

static tuss_wrap read_wrap(const Field *sampler, const char *key) {
    uint64_t code = field_integer(sampler, key, 0);
    return code == WRAP_CLAMP ? TUSS_WRAP_CLAMP : code == WRAP_MIRROR ? TUSS_WRAP_MIRROR : TUSS_WRAP_REPEAT;
}

static tuss_texture_desc read_sampling(const Field *texture, tuss_map_kind kind) {
    Field sampler = field_item(texture->reader, "samplers", field_index(texture, "sampler", "samplers"));
    return (tuss_texture_desc){
        .is_data = kind != TUSS_MAP_COLOR && kind != TUSS_MAP_EMISSIVE,
        .nearest = field_integer(&sampler, "magFilter", 0) == FILTER_NEAREST,
        .wrap_u = read_wrap(&sampler, "wrapS"),
        .wrap_v = read_wrap(&sampler, "wrapT"),
    };
}

static bool samples_alike(const tuss_texture_desc *a, const tuss_texture_desc *b) {
    return a->is_data == b->is_data && a->nearest == b->nearest && a->wrap_u == b->wrap_u && a->wrap_v == b->wrap_v;
}

/* What leaves a surface looking plain: white, no glow, no bumps, no occlusion and no metal. */
static const uint8_t *stand_in(tuss_map_kind kind) {
    static const uint8_t pixels[][4] = {{255, 255, 255, 255}, {0, 0, 0, 255}, {128, 128, 255, 255}, {255, 255, 0, 255}};
    return pixels[kind == TUSS_MAP_COLOR ? 0 : kind == TUSS_MAP_EMISSIVE ? 1 : kind == TUSS_MAP_NORMAL ? 2 : 3];
}

tuss_result texture_use(Reader *reader, uint32_t index, tuss_map_kind kind, uint32_t *place) {
    tuss_gltf *gltf = reader->gltf;
    Field texture = field_item(reader, "textures", index);
    Field webp = field_extension(&texture, "EXT_texture_webp");
    uint32_t image = field_index(field_member(&webp, "source").json ? &webp : &texture, "source", "images");
    if (image == NONE)
        image = (uint32_t)field_item_count(reader, "images") + index;
    tuss_texture_desc desc = read_sampling(&texture, kind);
    TRY(reader_status(reader));

    /* The list is short: there are only so many ways to sample one image. */
    uint32_t *last = &reader->images[image].last_texture;
    for (uint32_t number = *last; number; number = reader->textures[number - 1].previous) {
        *place = number - 1;
        if (samples_alike(&gltf->textures.data[*place], &desc) &&
            stand_in(reader->textures[*place].kind) == stand_in(kind))
            return TUSS_OK;
    }
    if (gltf->textures.count == TEXTURE_LIMIT)
        return FIELD_FAIL(&texture, TUSS_ERROR_LIMIT, "takes the scene past the limit of %d textures", TEXTURE_LIMIT);
    *place = (uint32_t)gltf->textures.count;
    reader->textures[*place] = (Texture){.image = image, .previous = *last, .kind = kind};
    *last = *place + 1;
    return ARRAY_PUSH(&reader->quiet, gltf->textures, desc);
}

static tuss_result plan_load(Reader *reader, uint32_t index, Load *load) {
    load->image = index;
    size_t image_count = field_item_count(reader, "images");
    if (index >= image_count) {
        (void)snprintf(load->problem.text, sizeof load->problem.text, "textures[%zu] has no PNG, JPEG or WebP source",
                       index - image_count);
        return TUSS_OK;
    }
    Field image = field_item(reader, "images", index);
    uint32_t view = field_index(&image, "bufferView", "bufferViews");
    TRY(reader_status(reader));
    if (view != NONE)
        return buffer_view_read(reader, view, &load->bytes, NULL);
    load->uri = field_member(&image, "uri").json;
    if (!load->uri)
        (void)snprintf(load->problem.text, sizeof load->problem.text, "images[%u] has neither a uri nor a bufferView",
                       index);
    return TUSS_OK;
}

static void decode(Reader *reader, Load *load) {
    tuss_result result = picture_decode(&reader->quiet, load->bytes, &load->picture);
    if (result == TUSS_ERROR_HOST_MEMORY) {
        reader_fail(reader, result, "out of memory for images[%u]", load->image);
    } else if (result != TUSS_OK) {
        const char *uri = json_string_value(load->uri);
        (void)snprintf(load->problem.text, sizeof load->problem.text, "images[%u] (%.200s) cannot be decoded: %s",
                       load->image, uri && !starts_with_any_case(uri, "data:") ? uri : "embedded",
                       load->picture.problem);
    }
}

static void measure_job(void *context, size_t index) {
    Loads *loads = context;
    Load *load = &loads->loads[index];
    if (load->uri) {
        Problem problem;
        tuss_result result = uri_load(loads->reader, load->uri, &load->contents, &problem);
        if (result == TUSS_ERROR_HOST_MEMORY) {
            reader_fail(loads->reader, result, "out of memory for images[%u]", load->image);
            return;
        }
        if (result != TUSS_OK)
            (void)snprintf(load->problem.text, sizeof load->problem.text, "images[%u].uri %.480s", load->image,
                           problem.text);
        load->bytes = (Bytes){load->contents.data, load->contents.size};
    }
    if (!load->problem.text[0])
        decode(loads->reader, load);
}

static void decode_job(void *context, size_t index) {
    Loads *loads = context;
    Reader *reader = loads->reader;
    Load *load = &loads->loads[index];
    if (!load->problem.text[0] && reader_status(reader) == TUSS_OK) {
        load->picture.pixels = reader_allocate(reader, (size_t)load->picture.width * load->picture.height, 4);
        if (load->picture.pixels)
            decode(reader, load);
    }
    contents_free(&reader->quiet, &load->contents);
    size_t done = ++loads->done;
    if (done < loads->count)
        host_progress(&reader->gltf->host, TASK, done, loads->count);
}

static tuss_result check_sizes(const Loads *loads) {
    uint64_t bytes = loads->reader->decoded_bytes;
    for (size_t i = 0; i < loads->count; i++) {
        const Load *load = &loads->loads[i];
        const Picture *picture = &load->picture;
        if (picture->width > IMAGE_SIDE_LIMIT || picture->height > IMAGE_SIDE_LIMIT)
            return READER_FAIL(loads->reader, TUSS_ERROR_LIMIT, "images[%u] is %u x %u, past the limit of %d a side",
                               load->image, picture->width, picture->height, IMAGE_SIDE_LIMIT);
        bytes += (uint64_t)picture->width * picture->height * 4;
        if (bytes > DECODED_BYTE_LIMIT)
            return READER_FAIL(loads->reader, TUSS_ERROR_LIMIT,
                               "images[%u] takes its decoded data past the limit of %d GiB", load->image,
                               (int)(DECODED_BYTE_LIMIT / GIBIBYTE));
    }
    return reader_status(loads->reader);
}

static tuss_result load_images(Loads *loads) {
    Reader *reader = loads->reader;
    const tuss_host *host = &reader->gltf->host;
    for (size_t i = 0; i < reader->gltf->textures.count; i++) {
        Image *image = &reader->images[reader->textures[i].image];
        if (!image->load) {
            image->load = &loads->loads[loads->count++];
            TRY(plan_load(reader, reader->textures[i].image, image->load));
        }
    }
    host_run_jobs(host, measure_job, loads, loads->count);
    TRY(check_sizes(loads));
    host_run_jobs(host, decode_job, loads, loads->count);
    host_progress(host, TASK, loads->count, loads->count);
    return reader_status(reader);
}

static void attach_pixels(const Loads *loads) {
    Reader *reader = loads->reader;
    for (size_t i = 0; i < loads->count; i++)
        if (loads->loads[i].problem.text[0])
            reader_log(reader, TUSS_LOG_WARNING, "%s; a plain stand-in is used", loads->loads[i].problem.text);
    for (size_t i = 0; i < reader->gltf->textures.count; i++) {
        const Load *load = reader->images[reader->textures[i].image].load;
        bool failed = load->problem.text[0];
        tuss_texture_desc *desc = &reader->gltf->textures.data[i];
        desc->pixels = failed ? stand_in(reader->textures[i].kind) : load->picture.pixels;
        desc->width = failed ? 1 : load->picture.width;
        desc->height = failed ? 1 : load->picture.height;
    }
}

/* Spares the renderer a second copy of a texture that has alpha. */
static void name_uses(tuss_gltf *gltf) {
    tuss_texture_desc *textures = gltf->textures.data;
    for (size_t i = 0; i < gltf->textures.count; i++)
        textures[i].use = TUSS_TEXTURE_OPAQUE;
    for (size_t i = 0; i < gltf->materials.count; i++) {
        const Material *material = &gltf->materials.data[i];
        if (material->textures[TUSS_MAP_COLOR] != NONE && material->desc.alpha != TUSS_ALPHA_OPAQUE)
            textures[material->textures[TUSS_MAP_COLOR]].use = TUSS_TEXTURE_CUT_OUT;
    }
    for (size_t i = 0; i < gltf->materials.count; i++) {
        const Material *material = &gltf->materials.data[i];
        uint32_t color = material->textures[TUSS_MAP_COLOR];
        if (color != NONE && material->desc.alpha == TUSS_ALPHA_OPAQUE && textures[color].use == TUSS_TEXTURE_CUT_OUT)
            textures[color].use = TUSS_TEXTURE_ANY_USE;
    }
}

tuss_result textures_decode(Reader *reader) {
    size_t count = reader->gltf->textures.count;
    reader->gltf->info.textures = (uint32_t)count;
    if (count == 0)
        return TUSS_OK;
    name_uses(reader->gltf);
    Loads loads = {.reader = reader, .loads = host_allocate_zeroed(&reader->quiet, count, sizeof(Load))};
    if (!loads.loads)
        return TUSS_ERROR_HOST_MEMORY;
    tuss_result result = load_images(&loads);
    if (result == TUSS_OK)
        attach_pixels(&loads);
    for (size_t i = 0; i < loads.count; i++)
        contents_free(&reader->quiet, &loads.loads[i].contents);
    host_free(&reader->quiet, loads.loads);
    return result;
}
