#include "base/host.h"

#include "base/platform.h"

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

void host_log(const tuss_host *host, tuss_log_level level, const char *format, ...) {
    if (!host || !host->log)
        return;
    char message[2048];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    for (char *at = message; *at; at++)
        if ((unsigned char)*at < ' ' || *at == '\x7f')
            *at = '?';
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
