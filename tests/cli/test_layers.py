"""The rules of docs/architecture.md: who includes what, who prints, and what is needed."""
import collections
import graphlib
import os
import re
import subprocess
from pathlib import Path

import pytest

from product import BUILD, ROOT

MAY_INCLUDE = {
    "common": ["common/"],
    "db": ["common/", "db/"],
    "reports": ["common/", "reports/"],
    "compare": ["common/", "compare/", "db/", "reports/"],
    "runner": ["common/", "compare/", "db/", "reports/", "runner/", "kernels/bench.h"],
}
# Each outside library sits behind one module.
HOMES = {"sqlite3.h": "db/store/sql.h", "json-c/": "db/formats/io/json.c",
         "csv.h": ("db/formats/io/records.c", "common/output/csv_cell.c"),
         "pcre2.h": "common/base/pattern.c", "utf8proc.h": "common/base/text.c",
         "zlib.h": "db/formats/io/input.c",
         "xxhash.h": "common/base/digest.c", "gelf.h": "runner/elf_file.c",
         "png.h": "kernels/regions/", "xlsxwriter": "reports/xlsx/", "cudnn": "kernels/cudnn/",
         "CL/": "runner/trace/backends/opencl/", "nvtx3/": "runner/trace/backends/nvtx/",
         "cupti": ("runner/devices/cupti/", "runner/trace/backends/cupti/"),
         "cuda": ("runner/devices/", "runner/cli/templates/", "kernels/")}
FOLDERS = [*MAY_INCLUDE, "kernels"]


def sources(*folders):
    return {path.relative_to(ROOT).as_posix(): path.read_text() for folder in folders
            for path in (ROOT / folder).rglob("*") if path.suffix in (".c", ".h", ".cu", ".cuh")}


def includes(folder, opening):
    found = [(path, name) for path, text in sources(folder).items()
             for name in re.findall(rf'^#\s*include\s*{opening}([^">]+)', text, re.M)]
    assert found
    return found


@pytest.mark.parametrize("folder", MAY_INCLUDE)
def test_a_folder_includes_only_what_lies_below_it(folder):
    assert [(path, name) for path, name in includes(folder, '"')
            if not name.startswith(tuple(MAY_INCLUDE[folder]))] == []


def test_an_experiment_includes_only_its_own_files_and_bench_h():
    for path, name in includes("kernels", '"'):
        included = ((ROOT / path).parent / name).resolve()
        assert included.exists() and included.relative_to(ROOT).parts[:2] == Path(path).parts[:2]


@pytest.mark.parametrize("folder", FOLDERS)
def test_a_library_is_included_only_in_its_module(folder):
    assert [(path, name) for path, name in includes(folder, "<") for library, home in HOMES.items()
            if name.startswith(library) and not path.startswith(home)] == []


def test_no_files_include_each_other():
    """A header and its source count as one."""
    needs = collections.defaultdict(set)
    for folder in FOLDERS:
        for path, name in includes(folder, '"'):
            included = os.path.normpath(Path(path).parent / name) if folder == "kernels" else name
            ours, theirs = (os.path.splitext(each)[0] for each in (path, included))
            needs[ours] |= {theirs} - {ours}
    graphlib.TopologicalSorter(needs).prepare()


def test_no_files_call_each_other():
    objects = [BUILD / f"objects/{path}.o" for path in sources(*FOLDERS)]
    listing = subprocess.check_output(["nm", "-gAP", *filter(Path.exists, objects)], text=True)
    symbols = re.findall(r"^(.*): (\S+) (\w)", listing, re.M)
    homes = {name: path for path, name, kind in symbols if kind in "TDRB"}
    needs = collections.defaultdict(set)
    for path, name, kind in symbols:
        if kind == "U" and name in homes:
            needs[path].add(homes[name])
    assert len(needs) > 100
    graphlib.TopologicalSorter(needs).prepare()


def test_a_folder_holds_about_a_dozen_c_files_at_most():
    counts = collections.Counter(Path(path).parent for path in sources(*FOLDERS)
                                 if path.endswith(".c"))
    assert {folder: count for folder, count in counts.items() if count > 13} == {}


def files_that_use(pattern):
    """But for the programs' own, and outside comments and strings."""
    return {path for path, text in sources(*FOLDERS).items() if not path.endswith("/main.c")
            and re.search(pattern, re.sub(r"""/\*.*?\*/|'(\\.|.)'|"(\\.|[^"\\])*\"""", "", text,
                                          flags=re.S))}


def test_only_a_main_and_its_helpers_print():
    printers = files_that_use(r"\b(stdout|stderr)\b|\b(v?printf|puts|putchar|perror)\(")
    assert {path for path in printers if not path.startswith("common/cli/")} == {
        "common/base/exit.c"}


def test_only_a_main_exits():
    """Or what has no way on: a program without memory, a child that cannot exec, and a worker
    whose device has faulted."""
    assert files_that_use(r"\b(exit|_exit|_Exit|abort)\(") == {
        "common/base/exit.c", "common/system/process.c", "runner/worker/heartbeat.c"}


def test_json_c_0_15_is_enough(tmp_path):
    """Ubuntu 22.04 has it. This header hides what came later."""
    (tmp_path / "json-c").mkdir()
    (tmp_path / "json-c/json.h").write_text("""
        #define lh_table_head later_table_head
        #define lh_entry_next later_entry_next
        #include_next <json-c/json.h>
        #undef lh_table_head
        #undef lh_entry_next
        #undef JSON_C_VERSION_NUM
        #define JSON_C_VERSION_NUM (15 << 8)
    """)
    subprocess.run(["cc", "-D_GNU_SOURCE", "-fsyntax-only", "-Werror=implicit-function-declaration",
                    "-isystem", tmp_path, "-I", ROOT, ROOT / "db/formats/io/json.c"], check=True)
