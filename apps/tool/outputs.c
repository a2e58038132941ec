#include "tool/outputs.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <tussock/instruments.h>

const char *output_name(unsigned show) {
    static const char *const names[] = {"color", "depth", "normal",  "id",        "camera", "names",
                                        "lists", "map",   "culling", "survivors", "bounds"};
    if (show <= SHOW_BOUNDS)
        return names[show];
    return show - SHOW_BOUNDS < TUSS_COLORING_COUNT ? tuss_coloring_name(show - SHOW_BOUNDS) : NULL;
}

void outputs_add_file(Outputs *outputs, const char *pattern) {
    if (outputs->count < OUTPUT_LIMIT)
        outputs->files[outputs->count].pattern = pattern;
    outputs->count++;
}

void outputs_add_show(Outputs *outputs, unsigned show) {
    if (outputs->show_count < OUTPUT_LIMIT) {
        outputs->shows[outputs->show_count].show = show;
        outputs->shows[outputs->show_count].files_before = outputs->count;
    }
    outputs->show_count++;
}

/* If `text` starts with %d or %0Nd, returns the length of that and sets the least number of digits. Else returns 0. */
static size_t match_number(const char *text, int *digits) {
    *digits = 1;
    if (strncmp(text, "%d", 2) == 0)
        return 2;
    if (strncmp(text, "%0", 2) != 0 || !isdigit((unsigned char)text[2]) || text[3] != 'd')
        return 0;
    *digits = text[2] - '0';
    return 4;
}

/* Returns the length of the path, which was cut short if that is PATH_CAPACITY or more. */
static size_t expand(const char *pattern, Naming naming, char path[PATH_CAPACITY], Placeholders *found) {
    size_t length = 0;
    *found = (Placeholders){0};
    *path = '\0';
    while (*pattern && length < PATH_CAPACITY) {
        int digits;
        size_t matched = match_number(pattern, &digits);
        if (matched) {
            length += (size_t)snprintf(path + length, PATH_CAPACITY - length, "%0*u", digits, naming.number);
            pattern += matched;
            found->has_number = true;
        } else if (naming.camera && strncmp(pattern, "%s", 2) == 0) {
            length += (size_t)snprintf(path + length, PATH_CAPACITY - length, "%s", naming.camera);
            pattern += 2;
            found->has_camera = true;
        } else {
            length += (size_t)snprintf(path + length, PATH_CAPACITY - length, "%c", *pattern);
            pattern += strncmp(pattern, "%%", 2) == 0 ? 2 : 1;
        }
    }
    return length;
}

Placeholders output_placeholders(const Output *output) {
    char path[PATH_CAPACITY];
    Placeholders found;
    expand(output->pattern, (Naming){.camera = ""}, path, &found);
    return found;
}

bool output_path(Console *console, const Output *output, Naming naming, char path[PATH_CAPACITY]) {
    return expand(output->pattern, naming, path, &(Placeholders){0}) < PATH_CAPACITY ||
           console_fail(console, "-o '%.60s...': %s", output->pattern, strerror(ENAMETOOLONG));
}

bool has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    if (!dot || strlen(dot) != strlen(extension))
        return false;
    while (*dot && tolower((unsigned char)*dot) == *extension++)
        dot++;
    return !*dot;
}

/* With a --show for every file they pair in order. With fewer, each goes to the file after it, or else to the last. */
static bool pair(Console *console, Outputs *outputs) {
    for (size_t i = 0; i < outputs->show_count; i++) {
        size_t index = outputs->show_count >= outputs->count ? i : outputs->shows[i].files_before;
        Output *file = &outputs->files[index < outputs->count ? index : outputs->count - 1];
        if (file->has_show)
            return console_fail(console, "--show %s has no -o of its own", output_name(outputs->shows[i].show));
        file->show = outputs->shows[i].show;
        file->has_show = true;
    }
    return true;
}

static bool check_extension(Console *console, const Outputs *outputs, const Output *file) {
    bool is_label = has_extension(file->pattern, ".json");
    if (file->show > SHOW_LISTS)
        return has_extension(file->pattern, ".png") ||
               console_fail(console, "-o '%s': --show %s needs a name that ends in .png", file->pattern,
                            output_name(file->show));
    if (file->show >= SHOW_CAMERA)
        return is_label || console_fail(console, "-o '%s': --show %s needs a name that ends in .json", file->pattern,
                                        output_name(file->show));
    if (is_label)
        return console_fail(console, "-o '%s' needs --show camera or --show names", file->pattern);
    bool is_data = has_extension(file->pattern, ".npy");
    if (!is_data && !has_extension(file->pattern, ".png"))
        return console_fail(console, "-o '%s': expected a name that ends in .png or .npy", file->pattern);
    if (is_data && !file->has_show && outputs->count > 1)
        return console_fail(console, "-o '%s' needs a --show of its own", file->pattern);
    return true;
}

static bool check_name(Console *console, const Outputs *outputs, const Output *file, bool is_sequence) {
    if (!check_extension(console, outputs, file))
        return false;
    if (is_sequence && file->show != SHOW_NAMES && !output_placeholders(file).has_number)
        return console_fail(console, "-o '%s': a sequence needs %%d or %%04d in the name", file->pattern);
    for (const Output *other = outputs->files; other < file; other++)
        if (strcmp(other->pattern, file->pattern) == 0)
            return console_fail(console, "-o '%s' is given twice", file->pattern);
    return true;
}

bool outputs_settle(Console *console, Outputs *outputs, bool is_sequence) {
    if (outputs->count == 0)
        return console_fail(console, "render needs -o FILE");
    if (outputs->count > OUTPUT_LIMIT || outputs->show_count > OUTPUT_LIMIT)
        return console_fail(console, "-o and --show may be given up to %d times", OUTPUT_LIMIT);
    if (!pair(console, outputs))
        return false;
    for (size_t i = 0; i < outputs->count; i++)
        if (!check_name(console, outputs, &outputs->files[i], is_sequence))
            return false;
    return true;
}

uint32_t outputs_image_bits(const Outputs *outputs) {
    uint32_t bits = 0;
    for (size_t i = 0; i < outputs->count; i++)
        bits |= TUSS_OUTPUT_BIT(outputs->files[i].show);
    for (size_t i = 0; i < outputs->show_count && i < OUTPUT_LIMIT; i++)
        bits |= TUSS_OUTPUT_BIT(outputs->shows[i].show);
    return bits & (TUSS_OUTPUT_BIT(SHOW_CAMERA) - 1);
}

bool outputs_check_folders(Console *console, const Outputs *outputs, Naming naming) {
    for (size_t i = 0; i < outputs->count; i++) {
        char path[PATH_CAPACITY];
        if (!output_path(console, &outputs->files[i], naming, path))
            return false;
        int error = path_foresee_error(path);
        if (error)
            return console_fail(console, "cannot write %s: %s", path, strerror(error));
    }
    return true;
}
