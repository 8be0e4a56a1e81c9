#include "reports/text/ansi.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void ansi_put(const Ansi *ansi, const char *style, const char *text, size_t length)
{
    bool styled = ansi->color && *style && length;
    if (styled)
        fprintf(ansi->out, "\x1b[%sm", style);
    fwrite(text, 1, length, ansi->out);
    if (styled)
        fputs("\x1b[0m", ansi->out);
}

void ansi_put_spaces(const Ansi *ansi, size_t count)
{
    while (count--)
        putc_unlocked(' ', ansi->out);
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

void ansi_put_folded(const Ansi *ansi, const char *style, const char *text, size_t column,
                     size_t indent)
{
    for (text = text_visible(ansi->arena, text);; column = indent) {
        size_t length = find_break(text, text_fit(text, PAGE_WIDTH - column));
        ansi_put(ansi, style, text, length);
        putc('\n', ansi->out);
        text += length + strspn(text + length, " ");
        if (!*text)
            return;
        ansi_put_spaces(ansi, indent);
    }
}

void ansi_put_entry(const Ansi *ansi, const char *key_style, const char *key, size_t indent,
                    const char *text)
{
    key = text_visible(ansi->arena, key);
    size_t width = text_width(key);
    if (width + 1 > indent || !*text) {
        ansi_put_folded(ansi, key_style, key, 0, 0);
        width = 0;
    } else {
        ansi_put(ansi, key_style, key, strlen(key));
    }
    if (*text) {
        ansi_put_spaces(ansi, indent - width);
        ansi_put_folded(ansi, PLAIN, text, indent, indent);
    }
}

const char *ansi_verdict_style(Verdict verdict)
{
    static const char *const styles[VERDICT_COUNT] = {
        [VERDICT_FAILED] = RED,   [VERDICT_REGRESSED] = RED,       [VERDICT_IMPROVED] = GREEN,
        [VERDICT_CHANGED] = BOLD, [VERDICT_INCONCLUSIVE] = YELLOW, [VERDICT_SAME] = PLAIN,
        [VERDICT_ADDED] = PLAIN,  [VERDICT_REMOVED] = PLAIN,       [VERDICT_SKIPPED] = DIM,
    };
    return styles[verdict];
}

void ansi_add_superscript(Text *text, size_t number)
{
    static const char *const digits[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    if (number >= 10)
        ansi_add_superscript(text, number / 10);
    text_add(text, digits[number % 10]);
}

bool ansi_wants_color(FILE *out, const Output *output)
{
    const char *no_color = getenv("NO_COLOR");
    return !output->no_color && !(no_color && *no_color) && isatty(fileno(out)) &&
           !text_equal(getenv("TERM"), "dumb");
}

void ansi_put_foot(const Ansi *ansi, const Words *notes, const Words *warnings, const char *tally,
                   const char *basis)
{
    if (notes->count)
        putc('\n', ansi->out);
    for (size_t i = 0; i < notes->count; i++) {
        Text mark = text_new(ansi->arena);
        ansi_add_superscript(&mark, i + 1);
        ansi_put_entry(ansi, PLAIN, mark.bytes, text_width(mark.bytes) + 1, notes->items[i]);
    }
    putc('\n', ansi->out);
    LIST_EACH (warning, warnings)
        ansi_put_entry(ansi, YELLOW, "warning:", 9, *warning);
    ansi_put_folded(ansi, BOLD, tally, 0, 0);
    ansi_put_folded(ansi, DIM, basis, 0, 0);
}
