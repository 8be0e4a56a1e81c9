#include "db/formats/io/input.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

/* One byte of a code page can take three of UTF-8. */
enum { CHUNK_BYTES = 64 * 1024, MOST_GROWTH = 3 };

struct Input {
    gzFile file; /* which passes on as it is what is not gzipped */
    Error *error;
    bool ended;
    char raw[CHUNK_BYTES]; /* read, but not yet decoded */
    size_t raw_length;
    const char *encoding; /* NULL if nothing has said */
    iconv_t converter;    /* opened for the first text that is not ASCII */
    bool has_guessed;
    bool after_return; /* the last character decoded was \r */
    char *text;        /* decoded; what lies from `start` to `end` is still to be read */
    size_t start, end, capacity;
    size_t counted, line_ends; /* what is skipped is counted later, in one go */
    bool is_after_line;
    bool unfinished;
};

typedef struct {
    const char *bytes;
    size_t length;
    const char *meaning;
} Signature;
#define SIGNATURE(bytes, meaning)        \
    {                                    \
        bytes, sizeof bytes - 1, meaning \
    }

static const Signature byte_order_marks[] = {
    SIGNATURE("\xef\xbb\xbf", NULL),       SIGNATURE("\xff\xfe\0\0", "UTF-32LE"),
    SIGNATURE("\0\0\xfe\xff", "UTF-32BE"), SIGNATURE("\xff\xfe", "UTF-16LE"),
    SIGNATURE("\xfe\xff", "UTF-16BE"),     {0},
};

static const Signature binary_files[] = {
    SIGNATURE("PK\3\4", "a spreadsheet or a zip archive: save the sheet as CSV, or unpack it"),
    SIGNATURE("\xd0\xcf\x11\xe0", "an Excel spreadsheet: save the sheet as CSV"),
    SIGNATURE("\x1f\x8b", "compressed twice: unpack it"),
    SIGNATURE("\x28\xb5\x2f\xfd", "compressed: unpack it, or name it as <(zstdcat FILE)"),
    SIGNATURE("\3757zXZ", "compressed: unpack it, or name it as <(xzcat FILE)"),
    SIGNATURE("SQLite format 3",
              "a database: name one of its runs, as in FILE:LABEL, or use bench-db merge"),
    SIGNATURE("\177ELF", "a program: name the file that it writes, or have it run with "
                         "'bench-compare benchmarks A B'"),
    SIGNATURE("%PDF-", "a PDF: save its table as CSV"),
    {0},
};

static const Signature *find_signature(const Input *input, const Signature *signature)
{
    for (; signature->bytes; signature++)
        if (input->raw_length >= signature->length &&
            memcmp(input->raw, signature->bytes, signature->length) == 0)
            return signature;
    return NULL;
}

static void read_raw(Input *input)
{
    int fault, got = gzread(input->file, input->raw + input->raw_length,
                            (unsigned)(CHUNK_BYTES - input->raw_length));
    gzerror(input->file, &fault);
    if (fault == Z_ERRNO)
        error_system(input->error, "cannot read it");
    else if (fault != Z_OK) /* zlib 1.3.2 forgets it at the next read */
        error_input(input->error, "it is gzipped, but damaged or cut off");
    input->ended = got <= 0;
    input->raw_length += got > 0 ? (size_t)got : 0;
}

static void drop_raw(Input *input, size_t length)
{
    input->raw_length -= length;
    memmove(input->raw, input->raw + length, input->raw_length);
}

/* Without its mark, UTF-16 shows in the zero halves of its first characters. */
static const char *unmarked_utf16(const char *raw, size_t length)
{
    if (length < 4 || !raw[0] != !raw[2] || !raw[1] != !raw[3] || !raw[0] == !raw[1])
        return NULL;
    return raw[0] ? "UTF-16LE" : "UTF-16BE";
}

Input *input_new(int file, const char *encoding, Error *error)
{
    Input *input = memory_new(1, sizeof *input);
    input->file = gzdopen(fcntl(file, F_DUPFD_CLOEXEC, 0), "r");
    input->error = error;
    input->text = memory_new(1, 1);
    if (input->file)
        read_raw(input);
    else
        error_system(error, "cannot read it");
    const Signature *binary = find_signature(input, binary_files);
    if (binary)
        error_input(error, "this is %s", binary->meaning);
    const Signature *mark = find_signature(input, byte_order_marks);
    input->encoding = mark ? mark->meaning : encoding;
    if (!input->encoding)
        input->encoding = unmarked_utf16(input->raw, input->raw_length);
    drop_raw(input, mark ? mark->length : 0);
    return input;
}

void input_free(Input *input)
{
    if (!input)
        return;
    if (input->converter)
        iconv_close(input->converter);
    gzclose_r(input->file);
    free(input->text);
    free(input);
}

/* Decodes as much of `length` raw bytes from `offset` on as it can, and gives how much that was.
 * errno then says why it stopped: EILSEQ at a bad character, EINVAL at half of one. */
static size_t convert(Input *input, iconv_t converter, size_t offset, size_t length)
{
    char *from = input->raw + offset, *to = input->text + input->end;
    size_t left = length, room = input->capacity - input->end - 1;
    errno = 0;
    iconv(converter, &from, &left, &to, &room);
    input->end = (size_t)(to - input->text);
    return length - left;
}

static iconv_t open_converter(Input *input, const char *encoding)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter != -1)
        return converter;
    error_input(input->error, "the encoding '%s' is not known: iconv --list has the names",
                encoding);
    return NULL;
}

static void convert_stray(Input *input, size_t offset)
{
    iconv_t converter = open_converter(input, "CP1252");
    if (!converter || !convert(input, converter, offset, 1))
        input->text[input->end++] = '?';
    if (converter)
        iconv_close(converter);
    input->has_guessed = true;
}

bool input_has_guessed(const Input *input)
{
    return input->has_guessed;
}

static bool is_ascii(const char *bytes, size_t length)
{
    uint64_t seen = 0, word;
    size_t i = 0;
    for (; i + sizeof word <= length; i += sizeof word) {
        memcpy(&word, bytes + i, sizeof word);
        seen |= word;
    }
    for (; i < length; i++)
        seen |= (unsigned char)bytes[i];
    return !(seen & 0x8080808080808080);
}

static void decode(Input *input)
{
    size_t done = 0, length = input->raw_length;
    if (!input->encoding && is_ascii(input->raw, length)) {
        memcpy(input->text + input->end, input->raw, length);
        input->end += done = length;
    }
    if (done < length && !input->converter)
        input->converter = open_converter(input, input->encoding ? input->encoding : "UTF-8");
    while (done < length && !input->error->code) {
        done += convert(input, input->converter, done, length - done);
        if (done == length || (errno == EINVAL && !input->ended))
            break;
        if (input->encoding)
            error_input(input->error, "it is not %s text, or is damaged or cut off",
                        input->encoding);
        else
            convert_stray(input, done++);
    }
    drop_raw(input, done);
}

/* \r\n and a lone \r both become \n. */
static void mend_line_ends(Input *input, size_t from)
{
    if (!input->after_return && !memchr(input->text + from, '\r', input->end - from))
        return;
    size_t to = from;
    for (; from < input->end; from++) {
        char c = input->text[from];
        if (c == '\r')
            input->text[to++] = '\n';
        else if (c != '\n' || !input->after_return)
            input->text[to++] = c;
        input->after_return = c == '\r';
    }
    input->end = to;
}

static size_t count_line_ends(const char *text, size_t length)
{
    enum { BLOCK = 64 }; /* a loop of fixed length is one that the compiler vectorises */
    size_t count = 0, i = 0;
    for (; i + BLOCK <= length; i += BLOCK) {
        unsigned char in_block = 0;
        for (size_t j = 0; j < BLOCK; j++)
            in_block = (unsigned char)(in_block + (text[i + j] == '\n'));
        count += in_block;
    }
    for (; i < length; i++)
        count += text[i] == '\n';
    return count;
}

static size_t line_ends_so_far(Input *input)
{
    input->line_ends +=
        count_line_ends(input->text + input->counted, input->start - input->counted);
    input->counted = input->start;
    return input->line_ends;
}

static void make_room(Input *input)
{
    line_ends_so_far(input);
    input->end -= input->start;
    memmove(input->text, input->text + input->start, input->end);
    input->start = input->counted = 0;
    size_t needed = input->end + MOST_GROWTH * CHUNK_BYTES + 1;
    if (needed > input->capacity) {
        input->capacity = 2 * needed;
        input->text = memory_resize(input->text, input->capacity, 1);
    }
}

/* Decodes another chunk. Gives false once there is none. */
static bool refill(Input *input)
{
    if (input->error->code || (input->ended && !input->raw_length))
        return false;
    if (!input->ended && input->raw_length < CHUNK_BYTES)
        read_raw(input);
    make_room(input);
    size_t fresh = input->end;
    decode(input);
    mend_line_ends(input, fresh);
    input->text[input->end] = '\0';
    size_t length = fresh + strlen(input->text + fresh);
    if (length < input->end)
        error_input(input->error, "line %zu: this is binary data, not a result file",
                    input->line_ends + count_line_ends(input->text, length) + 1);
    input->end = length;
    return true;
}

const char *input_peek(Input *input, size_t wanted, size_t *length)
{
    while (input->end - input->start < wanted && refill(input))
        continue;
    *length = input->end - input->start;
    return input->text + input->start;
}

void input_skip(Input *input, size_t length)
{
    input->start += length;
    input->is_after_line = false;
}

char *strip_colour(char *line)
{
    char *to = strchr(line, '\033');
    for (const char *from = to; from;) {
        if (from[0] == '\033' && from[1] == '[') {
            from += 2 + strspn(from + 2, "0123456789;:?");
            from += *from != '\0';
        } else if (!(*to++ = *from++)) {
            break;
        }
    }
    return line;
}

char *input_line(Input *input)
{
    size_t length = 0;
    do
        length = (size_t)(strchrnul(input->text + input->start + length, '\n') - input->text) -
                 input->start;
    while (input->start + length == input->end && length <= LONGEST_LINE_BYTES && refill(input));
    if (length > LONGEST_LINE_BYTES)
        error_input(input->error, "line %zu: it is longer than the limit of %d MiB",
                    line_ends_so_far(input) + 1, LONGEST_LINE_BYTES >> 20);
    if (input->error->code || input->start == input->end)
        return NULL;
    char *line = input->text + input->start;
    input->unfinished = !line[length];
    input->line_ends = line_ends_so_far(input) + 1;
    input->counted = input->start += length + !input->unfinished;
    input->is_after_line = true;
    line[length] = '\0';
    return strip_colour(line);
}

size_t input_line_number(Input *input)
{
    return line_ends_so_far(input) + !input->is_after_line;
}

bool input_line_is_unfinished(const Input *input)
{
    return input->unfinished;
}
