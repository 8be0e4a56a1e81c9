"""What the benchmarks share. `make bench` runs each *_bench.py here, and fails if one misses."""
import os
import subprocess
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# In the tarball of `make dist`, the benchmarks lie inside the build.
BUILD = Path(os.environ.get("BENCH_BUILD", ROOT if (ROOT / "bin").is_dir() else ROOT / "build"))


def seconds(command: list) -> float:
    start = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def best_seconds(commands: dict[str, list], runs: int) -> dict[str, float]:
    """The best time of each command. They take turns, so that a busy moment slows them all."""
    rounds = [{name: seconds(command) for name, command in commands.items()} for _ in range(runs)]
    return {name: min(each[name] for each in rounds) for name in commands}


def peak_mebibytes(command: list) -> float:
    """Through GNU time: a child of this process would start with our own peak."""
    done = subprocess.run(["/usr/bin/time", "-f", "%M", *command], stdout=subprocess.DEVNULL,
                          stderr=subprocess.PIPE, check=True)
    return int(done.stderr.split()[-1]) / 1024


def report(what: str, figure: float, at_least: float = 0, at_most: float = float("inf")) -> bool:
    met = at_least <= figure <= at_most
    target = f"at least {at_least:.3g}" if at_least else f"at most {at_most:.3g}"
    print(f"  {'ok    ' if met else 'MISSED'} {what}: {figure:.3g} ({target})")
    return met
