#include "common/base/text.h"

#include "common/base/c_locale.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

enum { INVALID = -1 };

static void reserve(Text *text, size_t more)
{
    if (text->length + more < text->capacity)
        return;
    text->capacity = 2 * (text->length + more) + 1;
    text->bytes = memcpy(arena_array(text->arena, text->capacity, 1), text->bytes, text->length);
}

Text text_new(Arena *arena)
{
    return (Text){.arena = arena, .bytes = arena_array(arena, 32, 1), .capacity = 32};
}

void text_clear(Text *text)
{
    text->length = 0;
    text->bytes[0] = '\0';
}

void text_add_slice(Text *text, const char *more, size_t length)
{
    reserve(text, length);
    memcpy(text->bytes + text->length, more, length);
    text->length += length;
    text->bytes[text->length] = '\0';
}

void text_add(Text *text, const char *more)
{
    text_add_slice(text, more, strlen(more));
}

void text_vprintf(Text *text, const char *format, va_list arguments)
{
    for (;;) {
        size_t room = text->capacity - text->length;
        va_list copy;
        va_copy(copy, arguments);
        int written = c_vsnprintf(text->bytes + text->length, room, format, copy);
        va_end(copy);
        size_t length = written > 0 ? (size_t)written : 0;
        if (length < room) {
            text->length += length;
            return;
        }
        reserve(text, length);
    }
}

void text_printf(Text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(text, format, arguments);
    va_end(arguments);
}

void text_separate(Text *text, const char *separator)
{
    if (text->length)
        text_add(text, separator);
}

/* Decodes one character and gives its length. A stray byte is INVALID, and one byte long. */
static size_t decode(const char *text, int32_t *character)
{
    *character = (unsigned char)*text;
    if (*character < 0x80)
        return 1;
    utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)text,
                                               (utf8proc_ssize_t)strnlen(text, 4), character);
    if (length > 0)
        return (size_t)length;
    *character = INVALID;
    return 1;
}

static bool is_control(int32_t character)
{
    return character < 0x20 || (character >= 0x7f && character < 0xa0) ||
           (character >= 0x2028 && character <= 0x202e) ||
           (character >= 0x2066 && character <= 0x2069) || character == 0xfffe ||
           character == 0xffff;
}

void text_add_json(Text *text, const char *more)
{
    text_add(text, "\"");
    for (size_t length; *more; more += length) {
        length = 0;
        while (more[length] >= ' ' && more[length] <= '~' && more[length] != '"' &&
               more[length] != '\\')
            length++;
        if (length) {
            text_add_slice(text, more, length);
            continue;
        }
        int32_t character;
        length = decode(more, &character);
        if (character == INVALID)
            text_add(text, "\\ufffd");
        else if (character == '"' || character == '\\')
            text_printf(text, "\\%c", character);
        else if (is_control(character))
            text_printf(text, "\\u%04x", (unsigned)character);
        else
            text_add_slice(text, more, length);
    }
    text_add(text, "\"");
}

bool text_equal(const char *a, const char *b)
{
    return a == b || (a && b && strcmp(a, b) == 0);
}

bool text_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool text_ends_with(const char *text, const char *suffix)
{
    size_t length = strlen(text), suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(text + length - suffix_length, suffix) == 0;
}

bool text_is_among(const char *text, const char *const *texts)
{
    while (*texts && strcasecmp(text, *texts) != 0)
        texts++;
    return *texts;
}

char *text_trim(char *text)
{
    while (isspace((unsigned char)*text))
        text++;
    size_t length = strlen(text);
    while (length && isspace((unsigned char)text[length - 1]))
        length--;
    text[length] = '\0';
    return text;
}

/* Unicode's own NFKC would also turn 10² into 102. */
static utf8proc_int32_t to_ascii(utf8proc_int32_t character, UNUSED void *context)
{
    if (character == 0xa0 || character == 0x2009 || character == 0x202f || character == 0x3000)
        return ' ';
    return character >= 0xff01 && character <= 0xff5e ? character - 0xff01 + '!' : character;
}

char *text_plain(Arena *arena, const char *text)
{
    utf8proc_uint8_t *mapped = NULL;
    utf8proc_map_custom((const utf8proc_uint8_t *)text, 0, &mapped,
                        UTF8PROC_NULLTERM | UTF8PROC_STABLE | UTF8PROC_COMPOSE, to_ascii, NULL);
    char *plain = arena_text(arena, mapped ? (const char *)mapped : text);
    free(mapped);
    return plain;
}

static bool is_visible(const char *text)
{
    for (int32_t character; *text;) {
        text += decode(text, &character);
        if (is_control(character))
            return false;
    }
    return true;
}

const char *text_visible(Arena *arena, const char *text)
{
    if (is_visible(text))
        return text;
    Text visible = text_new(arena);
    for (size_t length; *text; text += length) {
        int32_t character;
        length = decode(text, &character);
        if (!is_control(character))
            text_add_slice(&visible, text, length);
        else if (character == '\n' || character == '\t')
            text_add(&visible, character == '\n' ? "\\n" : "\\t");
        else if (length == 1)
            text_printf(&visible, "\\x%02x", (unsigned char)*text);
        else
            text_printf(&visible, "\\u%04x", (unsigned)character);
    }
    return visible.bytes;
}

/* Walks `text` while it fits in `columns`; gives the bytes walked, and the columns in `width`. */
static size_t walk(const char *text, size_t columns, size_t *width)
{
    size_t bytes = 0;
    for (*width = 0; text[bytes];) {
        int32_t character;
        size_t length = decode(text + bytes, &character);
        size_t more = character < 0x80 ? 1 : (size_t)utf8proc_charwidth(character);
        if (*width + more > columns)
            break;
        *width += more;
        bytes += length;
    }
    return bytes;
}

size_t text_width(const char *text)
{
    size_t width;
    walk(text, (size_t)-1, &width);
    return width;
}

size_t text_fit(const char *text, size_t columns)
{
    size_t width;
    return walk(text, columns, &width);
}

static bool needs_quotes(const char *word)
{
    for (const char *c = word; *c; c++)
        if (!isalnum((unsigned char)*c) && !strchr("%+,-./:=@_", *c))
            return true;
    return !*word;
}

const char *text_command_line(Arena *arena, int count, char *const *words)
{
    Text line = text_new(arena);
    for (int i = 0; i < count; i++) {
        const char *quote = needs_quotes(words[i]) ? "'" : "";
        text_separate(&line, " ");
        text_add(&line, quote);
        for (const char *c = words[i]; *c; c++)
            if (*c == '\'')
                text_add(&line, "'\\''");
            else
                text_add_slice(&line, c, 1);
        text_add(&line, quote);
    }
    return line.bytes;
}

const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}
