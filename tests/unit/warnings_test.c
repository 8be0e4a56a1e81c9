/* What a comparison says of runs that differ in more than their code. */
#include "tests/unit/support.h"

#include "common/base/text.h"
#include "compare/compare.h"
#include "compare/verdict/gate.h"

static Run *new_run(const char *label)
{
    Run *run = test_run(label);
    test_add_times(run, "k", label, false, VALUES(1.0, 1.001, 0.999));
    return run;
}

static Run *with(Run *run, const char *process, const char *key, const char *value)
{
    uint32_t index = run_process_index(run, process);
    properties_set(run->arena, &run->processes.items[index].environment, key, value);
    return run;
}

static Comparison *compare(Arena *arena, const Run *before, const Run *after)
{
    Error error = {0};
    Comparison *comparison = compare_sides(arena, (Side){before->label, before},
                                           (Side){after->label, after}, &RULES_DEFAULT, &error);
    assert_non_null(comparison);
    bool has_one_timer = text_equal(before->cases.items[0]->timer, after->cases.items[0]->timer);
    assert_true(!isnan(comparison->rows.items[0]->ratio) ==
                has_one_timer); /* nothing else refuses */
    return comparison;
}

static const char *warnings(Arena *arena, const Run *before, const Run *after)
{
    return words_join(arena, &compare(arena, before, after)->warnings, " | ");
}

TEST(what_can_move_a_time_is_warned_of)
{
    static const char *const names[][2] = {
        {ENV_GPU, "GPU"},       {ENV_CPU, "CPU"},           {ENV_DRIVER, "driver"},
        {ENV_DEVICE, "device"}, {ENV_CACHE, "cache state"}, {"cudnn_version", "cudnn version"}};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Run *before = with(new_run("a"), "a", names[i][0], "x");
        assert_string_equal(
            warnings(arena, before, with(new_run("b"), "b", names[i][0], "y")),
            arena_format(arena, "the %s differs: a has x, and b has y", names[i][1]));
        assert_string_equal(warnings(arena, before, with(new_run("b"), "b", names[i][0], "x")), "");
        assert_string_equal(warnings(arena, before, new_run("b")), "");
    }
}

TEST(the_host_of_a_gpu_is_not)
{
    Run *runs[] = {new_run("a"), new_run("b")};
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        const char *label = runs[i]->label;
        with(runs[i], label, ENV_GPU, "H200");
        with(with(runs[i], label, ENV_CPU, label), label, ENV_HOST, label);
    }
    assert_string_equal(warnings(arena, runs[0], runs[1]), "");
}

TEST(processes_on_several_gpus_are_warned_of)
{
    Run *before = with(with(new_run("a"), "1", ENV_GPU, "H100"), "2", ENV_GPU, "H200");
    Run *after = with(new_run("b"), "1", ENV_GPU, "H200");
    assert_string_equal(warnings(arena, before, after),
                        "the GPU differs: a has H100 and H200, and b has H200");
    assert_string_equal(warnings(arena, before, with(after, "2", ENV_GPU, "H100")),
                        "the GPU differs from process to process: both sides have H100 and H200");
}

TEST(another_timer_is_warned_of)
{
    Run *before = new_run("a"), *after = new_run("b");
    before->cases.items[0]->timer = after->cases.items[0]->timer = "event";
    assert_string_equal(warnings(arena, before, after), "");
    after->cases.items[0]->timer = "host-duration";
    assert_string_equal(warnings(arena, before, after),
                        "the timing method differs: a has event, and b has host-duration, as in k");
}

TEST(a_run_s_past_is_warned_of)
{
    Run *before = new_run("a"), *after = new_run("b");
    before->job = after->job = "one";
    before->paired = after->paired = true;
    assert_string_equal(warnings(arena, before, after), "");
    before->control = after->control = true;
    assert_string_equal(warnings(arena, before, after),
                        "this is a control: both sides ran the same code");
    assert_string_equal(warnings(arena, before, new_run("c")),
                        "a is from a control run | a was paired with some other run, not with c");
    before->uid = "uid";
    assert_contains(warnings(arena, before, before), "one and the same run");
}

TEST(an_incomplete_run_stops_the_gate)
{
    Run *before = new_run("a"), *after = new_run("b");
    Error error = {0};
    assert_int_equal(gate_reasons(arena, GATE_ON, compare(arena, before, after)).count, 0);
    after->incomplete = true;
    assert_contains(warnings(arena, before, after), "b is incomplete");
    Words reasons = gate_reasons(arena, GATE_ON, compare(arena, before, after));
    assert_true(gate_pass(arena, GATE_OFF, "b", &reasons, &error));
    assert_false(gate_pass(arena, GATE_ON, "b", &reasons, &error));
    assert_int_equal(error.code, EXIT_FOUND);
    assert_contains(error.message, "a run is incomplete");
}

static Run *enqueuing_in(const char *label, double seconds)
{
    Run *run = new_run(label);
    Series *series = case_series(run, run->cases.items[0], METRIC_ENQUEUE, UNIT_SECONDS);
    LIST_PUSH(run->arena, &series->samples, (Sample){seconds, 0, NO_ROUND});
    return run;
}

static const Note *find_note(Arena *arena, const Run *before, const Run *after, NoteKind kind)
{
    return notes_find(&compare(arena, before, after)->rows.items[0]->notes, kind);
}

TEST(a_time_row_says_when_enqueuing_changed_much)
{
    Run *before = enqueuing_in("a", 2e-6);
    assert_non_null(find_note(arena, before, enqueuing_in("b", 4e-6), NOTE_ENQUEUE_SLOWER));
    assert_non_null(find_note(arena, before, enqueuing_in("b", 1e-6), NOTE_ENQUEUE_FASTER));
    assert_null(find_note(arena, before, enqueuing_in("b", 2.3e-6), NOTE_ENQUEUE_SLOWER));
}

TEST(a_case_s_notes_name_their_side_unless_both_share_them)
{
    Run *before = new_run("a"), *after = new_run("b");
    LIST_PUSH(arena, &before->cases.items[0]->notes, (Note){.kind = NOTE_UNCHECKED});
    LIST_PUSH(arena, &after->cases.items[0]->notes, (Note){.kind = NOTE_UNCHECKED});
    LIST_PUSH(arena, &after->cases.items[0]->notes, (Note){.kind = NOTE_GPU_SHARED});
    assert_int_equal(find_note(arena, before, after, NOTE_UNCHECKED)->side, ON_EACH_SIDE);
    assert_int_equal(find_note(arena, before, after, NOTE_GPU_SHARED)->side, ON_AFTER);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(what_can_move_a_time_is_warned_of),
        CASE(the_host_of_a_gpu_is_not),
        CASE(processes_on_several_gpus_are_warned_of),
        CASE(another_timer_is_warned_of),
        CASE(a_run_s_past_is_warned_of),
        CASE(an_incomplete_run_stops_the_gate),
        CASE(a_time_row_says_when_enqueuing_changed_much),
        CASE(a_case_s_notes_name_their_side_unless_both_share_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
