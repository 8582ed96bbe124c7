// Workbooks and GIS files, which GDAL makes here from a simulated collar file.

#include "support/command.hpp"

using namespace pugmark;

namespace {

struct GisFiles : Scratch {
  GisFiles() : Scratch(PUGMARK_PROGRAM) {
    std::filesystem::copy("examples/demo_model.json", path("truth.json"));
    (*this)(
        "pugmark simulate truth.json --tracks 2 --rows 100 --collar=11,48 | cut -d, -f1-4 > "
        "collar.csv");
  }

  /// Converts collar.csv, whose positions become points.
  void convert(const std::string& arguments) const {
    (*this)("ogr2ogr " + arguments +
            " collar.csv -oo X_POSSIBLE_NAMES=longitude -oo Y_POSSIBLE_NAMES=latitude -oo "
            "KEEP_GEOM_COLUMNS=NO -s_srs EPSG:4326");
  }

  [[nodiscard]] Numbers steps(const std::string& arguments) const {
    (*this)("pugmark prepare -o steps.csv " + arguments);
    Numbers values = numbers("steps.csv", "step");
    std::erase_if(values, is_missing);
    return values;
  }
};

}  // namespace

TEST_CASE("each format gives the steps of the same fixes", "[gis]") {
  const GisFiles shell;
  const Numbers expected = shell.steps("collar.csv");
  shell.convert("-t_srs EPSG:32632 utm.gpkg");
  shell.convert("-t_srs EPSG:3035 europe.shp");
  shell.convert("-t_srs EPSG:4326 points.geojson");
  shell(R"(ogr2ogr book.xlsx collar.csv -oo AUTODETECT_TYPE=YES
    awk -F, 'NR == 1 { print "<?xml version=\"1.0\"?><gpx version=\"1.1\"><trk><trkseg>"; next } NR == 102 { print "</trkseg></trk><trk><trkseg>" }
      { sub(/ /, "T"); print "<trkpt lat=\"" $4 "\" lon=\"" $3 "\"><time>" $2 "Z</time></trkpt>" }
      END { print "</trkseg></trk></gpx>" }' collar.csv > tracks.gpx)");
  for (const std::string file :
       {"utm.gpkg", "europe.shp", "points.geojson", "book.xlsx", "tracks.gpx"}) {
    CAPTURE(file);
    CHECK_THAT(shell.steps(file), Catch::Approx(expected).margin(1e-3));
  }
  shell.convert("-update -nln copy -t_srs EPSG:4326 utm.gpkg");
  CHECK_THAT(shell.refusal("pugmark prepare utm.gpkg"), mentions("'copy'") && mentions("--layer"));
  CHECK(shell.steps("utm.gpkg --layer copy").size() == expected.size());
  for (const std::string file : {"book.xlsx", "tracks.gpx", "points.geojson"})
    CHECK_THAT(shell.refusal(concatenate("head -c 3000 ", file, " > cut_", file,
                                         "; pugmark prepare cut_", file)),
               mentions("GDAL cannot use"));
}

TEST_CASE("decoded states open in a GIS, with the file's own cells", "[gis]") {
  const GisFiles shell;
  shell(R"(sed -i 's/^1,/007,/' collar.csv; pugmark decode truth.json collar.csv -o states.csv
    pugmark decode truth.json collar.csv -o states.gpkg; ogr2ogr -lco GEOMETRY=AS_XY back.csv states.gpkg
    pugmark simulate truth.json --positions | cut -d, -f1,2,5,6 > planar.csv
    pugmark decode truth.json planar.csv --x x --y y --force -o planar.gpkg)");
  CHECK(shell.numbers("back.csv", "state") == shell.numbers("states.csv", "state"));
  CHECK(shell.numbers("back.csv", "X") == shell.numbers("states.csv", "longitude"));
  CHECK_THAT(shell("ogrinfo -al states.gpkg").out,
             mentions("id (String) = 007") && mentions("WGS 84"));
  CHECK_THAT(shell("ogrinfo -so -al planar.gpkg").out, !mentions("WGS 84"));
  CHECK_THAT(
      shell.refusal("pugmark decode truth.json planar.csv --x x --y y --force -o planar.geojson"),
      mentions(".gpkg"));
}
