/* What the shader compilers made of the project's sources. */
#include "support/harness.h"

#include "record_list.h"

#include <glob.h>
#include <jansson.h>
#include <stdio.h>
#include <string.h>

typedef struct Field {
    const char *record, *name;
    size_t offset, size;
} Field;

#define DESCRIBE_FIELD(Name, field) {#Name, #field, offsetof(Name, field), sizeof(((Name *)NULL)->field)},
static const Field fields[] = {FOR_EACH_FIELD(DESCRIBE_FIELD)};

#define DESCRIBE_RECORD(Name) {#Name, "Holder_" #Name, 0, sizeof(Name)},
static const Field records[] = {FOR_EACH_RECORD(DESCRIBE_RECORD)};

static json_t *members_of(json_t *types, const char *name) {
    const char *key;
    json_t *type;
    json_object_foreach(types, key, type) {
        if (strcmp(json_string_value(json_object_get(type, "name")), name) == 0)
            return json_object_get(type, "members");
    }
    fail_here("the SPIR-V has no type %s", name);
}

/* The list's fields must also tile the record, since portable shaders unpack it word after word. */
static void check_record(json_t *types, Field record) {
    json_t *members = members_of(types, record.record);
    size_t count = 0;
    size_t end = 0;
    for (const Field *field = fields; field < fields + COUNT_OF(fields); field++) {
        if (strcmp(field->record, record.record) != 0)
            continue;
        set_context("%s.%s", field->record, field->name);
        json_t *member = json_array_get(members, count++);
        assert_non_null(member);
        assert_string_equal(json_string_value(json_object_get(member, "name")), field->name);
        assert_near(json_integer_value(json_object_get(member, "offset")), field->offset, 0);
        assert_near(field->offset, end, 0);
        end += field->size;
    }
    set_context("%s", record.record);
    json_t *array = json_array_get(members_of(types, record.name), 0);
    assert_near(json_integer_value(json_object_get(array, "array_stride")), record.size, 0);
    assert_near(json_array_size(members), count, 0);
    assert_near(end, record.size, 0);
    assert_near(record.size % 16, 0, 0);
}

static void records_have_one_layout_in_c_and_glsl(void **state) {
    (void)state;
    json_t *reflection = json_load_file(BUILD_FOLDER "/tests/unit/records.json", 0, NULL);
    assert_non_null(reflection);
    for (size_t i = 0; i < COUNT_OF(records); i++)
        check_record(json_object_get(reflection, "types"), records[i]);
    json_decref(reflection);
    assert_int_equal(sizeof(Instance), 32);
}

static size_t count_storage_buffers(const char *path) {
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    size_t count = 0;
    for (char line[1024]; fgets(line, sizeof line, file);)
        count += strncmp(line, "layout(", strlen("layout(")) == 0 && strstr(line, " buffer ");
    assert_int_equal(fclose(file), 0);
    return count;
}

/* Returns the sum over all shaders of the stage. */
static size_t check_stage(const char *pattern, double limit) {
    glob_t found;
    assert_int_equal(glob(pattern, 0, NULL, &found), 0);
    size_t total = 0;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        set_context("%s", found.gl_pathv[i]);
        size_t count = count_storage_buffers(found.gl_pathv[i]);
        assert_between(count, 0, limit);
        total += count;
    }
    globfree(&found);
    return total;
}

static void portable_shaders_fit_the_weakest_devices(void **state) {
    (void)state;
    check_stage(BUILD_FOLDER "/src/*/shader_*.essl.vert", 0);
    check_stage(BUILD_FOLDER "/src/*/shader_*.essl.frag", 0);
    assert_true(check_stage(BUILD_FOLDER "/src/*/shader_*.essl.comp", 4) > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        UNIT_TEST(records_have_one_layout_in_c_and_glsl),
        UNIT_TEST(portable_shaders_fit_the_weakest_devices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
