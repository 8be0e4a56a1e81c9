#include "common/base/exit.h"

#include <stdio.h>
#include <stdlib.h>

void exit_for_lack_of(const char *what)
{
    fprintf(stderr, "out of %s\n", what);
    _Exit(EXIT_ENVIRONMENT);
}
