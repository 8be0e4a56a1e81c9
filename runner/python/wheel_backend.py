"""Packs the wheel for `make wheel`, and is the backend through which pip runs that."""
from __future__ import annotations

import base64
import hashlib
import os
import platform
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path
from typing import Iterator

ROOT = Path(__file__).resolve().parents[2]
PACKAGE = "bench_compare"


def files_in(folder: Path, prefix: str) -> Iterator[tuple[str, bytes, int]]:
    for path in sorted(folder.rglob("*")):
        if path.is_file() and "__pycache__" not in path.parts:
            yield f"{prefix}/{path.relative_to(folder)}", path.read_bytes(), path.stat().st_mode


def describe(bundle: Path, version: str, tag: str) -> dict[str, str]:
    programs = sorted(path.name for path in (bundle / "bin").iterdir())
    return {
        "METADATA": f"Metadata-Version: 2.1\nName: bench-compare\nVersion: {version}\n"
                    "Summary: Paired, checked before/after timings of GPU code\n"
                    "Requires-Python: >=3.9\nDescription-Content-Type: text/markdown\n\n"
                    + (ROOT / "README.md").read_text(encoding="utf-8"),
        "WHEEL": "Wheel-Version: 1.0\nGenerator: bench-compare\nRoot-Is-Purelib: false\n"
                 f"Tag: {tag}\n",
        "entry_points.txt": "[console_scripts]\n" + "".join(
            f"{name} = {PACKAGE}._home:become_program\n" for name in programs),
    }


def record_line(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
    return f"{name},sha256={digest},{len(content)}\n"


def pack(bundle: Path, version: str, folder: Path) -> Path:
    """The package holds the bundle, and so the copy of itself that bench-run gives to a worker."""
    info = f"{PACKAGE}-{version}.dist-info"
    files = {name: (content, mode) for name, content, mode in (
        *files_in(bundle / "lib/bench-compare/python" / PACKAGE, PACKAGE),
        *files_in(bundle, f"{PACKAGE}/bundle"))}
    glibc = max(int(minor) for content, _ in files.values()
                for minor in re.findall(rb"GLIBC_2\.(\d+)", content))
    tag = f"py3-none-manylinux_2_{glibc}_{platform.machine()}"
    texts = {f"{info}/{name}": text for name, text in describe(bundle, version, tag).items()}
    for name, text in {f"{PACKAGE}/home": "bundle", **texts}.items():
        files[name] = text.encode(), 0o100644
    record = "".join(record_line(name, content) for name, (content, _) in files.items())
    files[f"{info}/RECORD"] = f"{record}{info}/RECORD,,\n".encode(), 0o100644

    path = folder / f"{PACKAGE}-{version}-{tag}.whl"
    with zipfile.ZipFile(path, "w") as wheel:
        for name, (content, mode) in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = mode << 16
            wheel.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return path


def build_wheel(wheel_directory: str, config_settings: object = None,
                metadata_directory: object = None) -> str:
    if subprocess.call(["make", f"-j{os.cpu_count()}", "wheel", "BUILD=build",
                        f"PYTHON={sys.executable}"], cwd=ROOT):
        sys.exit("bench-compare could not be built. From source it needs a C compiler and the "
                 "packages that .ci/packages lists under `build`. A wheel needs neither.")
    (wheel,) = (ROOT / "build/dist").glob("*.whl")
    shutil.copy(wheel, wheel_directory)
    return wheel.name


if __name__ == "__main__":
    print("Wrote", pack(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3])))
