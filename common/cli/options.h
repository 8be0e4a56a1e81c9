/* A program describes its options in tables, which also yield its --help. */
#ifndef COMMON_CLI_OPTIONS_H
#define COMMON_CLI_OPTIONS_H

#include "common/base/error.h"

#define BENCH_VERSION "0.2.0"

/* Stores one option's text in its field. `text` is NULL for an option that was given no value. */
typedef bool OptionReader(Arena *arena, const char *text, void *field, Error *error);

OptionReader option_flag;    /* bool */
OptionReader option_text;    /* const char * */
OptionReader option_repeat;  /* Words: one for each use of the option */
OptionReader option_commas;  /* Words: "a,b,c", none empty and none twice */
OptionReader option_count;   /* size_t, at least 1 */
OptionReader option_whole;   /* uint64_t */
OptionReader option_seconds; /* double */
OptionReader option_percent; /* double, as a fraction */

/* For readers of a fixed set of words: `choices` ends with NULL. */
bool option_choose(const char *text, const char *const *choices, int *index, Error *error);

typedef struct {
    const char *name;  /* "--filter" */
    const char *value; /* "REGEX"; "[=strict]" for an optional value; NULL for none */
    OptionReader *read;
    size_t offset;     /* of its field, in the group's settings */
    const char *help;  /* NULL keeps the option out of --help */
    const char *alias; /* another spelling, such as "-d" */
} Option;

bool option_value_is_optional(const Option *option);

typedef struct {
    const char *title;
    const Option *options; /* ends with {0} */
    void *settings;
} OptionGroup;

typedef struct {
    const char *name;
    const char *usage;         /* above the options in --help */
    const char *examples;      /* below them */
    const OptionGroup *groups; /* ends with {0} */
} Program;

#endif
