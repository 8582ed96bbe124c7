#define CATCH_CONFIG_RUNNER
#include "support/catch.hpp"
#include "support/shared.hpp"

#include <string_view>

int main(int argc, char** argv) {
  constexpr int skipped = 77;  // as CTest is told
  if (argc > 1 && std::string_view{argv[1]} == "[reference]" && !has_shared()) return skipped;
  return Catch::Session{}.run(argc, argv);
}
