// libFuzzer's way in; scripts/fuzz.sh builds and runs it.

#include "fuzz/targets.hpp"

#include <cstdint>
#include <cstdlib>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const auto target =
      fuzz::targets().at(std::getenv("PUGMARK_FUZZ"));  // NOLINT(concurrency-mt-unsafe): never set
  target({data, data + size});
  return 0;
}
