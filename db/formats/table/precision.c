#include "db/formats/table/precision.h"

#include "common/base/text.h"
#include "common/base/units.h"

#include <math.h>

struct StatedSpread {
    Run *run;
    Series *series;
    double deviation;
};

void precision_observe(Precision *precision, Run *run, Series *series, const Cell *cell, Unit unit)
{
    double step = cell_step(cell) * unit.scale;
    if (text_equal(unit.base, UNIT_SECONDS) && step > 0 &&
        (precision->finest_step == 0 || step < precision->finest_step))
        precision->finest_step = step;
    if (cell->spread > 0)
        LIST_PUSH(
            precision->arena, &precision->spreads,
            (struct StatedSpread){run, series, cell->spread * fabs(cell->number) * unit.scale});
}

/* Several values show their spread themselves. */
static void summarise(Run *run, Series *series, double deviation)
{
    if (series->samples.count != 1 || !isfinite(deviation))
        return;
    const Sample *only = series->samples.items;
    LIST_PUSH(run->arena, &series->summaries,
              (Summary){NAN, only->value, deviation, only->process, 0});
    series->samples.count = 0;
}

static double find_deviation(const Case *c)
{
    LIST_EACH (each, &c->series) {
        const Series *series = *each;
        if (series->samples.count == 1 && text_equal(series->unit, UNIT_SECONDS) &&
            text_is_among(series->metric, TEXTS("std", "stddev", "stdev", "sd", "std_dev",
                                                "std_time", "time_std", "time_stddev")))
            return series->samples.items->value;
    }
    return NAN;
}

void precision_apply(const Precision *precision, const Runs *sides)
{
    LIST_EACH (run, sides) {
        LIST_EACH (c, &(*run)->cases) {
            Series *time = case_find_series(*c, METRIC_TIME);
            if (!time || !text_equal(time->unit, UNIT_SECONDS))
                continue;
            case_note_step(*run, *c, time->samples.items->value, precision->finest_step);
            summarise(*run, time, find_deviation(*c));
        }
    }
    LIST_EACH (stated, &precision->spreads)
        summarise(stated->run, stated->series, stated->deviation);
}
