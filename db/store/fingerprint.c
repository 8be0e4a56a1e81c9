#include "db/store/fingerprint.h"

#include "common/base/random.h"

#include <inttypes.h>
#include <string.h>

static void add_word(Fingerprint *fingerprint, uint64_t word)
{
    uint64_t *lanes = fingerprint->lanes;
    lanes[0] = random_next(&(Random){lanes[0] ^ word});
    lanes[1] = random_next(&(Random){lanes[1] + lanes[0]});
}

void fingerprint_add(Fingerprint *fingerprint, const void *bytes, size_t count)
{
    add_word(fingerprint, count);
    for (size_t at = 0; at <= count; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + at,
               count - at < sizeof word ? count - at : sizeof word);
        add_word(fingerprint, word);
    }
}

void fingerprint_add_text(Fingerprint *fingerprint, const char *text)
{
    fingerprint_add(fingerprint, text, strlen(text));
}

Figure fingerprint_text(Fingerprint fingerprint)
{
    return format_figure("%016" PRIx64 "%016" PRIx64, fingerprint.lanes[0], fingerprint.lanes[1]);
}
