"""A job in shards: how bench-run cuts it, and how bench-db merge joins it."""
import pytest

from device_cases import FAULTS
from kernels import QUICK
from stored import query

SWEEP = *QUICK, FAULTS, "--control", "--axis", "n=1:7:+1"
NAMES = [f"faults/n={n}" for n in range(1, 8)]


def measure(product, shard, *args, **options):
    """Into a file named by the shard's number, unless `args` say otherwise."""
    return product.call("bench-run", *SWEEP, "--job", "j", "--shard", shard,
                        "--db", shard.split("/")[0] + ".db", *args, **options)


def test_every_case_is_in_one_shard(product):
    shards = [product.call("bench-run", "--list", "--full", "--shard", f"{i}/5").stdout.splitlines()
              for i in range(1, 6)]
    whole = product.call("bench-run", "--list", "--full").stdout.splitlines()
    assert sorted(sum(shards, [])) == sorted(whole)
    assert max(map(len, shards)) - min(map(len, shards)) <= 1


def test_shards_in_one_file_are_one_run(product):
    for shard in "3/3", "1/3":
        measure(product, shard, "--db", "bench.db")
    assert "job j: shard 2 of 3 is missing" in product.compare("before", "after")["warnings"]
    assert "name another --job" in measure(product, "1/3", "--db", "bench.db", code=2).stderr
    measure(product, "2/3", "--db", "bench.db")
    assert list(product.rows("before", "after")) == NAMES
    assert query(product, "SELECT job, complete FROM runs") == [("j", 1)] * 2


@pytest.mark.parametrize("args, words", [
    *((("--shard", text, "--job", "j"), "I from 1 to N") for text in ("0/2", "3/2", "2", "1/2/3")),
    (("--shard", "1/2"), "needs --job"),
    (("--shard", "1/2", "--job", "j", "--gate"), "after bench-db merge"),
])
def test_a_mistaken_shard_is_refused(product, args, words):
    assert words in product.refuses("bench-run", *SWEEP, *args)
    assert not list(product.folder.iterdir())
