#pragma once

#include <pugmark/analysis/replicates.hpp>
#include <pugmark/io/cells.hpp>

#include <exception>
#include <iostream>
#include <map>
#include <string>
#include <vector>

namespace examples {

/// A command line of plain words and `--option value` pairs.
struct Arguments {
  std::vector<std::string> words;
  std::map<std::string, int> options;

  [[nodiscard]] int operator[](const std::string& option) const { return options.at(option); }

  [[nodiscard]] std::uint64_t seed() const { return options.at("--seed"); }
  [[nodiscard]] pugmark::Replicates replicates() const {
    return {.count = options.at("--replicates"),
            .first = options.at("--first"),
            .seed = seed(),
            .threads = options.at("--threads")};
  }
};

/// Runs `job(arguments)`. `defaults` lists its own options. Every option takes a whole number.
template <class Job>
int run(int argc, char** argv, const char* usage, const std::map<std::string, int>& defaults,
        Job job) noexcept {
  try {
    Arguments arguments{{}, defaults};
    arguments.options.insert(
        {{"--seed", 1}, {"--threads", 0}, {"--replicates", 100}, {"--first", 0}});
    for (int k = 1; k < argc; ++k) {
      const std::string word = argv[k];
      if (word == "--help") {
        std::cout << usage;
        return 0;
      }
      if (!word.starts_with("--")) {
        arguments.words.push_back(word);
        continue;
      }
      const double value = ++k < argc ? pugmark::io::plain_number(argv[k]).value_or(-1) : -1;
      if (!arguments.options.contains(word) || value < 0 || value > 1e9 ||
          value != std::floor(value)) {
        throw pugmark::InputError(word, " is not an option, or lacks its whole number\n", usage);
      }
      arguments.options[word] = static_cast<int>(value);
    }
    job(arguments);
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}

}  // namespace examples
