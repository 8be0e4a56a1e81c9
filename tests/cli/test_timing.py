"""The experiment `timing`, on the host."""
from stored import query


def test_every_variant_runs_its_frame_and_the_timed_ones_read_its_kernels(product):
    product.call("bench-run", "--device", "host", "--rounds", 8, "--axis", "kernel_us=20",
                 "--variants", "inline,threaded,untimed")
    least = {(label, metric): value for label, metric, value in query(
        product, "SELECT label, metric, min(value) FROM samples GROUP BY label, metric")}
    for variant in "inline", "threaded", "untimed":
        assert least[variant, "time"] >= 64 * 20e-6
    assert min(least["inline", "kernel_time"], least["threaded", "kernel_time"]) >= 19.99e-6
    assert ("untimed", "kernel_time") not in least
    assert "unchecked" not in str(product.compare("inline", "threaded")["rows"])


def test_the_default_sweep_has_it(product):
    assert "timing/kernel_us=50" in product.call("bench-run", "--list").stdout.splitlines()
