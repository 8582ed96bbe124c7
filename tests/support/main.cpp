#define CATCH_CONFIG_RUNNER
#include "support/catch.hpp"
#include "support/shared.hpp"

#include <string_view>

int main(int argc, char** argv) {
  constexpr int skipped = 77;  // as CTest is told
  const std::string_view suite = argc > 1 ? argv[1] : "";
  if ((suite == "[reference]" || suite == "[whales]" || suite == "[raw_files]" ||
       suite == "[cases]") &&
      !has_shared())
    return skipped;
  // NOLINTNEXTLINE(concurrency-mt-unsafe): one thread
  if (suite == "[gis]" && std::system("command -v ogr2ogr") != 0) return skipped;
  return Catch::Session{}.run(argc, argv);
}
