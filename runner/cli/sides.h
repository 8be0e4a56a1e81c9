/* Decides from the command line what the sides are. It looks at no file. */
#ifndef RUNNER_CLI_SIDES_H
#define RUNNER_CLI_SIDES_H

#include "runner/builds/build.h"
#include "runner/cli/settings.h"

typedef struct {
    Sides kind;
    Words labels;  /* one for each side */
    Builds builds; /* one for each side if they are the sides, else one for all */
} Choice;

/* Free the choice also after a failure. */
bool sides_choose(Arena *arena, const Settings *settings, Choice *choice, Error *error);
void choice_free(Choice *choice);

#endif
