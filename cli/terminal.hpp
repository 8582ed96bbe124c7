#pragma once

#include <pugmark/study/control.hpp>

#include <functional>
#include <string>
#include <string_view>

// Notes, progress, errors and exit statuses. All but results go to standard error.

namespace cli {

inline constexpr int failure = 1;
inline constexpr int bad_input = 2;

/// Runs a command, and turns what it throws into a message and a status.
int guarded(const std::function<int()>& command) noexcept;

/// An option of the study layer as its flag, with a value as a shell takes it.
std::string as_flag(pugmark::io::Option option, std::string_view value);

void note(std::string_view text);

/// Prints notes as they arise, and on a terminal a progress bar, until the next note or
/// finish_progress().
pugmark::study::Control on_terminal(int threads = 0);
void finish_progress();

}  // namespace cli
