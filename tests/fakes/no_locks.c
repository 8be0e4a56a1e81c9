/* When preloaded, this makes all below the folder $NO_LOCKS_FOLDER a file system without locks.
 * They fail with the errno $NO_LOCKS_ERRNO: ENOSYS on Lustre, and ENOLCK on NFS. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool refuses(int file)
{
    const char *folder = getenv("NO_LOCKS_FOLDER"), *number = getenv("NO_LOCKS_ERRNO");
    char link[64], path[PATH_MAX] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", file);
    if (!folder || !number || readlink(link, path, sizeof path - 1) < 0 ||
        strncmp(path, folder, strlen(folder)) != 0)
        return false;
    errno = atoi(number);
    return true;
}

static bool is_about_locks(int command)
{
    return command == F_GETLK || command == F_SETLK || command == F_SETLKW ||
           command == F_OFD_GETLK || command == F_OFD_SETLK || command == F_OFD_SETLKW;
}

int fcntl(int file, int command, ...) /* NOLINT: libc's names are reserved */
{
    va_list arguments;
    va_start(arguments, command);
    void *argument = va_arg(arguments, void *);
    va_end(arguments);
    return is_about_locks(command) && refuses(file)
               ? -1
               : (int)syscall(SYS_fcntl, file, command, argument);
}

int fcntl64(int, int, ...) __attribute__((alias("fcntl"))); /* NOLINT: to alias it */

int flock(int file, int operation) /* NOLINT: libc's names are reserved */
{
    return refuses(file) ? -1 : (int)syscall(SYS_flock, file, operation);
}
