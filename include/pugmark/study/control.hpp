#pragma once

#include <pugmark/numeric/progress.hpp>
#include <pugmark/study/options.hpp>

#include <cstdint>
#include <functional>
#include <vector>

// How a call tells its caller what it has found and how far it has come.

namespace pugmark::inline PUGMARK_ISA::study {

/// Something that a user should be told.
struct Note {
  enum class Kind : std::uint8_t {
    columns,      ///< which were taken, and how they were read
    rows,         ///< which were kept, dropped, moved or inserted
    fixes,        ///< positions that look wrong
    zeros,        ///< zero steps, and tags that have stalled
    covariates,   ///< values that were filled in, and new levels
    recipe,       ///< what was, or could not be, done as for the model's own data
    convergence,  ///< whether the fit is at the best maximum
    states,       ///< their number and meaning
    misfit,       ///< what the model misses in the data
    intervals,    ///< why there are none
  };
  enum class Severity : std::uint8_t {
    fact,     ///< what was done
    hint,     ///< the options that bear on the notes before it
    warning,  ///< a reason to distrust the results
  };

  Kind kind;
  Severity severity;
  io::Message message;

  /// The option concerned; its name is empty if there is none.
  [[nodiscard]] io::Option option() const { return message.option(); }
};

using Notes = std::vector<Note>;

enum class Task : std::uint8_t { preparing, fitting, assessing, applying, simulating, reporting };

/// The library's progress, and the part of a study that it belongs to.
struct TaskProgress : Progress {
  Task task = Task::preparing;
  int candidate = 0;  ///< in a selection, the model being fitted, from 1
  int candidates = 0;
};

/// How a call runs. Nothing here changes its results.
struct Control {
  int threads = 0;  ///< 0 for one per core
  /// Called on the calling thread. If it returns false, a fit returns its best model so far with
  /// Status::cancelled, and any other call throws Stopped.
  std::function<bool(const TaskProgress&)> progress{};
  /// Gets each note when it arises, so before a long fit or an error. Results hold them too.
  std::function<void(const Note&)> on_note{};
};

namespace detail {

/// The caller's callback in the form that the library takes. `control` must outlive it.
inline OnProgress progress_of(const Control& control, Task task) {
  if (!control.progress) return {};
  return [&control, task](const Progress& done) { return control.progress({done, task}); };
}

/// Lets the caller stop a task between two of its passes over the data.
inline void checkpoint(const Control& control, Task task) {
  if (control.progress && !control.progress({{}, task})) throw Stopped{};
}

/// Collects a call's notes, and passes each on as it comes.
class Notebook {
 public:
  explicit Notebook(const Control& control) : control_(&control) {}

  template <class... Parts>
  void fact(Note::Kind kind, const Parts&... parts) {
    add({kind, Note::Severity::fact, io::Message{parts...}});
  }
  template <class... Parts>
  void warn(Note::Kind kind, const Parts&... parts) {
    add({kind, Note::Severity::warning, io::Message{parts...}});
  }
  [[gnu::noinline]] void add(const Note& note) {
    notes_.push_back(note);
    if (control_->on_note) control_->on_note(note);
  }

  [[nodiscard]] const Notes& notes() const { return notes_; }
  [[nodiscard]] const Control& control() const { return *control_; }

 private:
  const Control* control_;
  Notes notes_;
};

}  // namespace detail

}  // namespace pugmark::inline PUGMARK_ISA::study
