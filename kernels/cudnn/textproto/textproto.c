#include "textproto.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool read_field(Scanner *scanner, const Field *fields, void *message);

static bool unexpected(Scanner *scanner, const char *field, const char *wanted)
{
    const Token *token = &scanner->token;
    if (token->kind == TOKEN_END)
        return mistake_at(scanner->mistake, token->line, "%s needs %s, but the file ends", field,
                          wanted);
    char quote = token->kind == TOKEN_STRING ? '"' : '\'';
    return mistake_at(scanner->mistake, token->line, "%s needs %s, not %c%s%c", field, wanted,
                      quote, token->text, quote);
}

static void add_choice(char *list, size_t room, const char *word)
{
    size_t length = strlen(list);
    snprintf(list + length, room - length, "%s%s", length ? ", " : "one of ", word);
}

static bool parse_choice(Scanner *scanner, const Field *field, double *value)
{
    for (int i = 0; scanner->token.kind == TOKEN_WORD && field->words[i]; i++) {
        if (strcmp(field->words[i], scanner->token.text) == 0) {
            *value = i;
            return true;
        }
    }
    char choices[LONGEST_MISTAKE] = "";
    for (const char *const *word = field->words; *word; word++)
        add_choice(choices, sizeof choices, *word);
    return unexpected(scanner, field->name, choices);
}

/* Whole numbers are written as in C, and a real may end in f. */
static bool parse_number(Scanner *scanner, const Field *field, double *value)
{
    const char *text = scanner->token.text;
    bool is_whole = field->kind == FIELD_WHOLE;
    char *end;
    *value = is_whole ? (double)strtoll(text, &end, 0) : strtod(text, &end);
    end += !is_whole && end > text && tolower((unsigned char)*end) == 'f';
    if (scanner->token.kind == TOKEN_WORD && !*end && *value >= field->least &&
        *value <= field->most)
        return true;
    char wanted[80];
    snprintf(wanted, sizeof wanted, "a %snumber from %.10g to %.10g", is_whole ? "whole " : "",
             field->least, field->most);
    return unexpected(scanner, field->name, wanted);
}

static bool read_number(Scanner *scanner, const Field *field, Numbers *numbers)
{
    double value = 0;
    if (!(field->kind == FIELD_CHOICE ? parse_choice : parse_number)(scanner, field, &value))
        return false;
    if (numbers->count == MOST_REPEATS)
        return mistake_at(scanner->mistake, scanner->token.line,
                          "%s has at most %d values, and '%s' is one more", field->name,
                          MOST_REPEATS, scanner->token.text);
    numbers->items[numbers->count++] = value;
    scanner_advance(scanner);
    return true;
}

static bool read_string(Scanner *scanner, const Field *field, String *string)
{
    if (scanner->token.kind != TOKEN_STRING)
        return unexpected(scanner, field->name, "text in quotes");
    memcpy(string->text, scanner->token.text, sizeof string->text);
    scanner_advance(scanner);
    return true;
}

static bool read_message(Scanner *scanner, const Field *field, void *message)
{
    int line = scanner->token.line;
    bool has_braces = scanner_accept(scanner, '{');
    if (!has_braces && !scanner_accept(scanner, '<'))
        return unexpected(scanner, field->name, "'{'");
    while (!scanner_accept(scanner, has_braces ? '}' : '>')) {
        if (scanner->token.kind == TOKEN_END)
            return mistake_at(scanner->mistake, line, "%s is never closed", field->name);
        if (!read_field(scanner, field->fields, message))
            return false;
    }
    return true;
}

static int *line_of(const Field *field, void *message)
{
    return (int *)((char *)message + field->offset);
}

static bool read_value(Scanner *scanner, const Field *field, void *message)
{
    int *line = line_of(field, message);
    void *place = line;
    if (!*line)
        *line = scanner->token.line;
    if (field->kind == FIELD_MESSAGE)
        return read_message(scanner, field, place) &&
               (!field->take || field->take(message, scanner->mistake));
    return field->kind == FIELD_STRING ? read_string(scanner, field, place)
                                       : read_number(scanner, field, place);
}

/* After the opening bracket. */
static bool read_list(Scanner *scanner, const Field *field, void *message)
{
    if (scanner_accept(scanner, ']'))
        return true;
    do {
        if (!read_value(scanner, field, message))
            return false;
    } while (scanner_accept(scanner, ','));
    return scanner_accept(scanner, ']') || unexpected(scanner, field->name, "',' or ']'");
}

static const Field *find_field(Scanner *scanner, const Field *fields)
{
    const Token *token = &scanner->token;
    for (const Field *field = fields; field->name; field++)
        if (token->kind == TOKEN_WORD && strcmp(field->name, token->text) == 0)
            return field;
    char choices[LONGEST_MISTAKE] = "";
    for (const Field *field = fields; field->name; field++)
        add_choice(choices, sizeof choices, field->name);
    mistake_at(scanner->mistake, token->line, "there is no field '%s' here: use %s", token->text,
               fields[1].name ? choices : fields->name);
    return NULL;
}

static bool read_field(Scanner *scanner, const Field *fields, void *message)
{
    const Field *field = find_field(scanner, fields);
    if (!field)
        return false;
    if (*line_of(field, message) && !field->repeats)
        return mistake_at(scanner->mistake, scanner->token.line, "%s was already given on line %d",
                          field->name, *line_of(field, message));
    scanner_advance(scanner);
    if (!scanner_accept(scanner, ':') && field->kind != FIELD_MESSAGE)
        return unexpected(scanner, field->name, "':'");
    bool is_list = field->repeats && scanner_accept(scanner, '[');
    if (!(is_list ? read_list : read_value)(scanner, field, message))
        return false;
    if (!scanner_accept(scanner, ','))
        scanner_accept(scanner, ';');
    return true;
}

bool textproto_read(const char *text, size_t length, const Field *fields, void *message,
                    Mistake *mistake)
{
    Scanner scanner;
    scanner_start(&scanner, text, length, mistake);
    while (scanner.token.kind != TOKEN_END)
        if (!read_field(&scanner, fields, message))
            return false;
    return !*mistake->message;
}
