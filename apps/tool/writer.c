#include "tool/writer.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* An image that is larger than the limit is written alone. Encoding takes about twice as much again. */
enum { THREAD_LIMIT = 32, UNWRITTEN_BYTE_LIMIT = 256 << 20 };

typedef struct File {
    struct File *next;
    tuss_image image; /* with no pixels, the file is `content` as it is */
    size_t size;
    const char *path; /* it follows the content */
    _Alignas(float) char content[];
} File;

struct Writer {
    Console *console;
    tuss_host host;
    atomic_bool has_failed;
    Thread *threads[THREAD_LIMIT];
    size_t thread_count, thread_limit;

    mtx_t lock; /* for all below */
    cnd_t has_work, has_room;
    File *first, **last;
    size_t unwritten_bytes;
    bool is_closing;
};

/* A full disk fails every thread's file, and is worth one line. */
static void log_first_error(void *user, tuss_log_level level, const char *message) {
    Writer *writer = user;
    if (level != TUSS_LOG_ERROR || !atomic_exchange(&writer->has_failed, true))
        writer->console->host.log(writer->console->host.user, level, message);
}

static void save(Writer *writer, const File *file) {
    tuss_result result = file->image.pixels ? tuss_image_save(&writer->host, &file->image, file->path)
                                            : tuss_file_save(&writer->host, file->content, file->size, file->path);
    if (result != TUSS_OK)
        writer->has_failed = true;
}

/* Gives back the room of the file that was written, and returns the next, or NULL at the end. */
static File *take_next(Writer *writer, size_t written_bytes) {
    mtx_lock(&writer->lock);
    writer->unwritten_bytes -= written_bytes;
    cnd_signal(&writer->has_room);
    while (!writer->first && !writer->is_closing)
        cnd_wait(&writer->has_work, &writer->lock);
    File *file = writer->first;
    if (file)
        writer->first = file->next;
    if (!writer->first)
        writer->last = &writer->first;
    mtx_unlock(&writer->lock);
    return file;
}

static void *work(void *argument) {
    Writer *writer = argument;
    size_t size = 0;
    for (File *file; (file = take_next(writer, size)); free(file)) {
        size = file->size;
        if (!writer->has_failed)
            save(writer, file);
    }
    return NULL;
}

Writer *writer_open(Console *console) {
    Writer *writer = malloc(sizeof *writer);
    if (!writer) {
        console_fail(console, "out of memory");
        return NULL;
    }
    *writer = (Writer){
        .console = console,
        .host = {.user = writer, .log = log_first_error},
        .thread_limit = processor_count() < THREAD_LIMIT ? processor_count() : THREAD_LIMIT,
        .last = &writer->first,
    };
    mtx_init(&writer->lock, mtx_plain);
    cnd_init(&writer->has_work);
    cnd_init(&writer->has_room);
    return writer;
}

/* Each of the first files starts a thread. One is enough to go on with. */
static bool add_thread(Writer *writer) {
    if (writer->thread_count == writer->thread_limit)
        return true;
    writer->threads[writer->thread_count] = thread_start(work, writer);
    writer->thread_count += writer->threads[writer->thread_count] != NULL;
    return writer->thread_count > 0 || console_fail(writer->console, "cannot start a thread: %s", strerror(errno));
}

static void wait_for_room(Writer *writer, size_t size) {
    mtx_lock(&writer->lock);
    while (writer->unwritten_bytes > 0 && writer->unwritten_bytes + size > UNWRITTEN_BYTE_LIMIT)
        cnd_wait(&writer->has_room, &writer->lock);
    mtx_unlock(&writer->lock);
}

static bool add(Writer *writer, tuss_image image, const void *content, size_t size, const char *path) {
    wait_for_room(writer, size);
    if (writer->has_failed || !add_thread(writer))
        return false;
    File *file = malloc(sizeof *file + size + strlen(path) + 1);
    if (!file)
        return console_fail(writer->console, "out of memory for the %zu bytes of %s", size, path);
    *file = (File){.image = image, .size = size};
    memcpy(file->content, content, size);
    file->path = memcpy(file->content + size, path, strlen(path) + 1);
    file->image.pixels = image.pixels ? file->content : NULL;

    mtx_lock(&writer->lock);
    writer->unwritten_bytes += size;
    *writer->last = file;
    writer->last = &file->next;
    cnd_signal(&writer->has_work);
    mtx_unlock(&writer->lock);
    return true;
}

bool writer_add_image(Writer *writer, const tuss_image *image, const char *path) {
    size_t size = tuss_output_pixel_size(image->output) * image->width * image->height;
    return add(writer, *image, image->pixels, size, path);
}

bool writer_add_text(Writer *writer, const char *text, const char *path) {
    return add(writer, (tuss_image){0}, text, strlen(text), path);
}

bool writer_close(Writer *writer) {
    mtx_lock(&writer->lock);
    writer->is_closing = true;
    cnd_broadcast(&writer->has_work);
    mtx_unlock(&writer->lock);
    for (size_t i = 0; i < writer->thread_count; i++)
        thread_join(writer->threads[i]);
    bool is_written = !writer->has_failed;
    cnd_destroy(&writer->has_room);
    cnd_destroy(&writer->has_work);
    mtx_destroy(&writer->lock);
    free(writer);
    return is_written;
}
