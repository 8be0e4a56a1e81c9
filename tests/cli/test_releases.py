"""The two promises: what was written against a release keeps working, and its database opens."""
import csv
import io
import json
import shutil
import subprocess

import pytest

from recorded import JOB, OUTPUTS, RELEASES
from stored import DATABASES, contents, query, restore

VIEWS = "runs", "results", "samples"
# What a later release may judge or word otherwise, and the id that an import gives anew. Each must
# still be there, with its type.
JUDGED = {"ratio", "interval", "ratio_low", "ratio_high", "p", "geomean", "noise", "verdict",
          "notes", "warnings", "summary", "run_uid"}


@pytest.fixture(params=sorted(RELEASES.iterdir()), ids=lambda path: path.name)
def release(request):
    return request.param


def assert_keeps(now, then, path="", is_judged=False):
    """Members may have been added, and nothing else."""
    if isinstance(then, dict):
        for key, value in then.items():
            assert key in now, f"{path}/{key} is gone"
            assert_keeps(now[key], value, f"{path}/{key}", key in JUDGED)
    elif is_judged:
        assert type(now) is type(then) or {type(now), type(then)} == {int, float}, path
    elif isinstance(then, list):
        assert len(now) == len(then), path
        for index, pair in enumerate(zip(now, then)):
            assert_keeps(*pair, f"{path}/{index}")
    else:
        assert now == (pytest.approx(then) if isinstance(then, float) else then), path


def parse(name, text):
    if name.endswith(".json"):
        return json.loads(text)
    rows = list(csv.DictReader(io.StringIO(text)))
    for row in rows:
        if "attributes" in row:
            row["attributes"] = sorted(row["attributes"].split(";"))
    return rows


def upgrade(product):
    """As the first command that writes does."""
    product.write("none.db", "")
    version = query(product, "PRAGMA user_version")
    message = product.call("bench-db", "merge", "none.db").stderr
    assert ("is now in format" in message) == (query(product, "PRAGMA user_version") != version)


@pytest.mark.parametrize("state", ["as it was", "upgraded", "merged"])
def test_every_field_that_was_printed_still_is(product, release, state):
    restore(product, release / "bench.sql")
    original = (product.folder / "bench.db").read_bytes()
    if state == "upgraded":
        upgrade(product)
    elif state == "merged":
        (product.folder / "bench.db").rename(product.folder / "released.db")
        product.call("bench-db", "merge", "released.db")
    for name, command in OUTPUTS.items():
        assert_keeps(parse(name, product.call(*command).stdout),
                     parse(name, (release / name).read_text()), name)
    assert "sound" in product.call("bench-db", "check").stdout
    assert state != "as it was" or (product.folder / "bench.db").read_bytes() == original


def test_an_upgrade_keeps_every_column_and_row_of_the_tables_and_views(product, release):
    restore(product, release / "bench.sql")
    columns = {name: ", ".join(column[1] for column in query(product, f"PRAGMA table_info({name})"))
               for name in [*contents(product), *VIEWS]}

    def read():
        return {name: query(product, f"SELECT {columns[name]} FROM {name}") for name in columns}

    released = read()
    upgrade(product)
    assert read() == released
    # The pretended GPU that a release is recorded on has no machine code.
    assert all(rows for name, rows in released.items() if name != "disassembly")
    for view in VIEWS:  # SELECT * gives them in their old places
        rows = query(product, f"SELECT * FROM {view}")
        assert [row[:len(released[view][0])] for row in rows] == released[view]


@pytest.mark.parametrize("name", [name for name in OUTPUTS if name.endswith(".samples.csv")])
def test_an_exported_run_is_imported_whole(product, release, name):
    product.call("bench-db", "import", release / name)
    assert_keeps(parse(name, product.call("bench-db", "export", "@1").stdout),
                 parse(name, (release / name).read_text()), name)


def test_every_flag_is_still_taken_with_its_values(product, release):
    for line in (release / "flags.txt").read_text().splitlines():
        program, *flags = line.split()
        assert product.call(program, *flags, "--version").stdout.startswith(program)


def test_a_module_that_was_built_against_its_header_runs(product, release):
    subprocess.run(["cc", "-shared", "-fPIC", "-o", product.folder / "add.so",
                    release / "module.c"], check=True)
    assert "give a flavour" in product.refuses("bench-run", "add.so")
    product.call("bench-run", "add.so", "--option", "flavour=mint", "--full", "--rounds", 8)
    rows = product.rows("before", "after")
    assert {name: row["status"]["after"] for name, row in rows.items()} == {
        "add/n=4/mode=plain/scale=0.5": "ok", "add/n=1024/mode=plain/scale=0.5": "ok",
        "add/n=8/mode=padded/padding=-1/scale=0.5": "ok",
        "add/n=4/mode=absent/scale=0.5/file=a": "skipped"}
    row = rows["add/n=4/mode=plain/scale=0.5"]
    assert_keeps(row["after"], {"variant": "rough", "bytes": 96, "flops": 1, "items": 4,
                                "item_name": "sums", "attributes": {"flavour": "mint"}})
    assert "after: ran on the host" in row["notes"]
    assert query(product, "SELECT DISTINCT value, better, "
                          "json_extract(environment, '$.adder_version') "
                          "FROM results WHERE metric = 'offset'") == [(7, "higher", "1.2")]


@pytest.mark.parametrize("source", sorted(RELEASES.glob("*/additions.c")),
                         ids=lambda path: path.parent.name)
def test_what_it_added_to_its_header_still_works(product, source):
    subprocess.run(["cc", "-shared", "-fPIC", "-o", product.folder / "new.so", source, "-lm"],
                   check=True)
    product.call("bench-run", "new.so", "--variants", "multiply,absent", "--rounds", 8)
    row = product.rows("multiply", "absent")["additions/n=7"]
    assert row["status"] == {"before": "ok", "after": "skipped"}
    assert "on timed inputs" in str(row["notes"]) and "it was not built" in str(row["notes"])


def restore_shard(product, release, name):
    restore(product, release / f"{name}-shard.sql")
    (product.folder / "bench.db").rename(product.folder / f"{name}.db")
    shutil.copy(release / "sweep.c", product.folder)


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("way", ["resumed", "measured anew"])
def test_a_job_that_it_began_is_finished_and_merged(product, release, way, order):
    restore_shard(product, release, "finished")
    if way == "resumed":
        restore_shard(product, release, "interrupted")
    product.call("bench-run", *JOB, "--shard", "2/2", "--db", "interrupted.db", "--resume")
    product.call("bench-db", "merge", *["finished.db", "interrupted.db"][::order])
    assert query(product, "SELECT label, complete FROM runs") == [("before", 1), ("after", 1)]
    assert query(product, "SELECT count(*), count(DISTINCT name) FROM results "
                          "WHERE metric = 'value' GROUP BY run") == [(16, 8), (16, 8)]


def test_a_job_that_it_began_is_not_finished_with_other_code(product, release):
    restore_shard(product, release, "interrupted")
    product.write("sweep.c", (release / "sweep.c").read_text().replace("1000", "2000"))
    assert "other settings" in product.refuses("bench-run", *JOB, "--shard", "2/2", "--db",
                                               "interrupted.db", "--resume")


def test_the_first_formats_notes_get_their_kinds(product):
    kinds = {
        "unchecked: there is no reference, check or other side's output to hold it against":
            "unchecked",
        "its outputs were not compared with the other build's: TMPDIR has no room":
            "no_room_to_compare",
        "the buffer x is not in the first build": "buffer_added",
        "the buffer x is only in the first build": "buffer_dropped",
        "the output x is only in the first build": "output_dropped",
        "the buffer x differs between the builds, so it is not shared": "buffer_not_shared",
        "the buffer x differs between the builds, so their outputs were not compared":
            "outputs_not_compared",
        "built with CUDA 12.4": "other_toolkit",
        "built with CUDA graphs": "remark",
        "--sync has no effect: v synchronises by itself": "sync_ignored",
        "timed by the host's clock, because v stalled behind the gate: it synchronises (see "
        "BENCH_SYNC_SELF) or queues very much": "timer_stalled",
        "timed by the host's clock, because a variant synchronises": "timer_replaced",
        "cycles are counted for kernels only, and not for copies or memsets": "kernels_only",
        "the GPU was throttled by its power limit": "power_throttled",
        "the GPU was throttled by its temperature": "heat_throttled",
        "the GPU was throttled by its hardware": "hardware_throttled",
        "another process was using the GPU": "gpu_shared",
        "not explained: in the untimed pass, it crashed or hung": "explain_crashed",
        "not explained: in the untimed pass, records were lost": "explain_failed",
        "not explained: its algorithm was another in the untimed pass": "explain_disagrees",
        "its launches were not all timed in one way": "mixed_timers",
        "the values have no unit, so neither side is called faster: give --unit": "no_unit",
    }
    restore(product, DATABASES / "1.sql")
    notes = json.dumps(list(kinds)).replace("'", "''")
    query(product, f"UPDATE result SET notes = '{notes}'")
    row = product.rows("before", "after")["k/n=1024"]
    assert kinds.items() <= dict(zip(row["notes"], row["note_kinds"])).items()
