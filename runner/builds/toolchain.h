/* Which compiler a source file takes, and with which flags. */
#ifndef RUNNER_BUILDS_TOOLCHAIN_H
#define RUNNER_BUILDS_TOOLCHAIN_H

#include "runner/builds/build.h"

typedef enum { NOT_SOURCE, LANGUAGE_C, LANGUAGE_CPP, LANGUAGE_CUDA } Language;

/* By the name's ending. */
Language language_of(const char *path);

typedef struct {
    Words compiler;      /* as $CC may be "ccache gcc" */
    const char *version; /* all that --version prints */
    Words flags;         /* for compiling and for linking */
    Words link_flags;    /* after the objects */
    bool is_nvcc;
    bool is_cacheable; /* the flags alone say what the compiler is asked to do */
} Toolchain;

/* `main`, and the further source files that --cflags names. */
Words toolchain_sources(const Build *build, const char *main);

bool toolchain_find(const Build *build, Language language, Toolchain *toolchain, Error *error);

#endif
