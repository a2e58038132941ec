/* One frame's lists as JSON, an entry to a line, so that two dumps can be compared as text. There may be millions. */
#include "tool/instruments.h"

#include <math.h>

static const char *word_for(bool value) {
    return value ? "true" : "false";
}

/* JSON has no word for what is not finite, which a host's own transforms may be. */
static void print_number(FILE *stream, const char *before, double number) {
    if (isfinite(number))
        fprintf(stream, "%s%.12g", before, number);
    else
        fprintf(stream, "%snull", before);
}

static void dump_listed(FILE *stream, const tuss_lists *lists) {
    for (size_t i = 0; i < lists->listed_count; i++) {
        const tuss_listed *listed = &lists->listed[i];
        fprintf(stream, "%s\n  {\"pass\": %u, \"id\": %u, \"key\": %u, \"model\": %u", i ? "," : "", listed->pass,
                listed->id, listed->key, listed->model);
        print_number(stream, ", \"fade\": ", listed->fade);
        for (int axis = 0; axis < 3; axis++)
            print_number(stream, axis ? ", " : ", \"position\": [", listed->position[axis]);
        fputs("]}", stream);
    }
}

static void dump_commands(FILE *stream, const tuss_lists *lists) {
    for (size_t i = 0; i < lists->command_count; i++) {
        const tuss_command *command = &lists->commands[i];
        fprintf(
            stream,
            "%s\n  {\"pass\": %u, \"batch\": %u, \"model\": %u, \"part\": %u, \"level\": %u, \"mirrored\": %s, "
            "\"fading\": %s, \"index_count\": %u, \"instance_count\": %u, \"first_index\": %u, \"base_vertex\": %d, "
            "\"first_instance\": %u}",
            i ? "," : "", command->pass, command->batch, command->model, command->part, command->level,
            word_for(command->is_mirrored), word_for(command->is_fading), command->index_count, command->instance_count,
            command->first_index, command->base_vertex, command->first_instance);
    }
}

bool dump_lists(FILE *stream, bool is_first, uint32_t frame, const tuss_lists *lists) {
    fputs(is_first ? "{\"frames\": [\n" : ",\n", stream);
    fprintf(stream, "{\"frame\": %u, \"passes\": %u,\n \"visible\": [", frame, lists->passes);
    dump_listed(stream, lists);
    fputs("],\n \"commands\": [", stream);
    dump_commands(stream, lists);
    fputs("],\n \"items\": [", stream);
    for (size_t i = 0; i < lists->item_count; i++)
        fprintf(stream, "%s\n  {\"visible\": %u, \"batch\": %u}", i ? "," : "", lists->items[i].listed,
                lists->items[i].batch);
    fputs("],\n \"dispatches\": [", stream);
    for (size_t i = 0; i < lists->dispatch_count; i++) {
        const tuss_dispatch *dispatch = &lists->dispatches[i];
        fprintf(stream, "%s\n  {\"pass\": %u, \"name\": \"%s\", \"count\": %u, \"groups\": [%u, %u, %u]}", i ? "," : "",
                dispatch->pass, dispatch->name, dispatch->count, dispatch->groups[0], dispatch->groups[1],
                dispatch->groups[2]);
    }
    fputs(is_first ? "]}" : "]}\n]}\n", stream);
    return !ferror(stream);
}
