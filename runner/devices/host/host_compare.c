#include "runner/devices/host/host_compare.h"

#include "runner/worker/elements/elements.h"

#include <math.h>

static void measure_magnitudes(Comparands given, Discrepancy *found)
{
    for (size_t i = 0; i < given.count; i++) {
        double magnitude = fabs(element_value(given.type, given.wanted, i));
        if (isfinite(magnitude) && magnitude > found->largest_magnitude)
            found->largest_magnitude = magnitude;
    }
    found->mean_magnitude = elements_mean_magnitude(given.type, given.wanted, given.count,
                                                    fmax(found->largest_magnitude, FILL_MAGNITUDE));
}

static size_t find_mismatch(Comparands given, Tolerance tolerance)
{
    size_t size = element_size(given.type);
    const char *actual = given.actual, *wanted = given.wanted;
    for (size_t i = 0;; i++) {
        i += elements_find_mismatch(given.type, actual + i * size, wanted + i * size,
                                    given.count - i, tolerance);
        if (i == given.count || !given.allows_padding ||
            !bytes_are_poison(actual + i * size, size) ||
            !bytes_are_poison(wanted + i * size, size))
            return i;
    }
}

Discrepancy host_compare(Comparands given)
{
    Discrepancy found = {0};
    OutputError error = {0};
    Tolerance tolerance = {given.fraction, 0};
    if (element_is_real(given.type)) {
        measure_magnitudes(given, &found);
        tolerance.floor = fmax(found.mean_magnitude, given.least_floor);
        elements_add_error(given.type, given.actual, given.wanted, given.count, tolerance.floor,
                           &error);
    }
    found.first_mismatch = find_mismatch(given, tolerance);
    found.max_abs = error.max_abs;
    found.max_rel = error.max_rel;
    return found;
}
