// What a call sends back: results, notes, progress and errors.

#include "call.hpp"

namespace core {

bool Call::deliver(const std::string& name, const Table& table) {
  stopped_ = stopped_ || !with_view(name, table, [&](const pugmark_table& view) {
               return receive_(context_, &view) != 0;
             });
  return !stopped_;
}

void Call::send(const std::string& name, const Table& table) {
  if (!deliver(name, table)) throw Stopped{};
}

void Call::send_text(const std::string& name, const std::string& text) {
  send(name, {{"text", Words{text}}});
}

void Call::tell(const study::Note& note) {
  static const Words kinds{"columns", "rows",        "fixes",  "zeros",  "covariates",
                           "recipe",  "convergence", "states", "misfit", "intervals"};
  static const Words severities{"fact", "hint", "warning"};
  const std::string text = note.message.text(spelling());
  if (!told_.insert(text).second || quiet_) return;
  send("note", {{"kind", Words{kinds.at(static_cast<int>(note.kind))}},
                {"severity", Words{severities.at(static_cast<int>(note.severity))}},
                {"text", Words{text}}});
}

/// A few times a second, which is also how often the other side can stop the call.
bool Call::goes_on(const study::TaskProgress& progress) {
  static const Words tasks{"preparing", "fitting",    "assessing",
                           "applying",  "simulating", "reporting"};
  const auto now = std::chrono::steady_clock::now();
  if (now - last_progress_ < std::chrono::milliseconds{50}) return !stopped_;
  last_progress_ = now;
  std::string task = tasks.at(static_cast<int>(progress.task));
  if (progress.candidates > 0)
    task += concatenate(" model ", progress.candidate, " of ", progress.candidates);
  return deliver("progress",
                 {{"task", Words{task}},
                  {"done", {static_cast<double>(progress.fits)}},
                  {"planned", {static_cast<double>(std::max(progress.planned, progress.fits))}}});
}

void Call::fail(const std::string& kind, const std::string& text, io::Option option) {
  const bool is_argument =
      !option.name.empty() && option != study::option::select && option != study::option::dives;
  std::string name = is_argument ? spell(option, "") : "";
  if (!name.empty()) name = name.substr(1, name.find_first_of(" =`", 1) - 1);
  deliver("error", {{"kind", Words{kind}}, {"text", Words{text}}, {"argument", Words{name}}});
}

}  // namespace core
