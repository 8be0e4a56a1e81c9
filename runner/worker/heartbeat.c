#include "runner/worker/heartbeat.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void pulse_beat(Pulse *pulse, EntrySet suspects, const char *step)
{
    strncpy(pulse->step, step, sizeof pulse->step - 1);
    pulse->suspects = suspects;
    pulse->beats++;
}

void pulse_abandon(Pulse *pulse, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(pulse->last_words, sizeof pulse->last_words, format, arguments);
    va_end(arguments);
    fflush(stdout);
    _Exit(EXIT_FOUND);
}
