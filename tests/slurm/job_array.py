"""The batch script, on a real Slurm. `make test-slurm` runs this; `make test` does not."""
import errno
import re
import shutil
import tempfile
from pathlib import Path

import pytest

from one_node import Cluster, wait_for
from product import BUILD, ROOT
from stand_ins import without_locks
from stored import count_results, query, two_sides

SCRIPT = ROOT / "docs/examples/slurm-sweep.sh"


@pytest.fixture(scope="module")
def cluster():
    """Its folder is kept if it fails to start. munged wants one that anybody may enter."""
    folder = Path(tempfile.mkdtemp(prefix="slurm-"))
    folder.chmod(0o755)
    with Cluster(folder) as running:
        running.start()
        yield running
    shutil.rmtree(folder)


def submit(product, cluster, *args, lock_error=None, **options):
    product.environment = {**cluster.environment, "SHARD_OPTIONS": "--time=5",
                           "PATH": f"{BUILD}/bin:{cluster.environment['PATH']}",
                           "XDG_CACHE_HOME": product.environment["XDG_CACHE_HOME"],
                           "BENCH_DB": "bench.db"}
    if lock_error:
        without_locks(product, lock_error)
    done = product.call(SCRIPT, *args, **options)
    return re.search(r"sweep-\S+|$", done.stderr)[0]


def hold_first_shard(product, cluster):
    """Of two shards, the first has n=1, 3 and 5. It stops at 3. Gives the folder and the task."""
    product.write("hold-before-3", "")
    folder = submit(product, cluster, 2, *two_sides(product))
    wait_for(lambda: count_results(product, f"{folder}/1.db") == 2, "the first case")
    tasks = cluster.ask("squeue", "-h", "--name=bench-shard", "-o", "%i").split()
    return folder, next(task for task in tasks if task.endswith("_1"))


def test_it_listens_only_on_loopback(cluster):
    sockets = [line.split() for name in ("tcp", "tcp6") if Path(f"/proc/net/{name}").exists()
               for line in Path(f"/proc/net/{name}").read_text().splitlines()[1:]]
    ours = [local for _, local, _, state, *_ in sockets
            if state == "0A" and int(local.split(":")[1], 16) in cluster.ports]
    assert len(ours) == 2 and all(re.fullmatch("......7F:....", local) for local in ours)


def test_an_array_and_its_merge_give_whole_paired_runs(product, cluster):
    folder = submit(product, cluster, 3, *two_sides(product, spin_us=50), "--filter", "k|a 'b'")
    cluster.wait_until_idle()
    assert "merged 3 files" in (product.folder / folder / "merge.log").read_text()
    comparison = product.compare("before", "after")
    assert comparison["warnings"] == []
    assert [(row["axes"]["n"], row["evidence"], row["verdict"]) for row in comparison["rows"]] == [
        (n, "paired", "regressed") for n in range(1, 6)]


def test_a_requeued_task_goes_on_from_where_it_was(product, cluster):
    _, task = hold_first_shard(product, cluster)
    cluster.ask("scontrol", "requeue", task)
    wait_for(lambda: cluster.ask("squeue", "-h", "-j", task, "-o", "%t") == "PD", "the requeue")
    (product.folder / "hold-before-3").unlink()
    cluster.wait_until_idle()
    assert query(product, "SELECT count(*), count(DISTINCT launch), min(complete) FROM results "
                          "JOIN runs USING (run) WHERE metric = 'time' GROUP BY run") == [
        (5, 3, 1)] * 2


def test_a_cancelled_task_is_named_and_the_rest_is_kept(product, cluster):
    folder, task = hold_first_shard(product, cluster)
    cluster.ask("scancel", task)
    cluster.wait_until_idle()
    assert "shard 1 of 2 is unfinished" in (product.folder / folder / "merge.log").read_text()
    assert [row["axes"]["n"] for row in product.compare("before", "after")["rows"]] == [1, 2, 4]

    (product.folder / "hold-before-3").unlink()
    product.call("bench-run", "--resume", "--db", f"{folder}/1.db")
    assert product.call("bench-db", "merge", f"{folder}/1.db").stderr == ""


def test_without_locks_a_requeued_task_goes_on_and_is_merged(product, cluster):
    held = product.write("hold-before-3", "")
    folder = submit(product, cluster, 2, *two_sides(product), lock_error=errno.ENOSYS)
    wait_for(lambda: held.stat().st_size, "the second case")
    tasks = cluster.ask("squeue", "-h", "--name=bench-shard", "-o", "%i").split()
    cluster.ask("scontrol", "requeue", next(task for task in tasks if task.endswith("_1")))
    wait_for(lambda: count_results(product, f"{folder}/1.db") == 2, "the copy of the first case")
    held.unlink()
    cluster.wait_until_idle()
    assert query(product, "SELECT count(*), count(DISTINCT launch), min(complete) FROM results "
                          "JOIN runs USING (run) WHERE metric = 'time' GROUP BY run") == [
        (5, 3, 1)] * 2


def test_a_mistake_submits_nothing(product, cluster):
    submit(product, cluster, 2, "--filter", "nothing", code=2)
    assert not cluster.ask("squeue", "-h") and not list(product.folder.iterdir())
