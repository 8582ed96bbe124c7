// How a call's options are read, and how messages spell them.

#include "call.hpp"

#include <pugmark/io/duration.hpp>

#include <algorithm>
#include <cmath>

namespace core {

Call::Call(std::span<const pugmark_table> tables, pugmark_receiver* receive, void* context)
    : tables_(tables), receive_(receive), context_(context) {
  if (const pugmark_table* options = table("options")) {
    for (Index k = 0; k < options->column_count; ++k)
      options_.emplace(options->columns[k].name, column_of(options->columns[k]));
  }
  python_ = get<std::string>("language") == "python";
  asked_.clear();
  options_.erase("language");
}

const pugmark_table* Call::table(std::string_view name) const {
  const auto found =
      std::ranges::find_if(tables_, [&](const auto& one) { return one.name == name; });
  return found == tables_.end() ? nullptr : &*found;
}

const Column* Call::take(const std::string& name) {
  asked_.insert(name);
  const auto found = options_.find(name);
  return found == options_.end() ? nullptr : &found->second;
}

io::OptionError Call::refusal(const std::string& name, std::string_view wanted) const {
  const auto& [lasting_name, column] = *options_.find(name);
  const Table given{column};
  Words words;
  const Labels labels = given.labels(name);
  for (Index k = 0; k < given.rows(); ++k) words.emplace_back(labels[k].empty() ? "NA" : labels[k]);
  return io::OptionError(io::Option{lasting_name}, " is ",
                         words.empty() ? "empty" : quoted_list(words), "; give ", wanted);
}

void Call::read(const std::string& name, Words& value) {
  const Column* column = take(name);
  if (column == nullptr) return;
  const Labels labels = Table{*column}.labels(name);
  value.clear();
  for (Index k = 0; k < column->rows(); ++k) {
    if (!column->has_value(k)) throw refusal(name, "no missing or empty values");
    value.emplace_back(column->timestamps ? timestamp_text(std::get<Numbers>(column->values)[k])
                                          : labels[k]);
  }
}

void Call::read(const std::string& name, Numbers& value) {
  const Column* column = take(name);
  if (column == nullptr) return;
  const auto* numbers = std::get_if<Numbers>(&column->values);
  if (numbers == nullptr || std::ranges::any_of(*numbers, is_missing))
    throw refusal(name, "numbers");
  value = *numbers;
}

void Call::read(const std::string& name, std::string& value) {
  const auto words = get<Words>(name, {value});
  if (words.size() != 1) throw refusal(name, "one value");
  value = words.front();
}

void Call::read(const std::string& name, double& value) {
  const auto numbers = get<Numbers>(name, {value});
  if (numbers.size() != 1) throw refusal(name, "one number");
  value = numbers.front();
}

void Call::read(const std::string& name, bool& value) {
  const Column* column = take(name);
  if (column == nullptr) return;
  const auto* numbers = std::get_if<Numbers>(&column->values);
  if (numbers == nullptr || (*numbers != Numbers{0} && *numbers != Numbers{1}))
    throw refusal(name, python_ ? "True or False" : "TRUE or FALSE");
  value = numbers->front() == 1;
}

double Call::whole(const std::string& name, double value, double most) {
  read(name, value);
  if (value != std::floor(value) || value < 0 || value > most)
    throw refusal(name, concatenate("a whole number from 0 to ", static_cast<std::int64_t>(most)));
  return value;
}

void Call::read(const std::string& name, int& value) {
  value = static_cast<int>(whole(name, value, name == "threads" ? 1024 : 50'000'000));
}

void Call::read(const std::string& name, std::uint64_t& value) {
  value = static_cast<std::uint64_t>(whole(name, static_cast<double>(value), 0x1p53));
}

void Call::read_list(const std::string& name, std::string& value) {
  const auto words = get<Words>(name, {value});
  if (words.empty()) throw refusal(name, "a value");
  value = words.front();
  for (const std::string& word : std::span{words}.subspan(1)) value += "," + word;
}

void Call::read_duration(const std::string& name, std::optional<double>& seconds) try {
  if (const auto text = get<std::string>(name); !text.empty()) seconds = io::parse_duration(text);
} catch (const InputError&) {
  throw refusal(name, R"(a duration with its unit, such as "30min" or "2h")");
}

std::size_t Call::choice(const std::string& name, std::span<const std::string_view> names) {
  const auto given = get<std::string>(name);
  const auto found =
      std::ranges::find_if(names, [&](auto one) { return io::same_letters(one, given); });
  if (found == names.end())
    throw refusal(name, "one of " + quoted_list(Words{names.begin(), names.end()}));
  return found - names.begin();
}

const study::Control& Call::begin() {
  read("threads", control_.threads);
  for (const auto& entry : options_) {
    if (!asked_.contains(entry.first))
      throw io::OptionError(io::Option{entry.first}, " is no argument of this call; see its help");
  }
  control_.progress = [this](const study::TaskProgress& progress) { return goes_on(progress); };
  control_.on_note = [this](const study::Note& note) { tell(note); };
  return control_;
}

std::string Call::spell(io::Option option, std::string_view value) const {
  namespace known = study::option;
  if (option == known::select) return "`select_hmm()`";
  if (option == known::dives) return "`find_dives()`";
  std::string name{option == known::transitions ? "transition" : option.name};
  if (python_ && option == known::from) name += '_';  // `from` is a keyword
  for (const io::Option on : {known::force, known::fill, known::interpolate, known::keep_outliers,
                              known::continuous_time}) {
    if (option == on && !options_.contains(name))
      return concatenate("`", name, python_ ? "=True`" : " = TRUE`");
  }
  if (value.empty()) return concatenate("`", name, "`");
  const char* quote = io::plain_number(value) ? "" : "\"";
  return concatenate("`", name, python_ ? "=" : " = ", quote, value, quote, "`");
}

io::Spelling Call::spelling() const {
  return [this](io::Option option, std::string_view value) { return spell(option, value); };
}

}  // namespace core
