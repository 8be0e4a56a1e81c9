"""--history with 1,000 runs of 1,000 cases stored, of which every tenth has one step."""
import contextlib
import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import BUILD, best_seconds, peak_mebibytes, report

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from nightly import Database, commit_of  # noqa: E402

RUNS = CASES = 1000
SAMPLES = 30
STEPS = {case: 5 + case * 7 % (RUNS - 10) for case in range(0, CASES, 10)}


def name_of(case: int) -> str:
    return f"kernel{case // 10}/type=float/elements={1024 << case % 10}"


def write_database(path: Path) -> Path:
    noise = random.Random(0)
    with contextlib.closing(Database(path)) as db:
        db.connection.execute("PRAGMA cache_size = -262144")
        for index in range(RUNS):
            db.add_launch(db.add_run(index), {
                name_of(case): float(f"{noise.lognormvariate(-11, 0.01):.5g}")
                * (1.125 if index >= STEPS.get(case, RUNS) else 1)
                for case in range(CASES)}, samples=SAMPLES)
    return path


def count_changes(command: list) -> tuple[int, int]:
    """Those that are the true steps, and the others."""
    printed = subprocess.run([*command, "--format", "json"], capture_output=True, check=True).stdout
    found = {(change["name"], change["commit"]) for change in json.loads(printed)["changes"]}
    true = {(name_of(case), commit_of(index)) for case, index in STEPS.items()}
    return len(found & true), len(found - true)


def main() -> bool:
    print(f"--history of {RUNS:,} runs of {CASES:,} cases, with {SAMPLES} samples each")
    with tempfile.TemporaryDirectory() as scratch:
        database = write_database(Path(scratch) / "bench.db")
        every = [BUILD / "bin/bench-compare", "--db", database, "--history", "nightly"]
        best = best_seconds({"one": [*every, "--filter", f"^{name_of(500)}$"], "all": every}, 3)
        true, false = count_changes(every)
        return all([report("seconds for one case", best["one"], at_most=1),
                    report("seconds for all", best["all"], at_most=30),
                    report("MiB for all", peak_mebibytes(every), at_most=200),
                    report("steps found at their commit", true, at_least=len(STEPS)),
                    report("other changes", false, at_most=0.05 * len(STEPS))])


sys.exit(not main())
