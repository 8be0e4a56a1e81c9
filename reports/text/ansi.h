/* Writes styled and folded text, for a terminal of 100 columns. */
#ifndef REPORTS_TEXT_ANSI_H
#define REPORTS_TEXT_ANSI_H

#include "reports/reports.h"

enum { PAGE_WIDTH = 100, GAP = 2 };

/* Graphic renditions, as they stand between "\x1b[" and "m". */
#define PLAIN ""
#define BOLD "1"
#define DIM "2"
#define RED "1;31"
#define GREEN "32"
#define YELLOW "33"

typedef struct {
    FILE *out;
    bool color;
    Arena *arena;
} Ansi;

bool ansi_wants_color(FILE *out, const Output *output);
const char *ansi_verdict_style(Verdict verdict);

/* `text` must be visible already (see text_visible). The functions that fold make it so. */
void ansi_put(const Ansi *ansi, const char *style, const char *text, size_t length);
void ansi_put_spaces(const Ansi *ansi, size_t count);
/* Ends the line with `text`, folded at spaces to the page's width. The cursor is at `column`, and
 * further lines start at `indent`. */
void ansi_put_folded(const Ansi *ansi, const char *style, const char *text, size_t column,
                     size_t indent);
/* Prints "KEY  text", with the text at `indent` unless the key reaches past it. */
void ansi_put_entry(const Ansi *ansi, const char *key_style, const char *key, size_t indent,
                    const char *text);

/* The mark of a footnote. */
void ansi_add_superscript(Text *text, size_t number);
/* What ends a page: its footnotes, its warnings, the count of its verdicts and what they rest on.
 */
void ansi_put_foot(const Ansi *ansi, const Words *notes, const Words *warnings, const char *tally,
                   const char *basis);

#endif
