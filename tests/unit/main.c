#include "support.h"

int main(void)
{
    static int (*const groups[])(void) = {
        run_base_tests, run_cell_tests,     run_deflate_tests, run_glob_tests,
        run_grid_tests, run_kernel_tests,   run_outline_tests, run_path_tests,
        run_png_tests,  run_resample_tests, run_scene_tests,   run_source_tests,
    };
    int failures = 0;
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        failures += groups[i]();
    return failures > 0;
}
