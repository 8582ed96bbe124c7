#include "inputs.hpp"

#include <pugmark/io/join.hpp>
#include <pugmark/study/model_file.hpp>
#include <pugmark/study/replay.hpp>

namespace core {

namespace {

study::Recipe recipe_in(Call& call) {
  study::Recipe recipe;
  call.read("encoding", recipe.encoding);
  call.read("missing_values", recipe.missing_values);
  call.read_list("id", recipe.id);
  call.read_list("track", recipe.track);
  call.read("time", recipe.time);
  call.read_choice("date_order", io::date_order_names, recipe.date_order);
  call.read("time_format", recipe.time_format);
  call.read("time_zone", recipe.time_zone);
  call.read("time_unit", recipe.time_unit);
  call.read("where", recipe.where);

  call.read("lon", recipe.lon);
  call.read("lat", recipe.lat);
  call.read("x", recipe.x);
  call.read("y", recipe.y);
  if (recipe.lon.empty() != recipe.lat.empty() || recipe.x.empty() != recipe.y.empty() ||
      (!recipe.lon.empty() && !recipe.x.empty())) {
    namespace option = study::option;
    throw io::OptionError("give ", option::lon, " with ", option::lat, ", or else ", option::x,
                          " with ", option::y);
  }
  call.read_duration("interval", recipe.interval);
  call.read_duration("max_gap", recipe.max_gap);
  call.read("tolerance", recipe.tolerance);
  call.read("from", recipe.from);
  call.read("to", recipe.to);
  call.read("max_speed", recipe.max_speed);
  call.read("interpolate", recipe.interpolate);
  call.read_list("goal", recipe.goal);
  call.read("imputations", recipe.imputations);
  call.read_list("location_error", recipe.location_error);

  call.read("keep_outliers", recipe.keep_outliers);
  call.read_choice("zeros", study::zeros_names, recipe.zeros);
  call.read("lengths", recipe.lengths);
  call.read("fill", recipe.fill);
  call.read("state_names", recipe.state_names);
  for (const std::string& text : call.get<Words>("units")) study::set_unit(recipe, text);
  return recipe;
}

}  // namespace

Source::Source(Call& call)
    : recipe(recipe_in(call)),
      factors(call.get<Words>("factors")),
      call_(&call),
      files_(call.get<Words>("files")),
      name_(call.get<std::string>("source", "the table")),
      own_(call.get<bool>("own")) {}

io::Sheet Source::sheet(const study::Recipe& saved) const {
  if (const pugmark_table* data = call_->table("data")) return {table_of(*data), name_};
  if (files_.empty())
    throw InputError("this needs data, which a model file does not hold; give it");
  std::vector<io::Sheet> sheets;
  for (const std::string& path : files_) sheets.push_back(study::read(path, recipe, saved));
  return io::join(sheets);
}

study::Data Source::replay(const study::Fit& fit, const io::Sheet& cells, bool observations) const {
  const auto work = [&] {
    return study::replay(fit, cells, recipe, call_->begin(),
                         observations ? study::Columns::all : study::Columns::covariates);
  };
  return own_ ? call_->quietly(work) : work();
}

study::Fit fit_in(Call& call, const std::string& option) {
  const std::string name = "the model";
  study::Fit fit = study::fit_of(io::parse_model(call.get<std::string>(option), name), name);
  fit.name = name;
  return fit;
}

std::string model_text(const study::Fit& fit) { return io::json_text(study::model_json(fit)); }

study::Specification specification_in(Call& call) {
  study::Specification model;
  call.read("streams", model.streams);
  call.read_list("states", model.states);
  call.read("transition", model.transitions);
  call.read("effects", model.effects);
  call.read("continuous_time", model.continuous_time);
  call.read_list("dwell", model.dwell);
  call.read_list("groups", model.groups);
  call.read_list("initial", model.initial);
  call.read("fix", model.fix);
  call.read("share", model.share);
  call.read("forbid", model.forbid);
  call.read("known", model.known);
  return model;
}

study::Search search_in(Call& call) {
  study::Search search;
  call.read("starts", search.starts);
  call.read("effort", search.effort);
  call.read("seed", search.seed);
  if (!(search.effort > 0) || search.starts > 1'000'000)
    throw io::OptionError(search.effort > 0 ? io::Option{"starts"} : study::option::effort,
                          " is out of range; give a positive number, of at most a million");
  return search;
}

Replicates replicates_in(Call& call, int count) {
  Replicates replicates{.count = call.get("replicates", count), .first = call.get("first", 1) - 1};
  call.read("seed", replicates.seed);
  return replicates;
}

}  // namespace core
