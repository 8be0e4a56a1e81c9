#include "common/output/json_writer.h"

#include "common/base/units.h"

#include <math.h>

JsonWriter json_to_file(Arena *arena, FILE *out)
{
    return (JsonWriter){text_new(arena), .out = out};
}

JsonWriter json_to_text(Arena *arena)
{
    return (JsonWriter){text_new(arena), .is_compact = true};
}

static void flush(JsonWriter *writer)
{
    if (writer->out) {
        fputs(writer->text.bytes, writer->out);
        text_clear(&writer->text);
    }
}

/* Starts a member, or with a NULL key an element. */
static void start(JsonWriter *writer, const char *key)
{
    if (writer->needs_comma)
        text_add(&writer->text, writer->is_compact ? "," : ", ");
    writer->needs_comma = true;
    if (key) {
        text_add_json(&writer->text, key);
        text_add(&writer->text, writer->is_compact ? ":" : ": ");
    }
}

void json_new_line(JsonWriter *writer, int indent)
{
    text_printf(&writer->text, "%s\n%*s", writer->needs_comma ? "," : "", indent, "");
    writer->needs_comma = false;
    flush(writer);
}

void json_finish(JsonWriter *writer)
{
    text_add(&writer->text, "\n");
    flush(writer);
}

static void put_raw(JsonWriter *writer, const char *key, const char *json)
{
    start(writer, key);
    text_add(&writer->text, json);
}

void json_open(JsonWriter *writer, const char *key, const char *bracket)
{
    put_raw(writer, key, bracket);
    writer->needs_comma = false;
}

void json_close(JsonWriter *writer, const char *bracket)
{
    text_add(&writer->text, bracket);
    writer->needs_comma = true;
}

void json_put_text(JsonWriter *writer, const char *key, const char *text)
{
    start(writer, key);
    if (text)
        text_add_json(&writer->text, text);
    else
        text_add(&writer->text, "null");
}

void json_put_number(JsonWriter *writer, const char *key, double number)
{
    put_raw(writer, key, isfinite(number) ? format_exact(number).text : "null");
}

void json_put_bool(JsonWriter *writer, const char *key, bool value)
{
    put_raw(writer, key, value ? "true" : "false");
}

void json_put_range(JsonWriter *writer, const char *key, double low, double high)
{
    if (isnan(low)) {
        json_put_text(writer, key, NULL);
        return;
    }
    json_open(writer, key, "[");
    json_put_number(writer, NULL, low);
    json_put_number(writer, NULL, high);
    json_close(writer, "]");
}

void json_put_words(JsonWriter *writer, const char *key, const Words *words)
{
    json_open(writer, key, "[");
    LIST_EACH (word, words)
        json_put_text(writer, NULL, *word);
    json_close(writer, "]");
}

void json_put_properties(JsonWriter *writer, const char *key, const Properties *properties)
{
    json_open(writer, key, "{");
    LIST_EACH (property, properties)
        json_put_text(writer, property->key, property->value);
    json_close(writer, "}");
}

void json_put_digits(JsonWriter *writer, const char *key, const char *format, ...)
{
    start(writer, key);
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&writer->text, format, arguments);
    va_end(arguments);
}
