#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

// Notes, progress, errors and exit statuses. All but results go to standard error.

namespace cli {

inline constexpr int failure = 1;
inline constexpr int bad_input = 2;

/// Runs a command, and turns what it throws into a message and a status.
int guarded(const std::function<int()>& command) noexcept;

void note(std::string_view text);
const std::vector<std::string>& notes_so_far();

/// Shown on a terminal only, until the next note or finish_progress().
void show_progress(std::string_view label, int done, int planned);
void finish_progress();

}  // namespace cli
