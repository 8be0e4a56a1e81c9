#include "runner/schedule/identity.h"

#include "common/system/files.h"

#include <stdio.h>

static void fingerprint_words(Fingerprint *fingerprint, const Words *words)
{
    fingerprint_add(fingerprint, &words->count, sizeof words->count);
    LIST_EACH (word, words)
        fingerprint_add_text(fingerprint, *word);
}

static void fingerprint_add_file(Fingerprint *fingerprint, const char *path)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return;
    char chunk[1 << 16];
    for (size_t got; (got = fread(chunk, 1, sizeof chunk, file)) > 0;)
        fingerprint_add(fingerprint, chunk, got);
    fclose(file);
}

/* The files as they were given, since compiling twice need not give the same bytes. */
static void fingerprint_files(Arena *arena, Fingerprint *fingerprint, const Build *build)
{
    const Words *files = build->files.count ? &build->files : &build->modules;
    LIST_EACH (file, files)
        fingerprint_add_file(fingerprint, path_from(arena, build->root, *file));
}

static const char *describe_method(Arena *arena, const Job *job)
{
    const Request *request = &job->specs.items[0].request;
    Text method = text_new(arena);
    text_printf(&method, "%d %d %s %d %llu %zu %zu", request->sides, request->device.kind,
                request->timer ? request->timer : "", request->cold,
                (unsigned long long)request->seed, job->processes, job->specs.count);
    LIST_EACH (policy, &request->policies)
        text_printf(&method, " %d", *policy);
    LIST_EACH (option, &request->options)
        text_printf(&method, " %s=%s", option->key, option->value);
    if (job->separates)
        text_add(&method, " separate");
    const Hints *hints = &job->hints;
    if (job->traces)
        text_printf(&method, " trace %s %g %d", hints->window.range ? hints->window.range : "",
                    hints->window.skip_seconds, hints->window.ignores_profiler);
    if (hints->pattern)
        text_printf(&method, " pattern %s %s", hints->pattern, hints->unit ? hints->unit : "");
    return method.bytes;
}

Figure identity_of_sweep(Arena *arena, const Job *job, Fingerprint cases)
{
    Words labels = {0};
    LIST_EACH (run, &job->runs)
        LIST_PUSH(arena, &labels, (*run)->label);
    Fingerprint method = {0};
    fingerprint_add_text(&method, describe_method(arena, job));
    fingerprint_words(&method, &labels);
    fingerprint_words(&method, &job->program_arguments);
    LIST_EACH (build, &job->builds) {
        if (build->command.count) /* so that other jobs keep the fingerprints that are stored */
            fingerprint_words(&method, &build->command);
        fingerprint_words(&method, &build->cflags);
        fingerprint_words(&method, &build->environment);
        if (job->build_command)
            fingerprint_add_text(&method, job->build_command);
        else
            fingerprint_files(arena, &method, build);
    }
    fingerprint_add(&cases, &method, sizeof method);
    return fingerprint_text(cases);
}

Figure identity_of_code(const Job *job)
{
    Digest code = {0};
    LIST_EACH (build, &job->builds)
        digest_add(&code, &build->code, sizeof build->code);
    return digest_text(code);
}
