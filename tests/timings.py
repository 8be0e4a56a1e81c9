"""Writes timings as the plain tables that bench-compare reads."""


def table(product, file, heading, rows):
    return product.write(file, "\n".join([heading, *(",".join(map(str, row)) for row in rows)]))


def paired(product, cases, unit="us"):
    """One table from {name: (before, after)}, whose values are the rounds."""
    rows = [(name, index, *pair) for name, sides in cases.items()
            for index, pair in enumerate(zip(*sides))]
    return [table(product, "paired.csv", f"benchmark,round,before_{unit},after_{unit}", rows)]


def samples(product, cases, column="time_us"):
    """Two tables from {name: (before, after)}, whose values come from one process a side."""
    return [table(product, f"{file}.csv", f"benchmark,{column}",
                  [(name, value) for name, sides in cases.items() for value in sides[side]])
            for side, file in enumerate("ab")]


def launches(product, cases, column="time_us"):
    """The same, where each value is a launch: one number, or a list of its samples."""
    return [table(product, f"{file}.csv", f"benchmark,launch,{column}",
                  [(name, index, value) for name, sides in cases.items()
                   for index, launch in enumerate(sides[side])
                   for value in (launch if isinstance(launch, list) else [launch])])
            for side, file in enumerate("ab")]


def around(center, spread=0.001, count=9):
    """Evenly spaced values, from `spread` below the center to as far above it."""
    return [center * (1 + spread * (2 * index / (count - 1) - 1)) for index in range(count)]


def rounds(ratio, spread=0.001, count=9):
    """A before and an after side, whose paired ratios lie around `ratio`."""
    return [100] * count, around(100 * ratio, spread, count)
