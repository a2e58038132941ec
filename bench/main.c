/* Times every feature at two sizes on every tier, and prints how time and memory grow. */
#include "bench.h"

#include <errno.h>
#include <getopt.h>
#include <libgen.h>
#include <stdalign.h>
#include <sys/stat.h>
#include <unistd.h>

enum { STATUS_DONE, STATUS_FAILED, STATUS_WRONG_USAGE };

static const Case *const lists[] = {file_cases,  model_cases,   scene_cases, edit_cases,  picture_cases,
                                    blend_cases, terrain_cases, crowd_cases, light_cases, demo_cases};

static const char *const targets[] = {"clusters", "0", "1", "2", "3"};

static void print_help(void) {
    (void)puts("Usage: tussock-bench [OPTION...] [CASE...]\n\n"
               "  --on TARGET,...   clusters, or draw lists on the tier 0, 1, 2 or 3 (all that there are)\n"
               "  --scale FACTOR    multiplies every case's size (1)\n"
               "  --size WxH        the image's size (1920x1080)\n"
               "  --frames N        how many are timed (120, or fewer if they are slow)\n"
               "  --full            draw every case with shadows, antialiasing and fades\n"
               "  --one-thread      give the library no other thread\n"
               "  --details         also print each frame's stages and counts\n"
               "  --pictures        save each case's last frame\n"
               "  --folder DIR      for the generated files, the pictures and the caches (bench-files)\n"
               "  --input FILE      a glTF file for edits or a crowd, or a heightmap for terrain\n"
               "  --clip NAME       of that crowd\n\n"
               "Each case runs at a tenth of its size, and then at that size:");
    for (size_t list = 0; list < LENGTH(lists); list++)
        for (const Case *trial = lists[list]; trial->name; trial++)
            (void)printf("  %-16s%10zu %s\n", trial->name, trial->size, trial->unit);
}

static bool complain(Text cause) {
    (void)fprintf(stderr, "tussock-bench: %s\n", cause.text);
    return false;
}

static bool is_case(const char *name) {
    for (size_t list = 0; list < LENGTH(lists); list++)
        for (const Case *trial = lists[list]; trial->name; trial++)
            if (strcmp(trial->name, name) == 0)
                return true;
    return false;
}

static bool is_listed(const char *list, const char *name) {
    return strstr(format(",%s,", list).text, format(",%s,", name).text) != NULL;
}

static bool are_targets(const char *list) {
    size_t length = 0;
    for (size_t i = 0; i < LENGTH(targets); i++)
        length += is_listed(list, targets[i]) ? strlen(targets[i]) + 1 : 0;
    return length == strlen(list) + 1;
}

/* A whole number from 1 to `most`, which `ending` follows. */
static bool read_count(char **text, char ending, unsigned long most, uint32_t *count) {
    unsigned long value = strtoul(*text, text, 10);
    *count = (uint32_t)value;
    return *(*text)++ == ending && value >= 1 && value <= most;
}

static bool read_option(int letter, char *value, Options *options) {
    options->is_full |= letter == 'l';
    options->has_one_thread |= letter == '1';
    options->has_details |= letter == 'd';
    options->has_pictures |= letter == 'p';
    options->folder = letter == 'f' ? value : options->folder;
    options->input = letter == 'i' ? value : options->input;
    options->clip = letter == 'c' ? value : options->clip;
    switch (letter) {
    case 'o':
        options->targets = value;
        return are_targets(value);
    case 's':
        options->scale = strtod(value, &value);
        return !*value && options->scale > 0 && options->scale <= 100;
    case 'z':
        return read_count(&value, 'x', TUSS_VIEW_SIZE_LIMIT, &options->width) &&
               read_count(&value, 0, TUSS_VIEW_SIZE_LIMIT, &options->height);
    case 'n':
        return read_count(&value, 0, 1000000, &options->frames);
    default:
        return true;
    }
}

static bool read_arguments(int count, char **arguments, Options *options, bool *wants_help) {
    static const struct option known[] = {{"on", 1, NULL, 'o'},
                                          {"scale", 1, NULL, 's'},
                                          {"size", 1, NULL, 'z'},
                                          {"frames", 1, NULL, 'n'},
                                          {"full", 0, NULL, 'l'},
                                          {"one-thread", 0, NULL, '1'},
                                          {"details", 0, NULL, 'd'},
                                          {"pictures", 0, NULL, 'p'},
                                          {"folder", 1, NULL, 'f'},
                                          {"input", 1, NULL, 'i'},
                                          {"clip", 1, NULL, 'c'},
                                          {"help", 0, NULL, 'h'},
                                          {0}};
    *options = (Options){.scale = 1, .width = 1920, .height = 1080, .folder = "bench-files"};
    for (int letter, index = 0; (letter = getopt_long(count, arguments, "h", known, &index)) != -1;) {
        *wants_help |= letter == 'h';
        if (letter == '?')
            return false;
        if (!read_option(letter, optarg, options))
            return complain(format("--%s '%s' is not understood; see --help", known[index].name, optarg));
    }
    for (int i = optind; i < count; i++)
        if (!is_case(arguments[i]))
            return complain(format("there is no case '%s'; --help lists them", arguments[i]));
    return true;
}

/* Each block starts with its size. */
static void *reallocate(void *user, void *memory, size_t size) {
    Bench *bench = user;
    const size_t header = alignof(max_align_t);
    size_t *block = memory ? (size_t *)((char *)memory - header) : NULL;
    size_t old_size = block ? *block : 0;
    if (size == 0)
        free(block);
    else if ((block = realloc(block, header + size)))
        *block = size;
    else
        return NULL;
    size_t bytes = atomic_fetch_add(&bench->host_bytes, size - old_size) + size - old_size;
    for (size_t most = bench->most_host_bytes;
         bytes > most && !atomic_compare_exchange_weak(&bench->most_host_bytes, &most, bytes);)
        continue;
    return size > 0 ? (char *)block + header : NULL;
}

static void print_message(void *user, tuss_log_level level, const char *message) {
    if (level != TUSS_LOG_NOTICE)
        (void)fprintf(stderr, "%s: %s\n", ((const Bench *)user)->name, message);
}

static void run_in_turn(void *user, tuss_job *job, void *context, size_t count) {
    (void)user;
    for (size_t index = 0; index < count; index++)
        job(context, index);
}

static bool run_size(Bench *bench, const Case *trial) {
    if (setjmp(bench->escape))
        return false;
    size_t host_bytes = bench->host_bytes;
    bench->most_host_bytes = host_bytes;
    bench->random = 1;
    trial->run(bench);
    if (!bench->scene)
        return true;
    note(bench, "host memory", "MB", (double)(bench->most_host_bytes - host_bytes) / 1e6);
    note(bench, "GPU memory", "MB", (double)tuss_device_get_memory(bench->device).total / 1e6);
    return true;
}

static Text show(double value) {
    int decimals = fabs(value) >= 100 || value == floor(value) ? 0 : fabs(value) >= 10 ? 1 : fabs(value) >= 1 ? 2 : 3;
    return isfinite(value) ? format("%.*f", decimals, value) : format("-");
}

static void print_figure(const Bench *bench, const Figure *figure) {
    double growth = figure->values[1] / figure->values[0];
    (void)printf("%-9s%-15s%-40s%11s%11s %-3s%7s\n", bench->target, bench->name, figure->name,
                 show(figure->values[0]).text, show(figure->values[1]).text, figure->unit,
                 isfinite(growth) ? format("%.1f", growth).text : "-");
}

static bool run_case(Bench *bench, const Case *trial) {
    bool is_done = true;
    bench->name = trial->name;
    bench->figure_count = 0;
    for (int turn = 0; turn < 2; turn++) {
        bench->is_large = turn == 1;
        bench->size = (size_t)fmax(round((double)trial->size * bench->options.scale * (turn == 1 ? 1 : 0.1)), 1);
        note(bench, trial->unit, "", (double)bench->size);
        is_done &= run_size(bench, trial);
        release_all(bench);
        close_stage(bench);
        is_done &= tuss_device_wait(bench->device) == TUSS_OK;
    }
    for (const Figure *figure = bench->figures; figure < bench->figures + bench->figure_count; figure++)
        print_figure(bench, figure);
    (void)putchar('\n');
    (void)fflush(stdout);
    return is_done;
}

static bool is_chosen(const Case *trial, char *const *names) {
    bool is_found = !*names;
    while (*names)
        is_found |= strcmp(*names++, trial->name) == 0;
    return is_found;
}

/* Returns false if the machine lacks the target. */
static bool open_target(Bench *bench, int target) {
    bench->name = bench->target = targets[target];
    bench->device_desc =
        (tuss_device_desc){bench->host, .forces_tier = target > 0, .tier = target > 0 ? target - 1 : 0};
    double start = now_ms();
    if (tuss_device_create(&bench->device_desc, &bench->device) != TUSS_OK)
        return false;
    bench->device_ms = now_ms() - start;
    const tuss_device_info *info = tuss_device_get_info(bench->device);
    if (target == 0 && !info->has_clusters) {
        (void)fprintf(stderr, "%s cannot draw clusters\n", info->name);
        tuss_device_destroy(bench->device);
        return false;
    }
    (void)printf("%s (%s), %s\n%-9s%-15s%-40s%11s%11s%11s\n", info->name, info->driver, info->api, "target", "case",
                 "figure", "small", "large", "growth");
    return true;
}

static bool run_targets(Bench *bench, char *const *names) {
    bool is_done = true;
    bool has_any = false;
    for (int target = 0; target < (int)LENGTH(targets); target++) {
        if (bench->options.targets && !is_listed(bench->options.targets, targets[target]))
            continue;
        if (!open_target(bench, target)) {
            is_done &= !bench->options.targets;
            continue;
        }
        for (size_t list = 0; list < LENGTH(lists); list++)
            for (const Case *trial = lists[list]; trial->name; trial++)
                is_done &= !is_chosen(trial, names) || run_case(bench, trial);
        tuss_device_destroy(bench->device);
        bench->is_repeat = target > 0;
        has_any = true;
    }
    return is_done && has_any;
}

/* The tool, and the drivers under it, keep their caches in the folder too. */
static bool open_folder(Bench *bench) {
    Text folder;
    if ((mkdir(bench->options.folder, 0777) != 0 && errno != EEXIST) || !realpath(bench->options.folder, folder.text))
        return complain(format("%s: %s", bench->options.folder, strerror(errno)));
    Text own = {""};
    bench->tool =
        format("%s/tussock", readlink("/proc/self/exe", own.text, sizeof own - 1) > 0 ? dirname(own.text) : ".");
    return setenv("XDG_CACHE_HOME", folder.text, 1) == 0 &&
           tuss_disk_cache_create(&(tuss_disk_cache_desc){bench->host}, &bench->cache) == TUSS_OK;
}

int main(int count, char **arguments) {
    static Bench bench = {.name = "tussock-bench"};
    bool wants_help = false;
    if (!read_arguments(count, arguments, &bench.options, &wants_help))
        return STATUS_WRONG_USAGE;
    if (wants_help) {
        print_help();
        return STATUS_DONE;
    }
    bench.host =
        (tuss_host){&bench, reallocate, print_message, .run_jobs = bench.options.has_one_thread ? run_in_turn : NULL};
    bool is_done = open_folder(&bench) && run_targets(&bench, arguments + optind);
    tuss_disk_cache_destroy(bench.cache);
    return is_done ? STATUS_DONE : STATUS_FAILED;
}
