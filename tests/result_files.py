"""Small result files for the tests of the readers."""
import json
from pathlib import Path

from pytest import approx

FIXTURES = Path(__file__).resolve().parent / "fixtures"
MICROSECONDS_2_AND_8 = approx([2e-6, 8e-6])


def fixture(name):
    return (FIXTURES / name).read_text(encoding="utf-8")


def repetitions(name, time, unit="us", count=9, **fields):
    """Google Benchmark rows within 0.4% of `time`, which is their median."""
    times = [time * (1 + 0.001 * (i - count // 2)) for i in range(count)]
    return [{"name": name, "run_name": name, "run_type": "iteration", "iterations": 1000,
             "real_time": each, "cpu_time": each, "time_unit": unit, **fields} for each in times]


def gbench(product, name, *cases):
    document = {"context": {}, "benchmarks": sum(cases, [])}
    return product.write(name, json.dumps(document, indent=1))


def values(product, path, *flags):
    """What one file holds: each case's value, by name."""
    return {name: row["before"]["value"] for name, row in product.rows(path, path, *flags).items()
            if row["before"]}


def times(product, path, *flags):
    return sorted(values(product, path, *flags).values())


def metrics(product, path):
    """The unit, direction and value of each metric of the file's first case."""
    rows = product.compare("--metric", "all", path, path)["rows"]
    return {row["metric"]: (row["unit"], row["better"], row["before"]["value"])
            for row in rows if row["name"] == rows[0]["name"]}
