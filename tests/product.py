"""Runs the built programs as a user would. It needs only Python's standard library."""
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# In the tarball of `make dist`, the tests lie inside the build.
BUILD = Path(os.environ.get("BENCH_BUILD", ROOT if (ROOT / "bin").is_dir() else ROOT / "build"))
MODULES = BUILD / "tests/modules"
CHANGED = ("improved", "regressed")


def refuse_constant(word):
    raise AssertionError(f"the JSON holds a bare {word}")


def note(row, kind):
    """The sentence of the row's one note of this kind."""
    assert row["note_kinds"].count(kind) == 1, row["notes"]
    return row["notes"][row["note_kinds"].index(kind)]


def need_gpu():
    """Skips the calling tests where there is no GPU. A broken one is left to fail them."""
    with tempfile.TemporaryDirectory() as folder:
        with Product(folder).start("bench-run", "--device", "cuda", "--profile",
                                   "--axis", "elements=1") as child:
            message = child.communicate()[1]
    if "there is no GPU" in message or "built without nvcc" in message:
        raise unittest.SkipTest("there is no GPU")


class Product:
    def __init__(self, folder, aside=None):
        """The programs run in `folder`, and keep their cache and temporary files under `aside`."""
        self.folder = Path(folder)
        self.programs = BUILD / "bin"
        self.environment = {key: value for key, value in os.environ.items()
                            if key not in ("BENCH_DB", "NO_COLOR")}
        if aside:
            self.temporary = Path(aside) / "temporary"
            self.temporary.mkdir()
            self.environment.update(TMPDIR=str(self.temporary), XDG_CACHE_HOME=f"{aside}/cache",
                                    XDG_STATE_HOME=f"{aside}/state")
        # A sanitizer's finding must not pass for one of the programs' own exit codes.
        self.environment["ASAN_OPTIONS"] = "exitcode=99:handle_segv=0"
        self.environment["UBSAN_OPTIONS"] = "exitcode=99"

    def start(self, program, *args, **options):
        streams = dict(stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        return subprocess.Popen([self.programs / program, *map(str, args)], cwd=self.folder,
                                env=self.environment, encoding="utf-8", errors="replace",
                                **{**streams, **options})

    def call(self, program, *args, code=0, stdin="", timeout=120, **options):
        with self.start(program, *args, **options) as child:
            try:
                out, err = child.communicate(stdin, timeout=timeout)
            finally:
                child.kill()
        assert child.returncode == code, f"exit {child.returncode}, not {code}:\n{err}\n{out}"
        return subprocess.CompletedProcess(child.args, code, out, err)

    def refuses(self, program, *args):
        """The message of a command that must exit 2."""
        return self.call(program, *args, code=2).stderr

    def comparisons(self, *args):
        text = self.call("bench-compare", "--format", "json", *args).stdout
        return json.loads(text, parse_constant=refuse_constant)["comparisons"]

    def compare(self, *args):
        (comparison,) = self.comparisons(*args)
        return comparison

    def rows(self, *args):
        return {row["name"]: row for row in self.compare(*args)["rows"]}

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path
