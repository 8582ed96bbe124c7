#include "terminal.hpp"

#include <pugmark/io/output.hpp>

#include <chrono>
#include <csignal>
#include <iostream>

namespace cli {

namespace {

bool bar_shown = false;

extern "C" void remove_unfinished_output(int signal) {
  if (const char* path = pugmark::io::OutputFile::unfinished()) unlink(path);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

int complain(std::string_view message, int status) {
  finish_progress();
  std::cerr << "pugmark: " << message << '\n';
  return status;
}

bool show_progress(const pugmark::study::TaskProgress& progress) {
  using Clock = std::chrono::steady_clock;
  static Clock::time_point last = Clock::now();
  if (progress.task != pugmark::study::Task::fitting ||
      Clock::now() - last < std::chrono::milliseconds{100})
    return true;
  last = Clock::now();
  constexpr std::size_t width = 20;
  const std::size_t full = width * progress.fits / std::max({progress.planned, progress.fits, 1});
  std::cerr << pugmark::concatenate(
      "\r[", std::string(full, '#'), std::string(width - full, '.'), "] ", progress.fits, " of ",
      progress.planned, " fits ",
      progress.candidates == 0
          ? ""
          : pugmark::concatenate("of model ", progress.candidate, " of ", progress.candidates),
      "\033[K");
  bar_shown = true;
  return true;
}

}  // namespace

int guarded(const std::function<int()>& command) noexcept {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGXFSZ}) {
    // Under nohup, say, a signal is ignored and must stay so.
    if (std::signal(signal, remove_unfinished_output) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
  try {
    return command();
  } catch (const pugmark::io::OptionError& error) {
    return complain(error.message.text(as_flag), bad_input);
  } catch (const pugmark::InputError& error) {
    return complain(error.what(), bad_input);
  } catch (const std::bad_alloc&) {
    return complain("out of memory; take fewer rows with --where, or a smaller model", failure);
  } catch (const std::exception& error) {
    return complain(error.what(), failure);
  }
}

std::string as_flag(pugmark::io::Option option, std::string_view value) {
  namespace known = pugmark::study::option;
  if (option == known::select || option == known::dives)
    return pugmark::concatenate("`pugmark ", option.name, "`");
  std::string flag = pugmark::concatenate("--", option.name);
  std::ranges::replace(flag, '_', '-');
  // These flags give one of a list each time.
  for (const auto list : {known::streams, known::transitions, known::effects, known::units}) {
    if (option == list) flag.pop_back();
  }
  if (value.empty()) return flag;
  const char* quote = value.find_first_of(" ()<>!*;&|[]") == std::string_view::npos ? "" : "'";
  return pugmark::concatenate(flag, " ", quote, value, quote);
}

void note(std::string_view text) {
  finish_progress();
  if (!text.empty()) std::cerr << text << '\n';
}

pugmark::study::Control on_terminal(int threads) {
  using pugmark::study::Note;
  pugmark::study::Control control{
      .threads = threads, .on_note = [](const Note& one) {
        note((one.severity == Note::Severity::warning ? "Warning: " : "") +
             one.message.text(as_flag));
      }};
  if (isatty(STDERR_FILENO) == 1) control.progress = show_progress;
  return control;
}

void finish_progress() {
  if (std::exchange(bar_shown, false)) std::cerr << "\r\033[K";
}

}  // namespace cli
