#include "base/names.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LIST_CAPACITY = 1792, LONGEST_NAME = 80 };

static const char *name_at(Names names, size_t index) {
    const char *name;
    memcpy((void *)&name, (const char *)names.first + index * names.stride, sizeof name);
    return name ? name : "";
}

/* Those without a name are listed by their numbers. */
static void list_names(Names names, char list[LIST_CAPACITY]) {
    size_t length = 0;
    for (size_t i = 0; i < names.count; i++) {
        const char *comma = i > 0 ? ", " : "";
        size_t room = LIST_CAPACITY - length;
        if (room < 2 * (size_t)LONGEST_NAME) {
            (void)snprintf(list + length, room, ", and %zu more", names.count - i);
            return;
        }
        length += (size_t)(*name_at(names, i)
                               ? snprintf(list + length, room, "%s%.*s", comma, LONGEST_NAME, name_at(names, i))
                               : snprintf(list + length, room, "%s%zu", comma, i));
    }
}

void names_refuse(const tuss_host *host, Names names, const char *owner, const char *wanted) {
    char list[LIST_CAPACITY] = "none";
    list_names(names, list);
    host_log(host, TUSS_LOG_ERROR, "%s has no %s \"%.*s\"; its %ss are %s", owner, names.kind, LONGEST_NAME, wanted,
             names.kind, list);
}

tuss_result names_find(const tuss_host *host, Names names, const char *owner, const char *wanted, uint32_t *index) {
    size_t found = 0;
    while (found < names.count && strcmp(name_at(names, found), wanted) != 0)
        found++;
    if (found == names.count && *wanted && !wanted[strspn(wanted, "0123456789")])
        found = strtoul(wanted, NULL, 10);
    if (found < names.count) {
        *index = (uint32_t)found;
        return TUSS_OK;
    }
    names_refuse(host, names, owner, wanted);
    return TUSS_ERROR_ARGUMENT;
}
