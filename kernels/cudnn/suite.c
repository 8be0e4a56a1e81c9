/* cudnn: convolutions and layout transforms, after Google's nvidia_libs_test.
 *
 *   conv.c, transform.c        the benchmarks; conv_cases.c and shapes.c list their cases
 *   library.c, calls.c         all that touches cuDNN
 *   search.c, ranking.c        the choice of the fastest algorithm
 *   reference.c, accuracy.c    the check of a convolution
 *   entries.c                  a file of convolutions: scanner.c, then textproto.c, then block.c */
#include "suite.h"

BENCH_MODULE(module)
{
    conv_declare(module);
    transform_declare(module);
}
