#include "reports/text/ansi.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void pen_put(const Pen *pen, const char *style, const char *text, size_t length)
{
    bool styled = pen->color && *style && length;
    if (styled)
        fprintf(pen->out, "\x1b[%sm", style);
    fwrite(text, 1, length, pen->out);
    if (styled)
        fputs("\x1b[0m", pen->out);
}

void pen_put_spaces(const Pen *pen, size_t count)
{
    while (count--)
        putc_unlocked(' ', pen->out);
}

/* Where a line ends that has room for `length` bytes: at a space, or else between a name's parts.
 */
static size_t find_break(const char *text, size_t length)
{
    if (!text[length])
        return length;
    const char *space = memrchr(text, ' ', length + 1), *slash = memrchr(text, '/', length);
    if (space && space > text)
        return (size_t)(space - text);
    return slash && slash > text ? (size_t)(slash + 1 - text) : length;
}

void pen_put_folded(const Pen *pen, const char *style, const char *text, size_t column,
                    size_t indent)
{
    for (text = text_visible(pen->arena, text);; column = indent) {
        size_t length = find_break(text, text_fit(text, PAGE_WIDTH - column));
        pen_put(pen, style, text, length);
        putc('\n', pen->out);
        text += length + strspn(text + length, " ");
        if (!*text)
            return;
        pen_put_spaces(pen, indent);
    }
}

void pen_put_entry(const Pen *pen, const char *key_style, const char *key, size_t indent,
                   const char *text)
{
    key = text_visible(pen->arena, key);
    size_t width = text_width(key);
    if (width + 1 > indent || !*text) {
        pen_put_folded(pen, key_style, key, 0, 0);
        width = 0;
    } else {
        pen_put(pen, key_style, key, strlen(key));
    }
    if (*text) {
        pen_put_spaces(pen, indent - width);
        pen_put_folded(pen, PLAIN, text, indent, indent);
    }
}

const char *pen_verdict_style(Verdict verdict)
{
    static const char *const styles[VERDICT_COUNT] = {
        [VERDICT_FAILED] = RED,   [VERDICT_REGRESSED] = RED,       [VERDICT_IMPROVED] = GREEN,
        [VERDICT_CHANGED] = BOLD, [VERDICT_INCONCLUSIVE] = YELLOW, [VERDICT_SAME] = PLAIN,
        [VERDICT_ADDED] = PLAIN,  [VERDICT_REMOVED] = PLAIN,       [VERDICT_SKIPPED] = DIM,
    };
    return styles[verdict];
}

void pen_add_superscript(Text *text, size_t number)
{
    static const char *const digits[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    if (number >= 10)
        pen_add_superscript(text, number / 10);
    text_add(text, digits[number % 10]);
}

bool pen_wants_color(FILE *out, const Output *output)
{
    const char *no_color = getenv("NO_COLOR");
    return !output->no_color && !(no_color && *no_color) && isatty(fileno(out)) &&
           !text_equal(getenv("TERM"), "dumb");
}

void pen_put_foot(const Pen *pen, const Words *notes, const Words *warnings, const char *tally,
                  const char *basis)
{
    if (notes->count)
        putc('\n', pen->out);
    for (size_t i = 0; i < notes->count; i++) {
        Text mark = text_new(pen->arena);
        pen_add_superscript(&mark, i + 1);
        pen_put_entry(pen, PLAIN, mark.bytes, text_width(mark.bytes) + 1, notes->items[i]);
    }
    putc('\n', pen->out);
    LIST_EACH (warning, warnings)
        pen_put_entry(pen, YELLOW, "warning:", 9, *warning);
    pen_put_folded(pen, BOLD, tally, 0, 0);
    pen_put_folded(pen, DIM, basis, 0, 0);
}
