"""What each release wrote and printed, for test_releases.py to hold later ones to.

To record a release, copy its bench.h and the last release's module.c, sweep.c and flags.txt into
tests/releases/VERSION. Add its new flags, and an additions.c that uses what is new in bench.h. Then
build the tests, and run `python3 tests/recorded.py VERSION`. The folder never changes afterwards.
"""
import contextlib
import json
import shutil
import sqlite3
import sys
import tempfile

from product import ROOT, Product
from result_files import FIXTURES
from stand_ins import PRETEND_GPU, TRACED_PROGRAM, with_fake_cupti, with_pretend_gpu
from stored import kill_at, query

RELEASES = ROOT / "tests/releases"

# A job with as many ingredients in its fingerprint as can be had. Its second shard has the case
# that sweep.c holds up.
JOB = ("before=sweep.c", "after=sweep.c", "--cflags", "after:-DAFTER", "--env", "A=1", "--sync",
       "each", "--seed", 3, "--launches", 2, "--device", "host", "--rounds", 3, "--commit",
       "c0ffee", "--job", "weekly")

# Each recorded output, and the command that prints it from the recorded database.
OUTPUTS = {
    "explained.json": ("bench-compare", "--format", "json", "lean", "several", "fickle"),
    "traced.json": ("bench-compare", "--format", "json", "trace~1", "trace"),
    "sweep.json": ("bench-compare", "--format", "json", "old", "new"),
    "sweep.csv": ("bench-compare", "--format", "csv", "old", "new"),
    "history.json": ("bench-compare", "--format", "json", "--history", "nightly"),
    "explained.samples.csv": ("bench-db", "export", "several"),
    "traced.samples.csv": ("bench-db", "export", "trace"),
    "gbench.json": ("bench-db", "export", "--format", "gbench", "gbench"),
}


def fill_database(product):
    """With something from each of the programs that write."""
    with_fake_cupti(with_pretend_gpu(product))
    (product.folder / "scale.so").symlink_to(PRETEND_GPU)  # a copy would have a clock of its own
    shutil.copy(TRACED_PROGRAM, product.folder / "train")
    shutil.copy(FIXTURES / "gbench.json", product.folder)
    product.call("bench-run", "scale.so", "--variants", "lean,several,fickle", "--rounds", 4,
                 "--explain")
    for steps in "kernel _Z1kPf 3 5000 copy 64 900", "block 64 kernel _Z1kPf 3 9000 copy 64 900":
        product.call("bench-trace", "--", "./train", "start", *steps.split())
    product.write("sweep.csv", "name,n,old,new\nk,1,4,2\nk,2,4,2\nk,4,4,8\nk,8,4,8\n")
    product.write("bare.csv", "name,time\nk,3\n")
    product.write("nightly.csv", "commit,name,time (ms)\n" + "".join(
        f"c{day},k,{(2 if day < 6 else 3) + day % 2 / 1000}\n" for day in range(12)))
    product.call("bench-db", "import", "--columns", "old,new", "--unit", "us", "sweep.csv")
    product.call("bench-db", "import", "bare.csv", "nightly.csv", "gbench.json")
    product.call("bench-db", "accept", "nightly", "--filter", "^k", "--why", "more work",
                 "--who", "ci")


def dump(product, database, target):
    """As SQL, without what tells of the machine that recorded it."""
    query(product, "UPDATE launch SET environment = json_replace(environment, '$.host', 'node', "
                   "'$.cpu', 'Model CPU', '$.system', 'Linux')", database)
    with contextlib.closing(sqlite3.connect(product.folder / database)) as connection:
        pragmas = [f"PRAGMA {name} = {connection.execute(f'PRAGMA {name}').fetchone()[0]};"
                   for name in ("application_id", "user_version")]
        statements = list(connection.iterdump())[1:-1]
    target.write_text("\n".join(pragmas + statements) + "\n")


def record(product, release):
    fill_database(product)
    dump(product, "bench.db", release / "bench.sql")
    for name, command in OUTPUTS.items():
        text = product.call(*command).stdout
        assert not name.endswith(".json") or json.loads(text)
        (release / name).write_text(text)

    shutil.copy(release / "sweep.c", product.folder)
    product.call("bench-run", *JOB, "--shard", "1/2", "--db", "finished.db")
    kill_at(product, [*JOB, "--shard", "2/2"], "4", results=4, database="interrupted.db")
    for shard in "finished", "interrupted":
        dump(product, f"{shard}.db", release / f"{shard}-shard.sql")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as aside:
        record(Product(folder, aside), RELEASES / sys.argv[1])
