#include "db/formats/read.h"

#include "common/base/text.h"
#include "db/formats/folder.h"
#include "db/formats/formats.h"

#include <sys/stat.h>
#include <unistd.h>

bool formats_read(Arena *arena, const char *path, const Hints *hints, Runs *runs, Error *error)
{
    if (text_equal(path, "-"))
        return formats_read_open(arena, STDIN_FILENO, "standard input", NULL, hints, runs, error);
    struct stat status;
    bool is_folder = stat(path, &status) == 0 && S_ISDIR(status.st_mode);
    return (is_folder ? folder_read : formats_read_file)(arena, path, hints, runs, error);
}
