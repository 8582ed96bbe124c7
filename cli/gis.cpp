#include "gis.hpp"

#include "options.hpp"

#include <pugmark/io/output.hpp>
#include <pugmark/study/options.hpp>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

#include <cstdlib>
#include <sstream>

extern char** environ;  // NOLINT(readability-redundant-declaration): only some systems declare it

namespace cli {

namespace {

namespace fs = std::filesystem;
using namespace pugmark;

bool has_extension(const fs::path& path, std::initializer_list<std::string_view> extensions) {
  return std::ranges::any_of(extensions, [&](std::string_view one) {
    return io::same_letters(path.extension().string(), one);
  });
}

bool is_workbook(const fs::path& path) { return has_extension(path, {".xlsx", ".xlsm", ".ods"}); }

/// Runs GDAL's programs for one of the user's files, in a private folder that goes with it.
class Gdal {
 public:
  explicit Gdal(const fs::path& subject)
      : subject_(subject.string()),
        folder_((fs::temp_directory_path() / "pugmark-XXXXXX").string()) {
    if (mkdtemp(folder_.data()) == nullptr)
      throw std::system_error(errno, std::generic_category(), "cannot make " + folder_);
  }
  Gdal(const Gdal&) = delete;
  Gdal& operator=(const Gdal&) = delete;
  ~Gdal() {
    std::error_code ignored;
    fs::remove_all(folder_, ignored);
  }

  [[nodiscard]] std::string path(const char* name) const { return folder_ + "/" + name; }

  /// What the program prints.
  std::string run(Words words) const {  // NOLINT(modernize-use-nodiscard): some print nothing
    // A workbook's cells come as text, title rows and all. No file may send GDAL on to other
    // sources.
    for (const auto& [key, value] : {std::pair{"OGR_XLSX_HEADERS", "DISABLE"},
                                     {"OGR_ODS_HEADERS", "DISABLE"},
                                     {"OGR_XLSX_FIELD_TYPES", "STRING"},
                                     {"OGR_ODS_FIELD_TYPES", "STRING"},
                                     {"GDAL_SKIP", "OGR_VRT VRT WFS GML"}})
      words.insert(words.end(), {"--config", key, value});
    std::vector<char*> arguments;
    for (std::string& word : words) arguments.push_back(word.data());
    arguments.push_back(nullptr);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (const auto& [descriptor, name] : {std::pair{STDOUT_FILENO, "out"}, {STDERR_FILENO, "err"}})
      posix_spawn_file_actions_addopen(&actions, descriptor, path(name).c_str(),
                                       O_WRONLY | O_CREAT | O_TRUNC, 0600);
    pid_t child = 0;
    const int failure =
        posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (failure != 0)
      throw InputError("'", subject_, "' is ", format(), ", which needs GDAL's program ", words[0],
                       "; install it (gdal-bin on Debian and Ubuntu, gdal in Homebrew and "
                       "conda-forge), or use a CSV file");
    int status = 0;
    const bool ended = waitpid(child, &status, 0) == child && status == 0;
    // It reports some errors, such as a file that is cut short, and then goes on.
    const std::string said = io::read_bytes(path("err"));
    const std::size_t error = said.find("ERROR");
    if (ended && error == std::string::npos) return io::read_bytes(path("out"));
    const std::string reason = said.substr(error == std::string::npos ? 0 : error, 200);
    throw InputError("GDAL cannot use '", subject_, "' as ", format(), ": ",
                     reason.substr(0, reason.find("\n  ")), "; check the file, or use a CSV file");
  }

 private:
  [[nodiscard]] const char* format() const {
    if (is_workbook(subject_)) return "a workbook";
    if (has_extension(subject_, {".gpx"})) return "a GPX file";
    if (has_extension(subject_, {".gpkg"})) return "a GeoPackage";
    return has_extension(subject_, {".shp"}) ? "a shapefile" : "a GeoJSON file";
  }

  std::string subject_;
  std::string folder_;
};

struct Layer {
  std::string name;
  bool empty = false;
  bool points = false;
  bool shapeless = false;
  bool has_system = true;  // of coordinates
};

/// Those that have rows, from the summary that ogrinfo prints.
std::vector<Layer> layers_in(const std::string& summary) {
  std::vector<Layer> layers;
  std::istringstream lines{summary};
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("Layer name: ")) layers.push_back({line.substr(12)});
    if (layers.empty()) continue;
    Layer& layer = layers.back();
    if (line.starts_with("Geometry: ")) {
      layer.points = line.ends_with("Point") || line.ends_with("(any)");
      layer.shapeless = line.ends_with("None");
    }
    if (line == "Feature Count: 0") layer.empty = true;
    if (line == "(unknown)" || line.find("[\"Undefined ") != std::string::npos)
      layer.has_system = false;
  }
  std::erase_if(layers, [](const Layer& layer) { return layer.empty; });
  return layers;
}

Layer choose_layer(const fs::path& path, std::vector<Layer> layers, const std::string& asked,
                   const std::string& likely) {
  Words names;
  for (const Layer& layer : layers) names.push_back(layer.name);
  // A GPX file's waypoints are places that were marked along the way.
  for (const std::string& name : asked.empty() ? Words{likely, "track_points"} : Words{asked}) {
    const auto found = std::ranges::find_if(
        layers, [&](const Layer& layer) { return io::same_letters(layer.name, name); });
    if (found != layers.end()) return *found;
  }
  const bool has_points = std::ranges::any_of(layers, &Layer::points);
  std::erase_if(layers,
                [&](const Layer& layer) { return has_points ? !layer.points : !layer.shapeless; });
  if (layers.empty())
    throw InputError(path.string(),
                     " has no data: it has no rows of points or cells; export the fixes as points, "
                     "with their times");
  if (layers.size() == 1 && asked.empty()) return layers.front();
  throw io::OptionError(path.string(), " has ", quoted_list(names), "; choose one, as with ",
                        study::option::layer(layers.front().name));
}

}  // namespace

bool needs_gdal(const fs::path& path) {
  return is_workbook(path) || has_extension(path, {".gpx", ".gpkg", ".shp", ".geojson"});
}

io::Sheet read_with_gdal(const fs::path& path, const std::string& layer,
                         const std::string& likely) {
  std::error_code absent;
  if (!fs::is_regular_file(path, absent))
    throw InputError("cannot open '", path.string(), "': there is no such file");
  const Gdal gdal{path};
  const std::string source = fs::absolute(path).string();  // so that it is no option or address
  const Layer chosen = choose_layer(
      path, layers_in(gdal.run({"ogrinfo", "-ro", "-so", "-al", source})), layer, likely);
  Words convert{"ogr2ogr", "-f",        "CSV",  "/vsistdout/",
                source,    chosen.name, "-lco", "STRING_QUOTING=IF_NEEDED"};
  if (!chosen.shapeless) convert.insert(convert.end(), {"-lco", "GEOMETRY=AS_WKT", "-dim", "XY"});
  if (!chosen.shapeless && chosen.has_system)
    convert.insert(convert.end(), {"-t_srs", "EPSG:4326"});
  const std::string text = gdal.run(convert);
  // A workbook's header is among its rows, below the names that GDAL makes up.
  return {std::string_view{text}.substr(is_workbook(path) ? text.find('\n') + 1 : 0),
          path.string()};
}

bool is_map(const fs::path& path) { return has_extension(path, {".geojson", ".gpkg"}); }

void require_map_writer(const fs::path& path) {
  if (has_extension(path, {".gpkg"})) Gdal{path}.run({"ogr2ogr", "--version"});
}

void write_points(const fs::path& path, bool geographic,
                  const std::function<void(const fs::path&)>& write) {
  if (has_extension(path, {".geojson"})) {
    if (!geographic)
      throw InputError(
          "GeoJSON holds longitudes and latitudes, and these positions are planar; end the name in "
          ".gpkg");
    write(path);
    return;
  }
  const Gdal gdal{path};
  write(gdal.path("points.geojson"));
  gdal.run({"ogr2ogr", "-f", "GPKG", gdal.path("points.gpkg"), gdal.path("points.geojson"), "-nln",
            "states", "-nlt", "POINT", "-unsetFid", "-oo", "DATE_AS_STRING=YES", "-a_srs",
            geographic ? "EPSG:4326" : R"(LOCAL_CS["Undefined Cartesian SRS"])"});
  io::write_file(path, io::read_bytes(gdal.path("points.gpkg")));
}

}  // namespace cli
