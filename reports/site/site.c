#include "reports/site/site.h"

#include "common/system/files.h"
#include "reports/site/pages.h"

#include <string.h>

static bool is_our_page(const char *path)
{
    char start[256] = "";
    FILE *file = fopen(path, "re");
    bool is_ours = file && fread(start, 1, sizeof start - 1, file) && strstr(start, HTML_GENERATOR);
    if (file)
        fclose(file);
    return is_ours;
}

bool site_check_folder(const char *path, Error *error)
{
    Arena *arena = arena_new();
    const char *index = path_from(arena, path, INDEX_FILE);
    bool ok =
        folder_check(path, FOLDER_PAGES, &(Words){0}, error) &&
        (!path_exists(index) || is_our_page(index) ||
         error_input(error, "bench-compare did not write %s: move it, or choose another place",
                     index));
    arena_free(arena);
    return ok;
}

/* The first page comes last, and so is put in place after all that it leads to. */
bool site_write_pages(const Site *site, Error *error)
{
    static LabelWriter *const writers[] = {write_trend_pages, write_sweep_pages, write_runs_page};
    LIST_EACH (label, &site->labels)
        for (size_t i = 0; i < COUNT_OF(writers); i++)
            if (!writers[i](site, *label, error))
                return false;
    return frame_write_assets(site, error) && write_index_page(site, error);
}
