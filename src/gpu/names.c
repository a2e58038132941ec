/* Debug names for objects and for groups of commands, as a frame debugger shows them. */
#include "gpu/backend.h"

#include <stdio.h>
#include <string.h>

static const char *after_last(const char *text, const char *end, const char *mark) {
    for (const char *found; (found = strstr(text, mark)) && found < end;)
        text = found + strlen(mark);
    return text;
}

/* GPU_PLACE gives a source file's path, a line break, and arguments of which the last is where the object is kept. */
GpuName gpu_spell_name(const char *name) {
    GpuName spelled;
    const char *arguments = strchr(name, '\n');
    if (!arguments) {
        (void)snprintf(spelled.text, sizeof spelled.text, "%s", name);
        return spelled;
    }
    const char *file = after_last(name, arguments, "src/");
    const char *place = after_last(arguments + 1, arguments + strlen(arguments), ", ");
    (void)snprintf(spelled.text, sizeof spelled.text, "%.*s: %s", (int)(arguments - strlen(".c") - file), file,
                   place + (*place == '&'));
    return spelled;
}

void gpu_group_begin(tuss_device *device, const char *name) {
    if (!device->has_names)
        return;
    device->backend->group_begin(device, gpu_spell_name(name));
    device->open_groups++;
}

void gpu_group_end(tuss_device *device) {
    if (device->open_groups == 0)
        return;
    device->backend->group_end(device);
    device->open_groups--;
}

void gpu_group_begin_pass(tuss_device *device, const GpuPass *pass) {
    const GpuTexture *first = pass->colors[0] ? pass->colors[0] : pass->depth;
    if (!device->has_names)
        return;
    GpuName name = {"rasterise"};
    if (first)
        (void)snprintf(name.text, sizeof name.text, "draw into %.64s",
                       first->name ? gpu_spell_name(first->name).text : "the host's image");
    gpu_group_begin(device, name.text);
}
