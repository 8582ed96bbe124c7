#pragma once

#include "tables.hpp"

#include <pugmark/study/control.hpp>

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace core {

using Words = std::vector<std::string>;

/// A search that found no sound maximum.
struct Unsound : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// One call from another language: its options and tables, and the way back.
class Call {
 public:
  Call(std::span<const pugmark_table> tables, pugmark_receiver* receive, void* context);

  // Each of these sets `value` if the option was given, and refuses one of another kind.
  void read(const std::string& name, Words& value);
  void read(const std::string& name, Numbers& value);
  void read(const std::string& name, std::string& value);
  void read(const std::string& name, double& value);
  void read(const std::string& name, bool& value);
  void read(const std::string& name, int& value);
  void read(const std::string& name, std::uint64_t& value);
  template <class Value>
  void read(const std::string& name, std::optional<Value>& value) {
    if (options_.contains(name)) read(name, value.emplace());
  }
  /// Several words or numbers stand for their list, with commas.
  void read_list(const std::string& name, std::string& value);
  /// Such as 30min, in seconds.
  void read_duration(const std::string& name, std::optional<double>& seconds);
  /// One of the names, which are in the order of the enumerators.
  template <class Enum>
  void read_choice(const std::string& name, std::span<const std::string_view> names,
                   std::optional<Enum>& value) {
    if (options_.contains(name)) value = static_cast<Enum>(choice(name, names));
  }

  template <class Value>
  Value get(const std::string& name, Value value = {}) {
    read(name, value);
    return value;
  }

  /// Refuses any option that has not been read, so call it once they all have.
  const study::Control& begin();

  /// Null if the call came without one of that name.
  [[nodiscard]] const pugmark_table* table(std::string_view name) const;

  /// Throws Stopped if the other side wants no more.
  void send(const std::string& name, const Table& table);
  void send_text(const std::string& name, const std::string& text);
  /// Sends a note, unless it has been sent before.
  void tell(const study::Note& note);
  /// Runs `work()` without telling its notes, then or later.
  template <class Work>
  auto quietly(Work work) {
    quiet_ = true;
    auto result = work();
    quiet_ = false;
    return result;
  }
  void fail(const std::string& kind, const std::string& text, io::Option option = {});

  /// An option as this call's language writes it.
  [[nodiscard]] std::string spell(io::Option option, std::string_view value) const;
  [[nodiscard]] io::Spelling spelling() const;

 private:
  const Column* take(const std::string& name);
  [[nodiscard]] io::OptionError refusal(const std::string& name, std::string_view wanted) const;
  double whole(const std::string& name, double value, double most);
  std::size_t choice(const std::string& name, std::span<const std::string_view> names);
  bool deliver(const std::string& name, const Table& table);
  bool goes_on(const study::TaskProgress& progress);

  std::span<const pugmark_table> tables_;
  pugmark_receiver* receive_;
  void* context_;
  std::map<std::string, Column> options_;
  std::set<std::string> asked_;
  std::set<std::string> told_;
  study::Control control_;
  std::chrono::steady_clock::time_point last_progress_ = std::chrono::steady_clock::now();
  bool python_ = false;
  bool quiet_ = false;
  bool stopped_ = false;
};

}  // namespace core
