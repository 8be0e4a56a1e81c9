#include "tests/unit/support.h"

#include "common/system/files.h"
#include "common/system/process.h"

#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *output_of(Arena *arena, Command command)
{
    Captured captured;
    assert_true(process_capture(arena, command, "", &captured, &(Error){0}));
    return captured.output.bytes;
}

static const char *refusal_of(Arena *arena, Command command)
{
    Error error = {0};
    assert_false(process_capture(arena, command, "", &(Captured){0}, &error));
    assert_int_equal(waitpid(-1, NULL, WNOHANG), -1); /* no child is left */
    return arena_text(arena, error.message);
}

TEST(a_program_runs_in_its_folder_and_we_stay_in_ours)
{
    const char *ours = path_resolve(arena, ".");
    assert_string_equal(output_of(arena, (Command){TEXTS("pwd"), .folder = "/"}), "/\n");
    assert_string_equal(output_of(arena, (Command){TEXTS("bin/sh", "-c", "pwd"), .folder = "/"}),
                        "/\n");
    assert_string_equal(path_resolve(arena, "."), ours);
}

TEST(what_is_missing_or_no_program_is_refused_with_the_cause)
{
    const char *folder = files_temporary_folder(arena, &(Error){0});
    const char *file = path_from(arena, folder, "data");
    assert_contains(refusal_of(arena, (Command){.argv = TEXTS("no-such-program")}), "No such file");
    assert_contains(refusal_of(arena, (Command){TEXTS("pwd"), .folder = file}), "No such file");
    files_write(file, "true\n", 5, &(Error){0});
    assert_contains(refusal_of(arena, (Command){.argv = TEXTS(file)}), "Permission denied");
    chmod(file, 0700);
    assert_contains(refusal_of(arena, (Command){.argv = TEXTS(file)}), "Exec format error");
    files_remove(folder);
}

TEST(a_signal_that_we_ignore_is_ignored_only_by_a_child_with_a_mask)
{
    Command command = {.argv = TEXTS("sh", "-c", "kill -USR1 $$; echo alive")};
    signal(SIGUSR1, SIG_IGN);
    assert_string_equal(output_of(arena, command), "");
    sigset_t none;
    sigemptyset(&none);
    command.signal_mask = &none;
    assert_string_equal(output_of(arena, command), "alive\n");
    signal(SIGUSR1, SIG_DFL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(a_program_runs_in_its_folder_and_we_stay_in_ours),
        CASE(what_is_missing_or_no_program_is_refused_with_the_cause),
        CASE(a_signal_that_we_ignore_is_ignored_only_by_a_child_with_a_mask),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
