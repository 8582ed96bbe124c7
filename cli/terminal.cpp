#include "terminal.hpp"

#include <pugmark/io/output.hpp>

#include <chrono>
#include <csignal>
#include <iostream>

namespace cli {

namespace {

bool bar_shown = false;
std::vector<std::string> notes;

extern "C" void remove_unfinished_output(int signal) {
  if (const char* path = pugmark::io::OutputFile::unfinished()) unlink(path);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

int report(std::string_view message, int status) {
  finish_progress();
  std::cerr << "pugmark: " << message << '\n';
  return status;
}

}  // namespace

int guarded(const std::function<int()>& command) noexcept {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGXFSZ}) {
    // Under nohup, say, a signal is ignored and must stay so.
    if (std::signal(signal, remove_unfinished_output) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
  try {
    return command();
  } catch (const pugmark::InputError& error) {
    return report(error.what(), bad_input);
  } catch (const std::bad_alloc&) {
    return report("out of memory; take fewer rows with --where, or a smaller model", failure);
  } catch (const std::exception& error) {
    return report(error.what(), failure);
  }
}

void note(std::string_view text) {
  finish_progress();
  if (!text.empty()) std::cerr << notes.emplace_back(text) << '\n';
}

const std::vector<std::string>& notes_so_far() { return notes; }

void show_progress(std::string_view label, int done, int planned) {
  using Clock = std::chrono::steady_clock;
  static const bool terminal = isatty(STDERR_FILENO) == 1;
  static Clock::time_point last = Clock::now();
  if (!terminal || Clock::now() - last < std::chrono::milliseconds{100}) return;
  last = Clock::now();
  constexpr std::size_t width = 20;
  const std::size_t full = width * done / std::max({planned, done, 1});
  std::cerr << pugmark::concatenate("\r[", std::string(full, '#'), std::string(width - full, '.'),
                                    "] ", done, " of ", planned, " fits ", label.substr(0, 36),
                                    "\033[K");
  bar_shown = true;
}

void finish_progress() {
  if (std::exchange(bar_shown, false)) std::cerr << "\r\033[K";
}

}  // namespace cli
