#include "db/formats/io/json.h"

#include "common/base/c_locale.h"
#include "common/base/text.h"
#include "common/base/units.h"

#include <json-c/json.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#if JSON_C_VERSION_NUM < (16 << 8) /* Ubuntu 22.04 has 0.15, and Rocky Linux 8 has 0.13 */
#define json_tokener_get_parse_end(tokener) ((size_t)(tokener)->char_offset)
#define lh_table_head(table) ((table)->head)
#define lh_entry_next(entry) ((entry)->next)
#endif

enum { DEEPEST_NESTING = 64, LONGEST_VALUE_BYTES = 256 << 20, KEPT_MEMBERS = 32, KEPT_BYTES = 128 };

typedef struct {
    Json *key;
    size_t key_length, length; /* up to the colon, and up to the comma or brace */
    char text[KEPT_BYTES];
} Member;

/* A result mostly repeats the one before it: all of its keys, and many of its values. So that one
 * is kept with the text that it came from, and only what differs is parsed. */
typedef struct {
    Json *object;
    size_t count; /* of its members as they were written, which may be more than are kept */
    Member members[KEPT_MEMBERS];
} Result;

/* json-c parses each value. Only the punctuation of the three outermost levels is read here. */
typedef struct {
    Reader *reader;
    json_tokener *tokener;
    size_t position, start; /* in the text, and where the present result or value began */
    Result result;
    locale_t theirs;
} Stream;

/* json-c copies the thread's locale for every value, which takes a lock unless it is the C one. */
static Stream *stream_new(Reader *reader)
{
    Stream *stream = memory_new(1, sizeof *stream);
    stream->reader = reader;
    stream->tokener = json_tokener_new_ex(DEEPEST_NESTING);
    stream->theirs = uselocale(c_locale());
    return stream;
}

static void stream_free(Stream *stream)
{
    uselocale(stream->theirs);
    for (size_t i = 0; i < KEPT_MEMBERS; i++)
        json_object_put(stream->result.members[i].key);
    json_object_put(stream->result.object);
    json_tokener_free(stream->tokener);
    free(stream);
}

static void skip(Stream *stream, size_t length)
{
    input_skip(stream->reader->input, length);
    stream->position += length;
}

static bool opens_document(const char *line)
{
    line += strspn(line, " \t");
    return *line == '{' && strchr("\"/", line[1 + strspn(line + 1, " \t\n")]);
}

static const char *find_document(const char *text)
{
    text += text_starts_with(text, "[{");
    while (*text && !opens_document(text)) {
        text = strchrnul(text, '\n');
        text += *text == '\n';
    }
    return text;
}

bool json_head_has(const Head *head, const char *key)
{
    size_t length = strlen(key);
    for (const char *found = find_document(head->text); (found = strstr(found, key)); found++)
        if (found[-1] == '"' && found[length] == '"' &&
            found[length + 1 + strspn(found + length + 1, " \t\n")] == ':')
            return true;
    return false;
}

/* json-c allows comments, of both kinds. */
static void skip_comment(Stream *stream)
{
    Input *input = stream->reader->input;
    size_t length;
    const char *end = input_peek(input, 2, &length)[1] == '*' ? "*/" : "\n";
    skip(stream, length < 2 ? length : 2);
    while (!text_starts_with(input_peek(input, 2, &length), end) && length)
        skip(stream, 1);
    skip(stream, length ? strlen(end) : 0);
}

/* The next character that is not white space, which is left unread; '\0' at the end. */
static char peek(Stream *stream)
{
    for (;;) {
        size_t length, spaces = 0;
        const char *text = input_peek(stream->reader->input, 1, &length);
        while (text[spaces] == ' ' || text[spaces] == '\n' || text[spaces] == '\t')
            spaces++;
        skip(stream, spaces);
        if (text[spaces] == '/')
            skip_comment(stream);
        else if (spaces < length || !length)
            return text[spaces];
    }
}

static bool accept(Stream *stream, char wanted)
{
    if (peek(stream) != wanted)
        return false;
    skip(stream, 1);
    return true;
}

static bool fail_expecting(Stream *stream, const char *wanted)
{
    return peek(stream) ? reader_fail(stream->reader, "this is not valid JSON: %s expected", wanted)
                        : reader_fail_cut_off(stream->reader);
}

/* In place of what `value` holds. */
static bool parse_value(Stream *stream, Json **value)
{
    Reader *reader = stream->reader;
    json_object_put(*value);
    *value = NULL;
    enum json_tokener_error fault = json_tokener_continue;
    json_tokener_reset(stream->tokener);
    while (fault == json_tokener_continue) {
        size_t length;
        const char *text = input_peek(reader->input, 1, &length);
        if (!length)
            return reader_fail_cut_off(reader);
        if (stream->position - stream->start > LONGEST_VALUE_BYTES)
            return reader_fail(reader, "one result is longer than the limit of %d MiB",
                               LONGEST_VALUE_BYTES >> 20);
        *value = json_tokener_parse_ex(stream->tokener, text, (int)length);
        fault = json_tokener_get_error(stream->tokener);
        skip(stream, json_tokener_get_parse_end(stream->tokener));
    }
    if (fault == json_tokener_error_depth)
        return reader_fail(reader, "the JSON is nested deeper than the limit of %d levels",
                           DEEPEST_NESTING);
    return fault == json_tokener_success ||
           reader_fail(reader, "this is not valid JSON: %s", json_tokener_error_desc(fault));
}

static bool parse_key(Stream *stream, Json **key)
{
    return parse_value(stream, key) &&
           ((json_object_is_type(*key, json_type_string) && peek(stream) == ':') ||
            fail_expecting(stream, "a key and ':'"));
}

static void cut_result(Result *result, size_t count)
{
    while (result->count > count)
        json_object_object_del(result->object, json_text(result->members[--result->count].key));
}

/* The character after them must be the same too, or 12 would pass for 123. */
static bool starts_alike(const Member *member, const char *text, size_t length)
{
    return length < KEPT_BYTES && strncmp(member->text, text, length + 1) == 0;
}

/* Brings the result's member at `index` up to date, unless the result ends here. */
static bool renew_member(Stream *stream, size_t index)
{
    Result *result = &stream->result;
    Member *member = &result->members[index < KEPT_MEMBERS ? index : KEPT_MEMBERS - 1];
    size_t start = stream->position, length;
    const char *text = input_peek(stream->reader->input, KEPT_BYTES, &length);
    bool is_known = index < result->count;
    if (is_known && starts_alike(member, text, member->length)) {
        skip(stream, member->length);
        return true;
    }
    bool has_same_key = is_known && starts_alike(member, text, member->key_length);
    memcpy(member->text, text, length < KEPT_BYTES ? length + 1 : KEPT_BYTES);
    if (has_same_key) {
        skip(stream, member->key_length);
    } else {
        cut_result(result, index);
        if (peek(stream) == '}')
            return true;
        if (!parse_key(stream, &member->key))
            return false;
        member->key_length = stream->position - start;
        result->count++;
    }
    Json *value = NULL;
    bool ok = accept(stream, ':') && parse_value(stream, &value);
    json_object_object_add(result->object, json_text(member->key), value);
    member->length = stream->position - start;
    return ok;
}

/* One with the same key twice is no help with the next. */
static bool is_reusable(const Result *result)
{
    return result->count && result->count <= KEPT_MEMBERS &&
           result->count == (size_t)json_object_object_length(result->object);
}

static bool parse_result(Stream *stream)
{
    Result *result = &stream->result;
    stream->start = stream->position;
    if (!accept(stream, '{')) {
        result->count = 0;
        return parse_value(stream, &result->object);
    }
    if (!is_reusable(result)) {
        json_object_put(result->object);
        result->object = json_object_new_object();
        result->count = 0;
    }
    size_t count = 0;
    do {
        if (!renew_member(stream, count++))
            return false;
    } while (accept(stream, ','));
    cut_result(result, count);
    return accept(stream, '}') || fail_expecting(stream, "',' or '}'");
}

static bool read_list(Stream *stream, const JsonLayout *layout, void *state)
{
    if (!accept(stream, '['))
        return fail_expecting(stream, "a list of results");
    while (!accept(stream, ']')) {
        bool ok = parse_result(stream) && layout->read_result(state, stream->result.object);
        if (!ok || (!accept(stream, ',') && peek(stream) != ']'))
            return fail_expecting(stream, "',' or ']'");
    }
    return true;
}

static bool read_member(Stream *stream, const JsonLayout *layout, void *state)
{
    Json *key = NULL, *value = NULL;
    stream->start = stream->position;
    bool ok = parse_key(stream, &key) && accept(stream, ':');
    if (ok && text_equal(json_text(key), layout->list))
        ok = read_list(stream, layout, state);
    else if (ok && (ok = parse_value(stream, &value)) && layout->read_other)
        layout->read_other(state, json_text(key), value);
    json_object_put(key);
    json_object_put(value);
    return ok;
}

/* A log may go on after the results, but more results must not be lost in it. */
static bool check_rest(Reader *reader)
{
    for (const char *line; (line = input_line(reader->input));)
        if (opens_document(line))
            return reader_fail(reader, "a second JSON document starts here: put each in a file of "
                                       "its own, and name their folder");
    return !reader->error->code;
}

bool json_read(Reader *reader, const JsonLayout *layout, void *state)
{
    Stream *stream = stream_new(reader);
    input_skip(reader->input, (size_t)(find_document(reader->head->text) - reader->head->text));
    bool ok = accept(stream, '{');
    while (ok && !accept(stream, '}'))
        ok = read_member(stream, layout, state) &&
             (accept(stream, ',') || peek(stream) == '}' || fail_expecting(stream, "',' or '}'"));
    stream_free(stream);
    return ok && check_rest(reader);
}

bool json_read_objects(Reader *reader, bool (*read_result)(void *state, Json *result), void *state)
{
    Stream *stream = stream_new(reader);
    const char *text = reader->head->text, *start = find_document(text);
    bool is_list = text[strspn(text, " \t\n")] == '[' &&
                   strchr(" \t\n{", text[strspn(text, " \t\n") + 1]),
         ok = true;
    input_skip(reader->input, (size_t)(start - text));
    while (ok && peek(stream) == '{') {
        ok = parse_result(stream) && read_result(state, stream->result.object);
        accept(stream, ',');
    }
    ok = ok && (!is_list || accept(stream, ']') || fail_expecting(stream, "']'"));
    stream_free(stream);
    return ok && check_rest(reader);
}

Json *json_get(Json *object, const char *key)
{
    Json *value = NULL;
    json_object_object_get_ex(object, key, &value);
    return value;
}

const char *json_text(Json *value)
{
    json_type type = json_object_get_type(value);
    return type == json_type_array || type == json_type_object ? NULL
                                                               : json_object_get_string(value);
}

bool json_is_number(Json *value)
{
    json_type type = json_object_get_type(value);
    return type == json_type_double || type == json_type_int;
}

double json_number(Json *value)
{
    if (json_is_number(value))
        return json_object_get_double(value);
    double number;
    return json_text(value) && parse_number(json_text(value), &number) ? number : NAN;
}

bool json_is_true(Json *value)
{
    return (json_text(value) && strcasecmp(json_text(value), "true") == 0) ||
           json_number(value) == 1;
}

JsonWalk json_walk(Json *container)
{
    if (json_object_is_type(container, json_type_object))
        return (JsonWalk){.entry = lh_table_head(json_object_get_object(container))};
    return (JsonWalk){.array = json_object_is_type(container, json_type_array) ? container : NULL};
}

bool json_next(JsonWalk *walk)
{
    if (walk->entry) {
        walk->key = lh_entry_k(walk->entry);
        walk->value = lh_entry_v(walk->entry);
        walk->entry = lh_entry_next(walk->entry);
        return true;
    }
    if (!walk->array || walk->index == json_object_array_length(walk->array))
        return false;
    walk->value = json_object_array_get_idx(walk->array, walk->index++);
    return true;
}

Summary json_summary(Json *object, double count)
{
    return (Summary){json_number(json_get(object, "median")), json_number(json_get(object, "mean")),
                     json_number(json_get(object, "stddev")), 0, summary_count(count)};
}

bool json_read_axes(Reader *reader, Case *c, Json *object)
{
    for (JsonWalk each = json_walk(object); json_next(&each) && each.key;) {
        if (c->axes.count == MOST_AXES)
            return reader_fail(reader, "%s has more axes than the limit of %d", c->name, MOST_AXES);
        const char *text = json_text(each.value);
        axes_add(reader->run->arena, &c->axes, each.key,
                 text ? text : json_object_to_json_string_ext(each.value, JSON_C_TO_STRING_PLAIN));
    }
    return true;
}
