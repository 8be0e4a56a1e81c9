#include "entries.h"

#include "block.h"

#include <errno.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_FILE_MEBIBYTES = 16 };

typedef struct {
    BenchmarkBlock block;
    Entry *first, **end;
    void *by_name; /* for tsearch */
} Reading;

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const Entry *)a)->name, ((const Entry *)b)->name);
}

/* The second use of a label is "label#2". False if memory runs out. */
static bool give_name(Reading *reading, Entry *entry, const char *label)
{
    snprintf(entry->name, sizeof entry->name, "%s", label);
    entry->uses = 1;
    Entry **holder = tsearch(entry, &reading->by_name, compare_names);
    for (Entry *first = holder ? *holder : NULL; holder && *holder != entry;) {
        snprintf(entry->name, sizeof entry->name, "%s#%u", label, ++first->uses);
        holder = tsearch(entry, &reading->by_name, compare_names);
    }
    return holder;
}

static bool take_block(void *outer, Mistake *mistake)
{
    Reading *reading = outer;
    const BenchmarkBlock *block = &reading->block;
    Entry *entry = *reading->end = calloc(1, sizeof *entry);
    if (!entry || !give_name(reading, entry, *block->label.text ? block->label.text : "unnamed"))
        return mistake_at(mistake, block->line, "%s", strerror(ENOMEM));
    reading->end = &entry->next;
    bool ok = benchmark_interpret(block, &entry->convolution, mistake);
    reading->block = (BenchmarkBlock){0};
    return ok;
}

Entry *entries_parse(const char *text, size_t length, Mistake *mistake)
{
    static const Field fields[] = {
        {"convolution_benchmark", offsetof(Reading, block), FIELD_MESSAGE, .repeats = true,
         .fields = benchmark_fields, .take = take_block},
        {0},
    };
    Reading reading = {.end = &reading.first};
    bool ok = textproto_read(text, length, fields, &reading, mistake) &&
              (reading.first || mistake_at(mistake, 0, "it has no convolution_benchmark"));
    for (Entry *entry = reading.first; entry; entry = entry->next)
        tdelete(entry, &reading.by_name, compare_names);
    if (!ok)
        entries_free(reading.first);
    return ok ? reading.first : NULL;
}

Entry *entries_load(const char *path, Mistake *mistake)
{
    const size_t largest = (size_t)LARGEST_FILE_MEBIBYTES << 20;
    char *text = malloc(largest + 1);
    FILE *file = text ? fopen(path, "re") : NULL;
    size_t length = file ? fread(text, 1, largest + 1, file) : 0;
    Entry *first = NULL;
    if (!file || ferror(file))
        mistake_at(mistake, 0, "%s", strerror(errno));
    else if (fseek(file, 0, SEEK_SET) != 0)
        mistake_at(mistake, 0, "it is a pipe, and must be read more than once: save it in a file");
    else if (length > largest)
        mistake_at(mistake, 0, "it is larger than %d MiB", LARGEST_FILE_MEBIBYTES);
    else
        first = entries_parse(text, length, mistake);
    if (file)
        fclose(file);
    free(text);
    return first;
}

void entries_free(Entry *first)
{
    for (Entry *next; first; first = next) {
        next = first->next;
        free(first);
    }
}
