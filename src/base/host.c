#include "base/host.h"

#include "base/platform.h"
#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *tuss_result_name(tuss_result result) {
    static const char *const names[] = {
        [TUSS_OK] = "TUSS_OK",
        [TUSS_ERROR_ARGUMENT] = "TUSS_ERROR_ARGUMENT",
        [TUSS_ERROR_STALE_ID] = "TUSS_ERROR_STALE_ID",
        [TUSS_ERROR_LIMIT] = "TUSS_ERROR_LIMIT",
        [TUSS_ERROR_HOST_MEMORY] = "TUSS_ERROR_HOST_MEMORY",
        [TUSS_ERROR_GPU_MEMORY] = "TUSS_ERROR_GPU_MEMORY",
        [TUSS_ERROR_NO_DEVICE] = "TUSS_ERROR_NO_DEVICE",
        [TUSS_ERROR_UNSUPPORTED] = "TUSS_ERROR_UNSUPPORTED",
        [TUSS_ERROR_DEVICE_LOST] = "TUSS_ERROR_DEVICE_LOST",
        [TUSS_ERROR_FILE] = "TUSS_ERROR_FILE",
        [TUSS_ERROR_FORMAT] = "TUSS_ERROR_FORMAT",
        [TUSS_ERROR_IN_USE] = "TUSS_ERROR_IN_USE",
    };
    return (size_t)result < COUNT_OF(names) ? names[result] : "unknown";
}

const char *tuss_version_string(void) {
    return TUSSOCK_VERSION;
}

/* The two sets of controls, the separators of lines, and the marks that reverse the text after them. */
static bool steers(const uint8_t *at) {
    if (at[0] == 0xe2)
        return (at[1] == 0x80 && at[2] >= 0xa8 && at[2] <= 0xae) || (at[1] == 0x81 && at[2] >= 0xa6 && at[2] <= 0xa9);
    return at[0] < ' ' || at[0] == 0x7f || (at[0] == 0xc2 && at[1] < 0xa0);
}

static void make_plain(uint8_t *text) {
    uint8_t *to = text;
    for (const uint8_t *end = text + strlen((const char *)text); text < end;) {
        size_t length = utf8_length(text, (size_t)(end - text));
        if (length > 0 && !steers(text))
            to = (uint8_t *)memmove(to, text, length) + length;
        else
            *to++ = '?';
        text += MAX(length, 1);
    }
    *to = 0;
}

void host_log(const tuss_host *host, tuss_log_level level, const char *format, ...) {
    if (!host || !host->log)
        return;
    char message[2048];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    make_plain((uint8_t *)message);
    host->log(host->user, level, message);
}

void host_progress(const tuss_host *host, const char *task, uint64_t done, uint64_t total) {
    if (host && host->progress)
        host->progress(host->user, task, done, total);
}

void host_run_jobs(const tuss_host *host, tuss_job *job, void *context, size_t count) {
    if (count == 1)
        job(context, 0);
    else if (count > 1 && host && host->run_jobs)
        host->run_jobs(host->user, job, context, count);
    else if (count > 1)
        platform_run_jobs(job, context, count);
}

void *host_reallocate(const tuss_host *host, void *memory, size_t count, size_t size) {
    void *moved = NULL;
    if (size == 0 || count <= PTRDIFF_MAX / size) {
        size_t bytes = MAX(count * size, 1);
        moved = host && host->reallocate ? host->reallocate(host->user, memory, bytes) : realloc(memory, bytes);
    }
    if (!moved)
        host_log(host, TUSS_LOG_ERROR, "out of memory for %.0f bytes", (double)count * (double)size);
    return moved;
}

void *host_allocate(const tuss_host *host, size_t count, size_t size) {
    return host_reallocate(host, NULL, count, size);
}

void *host_allocate_zeroed(const tuss_host *host, size_t count, size_t size) {
    void *memory = host_allocate(host, count, size);
    return memory ? memset(memory, 0, count * size) : NULL;
}

void host_free(const tuss_host *host, void *memory) {
    if (memory && host && host->reallocate)
        host->reallocate(host->user, memory, 0);
    else
        free(memory);
}
