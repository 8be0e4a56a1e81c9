"""Users' own source files: compiling, caching, and keeping two builds apart."""
import os
import shutil
import subprocess

import pytest

from kernels import QUICK, kernel, side_values
from product import BUILD, ROOT, note

INCLUDE = BUILD / "include/bench-compare"
TOGETHER_AND_APART = [[], ["--env", "after:ANYTHING=1", "--processes", 1]]


def buffer(name, role, count=1):
    return f'bench_buffer(c, "{name}", BENCH_U8, {count}, BENCH_{role});'


def compile_shared(product, compiler, output, *args):
    (product.folder / output).parent.mkdir(exist_ok=True)
    subprocess.run([compiler, "-shared", "-fPIC", "-I", INCLUDE, *args, "-o", output],
                   cwd=product.folder, check=True)


def only_row(product):
    (row,) = product.compare("before", "after")["rows"]
    return row


@pytest.mark.parametrize("kind", ["host", "cuda"])
def test_a_template_is_short_and_compiles(product, kind):
    if kind == "cuda" and not shutil.which("nvcc"):
        pytest.skip("there is no nvcc")
    text = product.call("bench-run", "--template", kind).stdout
    assert len(text.splitlines()) <= 50
    done = product.call("bench-run", "--list", product.write(f"k.{'c' if kind == 'host' else 'cu'}",
                                                             text))
    assert done.stdout.startswith("saxpy/elements=4096\n") and "warning" not in done.stderr


def test_one_file_with_two_variants_works_alone(product):
    product.write("k.c", product.call("bench-run", "--template", "host").stdout)
    assert "forwards → backwards" in product.call("bench-run", *QUICK, "k.c").stdout


def test_two_files_with_the_same_symbols_are_paired_and_each_runs_its_own(product):
    for name, value in ("old.c", 1), ("my new.c", 2):
        product.write(name, kernel("shared()", prelude=f"int shared(void) {{ return {value}; }}"))
    product.call("bench-run", *QUICK, "before=old.c", "after=my new.c")
    assert side_values(product) == (1, 2)
    assert only_row(product)["evidence"] == "paired"
    assert not list(product.temporary.iterdir())


def test_two_builds_on_the_cpu_are_paired_in_several_processes(product):
    product.write("k.c", kernel())
    for flags, launches in ([], 5), (["--device", "host"], 5), (["--processes", 2], 2):
        product.call("bench-run", "--rounds", 3, "before=k.c", "after=k.c", *flags)
        row = only_row(product)
        assert (row["evidence"], row["after"]["launches"]) == ("paired", launches)


def test_a_compile_error_is_shown_as_the_compiler_gave_it(product):
    product.write("good.c", kernel())
    product.write("bad.c", kernel("undeclared_name"))
    message = product.refuses("bench-run", "before=good.c", "after=bad.c")
    assert "undeclared_name" in message and "^~~" in message and "bad.c did not compile" in message
    assert not (product.folder / "bench.db").exists() and not list(product.temporary.iterdir())


@pytest.mark.parametrize("apart", TOGETHER_AND_APART)
@pytest.mark.parametrize("reference", [False, True])
def test_a_wrong_after_fails_even_if_its_own_reference_agrees(product, apart, reference):
    product.write("old.c", kernel(reference=reference))
    product.write("new.c", kernel(output="2", reference=reference))
    product.call("bench-run", *QUICK, "before=old.c", "after=new.c", *apart, code=1)
    row = only_row(product)
    assert row["verdict"] == "failed" and row["before"]
    assert row["status"] == {"before": "ok", "after": "wrong output"}
    assert "out[0] is 2, but the first build has 1" in note(row, "wrong_output")


@pytest.mark.parametrize("apart", TOGETHER_AND_APART)
def test_what_only_one_side_has_is_reported(product, apart):
    product.write("old.c", kernel(sizes="1,2", prepare=buffer("gone", "OUTPUT")))
    product.write("new.c", kernel(sizes="2,3", prepare=buffer("extra", "SCRATCH")))
    product.call("bench-run", *QUICK, "before=old.c", "after=new.c", *apart)
    removed, both, added = product.compare("before", "after")["rows"]
    assert (removed["verdict"], added["verdict"]) == ("removed", "added")
    assert removed["status"] == {"before": "ok", "after": None}
    assert "extra" in note(both, "buffer_added")
    assert "gone" in note(both, "output_dropped")
    product.call("bench-run", *QUICK, "before=old.c", "after=new.c", *apart, "--filter", "n=[23]",
                 "--variants", "v")


@pytest.mark.parametrize("apart", TOGETHER_AND_APART)
def test_an_option_that_one_side_declares_is_no_mistake(product, apart):
    product.write("old.c", kernel())
    product.write("new.c", kernel().replace("(module)\n{", '(module) { bench_option(module, "x");'))
    product.call("bench-run", *QUICK, "before=old.c", "after=new.c", *apart, "--option", "x=1")
    assert "'y'" in product.refuses("bench-run", "before=old.c", "after=new.c", *apart,
                                    "--option", "y=1")


@pytest.mark.parametrize("apart", TOGETHER_AND_APART)
def test_sides_with_other_inputs_say_that_they_were_not_compared(product, apart):
    for name, count in ("old.c", 1), ("new.c", 2):
        product.write(name, kernel(output=count, prepare=buffer("in", "INPUT", count)))
    product.call("bench-run", *QUICK, "before=old.c", "after=new.c", *apart)
    assert "in differs between the builds, so their outputs were not" in str(only_row(product))


def as_float(source):
    return source.replace("BENCH_I32", "BENCH_F32").replace("(int *)", "(float *)")


@pytest.mark.parametrize("apart", TOGETHER_AND_APART)
@pytest.mark.parametrize("wrong", [
    kernel(output=2, prepare=buffer("table", "INPUT")),
    kernel(output=2, prepare="bench_tolerance(c, 5);"),
    kernel(output=2).replace("bench_reference(bench, NULL)", "bench_check(bench, answer)"),
], ids=["another input", "a looser tolerance", "a check that passes anything"])
def test_the_after_side_cannot_excuse_itself(product, apart, wrong):
    product.write("old.c", as_float(kernel()))
    product.write("new.c", as_float(wrong))
    product.call("bench-run", *QUICK, "before=old.c", "after=new.c", *apart, code=1)
    assert "but the first build has 1" in note(only_row(product), "wrong_output")


def test_all_undefined_symbols_are_listed_as_written(product):
    product.write("k.cpp", kernel("lib::f(1) + count", prelude="""namespace lib { int f(int); }
        extern int count;
        extern int optional __attribute__((weak));
        int *used __attribute__((used)) = &optional;"""))
    said = product.call("bench-run", *QUICK, "k.cpp", code=2).stderr
    listed = said.partition("k.cpp uses 2 symbols that nothing defines: ")[2].splitlines()[0]
    assert sorted(listed.split("; ")) == ["count", "lib::f(int)"]


def test_an_output_that_neither_side_writes_is_unchecked(product):
    product.write("k.c", kernel().replace("    answer(c);", ""))
    product.call("bench-run", *QUICK, "before=k.c", "after=k.c")
    assert "unchecked" in only_row(product)["note_kinds"]


def test_a_makefiles_dependency_flags_do_not_blind_the_cache(product):
    for name, value in ("old.c", 1), ("new.c", 2):
        product.write(name, kernel(value))
    for _ in range(2):
        product.call("bench-run", *QUICK, "before=old.c", "after=new.c",
                     "--cflags", "-MMD -MP -MF deps.d")
        assert side_values(product) == (1, 2)
    assert not list(product.folder.glob("*.d"))


def test_flags_in_a_file_are_not_cached_by_its_name(product):
    product.write("k.c", kernel("VALUE"))
    for value in 1, 2:
        product.write("flags", f"-DVALUE={value}")
        product.call("bench-run", *QUICK, "k.c", "--control", "--cflags", "@flags")
        assert side_values(product) == (value, value)


def test_a_file_that_the_assembler_embeds_is_never_stale(product):
    product.write("k.c", kernel("digit - '0'", prelude=r'''
        __asm__(".pushsection .rodata\ndigit: .incbin \"number\"\n.popsection");
        extern const char digit __attribute__((visibility("hidden")));'''))
    for value in 1, 2:
        product.write("number", str(value))
        product.call("bench-run", *QUICK, "k.c", "--control")
        assert side_values(product) == (value, value)


@pytest.mark.parametrize("file, flags, optimised", [
    ("k.c", "-O0", 0), ("k.cu", "-O0", 0), ("k.cu", "-Xptxas -O3", 1),
    ("k.cu", "--ptxas-options -O0", 1), ("k.cu", "-Xptxas=-O3 --optimize 0", 0),
])
def test_host_code_is_optimised_unless_that_is_turned_off(product, file, flags, optimised):
    if file == "k.cu" and not shutil.which("nvcc"):
        pytest.skip("there is no nvcc")
    prelude = "#ifndef __OPTIMIZE__\n#define __OPTIMIZE__ 0\n#endif"
    product.write(file, kernel("__OPTIMIZE__", prelude))
    product.call("bench-run", *QUICK, file, "--cflags", f"after:{flags}")
    assert side_values(product) == (1, optimised)


def test_one_source_is_compared_under_two_sets_of_flags(product):
    product.write("k.c", kernel("BASE + MORE"))
    product.call("bench-run", *QUICK, "k.c", "--cflags", "-DBASE='(5 + 5)'",
                 "--cflags", "before:-DMORE=1", "--cflags", "after:-DMORE=2")
    assert side_values(product) == (11, 12)
    assert "-DMORE=2" in product.compare("before", "after")["after"]["source"]
    assert "did you mean 'after'" in product.refuses("bench-run", "k.c", "--cflags", "aftr:-O0")
    assert "not closed" in product.refuses("bench-run", "k.c", "--cflags", "-D'x")


def test_each_side_can_have_its_own_nvcc(product):
    if not shutil.which("nvcc"):
        pytest.skip("there is no nvcc")
    product.write("k.cu", kernel("TOOLKIT"))
    for name, value in ("one", 1), ("two", 2):
        product.write(name, f'#!/bin/sh\nexec nvcc -DTOOLKIT={value} "$@"\n').chmod(0o755)
    product.call("bench-run", *QUICK, "k.cu", "--nvcc", "before:./one", "--nvcc", "after:./two")
    assert side_values(product) == (1, 2)


def test_sides_with_other_environments_take_turns(product):
    product.write("k.c", kernel('atoi(getenv("X"))', prepare='fputs(getenv("X"), stderr);'))
    done = product.call("bench-run", *QUICK, "k.c", "--env", "X=1", "--env", "after:X=2")
    assert done.stderr.endswith("1221122112")
    assert side_values(product) == (1, 2)
    comparison = product.compare("before", "after")
    assert comparison["rows"][0]["evidence"] == "launches"
    assert "unchecked" not in comparison["rows"][0]["note_kinds"]
    assert "--env differs" in comparison["warnings"][0]


@pytest.mark.parametrize("file, variable", [("k.c", "CC"), ("k.cpp", "CXX")])
def test_a_missing_compiler_is_the_machines_fault(product, file, variable):
    product.environment[variable] = "absent-compiler"
    message = product.call("bench-run", product.write(file, ""), code=3).stderr
    assert "cannot run absent-compiler" in message and f"with ${variable}" in message


def test_an_object_is_reused_until_anything_that_made_it_changes(product):
    product.write("version", "1")
    product.environment["CC"] = str(product.write("cc", """#!/bin/sh
        case " $* " in *" --version "*) exec cat version;; *" -c "*) echo >> compiled;; esac
        exec cc "$@"\n"""))
    os.chmod(product.environment["CC"], 0o755)
    product.write("k.c", kernel("VALUE + library()", prelude="#include <v.h>\nint library(void);"))
    product.write("late/v.h", "#define VALUE 1")

    def make_library(value):
        product.write("library.c", f"int library(void) {{ return {value}; }}")
        subprocess.run("cc -fPIC -c library.c && ar rcs libmine.a library.o", shell=True,
                       cwd=product.folder, check=True)

    def value_and_compiles(*flags):
        product.write("compiled", "")
        product.call("bench-run", *QUICK, "k.c", "--control", "--cflags",
                     " ".join(["-Iearly -Ilate -L. -lmine", *flags]))
        return side_values(product)[0], len((product.folder / "compiled").read_text())

    make_library(10)
    assert value_and_compiles() == (11, 1)
    assert value_and_compiles() == (11, 0)
    product.write("late/v.h", "#define VALUE 2")
    assert value_and_compiles() == (12, 1)
    product.write("early/v.h", "#define VALUE 3")
    assert value_and_compiles() == (13, 1)
    make_library(20)
    assert value_and_compiles() == (23, 0)
    assert value_and_compiles("-O1") == (23, 1)
    product.write("version", "2")
    assert value_and_compiles() == (23, 1)


@pytest.mark.parametrize("main, other", [("k.c", "o.c"), ("k.cpp", "o.c"), ("k.c", "o.cu")])
def test_cflags_can_name_more_sources(product, main, other):
    if other == "o.cu" and not shutil.which("nvcc"):
        pytest.skip("there is no nvcc")
    declaration = '#ifdef __cplusplus\nextern "C"\n#endif\nint other(void)'
    product.write(main, kernel("other()", prelude=f"{declaration};"))
    product.write(other, (declaration if other == "o.cu" else "int other(void)") + "{ return 7; }")
    product.call("bench-run", *QUICK, main, "--control", "--cflags", other)
    assert side_values(product) == (7, 7)


def write_inline_statics(product):
    for name, value in ("old", 1), ("new", 2):
        product.write(f"{name}.cpp", kernel(
            "kept()", prelude="inline int &kept() { static int x = %d; return x; }" % value))


def test_statics_of_inline_functions_stay_apart_in_what_we_compile(product):
    write_inline_statics(product)
    product.call("bench-run", *QUICK, "before=old.cpp", "after=new.cpp",
                 "--cflags", "-fvisibility=default -O0")
    assert side_values(product) == (1, 2) and only_row(product)["evidence"] == "paired"


@pytest.mark.parametrize("flags, evidence", [([], "launches"), (["-fno-gnu-unique"], "paired")])
def test_prebuilt_modules_with_unique_symbols_take_turns(product, flags, evidence):
    write_inline_statics(product)
    for name in "old", "new":
        compile_shared(product, "g++", f"{name}.so", f"{name}.cpp", *flags)
    done = product.call("bench-run", *QUICK, "before=old.so", "after=new.so")
    assert side_values(product) == (1, 2) and only_row(product)["evidence"] == evidence
    assert ("-fno-gnu-unique" in done.stdout) == (evidence == "launches")


@pytest.mark.parametrize("values, evidence", [((1, 2), "launches"), ((1, 1), "paired")])
def test_each_side_runs_its_own_build_of_a_shared_library(product, values, evidence):
    product.write("k.c", kernel("library()", prelude="int library(void);"))
    for side, value in zip(("old", "new"), values):
        product.write("library.c", f"int library(void) {{ return {value}; }}")
        compile_shared(product, "cc", f"{side}/libmine.so", "library.c", "-Wl,-soname,libmine.so")
    product.environment["LD_LIBRARY_PATH"] = str(product.folder / "new")
    product.call("bench-run", *QUICK, "k.c", "--cflags", "before:-Lold",
                 "--cflags", "after:-L new", "--cflags", "-lmine")
    assert side_values(product) == values and only_row(product)["evidence"] == evidence


def test_a_shared_library_that_calls_back_reaches_each_sides_own_code(product):
    product.write("harness.c", "int callback(void); int harness(void) { return callback(); }")
    compile_shared(product, "cc", "libharness.so", "harness.c")
    for name, value in ("old", 1), ("new", 2):
        product.write(f"{name}.c", kernel(
            "harness()", prelude=f"int harness(void); int callback(void) {{ return {value}; }}"))
        compile_shared(product, "cc", f"{name}.so", f"{name}.c", "-L.", "-lharness",
                       "-Wl,-rpath,$ORIGIN")
    product.call("bench-run", *QUICK, "before=old.so", "after=new.so")
    assert side_values(product) == (1, 2)


@pytest.mark.parametrize("library, function, lost", [
    ("libmine.so", "library", None),
    ("libmine.so", "nice", "nice"),
    ("libutf8proc.so.2", "library", "libutf8proc.so.2"),
])
def test_a_library_that_the_worker_would_stand_in_for_is_named(product, library, function, lost):
    product.write("k.c", kernel(f"{function}(0)", prelude=f"int {function}(int);"))
    product.write("library.c", f"int {function}(int x) {{ return 7; }}")
    compile_shared(product, "cc", f"own/{library}", "library.c", f"-Wl,-soname,{library}")
    with product.start("bench-run", *QUICK, "k.c", "--control", "--cflags",
                       f"own/{library}") as child:
        printed = " ".join("".join(child.communicate()).split())
    assert f"its own {lost} may never run" in printed if lost else "may never run" not in printed


def test_a_modules_own_function_is_safe_only_if_it_is_bound(product):
    product.write("k.c", kernel("nice(0)", prelude="int nice(int x) { return 7; }"))
    compile_shared(product, "cc", "k.so", "k.c")
    for file, value in ("k.so", os.nice(0)), ("k.c", 7):
        product.call("bench-run", *QUICK, file, "--control")
        assert side_values(product) == (value, value)
        warnings = product.compare("before", "after")["warnings"]
        assert ("its own nice may never run" in str(warnings)) == (file == "k.so")


def test_profile_runs_each_variant_once_and_stores_nothing(product):
    product.write("k.c", kernel('printf("called\\n")'))
    done = product.call("bench-run", "--profile", "before=k.c", "after=k.c")
    assert done.stderr.count("called") == 2 and done.stdout.count(": ok\n") == 2
    assert not (product.folder / "bench.db").exists()


def test_a_result_file_is_sent_to_bench_compare(product):
    assert "bench-compare" in product.refuses("bench-run", product.write("results.json", "{}"))


def test_the_tutorials_two_kernels_compile(product):
    if not shutil.which("nvcc"):
        pytest.skip("there is no nvcc")
    examples = ROOT / "docs/examples"
    done = product.call("bench-run", "--list", f"before={examples}/transpose-naive.cu",
                        f"after={examples}/transpose-tiled.cu")
    assert len(done.stdout.splitlines()) == 9


@pytest.mark.parametrize("space", ["\r", "\r\n", "\v", "\f"])
def test_any_white_space_separates_cflags(product, space):
    product.write("k.c", kernel("A + B"))
    product.call("bench-run", *QUICK, "k.c", "--control", "--cflags",
                 f"{space}-DA=1{space}-DB=2{space}", timeout=30)
    assert side_values(product) == (3, 3)


def test_under_a_profiler_ldd_is_never_run(product):
    """Nsight Compute would wait for seconds on each."""
    product.write("k.c", kernel())
    product.write("tools/ldd", "#!/bin/sh\ntouch ldd-ran\n").chmod(0o755)
    product.environment["PATH"] = f"{product.folder}/tools:{os.environ['PATH']}"
    assert product.call("bench-run", "--profile", "before=k.c", "after=k.c").stdout.count("ok") == 2
    assert not (product.folder / "ldd-ran").exists()
    product.call("bench-run", "--list", "before=k.c", "after=k.c")
    assert (product.folder / "ldd-ran").exists()
