#pragma once

namespace cli {

/// The whole command. A package has it in a library for each instruction set, of which this is all
/// that can be seen from outside.
[[gnu::visibility("default")]] int run(int argc, char** argv);

}  // namespace cli
