/* docs/world.schema.json is what the reader's own tables say. */
#include "io/maps/support.h"
#include "io/world/section.h"

#include <stdlib.h>
#include <string.h>

#define FRESH_SCHEMA BUILD_FOLDER "/world.schema.json"

static json_t *schema_of(const Rule *rule);

static json_t *number(double value) {
    return value == floor(value) && fabs(value) < 1e15 ? json_integer((json_int_t)value) : json_real(value);
}

static void add_members(const Rule *members, json_t *properties, json_t *required) {
    for (; members->kind != RULE_END; members++) {
        if (members->kind == RULE_GROUP) {
            add_members(members->inner, properties, required);
            continue;
        }
        assert_non_null(members->help);
        assert_null(json_object_get(properties, members->key));
        json_object_set_new(properties, members->key, schema_of(members));
        if (members->is_required)
            json_array_append_new(required, json_string(members->key));
    }
}

static json_t *schema_of_object(const Rule *rule) {
    json_t *properties = json_object();
    json_t *required = json_array();
    add_members(rule->inner, properties, required);
    json_t *schema = json_pack("{sssb}", "type", "object", "additionalProperties", 0);
    if (json_array_size(required))
        json_object_set(schema, "required", required);
    json_decref(required);
    json_object_set_new(schema, "properties", properties);
    return schema;
}

static json_t *schema_of_kind(const Rule *rule) {
    switch (rule->kind) {
    case RULE_SWITCH:
        return json_pack("{ss}", "type", "boolean");
    case RULE_NUMBER:
    case RULE_WHOLE:
        return json_pack("{sssoso}", "type", rule->kind == RULE_WHOLE ? "integer" : "number", "minimum",
                         number(rule->least), "maximum", number(rule->most));
    case RULE_TEXT: {
        json_t *choices = rule->choices ? json_array() : NULL;
        for (const char *const *choice = rule->choices; choice && *choice; choice++)
            json_array_append_new(choices, json_string(*choice));
        return json_pack("{ssso*}", "type", "string", "enum", choices);
    }
    case RULE_LIST:
        return json_pack("{ssso*so*so}", "type", "array", "minItems", rule->least > 0 ? number(rule->least) : NULL,
                         "maxItems", rule->most < ANY_LENGTH ? number(rule->most) : NULL, "items",
                         schema_of(rule->inner));
    default:
        return schema_of_object(rule);
    }
}

static json_t *schema_of(const Rule *rule) {
    json_t *schema = json_pack("{ss*}", "description", rule->help);
    json_t *forms = json_array();
    for (const Rule *form = rule; form; form = form->otherwise)
        json_array_append_new(forms, schema_of_kind(form));
    if (rule->otherwise)
        json_object_set(schema, "anyOf", forms);
    else
        json_object_update(schema, json_array_get(forms, 0));
    json_decref(forms);
    return schema;
}

static void test_the_schema_is_current(void **state) {
    (void)state;
    Rule members[SECTION_COUNT + 2];
    Rule rule = world_rule(members);
    json_t *schema = json_pack("{ss}", "$schema", "http://json-schema.org/draft-07/schema#");
    json_object_update_new(schema, schema_of(&rule));
    assert_int_equal(json_dump_file(schema, FRESH_SCHEMA, JSON_INDENT(1) | JSON_REAL_PRECISION(12)), 0);
    json_t *published = json_load_file(DOCS_FOLDER "/world.schema.json", 0, NULL);
    bool is_current = json_equal(schema, published);
    json_decref(schema);
    json_decref(published);
    if (!is_current)
        fail_msg("the rules have changed; run: cp " FRESH_SCHEMA " " DOCS_FOLDER);
}

/* Whoever copies an example from the manual gets no complaint about its keys. */
static void test_the_manuals_examples_obey_the_rules(void **state) {
    (void)state;
    size_t size;
    char *page = (char *)read_file(DOCS_FOLDER "/worlds.md", &size);
    int examples = 0;
    for (char *at = strstr(page, "```json\n"); at; at = strstr(at, "```json\n"), examples++) {
        at += strlen("```json\n");
        write_file("example.json", at, (size_t)(strstr(at, "```") - at));
        Rule members[SECTION_COUNT + 2];
        Rule rule = world_rule(members);
        JsonFile file;
        if (json_file_open(&test_host, "example.json", &file) == TUSS_OK)
            rules_check(&file, &rule);
        json_file_close(&file);
        assert_string_equal(observed.first[TUSS_LOG_ERROR], "");
    }
    free(page);
    assert_true(examples > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {MAP_TEST(test_the_schema_is_current),
                                       MAP_TEST(test_the_manuals_examples_obey_the_rules)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
