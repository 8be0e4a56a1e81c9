"""Writing every report, plots included, for 10,000 rows."""
import random
import sys
import tempfile
from pathlib import Path

from measure import BUILD, best_seconds, peak_mebibytes, report

ROUNDS = 30


def write_results(path: Path) -> Path:
    """100 benchmarks of 10 sweeps of 10 sizes, paired, with changes of every kind."""
    noise = random.Random(0)
    with path.open("w") as table:
        print("benchmark,kind,elements,round,before_us,after_us", file=table)
        for row in range(10000):
            size, ratio = 1024 << row % 10, noise.lognormvariate(0, 0.05)
            for index in range(ROUNDS):
                before, after = ((2 + size / 1e4) * factor * noise.lognormvariate(0, 0.01)
                                 for factor in (1, ratio))
                print(f"kernel{row // 100},k{row // 10 % 10},{size},{index},"
                      f"{before:.4f},{after:.4f}", file=table)
    return path


def main() -> bool:
    print(f"--out for 10,000 rows of {ROUNDS} paired rounds")
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch) / "report"
        command = [BUILD / "bin/bench-compare", write_results(Path(scratch) / "results.csv"),
                   "--out", out]
        return all([report("seconds", best_seconds({"out": command}, 3)["out"], at_most=10),
                    report("MiB", peak_mebibytes(command), at_most=200),
                    report("plots drawn", len(list(out.glob("plots/*.png"))), at_least=1)])


sys.exit(not main())
