/* Cuts text in protobuf's text format into tokens, and keeps the first mistake with its line. */
#ifndef CUDNN_SUITE_SCANNER_H
#define CUDNN_SUITE_SCANNER_H

#include <bench.h>

enum { LONGEST_TOKEN = 255, LONGEST_MISTAKE = 1023 };

typedef enum {
    TOKEN_END,
    TOKEN_WORD,   /* a name or a number */
    TOKEN_STRING, /* without its quotes and escapes, and joined to any that follow */
    TOKEN_MARK,   /* any other character */
} TokenKind;

typedef struct {
    TokenKind kind;
    int line;
    char text[LONGEST_TOKEN + 1];
} Token;

typedef struct {
    int line;                          /* 0 if it is in no one line */
    char message[LONGEST_MISTAKE + 1]; /* empty while there is none */
} Mistake;

typedef struct {
    const char *next, *end;
    int line;
    Token token; /* the present one; after a mistake, always TOKEN_END */
    Mistake *mistake;
} Scanner;

void scanner_start(Scanner *scanner, const char *text, size_t length, Mistake *mistake);
void scanner_advance(Scanner *scanner);
/* Passes over the present token if it is this mark. */
bool scanner_accept(Scanner *scanner, char mark);

/* Keeps the mistake if it is the first. Always false. */
bool mistake_at(Mistake *mistake, int line, const char *format, ...) BENCH_PRINTF(3);

#endif
