#include "io/world/rules.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { WORD_LIMIT = 48, PHRASE_CAPACITY = 512 };

typedef struct Phrase {
    char text[PHRASE_CAPACITY];
} Phrase;

/* The known word that is most like a wrong one, and a list of them all. */
typedef struct Guess {
    const char *wrong, *nearest;
    size_t distance;
    Phrase known;
} Guess;

#define APPEND(phrase, ...) \
    (void)snprintf((phrase)->text + strlen((phrase)->text), PHRASE_CAPACITY - strlen((phrase)->text), __VA_ARGS__)

/* Levenshtein's, in either case. */
static size_t edit_distance(const char *wrong, const char *known) {
    size_t length = MIN(strlen(known), WORD_LIMIT);
    size_t row[WORD_LIMIT + 1];
    for (size_t i = 0; i <= length; i++)
        row[i] = i;
    for (size_t done = 0; wrong[done] && done < 2 * WORD_LIMIT; done++) {
        size_t diagonal = row[0]++;
        for (size_t i = 1; i <= length; i++) {
            size_t replaced = diagonal + ((wrong[done] | 0x20) != (known[i - 1] | 0x20));
            diagonal = row[i];
            row[i] = MIN(replaced, MIN(row[i], row[i - 1]) + 1);
        }
    }
    return row[length];
}

static void consider(Guess *guess, const char *known) {
    APPEND(&guess->known, "%s%s", *guess->known.text ? ", " : "", known);
    size_t distance = edit_distance(guess->wrong, known);
    if (distance <= (strlen(known) + 2) / 3 && (!guess->nearest || distance < guess->distance)) {
        guess->nearest = known;
        guess->distance = distance;
    }
}

static void consider_members(Guess *guess, const Rule *members) {
    for (; members->kind != RULE_END; members++)
        if (members->kind == RULE_GROUP)
            consider_members(guess, members->inner);
        else
            consider(guess, members->key);
}

static tuss_result refuse_word(const JsonFile *file, Place place, const char *fault, const Guess *guess) {
    if (guess->nearest)
        return REFUSE(file, place, "%s; did you mean \"%s\"?", fault, guess->nearest);
    return REFUSE(file, place, "%s; expected one of: %s", fault, guess->known.text);
}

static Phrase describe_value(const json_t *value) {
    Phrase phrase = {""};
    if (json_is_real(value))
        APPEND(&phrase, "%.15g", json_real_value(value));
    else if (json_is_string(value))
        APPEND(&phrase, "\"%.100s\"", json_string_value(value));
    else if (json_is_array(value))
        APPEND(&phrase, "a list of %zu", json_array_size(value));
    else if (json_is_boolean(value))
        APPEND(&phrase, "%s", json_is_true(value) ? "true" : "false");
    else
        APPEND(&phrase, "%s", json_is_object(value) ? "an object" : "null");
    return phrase;
}

static void describe_rule(const Rule *rule, Phrase *phrase) {
    static const char *const kinds[] = {
        [RULE_SWITCH] = "true or false",  [RULE_NUMBER] = "a number", [RULE_WHOLE] = "a whole number",
        [RULE_TEXT] = "a text in quotes", [RULE_LIST] = "a list",     [RULE_OBJECT] = "an object"};
    APPEND(phrase, "%s", kinds[rule->kind]);
    if (rule->kind == RULE_NUMBER || rule->kind == RULE_WHOLE)
        APPEND(phrase, " from %.10g to %.10g", rule->least, rule->most);
    if (rule->kind == RULE_LIST && rule->least > 0)
        APPEND(phrase, " of %g%s", rule->least, rule->most == ANY_LENGTH ? " or more" : "");
    if (rule->kind == RULE_LIST && rule->most > rule->least && rule->most != ANY_LENGTH)
        APPEND(phrase, " %s %g", rule->least > 0 ? "to" : "of up to", rule->most);
    if (rule->otherwise) {
        APPEND(phrase, ", or ");
        describe_rule(rule->otherwise, phrase);
    }
}

/* Looks no deeper than the value itself. */
static bool fits(const Rule *rule, const json_t *value) {
    double amount = json_is_array(value) ? (double)json_array_size(value) : json_real_value(value);
    bool is_in_range = amount >= rule->least && amount <= rule->most;
    switch (rule->kind) {
    case RULE_SWITCH:
        return json_is_boolean(value);
    case RULE_NUMBER:
        return json_is_real(value) && is_in_range;
    case RULE_WHOLE:
        return json_is_real(value) && is_in_range && amount == floor(amount);
    case RULE_TEXT:
        return json_is_string(value);
    case RULE_LIST:
        return json_is_array(value) && is_in_range;
    default:
        return json_is_object(value);
    }
}

static const Rule *find_member(const Rule *members, const char *key) {
    for (; members->kind != RULE_END; members++) {
        const Rule *found = members->kind == RULE_GROUP ? find_member(members->inner, key) : members;
        if (found && strcmp(found->key, key) == 0)
            return found;
    }
    return NULL;
}

static tuss_result check_required(const JsonFile *file, const Rule *members, json_t *object) {
    for (; members->kind != RULE_END; members++)
        if (members->kind == RULE_GROUP)
            TRY(check_required(file, members->inner, object));
        else if (members->is_required && !has(object, members->key))
            return REFUSE(file, PLACE_OF(object), "lacks \"%s\": %s", members->key, members->help);
    return TUSS_OK;
}

static tuss_result check_choice(const JsonFile *file, const Rule *rule, const json_t *value, Place place) {
    for (const char *const *choice = rule->choices; *choice; choice++)
        if (strcmp(*choice, json_string_value(value)) == 0)
            return TUSS_OK;
    Guess guess = {.wrong = json_string_value(value)};
    for (const char *const *choice = rule->choices; *choice; choice++)
        consider(&guess, *choice);
    Phrase fault = {"is "};
    APPEND(&fault, "%.200s", describe_value(value).text);
    return refuse_word(file, place, fault.text, &guess);
}

static tuss_result check_value(const JsonFile *file, const Rule *wanted, json_t *value, Place place) {
    const Rule *rule = wanted;
    while (!fits(rule, value) && rule->otherwise)
        rule = rule->otherwise;
    if (!fits(rule, value)) {
        Phrase expected = {""};
        describe_rule(wanted, &expected);
        return REFUSE(file, place, "is %s, but must be %s", describe_value(value).text, expected.text);
    }
    if (rule->choices)
        return check_choice(file, rule, value, place);
    for (size_t i = 0; i < json_array_size(value); i++)
        TRY(check_value(file, rule->inner, json_array_get(value, i), ELEMENT_OF(value, i)));
    const char *key;
    json_t *member;
    json_object_foreach(value, key, member) {
        const Rule *member_rule = find_member(rule->inner, key);
        if (!member_rule) {
            Guess guess = {.wrong = key};
            consider_members(&guess, rule->inner);
            return refuse_word(file, MEMBER_OF(value, key), "is not a known key", &guess);
        }
        TRY(check_value(file, member_rule, member, MEMBER_OF(value, key)));
    }
    return rule->kind == RULE_OBJECT ? check_required(file, rule->inner, value) : TUSS_OK;
}

tuss_result rules_check(const JsonFile *file, const Rule *rule) {
    return check_value(file, rule, file->root, PLACE_OF(file->root));
}

tuss_result take_one_of(const JsonFile *file, json_t *object, const char *const *keys, const char **given) {
    for (*given = NULL; *keys; keys++) {
        if (!has(object, *keys))
            continue;
        if (*given)
            return REFUSE(file, MEMBER_OF(object, *keys), "cannot be given together with \"%s\"", *given);
        *given = *keys;
    }
    return TUSS_OK;
}

tuss_result check_needs(const JsonFile *file, json_t *object, const char *key, const char *needed) {
    if (has(object, key) && !has(object, needed))
        return REFUSE(file, MEMBER_OF(object, key), "needs \"%s\" beside it", needed);
    return TUSS_OK;
}

unsigned choice_of(const json_t *object, const char *key, const char *const *choices) {
    unsigned index = 0;
    while (strcmp(choices[index], text_of(object, key, choices[0])) != 0)
        index++;
    return index;
}

static size_t given_count(const json_t *member, size_t count) {
    return json_is_real(member) ? count : MIN(json_array_size(member), count);
}

static double number_at(const json_t *member, size_t index) {
    return json_real_value(json_is_real(member) ? member : json_array_get(member, index));
}

size_t numbers_of(const json_t *object, const char *key, size_t count, double *values) {
    const json_t *member = json_object_get(object, key);
    size_t given = given_count(member, count);
    for (size_t i = 0; i < given; i++)
        values[i] = number_at(member, i);
    return given;
}

size_t floats_of(const json_t *object, const char *key, size_t count, float *values) {
    const json_t *member = json_object_get(object, key);
    size_t given = given_count(member, count);
    for (size_t i = 0; i < given; i++)
        values[i] = (float)number_at(member, i);
    return given;
}
