/* This program stands in for NVML: it exports the functions, and the monitor loads it. The values
 * of the bits are those in NVML's reference. */
#include "tests/unit/support.h"

#include "runner/devices/cuda/monitor.h"

static unsigned long long clock_reasons;
static unsigned process_count;
static int clock_status;

int nvmlInit_v2(void)
{
    return 0;
}

int nvmlShutdown(void)
{
    return 0;
}

int nvmlDeviceGetHandleByUUID(const char *uuid, void **gpu)
{
    *gpu = &clock_reasons;
    return strcmp(uuid, "GPU-ours") == 0 ? 0 : 6;
}

int nvmlDeviceGetCurrentClocksEventReasons(UNUSED void *gpu, unsigned long long *reasons)
{
    *reasons = clock_reasons;
    return clock_status;
}

int nvmlDeviceGetComputeRunningProcesses_v3(UNUSED void *gpu, unsigned *count, UNUSED void *list)
{
    *count = process_count;
    return process_count ? 7 : 0;
}

static const char *disturbances(Arena *arena, unsigned long long reasons, unsigned processes)
{
    clock_reasons = reasons;
    process_count = processes;
    Monitor *monitor = monitor_new(NULL, "GPU-ours");
    assert_non_null(monitor);
    NoteKind found[DEVICE_MOST_DISTURBANCES];
    size_t count = monitor_find_disturbances(monitor, found);
    monitor_free(monitor);
    Words kinds = {0};
    for (size_t i = 0; i < count; i++)
        LIST_PUSH(arena, &kinds, note_kind_name(found[i]));
    return words_join(arena, &kinds, "; ");
}

TEST(idling_and_fixed_clocks_are_not_throttling)
{
    assert_string_equal(disturbances(arena, 0x1 | 0x2, 1), "");
}

TEST(throttling_is_named_by_its_cause)
{
    assert_string_equal(disturbances(arena, 0x4, 1), "power_throttled");
    assert_string_equal(disturbances(arena, 0x48, 1), "heat_throttled");
    assert_string_equal(disturbances(arena, 0x8, 1), "hardware_throttled");
}

TEST(a_second_process_is_company)
{
    assert_string_equal(disturbances(arena, 0, 2), "gpu_shared");
}

TEST(without_nvml_or_the_gpu_throttling_is_said_to_go_unseen)
{
    assert_null(monitor_new("libabsent.so", "GPU-ours"));
    assert_null(monitor_new(NULL, "GPU-other"));
    NoteKind found[DEVICE_MOST_DISTURBANCES];
    assert_int_equal(monitor_find_disturbances(NULL, found), 1);
    assert_int_equal(found[0], NOTE_THROTTLING_UNSEEN);
}

TEST(a_gpu_that_hides_its_clocks_still_shows_company)
{
    clock_status = 3; /* not supported */
    const char *found = disturbances(arena, 0, 2);
    clock_status = 0;
    assert_string_equal(found, "throttling_unseen; gpu_shared");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(idling_and_fixed_clocks_are_not_throttling),
        CASE(throttling_is_named_by_its_cause),
        CASE(a_second_process_is_company),
        CASE(without_nvml_or_the_gpu_throttling_is_said_to_go_unseen),
        CASE(a_gpu_that_hides_its_clocks_still_shows_company),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
