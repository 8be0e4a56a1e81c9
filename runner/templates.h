/* --template: a working benchmark to start from. The texts are the files in runner/templates. */
#ifndef RUNNER_TEMPLATES_H
#define RUNNER_TEMPLATES_H

#include "common/options.h"

/* Sets a `const char *` to the template of that name. */
OptionReader option_template;

#endif
