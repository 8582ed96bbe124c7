#pragma once

// g++ 12 reports false bad reads inside its own AVX-512 intrinsics unless they are
// first seen with those warnings off, which is before Eigen includes them.
#if defined(__AVX__)
#pragma GCC diagnostic push
#if !defined(__clang__)
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Warray-bounds"
#include <immintrin.h>
#pragma GCC diagnostic pop
#endif
