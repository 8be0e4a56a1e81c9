"""The tutorial's commands, as they are written. Needs a GPU and nvcc."""
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from product import BUILD, ROOT, Product  # noqa: E402
from test_own_kernels import setUpModule  # noqa: E402, F401


class TutorialTest(unittest.TestCase):
    def test_each_step_ends_as_the_text_says(self):
        steps = re.findall("```sh(.*?)```", (ROOT / "docs/guide/kernel.md").read_text(), re.DOTALL)
        with tempfile.TemporaryDirectory() as folder:
            product = Product(folder, folder)
            product.environment["PATH"] = f"{BUILD}/bin:{product.environment['PATH']}"
            (product.folder / "docs").symlink_to(ROOT / "docs")
            done = [subprocess.run(["sh", "-ec", step], cwd=folder, env=product.environment,
                                   capture_output=True, encoding="utf-8") for step in steps]
            self.assertEqual([step.returncode for step in done], [0, 0, 1, 0], done)
            self.assertRegex(done[1].stdout, "better coalesced|no counters")
            self.assertIn("wrong output", done[2].stdout)
            self.assertIn("faster", (product.folder / "comment.md").read_text())
            self.assertTrue((product.folder / "report/report.html").exists())


if __name__ == "__main__":
    unittest.main()
