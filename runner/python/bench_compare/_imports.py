"""Gives each side its own copy of every module that is not installed, from its own checkout.

Only one side's modules are in sys.modules at a time. An editable install may reach the user's
working tree through sys.path or through its own finder, so an import is first resolved as usual,
and its result is then redirected to the checkout.
"""
from __future__ import annotations

import json
import os
import sys
import sysconfig
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any, Iterable, Iterator, Sequence
from urllib.parse import unquote, urlsplit

from . import frameworks
from ._home import PACKAGE
from ._sharing import CannotShare, Effects, check_module

# Where a project keeps its packages. A copy that is installed must not be found first.
SOURCE_FOLDERS = ".", "src", "python"
SEEDED, LOADING_SEED = ("torch", "numpy"), 1


def containing(path: Path, folders: Iterable[Path]) -> Path | None:
    """The innermost of the folders that holds the path."""
    return max(filter(path.is_relative_to, folders), default=None)


def location_of(spec: ModuleSpec) -> Path | None:
    places = [spec.origin] if spec.has_location else list(spec.submodule_search_locations or ())
    return Path(places[0]).resolve() if places and places[0] else None


def install_sources(folders: list[Path]) -> Iterator[Path]:
    """The folders from which pip has installed something."""
    for folder in folders:
        for record in folder.glob("*.dist-info/direct_url.json"):
            url = urlsplit(json.loads(record.read_bytes()).get("url", ""))
            if url.scheme == "file":
                yield Path(unquote(url.path)).resolve()


def seed_once_loaded(name: str, loader: Any) -> None:
    execute = loader.exec_module

    def execute_and_seed(module: ModuleType) -> None:
        execute(module)
        frameworks.adapter(name).seed_for_loading(LOADING_SEED)

    loader.exec_module = execute_and_seed


class Side:
    def __init__(self, checkout: Path | None, path: list[str]) -> None:
        self.checkout, self.path = checkout, path
        self.sources: dict[str, str] = {}  # of its own modules, by name
        self.modules: dict[str, ModuleType] = {}  # while it is not active
        self.effects = Effects()

    def add(self, name: str, source: str) -> None:
        self.sources[name] = source
        self.effects.add(name, source)


class Importer(MetaPathFinder):
    def __init__(self, checkouts: list[str], trees: list[str], allowed: list[str]) -> None:
        self.checkouts, self.trees, self.allowed = (
            [Path(each).resolve() for each in paths] for paths in (checkouts, trees, allowed))
        self.installed = [Path(each).resolve() for each in (
            sysconfig.get_path("stdlib"), os.path.dirname(os.__file__), str(PACKAGE),
            *filter(self.holds_installed, sys.path))]
        self.first_path = list(sys.path)
        self.sides: dict[int, Side] = {}
        self.active: Side | None = None
        self.conflict: str | None = None

    def holds_installed(self, entry: str) -> bool:
        """Such as site-packages, or the folder of a `pip install --target` outside the project."""
        folder = Path(entry).resolve()
        return entry.endswith(("-packages", "lib-dynload")) or (
            any(folder.glob("*.dist-info/RECORD")) and
            not containing(folder, [*self.checkouts, *self.trees, Path.cwd()]))

    def side_for(self, build: int, file: str) -> Side:
        """Makes it the active one."""
        if build not in self.sides:
            checkout = containing(Path(file), self.checkouts)
            projects = [checkout, *(self.counterpart(source, checkout)
                                    for source in install_sources(self.installed) if checkout)]
            own = [str(project / name) for project in dict.fromkeys(projects) if project
                   for name in SOURCE_FOLDERS]
            mapped = [str(self.counterpart(Path(entry).resolve(), checkout) or entry)
                      for entry in self.first_path]
            self.sides[build] = Side(checkout, own + mapped)
        self.activate(self.sides[build])
        sys.path.insert(0, os.path.dirname(file))
        return self.sides[build]

    def activate(self, side: Side) -> None:
        last, self.active = self.active, side
        if last is side:
            return
        if last:
            last.path = list(sys.path)
            last.modules = {name: sys.modules.pop(name) for name in last.sources
                            if name in sys.modules}
        sys.path[:] = side.path
        sys.modules.update(side.modules)

    def others_effects(self) -> list[Effects]:
        return [side.effects for side in self.sides.values() if side is not self.active]

    def shared_modules(self) -> list[ModuleType]:
        assert self.active
        return [module for name, module in list(sys.modules.items())
                if name not in self.active.sources]

    def name(self, file: str) -> str:
        """For a message."""
        return os.path.relpath(file, containing(Path(file), self.checkouts))

    def counterpart(self, path: Path, checkout: Path | None) -> Path | None:
        """What a revision must use in place of a file in the user's tree."""
        tree = containing(path, self.trees)
        if not checkout or not tree or containing(path, [*self.installed, *self.allowed, checkout]):
            return None
        return checkout / path.relative_to(tree)

    def from_checkout(self, spec: ModuleSpec, counterpart: Path) -> ModuleSpec:
        folder = counterpart.parent.parent if counterpart.stem == "__init__" else counterpart.parent
        found = PathFinder.find_spec(spec.name, [str(folder)])
        if not found:
            raise ModuleNotFoundError(
                f"this revision has no {spec.name}, and the one in your working tree is not used. "
                "Build it with --build COMMAND, or share its folder with --allow", name=spec.name)
        return found

    def find_spec(self, fullname: str, path: Sequence[str] | None,
                  target: ModuleType | None = None) -> ModuleSpec | None:
        specs = (finder.find_spec(fullname, path, target) for finder in sys.meta_path
                 if finder is not self and hasattr(finder, "find_spec"))
        spec = next(filter(None, specs), None)
        location = location_of(spec) if spec else None
        if spec and spec.has_location and fullname in SEEDED:
            seed_once_loaded(fullname, spec.loader)
        if not spec or not location or not self.active or \
                containing(location, [*self.installed, *self.allowed]):
            return spec
        if counterpart := self.counterpart(location, self.active.checkout):
            spec = self.from_checkout(spec, counterpart)
        self.active.add(fullname, spec.origin or "")
        try:
            check_module(fullname, self.active.effects, self.others_effects())
        except CannotShare as conflict:
            self.conflict = str(conflict)
            raise ImportError(f"the sides cannot share a process: {conflict}. Pass --separate")
        return spec
