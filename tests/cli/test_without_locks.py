"""The programs and the batch script, in a folder that has no locks."""
import errno
import os
import signal
import time

import pytest

from product import BUILD, ROOT
from result_files import FIXTURES
from stand_ins import without_locks
from stored import contents, query, restore, two_sides

SCRIPT = ROOT / "docs/examples/slurm-sweep.sh"
RUNS = "SELECT label, count(*), min(complete) FROM results JOIN runs USING (run, label) " \
       "WHERE metric = 'time' GROUP BY run"


@pytest.mark.parametrize("number", [errno.ENOSYS, errno.ENOLCK], ids=["Lustre", "NFS"])
@pytest.mark.parametrize("command", [("bench-run", "--device", "host"), ("bench-db", "list"),
                                     ("bench-db", "import", FIXTURES / "gbench.json"),
                                     ("bench-compare", "before", "after")])
def test_the_cause_and_the_way_out_are_named_at_once(product, number, command):
    restore(product)
    stored = contents(product)
    message = without_locks(product, number).call(*command, code=3, timeout=20).stderr
    assert f"bench.db is on a file system without locks ({os.strerror(number)})" in message
    assert "local disk" in message and "quota" not in message and "waiting" not in message
    assert contents(product) == stored


def test_a_database_on_a_local_disk_is_the_way_out(product):
    without_locks(product, errno.ENOSYS).environment["BENCH_DB"] = f"{product.temporary}/local.db"
    product.call("bench-run", *two_sides(product), "--out", "report")
    assert len(product.compare("before", "after")["rows"]) == 5


@pytest.fixture(params=[None, errno.ENOSYS, errno.ENOLCK], ids=["locks", "Lustre", "NFS"])
def node(request, product):
    product.environment.update(PATH=f"{BUILD}/bin:{os.environ['PATH']}", SLURM_JOB_ID="7")
    (product.folder / "sweep").mkdir()
    return without_locks(product, request.param) if request.param else product


def task(node, shard):
    node.environment["SLURM_ARRAY_TASK_ID"] = str(shard)
    return SCRIPT, "measure", "sweep", 2, *two_sides(node)


def test_the_batch_script_adds_its_shards_to_the_database(node):
    restore(node)
    earlier = query(node, RUNS)
    for shard in 1, 2:
        node.call(*task(node, shard))
    node.call(SCRIPT, "merge", "sweep")
    assert query(node, RUNS) == [*earlier, ("before", 5, 1), ("after", 5, 1)]
    assert sorted(os.listdir(node.folder / "sweep")) == ["1.db", "2.db"]
    assert not os.listdir(node.temporary)


def test_a_preempted_task_keeps_its_cases_and_goes_on_from_them(node):
    """The first of two shards has n=1, 3 and 5. Slurm signals every process of a task."""
    held = node.write("hold-before-3", "")
    with node.start(*task(node, 1), start_new_session=True) as child:
        deadline = time.monotonic() + 60
        while not held.stat().st_size and child.poll() is None and time.monotonic() < deadline:
            time.sleep(0.02)
        os.killpg(child.pid, signal.SIGTERM)
        assert child.wait(60) != 0
    assert query(node, RUNS, "sweep/1.db") == [("before", 1, 0), ("after", 1, 0)]
    first = query(node, "SELECT * FROM series", "sweep/1.db")

    held.unlink()
    node.call(*task(node, 1))
    assert [count for _, count, _ in query(node, RUNS, "sweep/1.db")] == [3, 3]
    assert query(node, "SELECT * FROM series", "sweep/1.db")[:len(first)] == first


def test_a_merge_that_fails_leaves_the_database_as_it_was(node):
    restore(node)
    stored = contents(node)
    node.write("sweep/1.db", "no database" * 1000)
    assert "1.db" in node.call(SCRIPT, "merge", "sweep", code=2).stderr
    assert contents(node) == stored
