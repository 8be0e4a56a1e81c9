"""A database of 1,000 runs of 1,000 cases: comparing two of them, and storing one more."""
import subprocess
import sys
import tempfile
from pathlib import Path

from compare_bench import REPETITIONS, make_samples, write_go
from measure import BUILD, best_seconds, report, seconds

RUNS, CASES, BATCH = 1000, 1000, 50
BIN = BUILD / "bin"


def fill(database: Path, files: list[Path], runs: int) -> float:
    """Gives the seconds that it took."""
    batch = [files[i % len(files)] for i in range(min(runs, BATCH))]
    return sum(seconds([BIN / "bench-db", "import", "--db", database, "--label", "nightly", *batch])
               for _ in range(runs // len(batch)))


def storing_seconds(measured: Path, database: Path) -> float:
    """All of it, though bench-run does it while its worker measures the next case."""
    return float(subprocess.run([BUILD / "tests/bench/store_replay", measured, database],
                                stdout=subprocess.PIPE, check=True).stdout)


def main() -> bool:
    # Not in /tmp, which is often memory: a commit must wait for a real disk.
    with tempfile.TemporaryDirectory(dir=BUILD) as name:
        small, large, measured = (Path(name) / f"{each}.db" for each in ("two", "all", "run"))
        files = [write_go(Path(name) / f"{seed}.txt", make_samples(CASES, seed)) for seed in (0, 1)]
        fill(small, files, 2)
        filling = fill(large, files, RUNS)
        megabytes = large.stat().st_size / 1e6
        compare = [BIN / "bench-compare", "--db"]
        best = best_seconds({"two": [*compare, small, "nightly~1", "nightly"],
                             "all": [*compare, large, "nightly~701", "nightly~200"]}, 25)
        upkeep = {command: seconds([BIN / "bench-db", command, "--db", large])
                  for command in ("list", "check")}
        running = seconds([BIN / "bench-run", "--db", measured])
        storing = storing_seconds(measured, large)
    print(f"{RUNS:,} runs of {CASES:,} cases × {REPETITIONS} samples, in {megabytes:.0f} MB")
    for what, time in {"importing them": filling, "comparing two, alone": best["two"],
                       "comparing two of all": best["all"], **upkeep,
                       "the default bench-run": running, "storing it among them": storing}.items():
        print(f"  {what:22} {time:8.3f} s")
    return all([
        report("comparing, in times as long as with two runs", best["all"] / best["two"],
               at_most=1.5),
        report("storing, in percent of the run's time", 100 * storing / running, at_most=5),
    ])


if __name__ == "__main__":
    sys.exit(not main())
