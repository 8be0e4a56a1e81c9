"""What must hold on every device. cli/test_host.py and gpu/test_cuda.py each run all of it.

These use unittest rather than pytest, so that they run on a GPU node with only Python."""
import signal
import tempfile

from product import MODULES, Product, note

FAULTS, FEATURES = MODULES / "faults.so", MODULES / "features.so"
HABITS = MODULES / "habits.so"


class DeviceCases:
    device = None

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.product = Product(folder.name)

    def measure(self, *args, code=0, rounds=10):
        return self.product.call("bench-run", "--device", self.device, "--rounds", rounds, *args,
                                 code=code)

    def row(self, *sides):
        (row,) = self.product.compare(*(sides or ("before", "after")))["rows"]
        return row

    def assert_fails_alone(self, variant, reason, *args):
        """The variant fails at n=2 with this reason. Its rival and the other cases are measured."""
        self.measure(FAULTS, "--variants", f"good,{variant}", *args, code=1, rounds=60)
        first, bad, last = self.product.compare("good", variant)["rows"]
        self.assertEqual(bad["verdict"], "failed")
        self.assertIn(reason, " ".join(bad["notes"]))
        self.assertIsNone(bad["after"])
        self.assertEqual(bad["before"]["samples"], 60)
        self.assertEqual([first["evidence"], last["evidence"]], ["paired", "paired"])

    def test_a_wrong_output_fails_against_the_reference(self):
        self.assert_fails_alone("wrong", "out[7] is ")

    def test_a_wrong_output_fails_against_the_benchmarks_own_check(self):
        self.assert_fails_alone("wrong", "element 7 is not one more", "--option", "oracle=check")

    def test_a_wrong_output_fails_against_the_before_side(self):
        self.assert_fails_alone("wrong", "but good has", "--option", "oracle=none")

    def test_nan_never_passes(self):
        self.assert_fails_alone("nan", "out[7] is nan")

    def test_nan_on_the_before_side_is_not_blamed_on_after(self):
        self.measure(FAULTS, "--variants", "nan,good", "--axis", "n=2", "--option", "oracle=none",
                     code=1)
        row = self.row("nan", "good")
        self.assertEqual(row["verdict"], "added")
        self.assertIn("out[7] is NaN", note(row, "wrong_output"))
        self.assertIn("unchecked", row["note_kinds"])

    def test_an_output_that_the_rival_left_behind_does_not_count(self):
        self.assert_fails_alone("lazy", "out[999] was never written")

    def test_altering_an_input_fails(self):
        self.assert_fails_alone("vandal", "altered the input in[7]")

    def test_an_altered_input_is_restored_for_the_next_variant(self):
        self.measure(FAULTS, "--variants", "vandal,good", "--axis", "n=2", code=1)
        self.assertEqual(self.row("vandal", "good")["verdict"], "added")

    def try_habit(self, *variants, code=0, flags=()):
        """The rows of the later variants against the first."""
        self.measure(HABITS, "--variants", ",".join(variants), *flags, code=code)
        return [each["rows"][0] for each in self.product.comparisons(*variants)]

    def assert_habits_fail(self, reasons, *flags):
        rows = self.try_habit("honest", *reasons, code=1, flags=flags)
        for row, (variant, reason) in zip(rows, reasons.items()):
            self.assertEqual(row["verdict"], "failed", variant)
            self.assertIn(reason, " ".join(row["notes"]))

    def test_shortcuts_fail_whatever_the_outputs_are_held_against(self):
        for oracle in "reference", "check", "none":
            with self.subTest(oracle):
                self.assert_habits_fail({
                    "if-poisoned": "right only if its outputs are poisoned",
                    "if-wrong": "skips work in the timed calls",
                    "remembered": "outputs stay the same when its inputs change",
                    "overrun": "past the end of out, to out[32768]",
                    "underrun": "before the start of out, to out[-2]",
                }, "--option", f"oracle={oracle}")

    def test_an_input_that_set_up_prepares_is_named_and_passes(self):
        for oracle in "reference", "check", "none":
            with self.subTest(oracle):
                flags = "--option", f"oracle={oracle}"
                packed, looking = self.try_habit("honest", "packed", "looking", flags=flags)
                self.assertRegex(note(packed, "prepares_input"), "^after: .* input weights in")
                self.assertNotIn("prepares_input", looking["note_kinds"])
        (row,) = self.try_habit("packed", "honest", flags=("--option", "oracle=none"))
        self.assertRegex(note(row, "prepares_input"), "^before: ")

    def test_the_numerical_error_is_measured_against_the_reference_or_the_before_side(self):
        for oracle in "reference", "none":
            (row,) = self.try_habit("honest", "inexact", flags=("--option", f"oracle={oracle}"))
            self.assertEqual(row["before"]["error"], {"max_abs": 0, "max_rel": 0})
            self.assertAlmostEqual(row["after"]["error"]["max_rel"], 0.03, delta=1e-6)
            # The largest of 32,768 products of two numbers in [-1, 1) is close to 1.
            self.assertAlmostEqual(row["after"]["error"]["max_abs"], 0.0295, delta=0.0005)
            self.assertIn("from 0 to 0.03", note(row, "error_differs"))

    def test_a_hang_fails_at_the_timeout(self):
        self.assert_fails_alone("hang", "hung for 2 s in run", "--timeout", 2)

    def test_a_case_too_large_is_skipped_with_its_size(self):
        self.measure(FAULTS, "--control", "--axis", "scratch=64T")
        rows = self.product.compare("before", "after")["rows"]
        self.assertEqual([row["verdict"] == "skipped" for row in rows], [False, True, False])
        self.assertIn("64.0 TiB", note(rows[1], "skipped"))

    def test_an_interrupt_keeps_the_finished_cases(self):
        args = "--device", self.device, "--rounds", 10, FAULTS, "--variants", "good,hang"
        with self.product.start("bench-run", *args) as child:
            self.assertIn("hanging now\n", child.stderr)
            child.send_signal(signal.SIGINT)
            self.assertEqual(child.wait(timeout=30), 130)
            self.assertIn("incomplete", child.stderr.read())
        comparison = self.product.compare("good", "hang")
        self.assertEqual([row["name"] for row in comparison["rows"]], ["faults/n=1"])
        self.assertIn("incomplete", comparison["warnings"][0])
        self.product.call("bench-compare", "good", "hang", "--gate", code=1)

    def test_each_timer_reads_a_known_time(self):
        for timer in "event", "host-duration":
            with self.subTest(timer):
                self.measure(FEATURES, "--filter", "^spin", "--axis", "us=200", "--timing", timer,
                             rounds=40)
                row = self.row()
                self.assertEqual(row["after"]["timer"], timer)
                # A spin cannot end early. How late it ends depends on the machine's load.
                self.assertTrue(199e-6 < row["before"]["value"] < 4e-3, row["before"])
                self.assertTrue(399e-6 < row["after"]["value"] < 8e-3, row["after"])

    def test_a_reset_step_precedes_every_call(self):
        self.measure(FEATURES, "--filter", "^in-place", code=1)
        row = self.row()
        self.assertEqual(row["before"]["attributes"]["batch"], "1")
        self.assertEqual(row["verdict"], "failed")

    def test_differing_policies_get_the_host_timer_and_a_long_batch(self):
        self.measure(FEATURES, "--filter", "^spin", "--sync", "each,once")
        row = self.row()
        for side, policy in ("before", "each"), ("after", "once"):
            self.assertEqual((row[side]["variant"], row[side]["timer"]), ("once", "host-duration"))
            self.assertEqual(row[side]["attributes"], {"sync": policy, "batch": "16"})

    def test_a_cold_cache_times_calls_singly(self):
        self.measure(FEATURES, "--filter", "^spin", "--cache", "cold")
        comparison = self.product.compare("before", "after")
        self.assertEqual(comparison["after"]["environment"]["cache"], "cold")
        self.assertEqual(comparison["rows"][0]["after"]["attributes"]["batch"], "1")

    def assert_all_right(self, count, *args):
        lines = self.product.call("bench-run", "--device", self.device, "--profile",
                                  *args).stdout.splitlines()
        self.assertEqual(sum(line.endswith(": ok") for line in lines), count)

    def test_fill_is_right_for_any_value_alignment_and_length(self):
        # Of the offsets, char can start at 6, int at 4, and the other two at 3. Only the real types
        # can hold 0.1.
        self.assert_all_right(3 * 9 * (3 * (6 + 4) + 4 * (3 + 3)),
                              "--filter", "^fill", "--variants", "loop,memset,vector",
                              "--axis", "call=async", "--axis", "value=0,-0,-77,0.1",
                              "--axis", "offset=0,1,4,8,120,127",
                              "--axis", "elements=1,2,15,16,17,127,129,8193,100003")

    def test_copy_is_right(self):
        self.assert_all_right(2 * 4, "--filter", "^copy", "--axis", "batch=1,3",
                              "--axis", "side=1,500")
