#include "reports/layout/throughput.h"

#include "common/base/text.h"

#include <math.h>

Work throughput_of(const Row *row, const Measure *measure)
{
    double seconds = measure->value;
    if (isnan(seconds) || !text_equal(row->metric, METRIC_TIME) ||
        !text_equal(measure->series->unit, UNIT_SECONDS))
        return (Work){0};
    Work work = measure->source->work;
    return (Work){work.bytes / seconds, work.flops / seconds, work.items / seconds, work.item_name};
}
