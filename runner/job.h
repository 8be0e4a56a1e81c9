/* One job: every trial, in every launch, through as many workers as it takes. */
#ifndef RUNNER_JOB_H
#define RUNNER_JOB_H

#include "runner/protocol.h"

typedef struct {
    Request request;
    Runs runs;            /* one for each side, described but not yet stored */
    const char *database; /* NULL stores nothing */
    size_t launches;
    double timeout_seconds;
    /* Hears of each result as it comes. May be NULL. */
    void (*observe)(const Run *run, const Case *result);
} Job;

/* The names of the cases, each once. It needs no device. */
bool job_list(Arena *arena, const Job *job, Words *names, Error *error);

/* Measures, and counts the cases that failed on some side. A run that has been stored has an id,
 * also when this fails. */
bool job_run(const Job *job, size_t *failures, Error *error);

#endif
