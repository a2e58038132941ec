/* Tables that say what a JSON file may hold. A file is checked against them once, so that its readers then take values
 * with no checks of type or range. docs/world.schema.json is derived from the same tables. */
#ifndef IO_WORLD_RULES_H
#define IO_WORLD_RULES_H

#include "io/world/json_file.h"

#include <tussock/scene.h>

typedef enum RuleKind {
    RULE_END, /* of a table of members */
    RULE_SWITCH,
    RULE_NUMBER,
    RULE_WHOLE,
    RULE_TEXT,
    RULE_LIST,
    RULE_OBJECT,
    RULE_GROUP /* among members: stands for all of its own */
} RuleKind;

typedef struct Rule {
    const char *key;
    const char *help; /* the schema's description */
    RuleKind kind;
    bool is_required;
    double least, most;           /* of a number, or of a list's length */
    const char *const *choices;   /* if a text must be one of them; NULL ends them */
    const struct Rule *inner;     /* a list's elements, or the table of an object's members */
    const struct Rule *otherwise; /* for a value of another kind */
} Rule;

/* These follow the key and the help in a member's initialiser. */
#define SWITCH .kind = RULE_SWITCH
#define NUMBER(from, to) .kind = RULE_NUMBER, .least = (from), .most = (to)
#define WHOLE(from, to) .kind = RULE_WHOLE, .least = (from), .most = (to)
#define TEXT .kind = RULE_TEXT
#define CHOICE(words) .kind = RULE_TEXT, .choices = (words)
#define LIST(from, to, ...) .kind = RULE_LIST, .least = (from), .most = (to), .inner = (&(const Rule){__VA_ARGS__})
#define NUMBERS(count, from, to) LIST(count, count, NUMBER(from, to))
#define OBJECT(members) .kind = RULE_OBJECT, .inner = (members)
#define GROUP(members) .kind = RULE_GROUP, .inner = (members)
#define OR(...) .otherwise = (&(const Rule){__VA_ARGS__})
#define REQUIRED .is_required = true

#define ANY_LENGTH 1e9
#define LARGE 1e12
#define SMALL 1e-9
#define COORDINATE NUMBER(-TUSS_WORLD_LIMIT, TUSS_WORLD_LIMIT)
#define RADIANS_A_DEGREE (3.14159265358979323846 / 180)

tuss_result rules_check(const JsonFile *file, const Rule *rule);

/* Refuses an object with more than one of the keys, which NULL ends. `given` is the one that it has, or NULL. */
tuss_result take_one_of(const JsonFile *file, json_t *object, const char *const *keys, const char **given);

/* Refuses an object that has `key` and lacks `needed`. */
tuss_result check_needs(const JsonFile *file, json_t *object, const char *key, const char *needed);

/* Members of a checked object, which may be NULL. */

static inline bool has(const json_t *object, const char *key) {
    return json_object_get(object, key) != NULL;
}

static inline bool switch_of(const json_t *object, const char *key) {
    return json_is_true(json_object_get(object, key));
}

static inline double number_of(const json_t *object, const char *key, double fallback) {
    const json_t *member = json_object_get(object, key);
    return member ? json_real_value(member) : fallback;
}

static inline const char *text_of(const json_t *object, const char *key, const char *fallback) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : fallback;
}

/* An index into `choices`; the first is the default. */
unsigned choice_of(const json_t *object, const char *key, const char *const *choices);

/* Copy a list, or one number `count` times. What the member does not give is left as it was. They return how many it
 * gives. */
size_t numbers_of(const json_t *object, const char *key, size_t count, double *values);
size_t floats_of(const json_t *object, const char *key, size_t count, float *values);

#endif
