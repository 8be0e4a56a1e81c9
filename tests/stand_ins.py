"""Gives the programs a GPU, a CUPTI or a cluster's file system that needs no hardware."""
import shutil

from product import BUILD

PRETEND_GPU = BUILD / "tests/pretend_gpu.so"
FAKE_TOOLKIT = BUILD / "tests/trace"
TRACED_PROGRAM = FAKE_TOOLKIT / "program"


def with_pretend_gpu(product):
    """Installs the programs in the product's folder, with the pretended plug-ins."""
    private = product.folder / "lib/bench-compare"
    private.mkdir(parents=True)
    for pattern in "*bench-worker*", "trace-*.so":
        for path in (BUILD / "lib/bench-compare").glob(pattern):
            shutil.copy(path, private)
    for name in "device-cuda.so", "probes.so":
        (private / name).symlink_to(PRETEND_GPU)
    shutil.copytree(BUILD / "include", product.folder / "include")
    product.programs = shutil.copytree(BUILD / "bin", product.folder / "bin")
    return product


def with_fake_cupti(product):
    product.environment["CUDA_HOME"] = str(FAKE_TOOLKIT)
    return product


def without_locks(product, errno):
    """Locks fail in the product's folder."""
    product.environment.update(LD_PRELOAD=str(BUILD / "tests/no_locks.so"),
                               NO_LOCKS_FOLDER=str(product.folder), NO_LOCKS_ERRNO=str(errno))
    product.environment["ASAN_OPTIONS"] = "exitcode=99:handle_segv=0:verify_asan_link_order=0"
    return product
