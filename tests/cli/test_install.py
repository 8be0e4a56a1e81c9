"""An installed copy, the tarball and the wheel work with the checkout gone."""
import os
import platform
import re
import shutil
import subprocess
import sys

import pytest

from kernels import QUICK
from product import BUILD, ROOT
from python_scripts import HEAD

GLIBC = [int(part) for part in platform.libc_ver()[1].split(".")]
pytestmark = pytest.mark.skipif(BUILD.name == "sanitize", reason="it makes a build of its own")


def output(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


@pytest.fixture(scope="module")
def shipped(tmp_path_factory):
    """Built from the tracked files alone, and without nvcc."""
    folder = tmp_path_factory.mktemp("shipped")
    source, clone = folder / "source", folder / "clone"
    source.mkdir()
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    tracked = output("git", "-C", ROOT, "ls-files", "-z").split("\0")
    output("cp", "--parents", "-t", source, *filter(lambda name: (ROOT / name).is_file(), tracked),
           cwd=ROOT)
    output("sh", "-c", "git init && git add --all --force && "
           "git -c user.name=t -c user.email=t@example.invalid commit -m Copy", cwd=source)
    output("git", "clone", source, clone)
    plain = {key: value for key, value in os.environ.items()
             if not key.startswith(("MAKE", "MFLAGS", "BUILD"))}
    output("make", "-C", clone, f"-j{os.cpu_count()}", "NVCC=", "CFLAGS=-O0", "install", "dist",
           "PREFIX=/opt/bench", f"DESTDIR={folder}/staged", env=plain)
    output("tar", "-xf", clone / "build/dist/bench-compare.tar.gz", "-C", folder)
    output(sys.executable, "-m", "venv", "--system-site-packages", folder / "env")
    output(folder / "env/bin/pip", "install", "--no-index", f"git+file://{source}",
           env={**plain, "NVCC": "", "CFLAGS": "-O0"})
    shutil.rmtree(source)
    shutil.rmtree(clone)
    return folder


@pytest.mark.parametrize("home", ["staged/opt/bench", "bench-compare", "env"])
def test_the_main_job_runs(product, shipped, home):
    run, compare = shipped / home / "bin/bench-run", shipped / home / "bin/bench-compare"
    product.call(run, "--rounds", 8, "--axis", "elements=1K")
    assert "loop → memset" in product.call(compare, "before", "after").stdout
    product.write("k.c", product.call(run, "--template", "host").stdout)
    assert "saxpy" in product.call(run, *QUICK, "before=k.c", "after=k.c").stdout


@pytest.mark.parametrize("home, path", [("staged/opt/bench", "lib/bench-compare/python"),
                                        ("bench-compare", "python"), ("env", None)])
def test_the_python_package_works(product, shipped, home, path):
    """The wheel's programs need not be told of its interpreter."""
    python = shipped / "env/bin/python" if home == "env" else sys.executable
    if path:
        product.environment.update(PYTHONPATH=str(shipped / home / path), BENCH_PYTHON=python)
    arguments = "[once, thrice], inputs, {'n': [20000]}"
    product.write("script.py", f"{HEAD}print(bc.compare({arguments}, threshold=0.2))")
    product.write("k.py", f"{HEAD}print(sys.executable); bc.benchmark('k', {arguments})")
    assert "1 slower" in product.call(python, "script.py").stdout
    done = product.call(shipped / home / "bin/bench-run", "k.py", "--threshold=20%")
    assert "1 slower" in done.stdout and str(python) in done.stderr


@pytest.mark.parametrize("home", ["bench-compare", "env/lib/*/site-packages/bench_compare/bundle"])
def test_a_bundle_uses_its_own_libraries(shipped, home):
    libraries = output("ldd", *shipped.glob(f"{home}/bin/bench-run"))
    assert re.search(f"libsqlite3.* => {shipped}", libraries)


@pytest.mark.skipif(GLIBC > [2, 37], reason="later headers turn strtol into a new function")
def test_the_tarball_and_the_wheel_start_on_rocky_linux_9(shipped):
    """It has glibc 2.34, and GCC 11's C++ library."""
    files = [*shipped.glob("bench-compare/bin/*"), *shipped.glob("bench-compare/lib/**/*.so*")]
    needs = output("objdump", "--private-headers", *files)
    assert max(map(int, re.findall(r"GLIBC_2\.(\d+)", needs))) <= 34
    assert not re.search(r"GLIBC_ABI|GLIBCXX_3\.4\.[3-9]\d", needs)
    (wheel,) = shipped.glob("env/lib/*/site-packages/bench_compare-*/WHEEL")
    assert int(re.search(r"manylinux_2_(\d+)", wheel.read_text())[1]) <= 34


def test_pkg_config_finds_the_header(shipped):
    staged = shipped / "staged"
    flags = output("pkg-config", "--cflags", "bench-compare",
                   env={"PKG_CONFIG_PATH": f"{staged}/opt/bench/share/pkgconfig",
                        "PATH": os.environ["PATH"]})
    assert flags.strip() == "-I/opt/bench/include/bench-compare"
    assert (staged / "opt/bench/include/bench-compare/bench.h").exists()


def test_each_program_has_a_manual_page_with_every_flag(shipped):
    home = shipped / "staged/opt/bench"
    for program in (home / "bin").iterdir():
        done = subprocess.run(["groff", "-k", "-man", "-ww", "-Tutf8", "-P-cbu", "-rLL=200n",
                               home / f"share/man/man1/{program.name}.1"], capture_output=True,
                              text=True, check=True)
        flags = re.findall(r"^  (--[a-z-]+)", output(program, "--help"), re.MULTILINE)
        assert flags and [flag for flag in flags if flag not in done.stdout] == []
        assert done.stderr == ""


@pytest.mark.parametrize("line, wanted", [("--ca", "--cache"), ("--cache ''", "hot cold")])
def test_bash_completes_flags_and_choices(shipped, line, wanted):
    home = shipped / "staged/opt/bench"
    offered = output("bash", "-c", f"""source {home}/share/bash-completion/completions/bench-run
        COMP_WORDS=(bench-run {line}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
        _bench_compare_complete {home}/bin/bench-run; echo "${{COMPREPLY[@]}}" """)
    assert offered.strip() == wanted
