#include "reports/reports.h"

#include "common/text.h"

#include <fcntl.h>

static const Format *const formats[] = {&terminal_format, &json_format};

static bool read_format(Arena *arena, const char *text, void *field, Error *error)
{
    Words names = {0};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (text_equal(text, formats[i]->name)) {
            *(const Format **)field = formats[i];
            return true;
        }
        LIST_PUSH(arena, &names, formats[i]->name);
    }
    return error_choice(error, "format", text, &names);
}

const Option output_options[] = {
    {"--format", "table|json", read_format, offsetof(Output, format),
     .help = "what to print (table)"},
    {"--no-color", NULL, option_flag, offsetof(Output, no_color),
     .help = "no colour, even on a terminal; NO_COLOR does the same"},
    {0},
};

bool reports_prepare(UNUSED const Output *output, Error *error)
{
    return fcntl(fileno(stdout), F_GETFD) >= 0 || error_system(error, "standard output");
}

bool reports_write(const Output *output, const Findings *findings, Error *error)
{
    const Format *format = output->format ? output->format : formats[0];
    format->print(stdout, findings, output);
    return fflush(stdout) == 0 || error_system(error, "cannot write to standard output");
}
