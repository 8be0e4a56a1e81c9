"""What the tests of the cudnn experiment share."""
import unittest

from product import BUILD, ROOT

EXAMPLE = ROOT / "docs/examples/convolutions.textproto"


def need_module():
    if not (BUILD / "lib/bench-compare/experiments/cudnn.so").exists():
        raise unittest.SkipTest("the cudnn experiment is not built: it needs nvcc and cudnn.h")


def entry(label, fields="find_algo: CONVOLUTION_FWD", input="", filter="", side=3):
    """A small convolution, as a block of a file."""
    return f"""convolution_benchmark {{
      label: "{label}"
      input {{ dimension: [4, 16, 12, 10] {input} }}
      filter {{ dimension: [32, 16, {side}, {side}] {filter} }}
      {fields}
    }}
    """
