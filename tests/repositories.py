"""Small git repositories, in which a benchmark tells the revisions apart by VALUE."""
import subprocess

from kernels import QUICK, kernel

BENCHMARK = kernel("VALUE", prelude="#include <value.h>")
RUN = "bench-run", *QUICK, "bench/k.c", "--cflags", "-Iinclude"


def git(product, *args, folder="."):
    settings = "user.name=t", "user.email=t@example.invalid", "protocol.file.allow=always"
    return subprocess.run(["git", *(word for each in settings for word in ("-c", each)), *args],
                          cwd=product.folder / folder, env=product.environment, check=True,
                          capture_output=True, text=True).stdout.strip()


def commit(product, files, folder="."):
    for name, text in files.items():
        product.write(f"{folder}/{name}", text)
    git(product, "add", "--all", folder=folder)
    git(product, "commit", "--allow-empty", "-m", "Change", folder=folder)
    return git(product, "rev-parse", "HEAD", folder=folder)


def value(number):
    return {"include/value.h": f"#define VALUE {number}\n"}


def start_repository(product, *options):
    """VALUE is 1 on main, and 2 on the branch that is checked out."""
    product.environment["BENCH_DB"] = str(product.temporary.with_name("bench.db"))
    git(product, "init", "--initial-branch", "main", *options)
    commit(product, {"bench/k.c": BENCHMARK, **value(1)})
    git(product, "switch", "--create", "change")
    commit(product, value(2))
    return product
