"""Looks into a database from outside, and stops a bench-run at a chosen point."""
import contextlib
import os
import signal
import sqlite3
import time

from kernels import QUICK, kernel
from product import ROOT

DATABASES = ROOT / "tests/databases"
SCHEMA = sorted(ROOT.glob("db/store/schema/*.sql"), key=lambda script: int(script.stem))

# A case waits in its `prepare` for as long as there is a file named like hold-after-3. It
# marks its arrival by making that file longer.
HOLD = """
char hold[64];
snprintf(hold, sizeof hold, "hold-%s-%d", SIDE, (int)bench_int(c, "n"));
while (truncate(hold, 1) == 0)
    usleep(1000);
"""


def query(product, sql, database="bench.db"):
    with contextlib.closing(sqlite3.connect(product.folder / database, timeout=60)) as connection:
        with connection:
            return connection.execute(sql).fetchall()


def create(connection):
    """Gives an empty database the newest format."""
    connection.executescript("BEGIN;" + "".join(script.read_text() for script in SCHEMA)
                             + f"PRAGMA application_id = {int.from_bytes(b'BCmp', 'big')};"
                             f"PRAGMA user_version = {len(SCHEMA)}; COMMIT")


def restore(product, script=DATABASES / f"{len(SCHEMA)}.sql"):
    with contextlib.closing(sqlite3.connect(product.folder / "bench.db")) as connection:
        connection.executescript(f"BEGIN; {script.read_text()}; COMMIT")


def contents(product, database="bench.db"):
    """Every row of every table."""
    tables = query(product, "SELECT name FROM sqlite_master WHERE type = 'table'", database)
    return {name: query(product, f"SELECT * FROM {name}", database) for (name,) in tables}


def holding_kernel(side, **options):
    return kernel(prelude=f'#include <unistd.h>\n#define SIDE "{side}"', prepare=HOLD,
                  **{"sizes": "1,2,3,4,5", **options})


def two_sides(product, **after):
    """bench-run's arguments for five cases, any of which can be held up on either side."""
    product.write("old.c", holding_kernel("before"))
    product.write("new.c", holding_kernel("after", **after))
    return *QUICK, "--processes", 1, "before=old.c", "after=new.c"


def count_results(product, database):
    if not (product.folder / database).exists():
        return 0
    with contextlib.suppress(sqlite3.OperationalError):  # it has no tables yet
        return query(product, "SELECT count(*) FROM result", database)[0][0]


@contextlib.contextmanager
def held_at(product, args, hold, results, database="bench.db"):
    """A bench-run that has stored that many results and waits at a case. It is then killed."""
    held = product.write(f"hold-{hold}", "")
    with product.start("bench-run", "--db", database, *args, start_new_session=True) as child:
        try:
            deadline = time.monotonic() + 60
            while not held.stat().st_size or count_results(product, database) != results:
                assert child.poll() is None, child.stderr.read()
                assert time.monotonic() < deadline
                time.sleep(0.02)
            yield child
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(child.pid, signal.SIGKILL)
    held.unlink(missing_ok=True)


def kill_at(*where, **options):
    with held_at(*where, **options):
        pass


def move_to_gpu(product, database):
    """As if --device auto had found one."""
    query(product, "UPDATE launch SET environment = json_set(environment, '$.device', 'cuda')",
          database)
