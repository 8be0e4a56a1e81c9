#include "runner/trace/child.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

Subject subject_prepare(void)
{
    static const int relayed[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGUSR1,
                                  SIGUSR2, SIGALRM, SIGABRT, SIGWINCH};
    Subject subject = {0};
    sigemptyset(&subject.watched);
    for (size_t i = 0; i < COUNT_OF(relayed); i++)
        sigaddset(&subject.watched, relayed[i]);
    for (int number = SIGRTMIN; number <= SIGRTMAX; number++)
        sigaddset(&subject.watched, number);
    sigaddset(&subject.watched, SIGCHLD);
    signal(SIGCHLD, SIG_DFL); /* if it were ignored, there would be no status to wait for */

    sigset_t blocked = subject.watched; /* and so that a failed write is only an error: */
    sigaddset(&blocked, SIGPIPE);
    sigaddset(&blocked, SIGXFSZ);
    sigprocmask(SIG_BLOCK, &blocked, &subject.inherited_mask);
    return subject;
}

bool subject_start(Subject *subject, Command command, Error *error)
{
    command.signal_mask = &subject->inherited_mask;
    return process_start(command, NULL, 0, &subject->pid, error);
}

/* A terminal signals its whole foreground group, but tells only the session's leader of a hang-up.
 * An alarm that was set before we started is ours alone. */
static bool is_for_whole_group(const siginfo_t *signal)
{
    return signal->si_code == SI_KERNEL && signal->si_signo != SIGALRM &&
           (signal->si_signo != SIGHUP || getsid(0) != getpid());
}

/* What the program sends to its own group, it has. It may have left ours, as `timeout` does. */
static bool has_reached(const Subject *subject, const siginfo_t *signal)
{
    return is_for_whole_group(signal) ? getpgid(subject->pid) == getpgrp()
                                      : signal->si_pid == subject->pid;
}

static bool asks_to_stop(int number)
{
    struct sigaction action;
    sigaction(number, NULL, &action);
    return action.sa_handler != SIG_IGN && /* as under nohup */
           (number == SIGHUP || number == SIGINT || number == SIGQUIT || number == SIGTERM);
}

bool subject_wait(Subject *subject, double seconds)
{
    struct timespec pause = {.tv_nsec = (long)(seconds * 1e9)};
    for (siginfo_t signal; sigtimedwait(&subject->watched, &signal, &pause) > 0;
         pause.tv_nsec = 0) {
        if (asks_to_stop(signal.si_signo))
            subject->interruption = signal.si_signo;
        if (signal.si_signo != SIGCHLD && !has_reached(subject, &signal))
            kill(subject->pid, signal.si_signo);
    }
    return waitpid(subject->pid, &subject->status, WNOHANG) != 0;
}

int subject_mimic(int status)
{
    if (!WIFSIGNALED(status))
        return WEXITSTATUS(status);
    int number = WTERMSIG(status);
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0}); /* our core file would replace the program's */
    signal(number, SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &only, NULL);
    raise(number);
    return 128 + number;
}
