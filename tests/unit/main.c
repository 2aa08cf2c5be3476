#include "base/names.h"
#include "support.h"

int main(void)
{
    return run_base_tests() + run_cell_tests() + run_deflate_tests() + run_grid_tests() +
               run_kernel_tests() + run_outline_tests() + run_png_tests() + run_resample_tests() +
               run_scene_tests() >
           0;
}
