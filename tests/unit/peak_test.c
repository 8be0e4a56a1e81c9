#include "tests/unit/support.h"

#include "runner/devices/cuda/peak.h"

TEST(a_whole_gpu_has_the_peak_of_its_data_sheet)
{
    assert_near(peak_bandwidth((GpuMemory){"NVIDIA A100-SXM4-40GB", false, 1215e6, 5120}), 1555e9,
                0.001);
}

TEST(a_slice_or_an_integrated_gpu_has_no_peak)
{
    const char *slice = "NVIDIA A100-SXM4-40GB MIG 1g.5gb";
    assert_true(peak_bandwidth((GpuMemory){slice, false, 1215e6, 5120}) == 0);
    assert_true(peak_bandwidth((GpuMemory){"Orin", true, 1300e6, 256}) == 0);
}

TEST(an_attribute_of_zero_gives_no_peak)
{
    assert_true(peak_bandwidth((GpuMemory){"GPU", false, 0, 5120}) == 0);
    assert_true(peak_bandwidth((GpuMemory){"GPU", false, 1215e6, 0}) == 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(a_whole_gpu_has_the_peak_of_its_data_sheet),
        CASE(a_slice_or_an_integrated_gpu_has_no_peak),
        CASE(an_attribute_of_zero_gives_no_peak),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
