/* The gate's result in JSON, for comparisons and histories alike. */
#ifndef REPORTS_TEXT_JSON_GATE_H
#define REPORTS_TEXT_JSON_GATE_H

#include "common/output/json_writer.h"

static inline void json_put_gate(JsonWriter *writer, const Words *reasons)
{
    json_open(writer, "gate", "{");
    json_put_bool(writer, "passed", !reasons->count);
    json_put_words(writer, "reasons", reasons);
    json_close(writer, "}");
}

#endif
