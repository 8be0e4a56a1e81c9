#include "common/base/digest.h"

#include "common/base/random.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static void add_word(Digest *digest, uint64_t word)
{
    uint64_t *lanes = digest->lanes;
    lanes[0] = random_next(&(Random){lanes[0] ^ word});
    lanes[1] = random_next(&(Random){lanes[1] + lanes[0]});
}

void digest_add(Digest *digest, const void *bytes, size_t count)
{
    Digest local = *digest;
    const char *next = bytes;
    uint64_t word;
    add_word(&local, count);
    for (; count >= sizeof word; count -= sizeof word, next += sizeof word) {
        memcpy(&word, next, sizeof word);
        add_word(&local, word);
    }
    word = 0;
    memcpy(&word, next, count);
    add_word(&local, word);
    *digest = local;
}

void digest_add_text(Digest *digest, const char *text)
{
    digest_add(digest, text, strlen(text));
}

bool digest_add_file(Digest *digest, const char *path)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    char chunk[1 << 16];
    for (size_t got; (got = fread(chunk, 1, sizeof chunk, file)) > 0;)
        digest_add(digest, chunk, got);
    bool ok = !ferror(file);
    fclose(file);
    return ok;
}

bool digest_equal(Digest a, Digest b)
{
    return a.lanes[0] == b.lanes[0] && a.lanes[1] == b.lanes[1];
}

Figure digest_text(Digest digest)
{
    Figure figure;
    snprintf(figure.text, sizeof figure.text, "%016" PRIx64 "%016" PRIx64, digest.lanes[0],
             digest.lanes[1]);
    return figure;
}
