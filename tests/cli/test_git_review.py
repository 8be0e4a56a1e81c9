"""--git for someone else's change: a benchmark of one's own, in whatever clone is at hand."""
import re
import shlex
import shutil
import subprocess

import pytest

from kernels import QUICK, kernel, side_values
from python_scripts import ROUGH, declaring, with_python
from repositories import BENCHMARK, RUN, commit, git, start_repository, value

RANGE = "bench-run", *QUICK, "--processes", 1, "--git", "main..HEAD"
ASK_GIT = "git describe --tags --dirty && git log --oneline && git rev-parse HEAD"


@pytest.fixture
def repository(product):
    return start_repository(product)


@pytest.fixture
def outside(product):
    return product.temporary.with_name("my notes, 2")


def including(header, expression="VALUE"):
    return kernel(expression, prelude=f'#include "{header}"')


def warnings(product):
    return "\n".join(product.compare("before", "after")["warnings"])


def stored_command(product):
    return product.compare("before", "after")["after"]["command"]


def need_git(*version):
    found = subprocess.check_output(["git", "--version"], text=True)
    if tuple(map(int, re.findall(r"\d+", found)[:2])) < version:
        pytest.skip(f"{found.strip()} is too old")


@pytest.mark.parametrize("name, header, flags", [
    ("include/mine.c", "value.h", []),
    ("new/folder/mine.c", "../../include/value.h", []),
    ("mine.cpp", "value.h", ["--cflags", "-Iinclude"])])
def test_an_untracked_benchmark_takes_each_revisions_headers(repository, name, header, flags):
    repository.write(name, including(header))
    repository.write("include/value.h", "#define VALUE 3\n")
    repository.call(*RANGE, name, *flags)
    assert side_values(repository) == (1, 2)
    assert f"neither revision has {name}" in warnings(repository)
    assert "differs" not in warnings(repository)


def test_an_ignored_benchmark_is_built_against_the_working_tree_too(repository):
    repository.write(".git/info/exclude", "mine.c\n")
    repository.write("mine.c", including("include/value.h"))
    repository.write("include/value.h", "#define VALUE 3\n")
    repository.call("bench-run", *QUICK, "--git", "main", "mine.c")
    assert side_values(repository) == (1, 3)


def test_an_untracked_helper_is_refused_until_it_is_allowed(repository):
    repository.write("include/mine.c", kernel(
        "VALUE + MORE", prelude='#include "value.h"\n#include "helper.h"'))
    repository.write("include/helper.h", "#define MORE 10\n")
    assert "helper.h from your working tree" in repository.refuses(*RANGE, "include/mine.c")
    repository.call(*RANGE, "include/mine.c", "--allow", "include")
    assert side_values(repository) == (11, 12)


def test_a_benchmark_outside_takes_only_what_the_revisions_lack_from_beside_it(repository, outside):
    commit(repository, {"k.c": "the repository's own"})
    repository.write(outside / "value.h", "#define VALUE 7\n")
    repository.write(outside / "helper.h", "#define MORE 10\n")
    file = repository.write(outside / "k.c", kernel(
        "VALUE + MORE", prelude='#include "value.h"\n#include "helper.h"'))
    repository.call(*RANGE, file, "--cflags", "-Iinclude")
    assert side_values(repository) == (11, 12) and "neither" not in warnings(repository)
    assert repository.compare("before", "after")["before"]["source"] == (
        f"{file} at main (-Iinclude)")
    repository.call(*RANGE, file)
    assert "nothing that the benchmark includes or links differs" in warnings(repository)


@pytest.mark.parametrize("ending", ["c", "cu"])
def test_a_benchmark_outside_cannot_reach_into_the_users_tree(repository, outside, ending):
    if ending == "cu" and not shutil.which("nvcc"):
        pytest.skip("there is no nvcc")
    file = repository.write(outside / f"k.{ending}",
                            including(f"../../{repository.folder.name}/include/value.h"))
    assert "value.h from your working tree" in repository.refuses(*RANGE, file)


def test_a_link_from_outside_means_each_revisions_file(repository, outside):
    commit(repository, {"bench/k.c": BENCHMARK.replace("VALUE", "VALUE + 10")})
    outside.mkdir()
    (outside / "k.c").symlink_to(repository.folder / "bench/k.c")
    repository.call(*RANGE, outside / "k.c", "--cflags", "-Iinclude")
    assert side_values(repository) == (1, 12)


def test_a_missing_or_built_file_is_never_lent(repository, outside):
    assert "k.c: No such file" in repository.refuses(*RANGE, outside / "k.c")
    assert "Only a source" in repository.refuses(*RANGE, repository.write(outside / "k.so", ""))
    assert "k.so at main: No such file" in repository.refuses(*RANGE, repository.write("k.so", ""))


def test_a_source_that_the_build_makes_is_not_lent(repository):
    repository.write("made.c", kernel(7))
    repository.call(*RANGE, "made.c", "--build",
                    "test -e made.c || { cat include/value.h; grep -v value.h bench/k.c; } >made.c")
    assert side_values(repository) == (1, 2)


def test_a_job_goes_on_only_while_the_lent_file_stays(repository):
    shard = *RANGE, "mine.c", "--build", "true", "--axis", "n=1,2,3", "--job", "j", "--shard"
    repository.write("mine.c", kernel(1))
    repository.call(*shard, "1/3")
    repository.call(*shard, "2/3")
    repository.write("mine.c", kernel(2))
    assert "with other code" in repository.refuses(*shard, "3/3")


@pytest.mark.parametrize("is_outside", [False, True])
def test_a_python_benchmark_imports_each_revisions_modules(repository, outside, is_outside):
    with_python(repository)
    for number in 1, 2:
        commit(repository, {"src/library.py": f"VALUE = {number}"})
    repository.write("src/library.py", "VALUE = 3")
    folder = outside if is_outside else repository.folder / "mine"
    repository.write(folder / "library.py" if is_outside else "library.py", "VALUE = 7")
    repository.write(folder / "helper.py", "MORE = 10")
    file = repository.write(folder / "k.py", declaring(
        "once", "import library, helper\nprint('sum', library.VALUE + helper.MORE)"))
    run = "bench-run", *ROUGH, "--processes", 1, "--rounds", 8, "--git", "HEAD~..HEAD", file
    if not is_outside:
        assert "No module named 'helper'" in repository.refuses(*run)
        run = *run, "--allow", "mine"
    assert re.findall(r"sum (\d+)", repository.call(*run).stderr)[:2] == ["11", "12"]


@pytest.mark.parametrize("given, wanted", [
    (["--git", "HEAD~1..HEAD"], "--git {base}..{head}"),
    (["--git", "main..."], "--git {base}..{head}"),
    (["--git=HEAD^{/Change}^..@"], "--git={base}..{head}"),
    (["--git", "HEAD~1"], "--git {base}")])
def test_the_reports_command_names_the_commits_by_hash(repository, given, wanted):
    base, head = (git(repository, "rev-parse", name)[:12] for name in ("main", "HEAD"))
    git(repository, "switch", "main")
    commit(repository, value(9))
    git(repository, "switch", "change")
    rest = "--cflags", "-DNAME='\"it is\"'", "--format", "markdown"
    report = repository.call(*RUN, *given, *rest).stdout
    command = stored_command(repository)
    assert shlex.split(command) == [*map(str, RUN), *wanted.format(base=base, head=head).split(),
                                    *rest]
    assert re.findall("bench-run .*", report) == [command]


def test_a_programs_own_arguments_are_quoted_as_they_were(repository):
    words = "--", "sh", "-c", "echo took 1", "--git", "main"
    repository.call("bench-run", "--git", "main", "--pattern", r"took (?<value>\d)", "--unit", "s",
                    *words)
    assert stored_command(repository).endswith(shlex.join(words))


def test_a_run_is_resumed_at_its_commits_after_the_branch_has_moved(repository, outside):
    stop = repository.write(outside / "stop", "")
    source = kernel("VALUE", prelude="#include <signal.h>\n#include <unistd.h>\n#include <value.h>",
                    sizes="1,2", prepare=f'if (bench_int(c, "n") == 2 && !unlink("{stop}")) '
                                         "kill(getppid(), SIGINT), pause();")
    repository.write("mine.c", source)
    repository.call(*RANGE, "mine.c", "--cflags", "-Iinclude", code=130)
    commit(repository, value(9))
    repository.call("bench-run", "--resume")
    rows = repository.rows("--metric", "value", "before", "after").values()
    assert [(row["before"]["value"], row["after"]["value"]) for row in rows] == [(1, 2)] * 2


@pytest.fixture
def large_files(repository):
    """Two files are in Git LFS. The clone has here.bin, and nobody has absent.bin."""
    if not shutil.which("git-lfs"):
        pytest.skip("there is no git-lfs")
    git(repository, "lfs", "install", "--local")
    git(repository, "lfs", "track", "*.bin")
    commit(repository, {"absent.bin": "absent"})
    shutil.rmtree(repository.folder / ".git/lfs")
    repository.write("absent.bin", git(repository, "show", "HEAD:absent.bin") + "\n")
    commit(repository, {"here.bin": "contents"})
    commit(repository, value(3))
    origin = repository.temporary.with_name("origin")
    git(repository, "init", "--bare", origin)
    git(repository, "remote", "add", "origin", origin.as_uri())
    return repository


def test_only_an_lfs_file_that_cannot_be_had_stays_a_pointer(large_files):
    large_files.call(*RUN, "--git", "HEAD~1..HEAD", "--build", "grep -x contents here.bin")
    assert side_values(large_files) == (2, 3)
    assert "a pointer in place of absent.bin:" in warnings(large_files)


def test_lfs_files_stay_pointers_if_their_filter_is_not_installed(large_files):
    git(large_files, "config", "filter.lfs.process", "no-such-git-lfs filter-process")
    large_files.call(*RUN, "--git", "HEAD~1..HEAD")
    assert side_values(large_files) == (2, 3)
    assert "absent.bin and 1 other file:" in warnings(large_files)


def assert_builds_can_ask_git(product):
    git(product, "tag", "--annotate", "-m", "One", "v1", "HEAD~1")
    head = git(product, "rev-parse", "HEAD")
    for revisions in "HEAD~1..HEAD", "HEAD~1":
        said = product.call(*RUN, "--processes", 1, "--git", revisions, "--build", ASK_GIT).stderr
        assert side_values(product) == (1, 2)
        assert re.findall("^v1.*", said, re.M) == ["v1", f"v1-1-g{head[:7]}"] and head in said


@pytest.mark.parametrize("version, name, setting", [
    ((2, 29), "GIT_DEFAULT_HASH", "sha256"), ((2, 47), "init.defaultObjectFormat", "sha256"),
    ((2, 45), "GIT_DEFAULT_REF_FORMAT", "reftable"),
    ((2, 47), "init.defaultRefFormat", "reftable")])
def test_the_defaults_for_new_repositories_do_not_matter(repository, outside, version, name,
                                                         setting):
    need_git(*version)
    if name.isupper():
        repository.environment[name] = setting
    else:
        repository.environment["GIT_CONFIG_GLOBAL"] = str(repository.write(outside / "config", ""))
        git(repository, "config", "--global", name, setting)
    assert_builds_can_ask_git(repository)


@pytest.mark.parametrize("version, option", [((2, 29), "--object-format=sha256"),
                                             ((2, 45), "--ref-format=reftable")])
def test_a_repository_may_have_any_format(product, version, option):
    need_git(*version)
    assert_builds_can_ask_git(start_repository(product, option))


def test_a_shallow_clone_serves_as_far_as_it_goes(repository, outside):
    commit(repository, value(1))
    commit(repository, value(2))
    git(repository, "clone", "--depth", "2", repository.folder.as_uri(), outside)
    repository.folder = outside
    assert_builds_can_ask_git(repository)
    assert "is shallow" in repository.refuses(*RUN, "--git", "HEAD~2..HEAD")


def test_a_build_can_name_the_users_branches(repository):
    repository.call(*RUN, "--git", "main..HEAD", "--build", "git merge-base main HEAD")
