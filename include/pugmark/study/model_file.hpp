#pragma once

#include <pugmark/detail/study/record_json.hpp>
#include <pugmark/io/model_file.hpp>
#include <pugmark/study/plan.hpp>

#include <filesystem>
#include <string>
#include <utility>

// A Fit as a model file, which io::json_text() and io::write_file() then write.

namespace pugmark::inline PUGMARK_ISA::study {

inline io::Json model_json(const Fit& fit) {
  io::Json json = io::to_json<Model>(fit);
  json["fit"].update(
      {{"seed", fit.search.seed}, {"starts", fit.search.starts}, {"effort", fit.search.effort}});
  json["data"] = detail::record_json(fit.data);
  return json;
}

/// From the result of io::parse_model(). A file without `data` has an empty recipe.
inline Fit fit_of(const io::ModelFile& file, const std::string& source) {
  const auto damaged = [&](std::string_view reason) {
    return InputError("cannot use '", source, "' as a model: its record of the data is damaged (",
                      reason, "); restore it, or fit the model again");
  };
  try {
    const io::Json search = file.json.value("fit", io::Json::object());
    const Search usual;
    return {file,
            detail::record_of(file.json.value("data", io::Json::object())),
            {search.value("starts", usual.starts), search.value("effort", usual.effort),
             search.value("seed", usual.seed)},
            concatenate("'", source, "'")};
  } catch (const io::Json::exception& error) {
    throw damaged(error.what());
  } catch (const InputError& error) {
    throw damaged(error.what());
  }
}

inline Fit load_fit(const std::filesystem::path& path) {
  return fit_of(io::load_model(path), path.string());
}

}  // namespace pugmark::inline PUGMARK_ISA::study
