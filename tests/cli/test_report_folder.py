"""What --out does to its folder, and to what is already there."""
import resource
import signal

import pytest

from invented import case, hide_gnuplot, mixed, report, store, sweep


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*")
            if path.is_file()}


def test_makes_the_folder_and_says_where(product):
    done = product.call("bench-compare", *store(product, [case("a", (1, 2))]), "--out", "x/y/")
    assert "1 slower" in done.stdout and done.stderr.endswith("2 plots in x/y/\n")
    assert (product.folder / "x/y/report.html").exists()


def test_is_written_even_if_the_gate_fails(product):
    hide_gnuplot(product)
    product.call("bench-compare", *store(product, mixed()), "--out", "out", "--gate", code=1)
    assert (product.folder / "out/report.md").exists()


@pytest.mark.parametrize("obstacle, out, message", [
    ("out", "out", "Not a directory"), ("out", "out/deeper", "Not a directory"),
    ("out/report.md/x", "out", "report.md is a folder"), ("out/plots", "out", "plots is a file"),
    ("x", "", "empty")])
def test_destination_is_checked_before_the_operands(product, obstacle, out, message):
    product.write(obstacle, "mine")
    assert message in product.refuses("bench-compare", "no", "such", "--out", out)
    assert contents(product.folder) == {obstacle: b"mine"}


def test_bad_operand_leaves_no_folder(product):
    product.refuses("bench-compare", "no", "such", "--out", "out")
    assert not list(product.folder.iterdir())


def test_only_our_stale_plots_are_removed(product):
    theirs = {"notes.txt": b"1", "plots/photo.png": b"2", "plots/overview.png": b"3"}
    for name, content in theirs.items():
        product.write(f"out/{name}", content)
    out = report(product, sweep("old", [2] * 4), plots=True)
    assert "plots/old.svg" in contents(out)
    assert "plots/overview-2.png" in (out / "report.md").read_text()
    report(product, sweep("new", [2] * 4), plots=True)
    assert {path.stem for path in out.glob("plots/*.svg")} == {"new", "overview-2", "samples"}
    report(product, sweep("new", [2] * 4), plots=False)
    assert {name: content for name, content in contents(out).items()
            if not name.startswith("report.")} == theirs


def test_nothing_outside_the_folder_is_touched(product):
    precious = product.write("precious", "mine")
    product.write("out/plots/.bench-compare", "../../precious\n..\n\n")
    (product.folder / "out/report.md").symlink_to(precious)
    report(product, mixed())
    assert precious.read_text() == "mine"


def test_drafts_of_a_killed_writer_are_cleared(product):
    product.write("out/.bench-compare-drafts/report.md", "half")
    assert not list(report(product, mixed()).glob(".*"))


def test_writers_take_turns(product):
    labels = store(product, [case("a", (1, 2))])
    writers = [product.start("bench-compare", *labels, "--out", "out") for _ in range(3)]
    assert [(writer.communicate(), writer.returncode)[1] for writer in writers] == [0, 0, 0]
    assert {path.stem for path in product.folder.glob("out/plots/*.svg")} == {"overview", "samples"}


# The larger limit lets every report through, but not the workbook's sheets before they are packed.
@pytest.mark.parametrize("largest_file", [1000, 60000])
def test_full_disk_keeps_the_last_report_and_prints_the_table(product, largest_file):
    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, largest_file))

    out = report(product, [case("a", (1, 2))])
    earlier = contents(out)
    done = product.call("bench-compare", *store(product, mixed()), "--out", "out", code=3,
                        preexec_fn=limit_files)
    assert "cannot write" in done.stderr and "3 slower" in done.stdout
    assert contents(out) == earlier
