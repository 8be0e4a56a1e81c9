"""What a newcomer reads: --help, the README and the pages under docs/."""
import re
import shlex
import subprocess

import pytest

from kernels import kernel
from product import BUILD, ROOT
from stand_ins import TRACED_PROGRAM
from result_files import FIXTURES

PROGRAMS = ("bench-run", "bench-compare", "bench-db", "bench-trace")
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]

# What the README takes for granted: a repository, two result files, a program and a nightly label.
SURROUNDINGS = f"""
git init -q -b main . && mkdir bench && bench-run --template host > bench/saxpy.c && git add bench
git -c user.name=a -c user.email=a@example.com -c commit.gpgsign=false commit -qm saxpy
cp '{FIXTURES}/gbench.json' old.json && cp old.json new.json
bench-db import --label nightly old.json new.json
mkdir tools && ln -s '{BUILD}' build
printf '#!/bin/sh\\nexec "%s" start kernel k 9 1000' '{TRACED_PROGRAM}' > tools/python
chmod +x tools/python
"""


@pytest.mark.parametrize("program", PROGRAMS)
def test_help_has_examples_and_fits_the_page(product, program):
    text = product.call(program, "--help").stdout
    assert f"Examples:\n  {program}" in text and "--version" in text and "--db FILE" in text
    assert max(map(len, text.splitlines())) <= 100


@pytest.mark.parametrize("program, flag, nearest", [
    ("bench-run", "--proceses", "--processes"), ("bench-run", "--launch", "--launches"),
    ("bench-run", "--thresh=2%", "--threshold"), ("bench-run", "--iterations", None),
    ("bench-run", "--gat", "--gate"), ("bench-run", "--benchmark_repetitions", None),
    ("bench-compare", "--fromat", "--format"), ("bench-compare", "-gate", "--gate"),
    ("bench-db", "--dat", "--date"), ("bench-trace", "--lable", "--label")])
def test_an_unknown_flag_gets_the_nearest_and_no_list(product, program, flag, nearest):
    named = re.findall(r"-[-\w]+", product.refuses(program, flag).split(":", 1)[1])
    assert named == [flag.split("=")[0], *([nearest] if nearest else []), "--help"]


def on_the_host(command):
    """As the README says to go without a GPU; briefly, and with no verdict for noise to sway."""
    command = command.split("  #")[0].replace("--template cuda", "--template host")
    brief = "bench-run --device host --axis elements=4K --rounds 3 --threshold 1000000%"
    if "--trace" in command:
        return command
    return command.replace(".cu", ".c").replace("bench-run", brief)


def readme_commands():
    text = PAGES[0].read_text()
    lines = "".join(re.findall("```sh\n(.*?)```", text, re.DOTALL)).splitlines()
    return [line for line in lines if not line.startswith("make ")]


def test_the_readmes_sample_is_a_step_of_the_guide_that_is_run_on_a_gpu():
    (command,) = re.findall(r"^\$ (.*)", PAGES[0].read_text(), re.MULTILINE)
    assert f"```sh\n{command}\n```" in (ROOT / "docs/guide/kernel.md").read_text()


def shell(product, script, folder, code=0):
    path = f"{folder}:{product.environment['PATH']}"
    done = subprocess.run(["sh", "-exc", script], cwd=product.folder, capture_output=True,
                          env={**product.environment, "PATH": path}, encoding="utf-8")
    assert done.returncode == code, done.stderr
    return done


@pytest.mark.parametrize("spin_us, code", [(20, 0), (2000, 1)])
def test_the_readmes_gate_stops_a_slower_commit_and_passes_a_faster_one(product, spin_us, code):
    """As it stands, with the default threshold."""
    (command,) = [line for line in readme_commands() if "--gate" in line]
    product.write("bench/saxpy.c", kernel(spin_us=200))
    product.write("changed.c", kernel(spin_us=spin_us))
    done = shell(product, f"""
        export GIT_CONFIG_GLOBAL=/dev/null
        commit() {{ git -c user.name=a -c user.email=a@example.com commit -qam "$1"; }}
        git init -q -b main . && git add bench && commit base
        git checkout -qb change && cp changed.c bench/saxpy.c && commit change
        {command.replace(".cu", ".c")}""", product.programs, code)
    assert ("does not pass the gate" in done.stderr) == bool(code)
    assert ("1 slower" if code else "1 faster") in done.stdout


def test_the_readmes_commands_run(product, fake):
    text = PAGES[0].read_text()
    rules = "".join(path.read_text() for path in [ROOT / "Makefile", *ROOT.glob("*/*.mk")])
    for target in re.findall(r"(?:^|`)make (\w+)", text, re.MULTILINE):
        assert f"\n{target}:" in rules

    shell(product, SURROUNDINGS, product.programs)
    printed = shell(product, "\n".join(map(on_the_host, readme_commands())),
                    product.folder / "tools").stdout
    assert "<details>" in printed and "saxpy" in printed
    assert (product.folder / "report/report.html").exists()


@pytest.mark.parametrize("page", ["files.md", "ci.md"])
def test_the_guides_that_need_no_gpu_show_what_their_commands_print(product, page):
    (product.folder / "docs").symlink_to(ROOT / "docs")
    steps = re.findall(r"^\$ (.*?)\n(.*?)(?=^\$ |^```)", (ROOT / "docs/guide" / page).read_text(),
                       re.MULTILINE | re.DOTALL)
    assert steps
    for command, shown in steps:
        done = product.call(*shlex.split(command))
        assert done.stdout + done.stderr == shown


def anchors(page):
    headings = re.findall("^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere_and_the_readme_lists_every_page():
    for page in PAGES:
        assert page == PAGES[0] or f"({page.relative_to(ROOT)}" in PAGES[0].read_text()
        prose = re.sub("^```.*?^```", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / path if path else page
            assert target.exists() and (not anchor or anchor in anchors(target)), (page, path)
