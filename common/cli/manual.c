#include "common/cli/manual.h"

#include "common/base/text.h"

#include <stdio.h>
#include <string.h>

enum { HELP_INDENT = 28 };

/* "--dump, -d FILE" */
static const char *spell_option(Arena *arena, const Option *option)
{
    Text text = text_new(arena);
    text_add(&text, option->name);
    if (option->alias)
        text_printf(&text, ", %s", option->alias);
    if (option->value)
        text_printf(&text, "%s%s", option_value_is_optional(option) ? "" : " ", option->value);
    return text.bytes;
}

static void print_help_entry(Arena *arena, const Option *option)
{
    const char *left = arena_format(arena, "  %s", spell_option(arena, option));
    if (strlen(left) + 2 > HELP_INDENT) {
        puts(left);
        left = "";
    }
    Words lines = words_split(arena, option->help, '\n');
    LIST_EACH (line, &lines)
        printf("%-*s%s\n", HELP_INDENT, line == lines.items ? left : "", *line);
}

static void print_options(Arena *arena, const Program *program, const char *before_title,
                          const char *after_title, void print_entry(Arena *, const Option *))
{
    for (const OptionGroup *group = program->groups; group->options; group++) {
        if (group->title)
            printf("%s%s%s\n", before_title, group->title, after_title);
        for (const Option *option = group->options; option->name; option++)
            if (option->help)
                print_entry(arena, option);
    }
}

void manual_print_help(Arena *arena, const Program *program)
{
    fputs(program->usage, stdout);
    print_options(arena, program, "\n", ":", print_help_entry);
    printf("\nExamples:\n%s", program->examples);
    puts("\n--version prints the release, and --manual this text as a man page.");
}

/* So that a flag or a command can be copied from the page as it stands. */
static void print_roff(const char *text)
{
    for (const char *c = text; *c; c++) {
        if (*c == '.' && (c == text || c[-1] == '\n'))
            fputs("\\&", stdout);
        const char *escape = *c == '-'    ? "\\-"
                             : *c == '\\' ? "\\e"
                             : *c == '\'' ? "\\(aq"
                             : *c == '^'  ? "\\(ha"
                             : *c == '~'  ? "\\(ti"
                                          : NULL;
        fputs(escape ? escape : (char[]){*c, '\0'}, stdout);
    }
    if (!text_ends_with(text, "\n"))
        putchar('\n');
}

static void print_page_entry(Arena *arena, const Option *option)
{
    puts(".TP\n.B");
    print_roff(spell_option(arena, option));
    print_roff(option->help);
}

/* A program's usage is its synopsis, in lines that name it, and then a description whose first
 * sentence says what it does. */
void manual_print_page(Arena *arena, const Program *program)
{
    Words lines = words_split(arena, program->usage, '\n'), synopsis = {0}, description = {0};
    LIST_EACH (line, &lines) {
        const char *command = description.count ? NULL : strstr(*line, program->name);
        LIST_PUSH(arena, command ? &synopsis : &description, command ? command : *line);
    }
    const char *prose = words_join(arena, &description, " ");
    printf(".TH %s 1 \"\" \"bench-compare %s\"\n.SH NAME\n%s \\- ", program->name, BENCH_VERSION,
           program->name);
    print_roff(text_trim(arena_slice(arena, prose, strcspn(prose, "."))));
    puts(".SH SYNOPSIS\n.nf");
    print_roff(words_join(arena, &synopsis, "\n"));
    puts(".fi\n.SH DESCRIPTION");
    print_roff(words_join(arena, &description, "\n"));
    puts(".SH OPTIONS");
    print_options(arena, program, ".SS ", "", print_page_entry);
    puts(".SH EXAMPLES\n.nf");
    print_roff(program->examples);
    puts(".fi\n.SH EXIT STATUS\n0 when done; 1 if the gate found a regression or a case failed; 2 "
         "for bad usage or input;\n3 if the environment failed; 130 if interrupted.");
}
