#include "runner/interrupt.h"

#include <signal.h>

static volatile sig_atomic_t interrupted;

static void note_signal(UNUSED int number)
{
    interrupted = true;
}

void interrupt_watch(void)
{
    const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    const struct sigaction action = {.sa_handler = note_signal,
                                     .sa_flags = (int)(SA_RESETHAND | SA_RESTART)};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        struct sigaction inherited;
        sigaction(signals[i], NULL, &inherited);
        if (signals[i] != SIGHUP || inherited.sa_handler != SIG_IGN) /* as under nohup */
            sigaction(signals[i], &action, NULL);
    }
}

bool interrupt_pending(Error *error)
{
    if (interrupted)
        error_set(error, EXIT_INTERRUPTED, "interrupted");
    return interrupted;
}
