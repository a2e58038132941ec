#include "io/world/camera.h"

#include <string.h>

/* The names follow the cameras. */
struct tuss_cameras {
    tuss_host host;
    size_t count;
    tuss_named_camera cameras[];
};

static const Rule camera_members[] = {{GROUP(pose_members)}, {GROUP(lens_members)}, {0}};

#define CAMERAS LIST(1, ANY_LENGTH, OBJECT(camera_members))

static const Rule file_members[] = {
    {"version", "of the format: 1", WHOLE(1, 1)},
    {"cameras", "a list of cameras", CAMERAS, REQUIRED},
    {0},
};

static const Rule file_rule = {OBJECT(file_members), OR(CAMERAS)};

static tuss_result read_list(const JsonFile *file, tuss_cameras **made) {
    TRY(rules_check(file, &file_rule));
    json_t *list = json_is_array(file->root) ? file->root : json_object_get(file->root, "cameras");
    TRY(cameras_check_names(file, list));
    size_t count = json_array_size(list);
    size_t bytes = sizeof(tuss_cameras) + count * sizeof(tuss_named_camera);
    for (size_t i = 0; i < count; i++)
        bytes += strlen(text_of(json_array_get(list, i), "name", "")) + 1;
    tuss_cameras *cameras = *made = host_allocate(file->host, bytes, 1);
    if (!cameras)
        return TUSS_ERROR_HOST_MEMORY;
    *cameras = (tuss_cameras){.host = file->host ? *file->host : (tuss_host){0}, .count = count};
    char *names = (char *)(cameras->cameras + count);
    for (size_t i = 0; i < count; i++) {
        tuss_named_camera *camera = &cameras->cameras[i];
        Pose pose;
        TRY(camera_pose_read(file, json_array_get(list, i), &pose));
        TRY(camera_lens_read(file, json_array_get(list, i), camera));
        camera_pose_apply(&pose, &camera->camera);
        size_t size = strlen(camera->name) + 1;
        camera->name = memcpy(names, camera->name, size);
        names += size;
    }
    return TUSS_OK;
}

tuss_result tuss_cameras_open(const tuss_host *host, const char *path, tuss_cameras **cameras) {
    if (!path || !cameras)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "the path of the cameras or the place for them is NULL");
    *cameras = NULL;
    JsonFile file;
    tuss_result result = json_file_open(host, path, &file);
    if (result == TUSS_OK)
        result = read_list(&file, cameras);
    json_file_close(&file);
    if (result != TUSS_OK) {
        tuss_cameras_close(*cameras);
        *cameras = NULL;
    }
    return result;
}

void tuss_cameras_close(tuss_cameras *cameras) {
    tuss_host host = cameras ? cameras->host : (tuss_host){0};
    host_free(&host, cameras);
}

const tuss_named_camera *tuss_cameras_get(const tuss_cameras *cameras, size_t *count) {
    if (count)
        *count = cameras ? cameras->count : 0;
    return cameras ? cameras->cameras : NULL;
}
