#pragma once

#include <pugmark/numeric/intrinsics.hpp>

#include <Eigen/Core>

// Objects and inline functions differ with the width of the vector registers, and a linker keeps
// one copy of each name. So each width has a namespace of its own: files that are built with
// different -march keep their own code, and fail to link if they pass each other a model. Only
// data/ and the plain types of matrix.hpp are the same for all.
#if defined(__AVX512F__)
#define PUGMARK_ISA avx512
#elif defined(__AVX__)
#define PUGMARK_ISA avx
#else
#define PUGMARK_ISA baseline
#endif

#if defined(__AVX__) && defined(__MINGW32__) && !defined(__clang__)
#error \
    "GCC does not align the stack for AVX on Windows, so pugmark would crash; add -mno-avx, or use Clang"
#endif

namespace pugmark::inline PUGMARK_ISA {

// Declared here first, so that `namespace pugmark::detail` and `pugmark::io` reopen these.
namespace detail {}
namespace io {}

}  // namespace pugmark::inline PUGMARK_ISA

// Eigen has no such namespaces, and allocates by the alignment that -march asks for, so one file
// would free another's matrices in the wrong way. The linker keeps one copy of this function for
// each alignment, and given two it refuses their label as a duplicate. The label is the message.
#if defined(__ELF__) || defined(__MINGW32__)
namespace pugmark_link_check {

template <int Alignment>
[[gnu::used, gnu::noinline]] void one_eigen_alignment() {
  asm(".globl pugmark_needs_one_march_or_EIGEN_MAX_ALIGN_BYTES_64_in_all_files\n"
      "pugmark_needs_one_march_or_EIGEN_MAX_ALIGN_BYTES_64_in_all_files:");
}

template void one_eigen_alignment<EIGEN_DEFAULT_ALIGN_BYTES>();

}  // namespace pugmark_link_check
#endif
