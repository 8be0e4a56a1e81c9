"""The worker for bench-run's Python files."""
from __future__ import annotations

import argparse
import ctypes
import os
import random
import sys
import traceback
from types import FrameType, ModuleType
from typing import Any, Callable

from . import _native, frameworks
from ._benchmark import Benchmark, declared
from ._errors import describe_error, user_traceback
from ._imports import LOADING_SEED, Importer, Side
from ._sharing import CannotShare, check_loaded
from ._steps import Imports, Steps
from .frameworks.framework import Fault


class SideImports(Imports):
    def __init__(self, importer: Importer, side: Side) -> None:
        self.importer, self.side = importer, side

    def activate(self) -> None:
        self.importer.activate(self.side)

    def check_call(self, call: Callable[[], Any]) -> None:
        """Skipped if any side may use torch.compile, which would try to compile the hook."""
        others = [side for side in self.importer.sides.values() if side is not self.side]
        if not others or any(side.effects.compiles for side in (self.side, *others)):
            return
        foreign = {id(vars(module)) for side in others for module in side.modules.values()}
        found: list[str] = []

        def profile(frame: FrameType, event: str, argument: Any) -> None:
            if id(frame.f_globals) in foreign:
                found.append(frame.f_code.co_name)

        sys.setprofile(profile)
        try:
            call()
        finally:
            sys.setprofile(None)
        if found:
            raise Fault(f"it calls the other side's {found[0]} through state that the sides "
                        "share: pass --separate")


def run_file(path: str, side: Side, build: int) -> list[Benchmark]:
    """As `python FILE` would, but under a name that is not __main__."""
    module = ModuleType(f"bench_file_{build}_{len(side.sources)}")
    module.__file__, sys.argv = path, [path]
    sys.modules[module.__name__] = module
    side.add(module.__name__, path)
    random.seed(LOADING_SEED)
    for framework in frameworks.loaded():
        framework.seed_for_loading(LOADING_SEED)
    benchmarks: list[Benchmark] = []
    token = declared.set(benchmarks)
    try:
        with open(path, "rb") as file:
            exec(compile(file.read(), path, "exec", dont_inherit=True), vars(module))
    finally:
        declared.reset(token)
    return benchmarks


def load(steps: Steps, importer: Importer, module: _native.Handle, path: str) -> None:
    worker = steps.worker
    try:
        build = worker.bench_build_index(module)
        side = importer.side_for(build, path)
        benchmarks = run_file(path, side, build)
        check_loaded(side.effects, importer.others_effects(), importer.shared_modules())
    except BaseException as error:
        if importer.conflict or isinstance(error, CannotShare):
            worker.bench_keep_apart(module, importer.conflict or str(error))
            return
        traceback.print_exception(type(error), error, user_traceback(error))
        advice = f". It ran in {sys.executable}: name another Python with --python" \
            if isinstance(error, ModuleNotFoundError) and "No module named" in str(error) else ""
        worker.bench_refuse(module, "%s",
                            f"{importer.name(path)} raised {describe_error(error)}{advice}")
        return
    if importer.conflict:  # the file has caught the ImportError
        worker.bench_keep_apart(module, importer.conflict)
    if not benchmarks:
        worker.bench_refuse(module, "%s", f"{importer.name(path)} declares no benchmark: it must "
                            "call bench_compare.benchmark when imported (see --template python)")
    for benchmark in benchmarks:
        steps.declare(module, benchmark, SideImports(importer, side))


def serve() -> int:
    parser = argparse.ArgumentParser(description="Only bench-run starts this program.")
    for flag in "--checkout", "--tree", "--allow", "--lender":
        parser.add_argument(flag, action="append", default=[])
    given = parser.parse_args()
    del sys.path[0]  # this package's folder
    sys.path += given.lender  # last, so that a module there never hides a revision's
    sys.stdout = sys.stderr  # which is not buffered, so that a crash loses nothing
    importer = Importer(given.checkout, given.tree, given.allow)
    sys.meta_path.insert(0, importer)
    steps = Steps(_native.library(ctypes.RTLD_GLOBAL))  # where modules, too, can find it

    def loader(module: _native.Handle, path: bytes, user_data: None) -> bool:
        if path.endswith(b".py"):
            load(steps, importer, module, os.fsdecode(path))
        return path.endswith(b".py")

    code: int = steps.worker.bench_worker_serve(_native.Loader(loader), None)
    return code
