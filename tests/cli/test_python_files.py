"""bench-run on Python files: a supervised interpreter, and each side's own imports."""
import ast
import json
import subprocess
import sys
import sysconfig

import pytest

from product import note
from python_scripts import HEAD, ROUGH, declaring, with_python


@pytest.fixture
def product(product):
    with_python(product).environment.pop("PYTHONPATH")
    return product


def run(product, *args, code=0):
    """The comparison, and what was said on the way."""
    done = product.call("bench-run", *ROUGH, "--format", "json", *args, code=code)
    return json.loads(done.stdout)["comparisons"][0], done.stderr


def run_pair(product, *args, code=0):
    comparison, said = run(product, "--processes", 2, "--rounds", 8, *args, code=code)
    (row,) = comparison["rows"]
    return row, said


def two_files(product, old, new, *args, code=0):
    product.write("old/k.py", old), product.write("new/k.py", new)
    return run_pair(product, "before=old/k.py", "after=new/k.py", *args, code=code)


def both(variants, prelude="", sizes="[20000]"):
    return f"{HEAD}{prelude}\nbc.benchmark('k', [{variants}], inputs, {{'n': {sizes}}})"


def test_a_file_is_imported_once_and_takes_the_usual_flags(product):
    product.write("k.py", both("once, thrice", "print('imported', __name__ == '__main__')"))
    comparison, said = run(product, "k.py", "--axis", "n=32K,64K", "--gate", code=1)
    assert said.count("imported False") == 1
    assert {row["name"]: row["verdict"] for row in comparison["rows"]} == {
        "k/n=32768": "regressed", "k/n=65536": "regressed"}
    assert comparison["after"]["environment"]["python_version"] == sys.version.split()[0]


def test_listing_makes_no_inputs(product):
    product.write("k.py", both("once, thrice", "def inputs(n): os.abort()", "[1, 2]"))
    assert product.call("bench-run", *ROUGH, "k.py", "--list").stdout == "k/n=1\nk/n=2\n"


def test_shards_merge(product):
    product.write("k.py", both("once, thrice", sizes="[20000, 30000]"))
    for shard in 1, 2:
        product.call("bench-run", *ROUGH, "k.py", "--job=j", f"--shard={shard}/2",
                     f"--db={shard}.db")
    product.call("bench-db", "merge", "1.db", "2.db")
    assert [row["ratio"] > 1 for row in product.rows("before", "after").values()] == [True] * 2


@pytest.mark.parametrize("body, reason", [
    ("os.abort()", "killed by signal 6"),
    ("time.sleep(600)", "it hung for 2 s in its first calls (see --compile-timeout)"),
    ("calls.append(1); time.sleep(600 * (len(calls) > 20))", "it hung for 1 s in run")])
def test_a_crash_or_a_hang_fails_its_variant_only(product, body, reason):
    product.write("k.py", both("bad, once", f"calls = []\ndef bad(x): {body}; return once(x)"))
    (row,) = run(product, "k.py", "--timeout=1", "--compile-timeout=2", code=1)[0]["rows"]
    assert row["after"] and reason in row["notes"][0]


def test_compiling_has_a_longer_limit_and_is_not_timed(product):
    product.write("k.py", both("once, jit", "pause = [2]\n"
                               "def jit(x): pause and time.sleep(pause.pop()); return once(x)"))
    (row,) = run(product, "k.py", "--timeout=1")[0]["rows"]
    assert row["ratio"] < 2


@pytest.mark.parametrize("text, message", [
    ("import absent_module", "k.py raised ModuleNotFoundError: No module named 'absent_module'"),
    ("import absent_module", "name another Python with --python"),
    ("def f(:", "k.py raised SyntaxError"),
    ("pass", "k.py declares no benchmark"),
    (HEAD + "bc.compare([once, thrice])", "call bench_compare.benchmark instead of compare")])
def test_a_file_that_cannot_be_loaded_is_refused(product, text, message):
    product.write("k.py", text)
    assert message in product.refuses("bench-run", *ROUGH, "k.py")
    assert not (product.folder / "bench.db").exists()


def test_the_interpreter_must_exist_and_have_a_file_to_run(product):
    product.write("k.py", both("once, thrice"))
    assert "no/python" in product.refuses("bench-run", "--python", "no/python", "k.py")
    assert "no .py file" in product.refuses("bench-run", "--python", sys.executable)


def test_a_file_reads_the_same_with_a_byte_order_mark_and_crlf(product):
    product.write("é k.py", ("\ufeff" + both("once, thrice")).replace("\n", "\r\n"))
    assert run(product, "é k.py")[0]["rows"][0]["verdict"] == "regressed"


def test_the_template_is_python(product):
    tree = ast.parse(product.call("bench-run", "--template", "python").stdout)
    assert ast.unparse(tree.body[-1]).startswith("bc.benchmark(")


@pytest.mark.parametrize("flags", [[], ["--separate"]])
@pytest.mark.parametrize("old, new, reason", [
    ("once", "np.cos", "but the first build has"),
    ("once", "lambda x: np.sin(x) * 1.001", ", and the tolerance is 1e-10"),
    ("once", "lambda x: np.sin(x)[None]", "but the first side returns float64[20000]"),
    ("once", "lambda x: np.sin(x, out=x)", "it altered the input arg0[0]"),
    ("lambda x: x.sort()", "lambda x: None", "but the first build has")])
def test_one_file_is_checked_against_the_others_outputs(product, flags, old, new, reason):
    row, _ = two_files(product, declaring(old), declaring(new), *flags, code=1)
    assert row["before"] and reason in row["notes"][0] and "unchecked" not in row["note_kinds"]


def test_backward_needs_a_framework_with_gradients(product):
    product.write("k.py", both("once, thrice")[:-1] + ", backward=True)")
    row, said = run_pair(product, "k.py", code=1)
    assert "needs PyTorch or JAX" in row["notes"][0] and "Traceback" not in said


def test_files_with_other_inputs_are_not_compared(product):
    shifted = declaring("once", inputs="lambda n: inputs(n) + 1")
    row, _ = two_files(product, declaring("once"), shifted)
    assert note(row, "outputs_not_compared")


def sine(times, more=""):
    return f"import numpy as np\n{more}\ndef sine(x): return [np.sin(x) for _ in range({times})][0]"


LAZY = declaring("call", "def call(x):\n    from library import sine\n    return sine(x)")
EAGER = declaring("sine", "from library import sine")


@pytest.mark.parametrize("text", [EAGER, LAZY])
def test_paired_files_each_import_their_own_neighbour(product, text):
    product.write("old/library.py", sine(1)), product.write("new/library.py", sine(5))
    row, _ = two_files(product, text, text)
    assert row["evidence"] == "paired" and row["ratio"] > 2.5


@pytest.mark.parametrize("old, new, hazard", [
    ("", "import os; os.environ['FAST'] = '1'", "only one has the setting"),
    ("from ctypes import CDLL", "from ctypes import CDLL", "each registers code"),
    ("", "def fast(): pass\nimport json; json.load = fast", "one has replaced json.load"),
    ("", "import functools, json; json.load = functools.wraps(json.load)(lambda: 0)", "json.load"),
    ("", "compiled = lambda: torch.compile(sine)", "confuse the sides' modules named library")])
def test_sides_that_may_affect_each_other_take_turns(product, old, new, hazard):
    product.write("old/library.py", sine(1, old)), product.write("new/library.py", sine(5, new))
    row, said = two_files(product, EAGER, EAGER)
    assert row["evidence"] == "launches" and row["ratio"] > 2 and hazard in said


def test_a_side_that_runs_the_others_code_fails(product):
    text = declaring("lambda x: sys.kept['sine'](x)",
                     "from library import sine\nsys.kept = {'sine': sine}")
    product.write("old/library.py", sine(1)), product.write("new/library.py", sine(5))
    assert "calls the other side's sine" in two_files(product, text, text, code=1)[0]["notes"][0]
    assert two_files(product, text, text, "--separate")[0]["ratio"] > 2


@pytest.mark.parametrize("flags", [[], ["--separate"]])
def test_what_a_file_draws_as_it_loads_is_the_same_on_both_sides(product, flags):
    text = declaring("lambda x: x * weight",
                     "weight = np.random.rand() + np.random.default_rng().random()")
    assert two_files(product, text, text, *flags)[0]["after"]["error"]["max_abs"] == 0


def build_extension(product, folder):
    source = product.write("fast.c", """#include <Python.h>
        static PyModuleDef module = {PyModuleDef_HEAD_INIT, "fast"};
        PyMODINIT_FUNC PyInit_fast(void) { return PyModule_Create(&module); }""")
    subprocess.run(["cc", "-shared", "-fPIC", "-I", sysconfig.get_path("include"), source,
                    "-o", product.folder / folder / "fast.so"], check=True)


def test_sides_with_an_extension_module_each_take_turns(product):
    for side in "old", "new":
        product.write(f"{side}/library.py", sine(1, "import fast"))
        build_extension(product, side)
    row, said = two_files(product, EAGER, EAGER)
    assert row["evidence"] == "launches" and "its own extension module fast" in said


def test_what_pip_has_installed_into_a_folder_is_shared(product, tmp_path_factory):
    target = tmp_path_factory.mktemp("target")
    product.write(target / "fast-1.0.dist-info/RECORD", "fast.so,,\n")
    build_extension(product, target)
    product.environment["PYTHONPATH"] = str(target)
    for side in "old", "new":
        product.write(f"{side}/library.py", sine(1, "import fast"))
    assert "extension module" not in two_files(product, EAGER, EAGER)[1]


def commit(product, *paths):
    for words in ["init", "-q"], ["add", *paths], ["commit", "-qm", "Change"]:
        subprocess.run(["git", "-c", "user.name=t", "-c", "user.email=t@example.com", *words],
                       cwd=product.folder, check=True)


FINDER = """import sys, importlib.util
class Finder:
    def find_spec(name, path=None, target=None):
        if name == "library":
            return importlib.util.spec_from_file_location(name, "{tree}/lib/library/__init__.py")
sys.meta_path.append(Finder)
"""


def install(product, tmp_path_factory, files):
    """Into a user's site-packages of its own."""
    base = tmp_path_factory.mktemp("user")
    product.environment["PYTHONUSERBASE"] = str(base)
    site = sysconfig.get_path("purelib", "posix_user", {"userbase": base})
    for name, text in files.items():
        product.write(f"{site}/{name}", text.replace("{tree}", str(product.folder)))


@pytest.mark.parametrize("text", [EAGER, LAZY])
@pytest.mark.parametrize("folder, files", [
    ("lib", {"editable.pth": "{tree}/lib"}),
    ("lib", {"editable.pth": "import editable_finder", "editable_finder.py": FINDER}),
    ("src", {"library/__init__.py": "raise ImportError('an installed copy')"}),
    ("libs/one", {"library/__init__.py": "raise ImportError('an installed copy')",
                  "library-1.dist-info/direct_url.json": '{"url": "file://{tree}/libs/one"}'})])
def test_each_revision_imports_its_own_package(product, tmp_path_factory, text, folder, files):
    install(product, tmp_path_factory, files)
    product.write(f"{folder}/library/__init__.py", "from .inner import sine")
    for times in 1, 5:
        product.write(f"{folder}/library/inner.py", sine(times))
        commit(product, folder)
        product.write("bench/k.py", text)
    commit(product, "bench")
    product.write(f"{folder}/library/inner.py", "raise ImportError('the working tree')")
    row, _ = run_pair(product, "--git", "HEAD~2..HEAD", "bench/k.py")
    assert row["evidence"] == "paired" and row["ratio"] > 2.5


def test_a_revision_never_takes_a_package_from_the_working_tree(product, tmp_path_factory):
    install(product, tmp_path_factory, {"a.pth": "import a_finder", "a_finder.py": FINDER})
    product.write("k.py", EAGER)
    commit(product, "k.py")
    product.write("lib/library/__init__.py", sine(1))
    assert "this revision has no library" in product.refuses("bench-run", *ROUGH, "--git",
                                                             "HEAD..HEAD", "k.py")
    assert run_pair(product, "--git", "HEAD..HEAD", "k.py", "--allow", "lib")[0]["after"]
