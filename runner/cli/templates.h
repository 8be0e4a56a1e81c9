/* --template: a working benchmark to start from. The texts are the files in templates/. */
#ifndef RUNNER_CLI_TEMPLATES_H
#define RUNNER_CLI_TEMPLATES_H

#include "common/cli/options.h"

/* Sets a `const char *` to the template of that name. */
OptionReader option_template;

#endif
