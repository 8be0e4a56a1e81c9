"""The host device, and the faults that do not depend on the device."""
import unittest

from device_cases import FAULTS, DeviceCases
from product import note


class HostTest(DeviceCases, unittest.TestCase):
    device = "host"

    def test_a_crash_fails_with_its_signal(self):
        self.assert_fails_alone("crash", "signal 11 (Segmentation fault) in run")

    def test_a_crash_among_the_rounds_fails(self):
        self.assert_fails_alone("crash-late", "signal 11")

    def test_a_crash_in_tear_down_fails(self):
        self.assert_fails_alone("bad-tear-down", "signal 6 (Aborted) in tear_down")

    def test_a_variant_that_exits_fails(self):
        self.assert_fails_alone("quit", "exited with code 0")

    def test_giving_up_among_the_rounds_fails(self):
        self.assert_fails_alone("give-up-late", "one too many")

    def test_being_right_only_once_fails(self):
        self.assert_fails_alone("only-once", "but not later: out[0] was never written")

    def test_altering_an_input_on_later_calls_fails(self):
        self.assert_fails_alone("vandal-late", "but not later: it altered the input")

    def test_a_misspelled_buffer_is_named(self):
        self.assert_fails_alone("misspell", "'output', which prepare did not declare")

    def test_a_small_difference_is_within_the_tolerance(self):
        self.measure(FAULTS, "--variants", "good,nearly")

    def test_a_crash_in_a_shared_step_fails_both_sides_of_that_case(self):
        for step in "prepare", "reference":
            with self.subTest(step):
                self.measure(FAULTS, "--variants", "good,nearly", "--option", f"die={step}", code=1)
                first, bad, last = self.product.compare("good", "nearly")["rows"]
                self.assertEqual((bad["verdict"], bad["before"]), ("failed", None))
                self.assertIn(f"in {step}", note(bad, "failed"))
                self.assertTrue(first["ratio"] and last["ratio"])

    def test_a_skip_keeps_its_reason_and_is_no_failure(self):
        self.measure(FAULTS, "--variants", "good,decline", "--axis", "n=2")
        row = self.row("good", "decline")
        self.assertEqual(row["verdict"], "skipped")
        self.assertIn("two is not supported", note(row, "skipped"))

    def test_a_variant_held_only_against_itself_is_unchecked(self):
        self.measure(FAULTS, "--control", "--axis", "n=1", "--option", "oracle=none")
        self.assertIn("unchecked", self.row()["note_kinds"])
