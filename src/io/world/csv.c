#include "io/world/csv.h"

#include "base/text.h"
#include "io/files.h"

#include <math.h>
#include <string.h>

#define SEPARATORS ",;\t"
#define DIGITS "0123456789"

enum { FILE_LIMIT_GIB = 1 };

static char *put_utf8(char *to, uint32_t code) {
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *to++ = (char)(more > 0 ? (0xff80u >> more & 0xff) | code >> 6 * more : code);
    while (more-- > 0)
        *to++ = (char)(0x80 | (code >> 6 * more & 63));
    return to;
}

static bool is_utf8(Bytes bytes) {
    for (size_t at = 0, length; at < bytes.size; at += length)
        if (!(length = utf8_length(bytes.data + at, bytes.size - at)))
            return false;
    return true;
}

static char *from_windows_1252(Bytes bytes, char *to) {
    static const uint16_t apart_from_latin_1[32] = {0x20ac, 0x81,   0x201a, 0x192,  0x201e, 0x2026, 0x2020, 0x2021,
                                                    0x2c6,  0x2030, 0x160,  0x2039, 0x152,  0x8d,   0x17d,  0x8f,
                                                    0x90,   0x2018, 0x2019, 0x201c, 0x201d, 0x2022, 0x2013, 0x2014,
                                                    0x2dc,  0x2122, 0x161,  0x203a, 0x153,  0x9d,   0x17e,  0x178};
    for (size_t i = 0; i < bytes.size; i++)
        to = put_utf8(to, bytes.data[i] >> 5 == 4 ? apart_from_latin_1[bytes.data[i] & 31] : bytes.data[i]);
    return to;
}

/* It starts with its byte-order mark. */
static char *from_utf16(Bytes bytes, char *to) {
    size_t high = bytes.data[0] == 0xff;
    uint32_t pending = 0;
    for (size_t i = 2; i + 1 < bytes.size; i += 2) {
        uint32_t unit = (uint32_t)bytes.data[i + high] << 8 | bytes.data[i + 1 - high];
        if (unit >> 10 == 0x36)
            pending = unit & 0x3ff;
        else
            to = put_utf8(to, unit >> 10 == 0x37 ? 0x10000 + (pending << 10 | (unit & 0x3ff)) : unit);
    }
    return to;
}

static tuss_result decode(Csv *csv, Bytes bytes) {
    if (bytes.size > (uint64_t)FILE_LIMIT_GIB << 30)
        return FAIL(csv->host, TUSS_ERROR_LIMIT, "%s: its %zu bytes are past the limit of %d GiB", csv->path,
                    bytes.size, FILE_LIMIT_GIB);
    if (bytes_start_with(bytes, "PK\3\4") || bytes_start_with(bytes, "\xd0\xcf\x11\xe0"))
        return FAIL(csv->host, TUSS_ERROR_FORMAT, "%s: it is a workbook; save its sheet as CSV", csv->path);
    if (bytes_start_with(bytes, "\xef\xbb\xbf"))
        bytes = (Bytes){bytes.data + 3, bytes.size - 3};
    bool is_utf16 = bytes_start_with(bytes, "\xff\xfe") || bytes_start_with(bytes, "\xfe\xff");
    bool is_ready = !is_utf16 && is_utf8(bytes);
    if (!(csv->text = host_allocate(csv->host, bytes.size + 1, is_ready ? 1 : 3)))
        return TUSS_ERROR_HOST_MEMORY;
    char *end = csv->text + bytes.size;
    if (!is_ready)
        end = is_utf16 ? from_utf16(bytes, csv->text) : from_windows_1252(bytes, csv->text);
    else if (bytes.size > 0)
        memcpy(csv->text, bytes.data, bytes.size);
    *end = 0;
    if (csv->text + strlen(csv->text) < end)
        return FAIL(csv->host, TUSS_ERROR_FORMAT, "%s: it is not text, or is UTF-16 with no byte-order mark",
                    csv->path);
    return TUSS_OK;
}

/* Excel may name it in a line of its own. */
static void take_named_separator(Csv *csv) {
    char *named = csv->next + (*csv->next == '"');
    csv->is_separator_named = starts_with_any_case(named, "sep=") && named[4];
    if (!csv->is_separator_named)
        return;
    csv->separator = named[4];
    csv->next += strcspn(csv->next, "\r\n");
}

/* The commonest in the next line. */
static void find_separator(Csv *csv) {
    size_t counts[sizeof SEPARATORS] = {0};
    bool is_quoted = false;
    for (const char *at = csv->next; *at && (is_quoted || !strchr("\r\n", *at)); at++) {
        is_quoted ^= *at == '"';
        if (!is_quoted && strchr(SEPARATORS, *at))
            counts[strchr(SEPARATORS, *at) - SEPARATORS]++;
    }
    size_t best = 0;
    for (size_t i = 1; i < strlen(SEPARATORS); i++)
        best = counts[i] >= MAX(counts[best], 1) ? i : best;
    csv->separator = SEPARATORS[best];
}

tuss_result csv_open(const tuss_host *host, const char *path, Csv *csv) {
    *csv = (Csv){host, path, .next_line = 1};
    Contents contents;
    TRY(file_load_or_fail(host, path, &contents));
    tuss_result result = decode(csv, (Bytes){contents.data, contents.size});
    contents_free(host, &contents);
    TRY(result);
    csv->next = csv->text;
    take_named_separator(csv);
    return TUSS_OK;
}

void csv_close(Csv *csv) {
    host_free(csv->host, csv->text);
    ARRAY_FREE(csv->host, csv->cells);
}

static bool is_space(const Csv *csv, char letter) {
    return letter == ' ' || (letter == '\t' && csv->separator != '\t');
}

/* Copies what is between two quotes to `to`, and returns its end; NULL if there is no second one. */
static char *unquote(Csv *csv, char *to) {
    for (csv->next++; csv->next[0] != '"' || csv->next[1] == '"'; csv->next++) {
        if (!*csv->next)
            return NULL;
        csv->next_line += csv->next[0] == '\n' || (csv->next[0] == '\r' && csv->next[1] != '\n');
        csv->next += *csv->next == '"';
        *to++ = *csv->next;
    }
    csv->next++;
    return to;
}

/* `ending` gets the letter after the cell. */
static tuss_result read_cell(Csv *csv, char *ending) {
    while (is_space(csv, *csv->next))
        csv->next++;
    char *cell = csv->next;
    char *end = *cell == '"' ? unquote(csv, cell) : cell;
    if (!end)
        return CSV_REFUSE(csv, "cell %zu opens a quote that never closes", csv->cells.count + 1);
    while (*csv->next && *csv->next != csv->separator && *csv->next != '\r' && *csv->next != '\n')
        *end++ = *csv->next++;
    *ending = *csv->next;
    csv->next += (*ending != 0) + (*ending == '\r' && csv->next[1] == '\n');
    while (end > cell && is_space(csv, end[-1]))
        end--;
    *end = 0;
    return ARRAY_PUSH(csv->host, csv->cells, cell + strspn(cell, " "));
}

static tuss_result read_row(Csv *csv, bool may_be_titles) {
    while (*csv->next) {
        bool is_blank = true;
        csv->cells.count = 0;
        csv->line = csv->next_line++;
        if (may_be_titles && !csv->is_separator_named)
            find_separator(csv);
        for (char ending = csv->separator; ending == csv->separator;) {
            TRY(read_cell(csv, &ending));
            is_blank &= !*csv->cells.data[csv->cells.count - 1];
        }
        if (!is_blank)
            return TUSS_OK;
    }
    csv->cells.count = 0;
    return TUSS_OK;
}

tuss_result csv_read_titles(Csv *csv) {
    return read_row(csv, true);
}

tuss_result csv_read_row(Csv *csv) {
    return read_row(csv, false);
}

static bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

/* The last point or comma, unless the same one comes before it too. */
static const char *find_decimal_mark(const char *cell) {
    const char *mark = NULL;
    for (const char *at = cell; *at; at++)
        mark = *at == '.' || *at == ',' ? at : mark;
    return mark && strchr(cell, *mark) == mark ? mark : NULL;
}

/* The length of a mark between groups of three digits, or 0. */
static size_t group_mark_length(const char *at) {
    static const char *const marks[] = {",", ".", " ", "'", "\u00a0", "\u202f", "\u2019"};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (strncmp(at, marks[i], strlen(marks[i])) == 0 && strspn(at + strlen(marks[i]), DIGITS) == 3)
            return strlen(marks[i]);
    return 0;
}

static const char *read_exponent(const char *at, int *exponent) {
    const char *digit = at + 1 + (at[1] == '-' || at[1] == '+');
    int value = 0;
    if (!is_digit(*digit))
        return at;
    for (; is_digit(*digit) && value < 1000; digit++)
        value = 10 * value + *digit - '0';
    *exponent += at[1] == '-' ? -value : value;
    return digit;
}

static const char *skip_sign(const char *cell) {
    return cell + (strncmp(cell, "\u2212", 3) == 0 ? 3 : *cell == '-' || *cell == '+');
}

CsvMarks csv_find_marks(const char *cell) {
    if (!strpbrk(cell, ".,") || !csv_number(cell, false, &(double){0}))
        return (CsvMarks){0};
    const char *mark = find_decimal_mark(cell);
    if (!mark)
        return (CsvMarks){.decimal = strchr(cell, '.') ? CSV_COMMA : CSV_POINT};
    const char *digits = skip_sign(cell);
    size_t lead = strspn(digits, DIGITS);
    bool may_group =
        digits + lead == mark && lead >= 1 && lead <= 3 && *digits != '0' && strspn(mark + 1, DIGITS) == 3 && !mark[4];
    unsigned kind = *mark == '.' ? CSV_POINT : CSV_COMMA;
    return may_group ? (CsvMarks){.doubtful = kind} : (CsvMarks){.decimal = kind};
}

bool csv_number(const char *cell, bool is_whole, double *value) {
    const char *mark = is_whole ? NULL : find_decimal_mark(cell);
    const char *at = skip_sign(cell);
    bool minus = at > cell && *cell != '+';
    double digits = 0;
    int exponent = 0;
    bool has_digits = false;
    for (size_t step = 1; step > 0; at += step) {
        bool is_fraction = mark && at > mark;
        step = is_digit(*at) || at == mark ? 1 : has_digits && !is_fraction ? group_mark_length(at) : 0;
        if (is_digit(*at)) {
            digits = 10 * digits + (*at - '0');
            exponent -= is_fraction && exponent > -1000;
            has_digits = true;
        }
    }
    if (*at == 'e' || *at == 'E')
        at = read_exponent(at, &exponent);
    *value = (minus ? -1 : 1) * (exponent < 0 ? digits / pow(10, -exponent) : digits * pow(10, exponent));
    return has_digits && (!*at || strcmp(at, "\u00b0") == 0) && isfinite(*value);
}
