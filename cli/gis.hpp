#pragma once

#include <pugmark/io/sheet.hpp>

#include <filesystem>
#include <functional>
#include <string>

// Workbooks and GIS files, through GDAL's programs. Running them, and not linking to GDAL, keeps it
// optional, and keeps its hundred libraries out of every other start of the command.

namespace cli {

/// By the file's name.
bool needs_gdal(const std::filesystem::path& path);

/// The one sheet, or layer of points, unless `layer` names another or there is one named `likely`.
pugmark::io::Sheet read_with_gdal(const std::filesystem::path& path, const std::string& layer,
                                  const std::string& likely);

/// Whether an output is named as GeoJSON or as a GeoPackage.
bool is_map(const std::filesystem::path& path);

/// Refuses a GeoPackage if GDAL is not there to write it.
void require_map_writer(const std::filesystem::path& path);

/// Writes such a file. `write(path)` writes its points as GeoJSON.
void write_points(const std::filesystem::path& path, bool geographic,
                  const std::function<void(const std::filesystem::path&)>& write);

}  // namespace cli
