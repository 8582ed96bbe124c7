#include "support/catch.hpp"

#include <pugmark/io/io.hpp>

using namespace pugmark;

namespace {

Numbers column(std::string_view text, const std::string& name) {
  return io::to_tracks(io::Sheet{text, "sample"}, {name}).table().numbers(name);
}

}  // namespace

TEST_CASE("a table reads the same however it was saved", "[io]") {
  for (const std::string_view text :
       {"id,step\na,1.5\nb,-1200\n", "\xef\xbb\xbfstep,id\r\n1.5,a\r\n-1200,b",
        "id;STEP\ra;1,5\rb;-1200\r", "id\tstep\n\na\t 1.5 \n\t\nb\t-1.2e3\n",
        "Panthers,\nid,step\n\"a,\n1\",+1.5\nid,step\nb,\"-1,200\"\n,\n",
        "Made by a collar, 2024\nid;step;\na;1,5;\nb;-1.200;\n"}) {
    CAPTURE(text);
    CHECK(column(text, "step") == Numbers{1.5, -1200});
  }
}

TEST_CASE("the usual spellings of missing", "[io]") {
  const Numbers values = column("id,y\na,NA\na,\na,n/a\na,NaN\na,#N/A\na\na,2\n", "y");
  CHECK(std::ranges::count_if(values, is_missing) == 6);
  CHECK(values.back() == 2);
}

TEST_CASE("clock times read as hours", "[io]") {
  CHECK(column("t\n15:00:00\n0:30\n3:15 PM\n12:00 am\n", "t") == Numbers{15, 0.5, 15.25, 0});
  CHECK_THROWS_WITH(column("t\n15:00\n15:75\n", "t"), mentions("line 3") && mentions("15:75"));
}

TEST_CASE("what cannot be read is named by its line", "[io]") {
  CHECK_THROWS_WITH(column("id,y\r\n\r\n\"a\r\nb\",1\r\na,12 m\r\n", "y"),
                    mentions("sample, line 5, column 'y': '12 m'"));
  CHECK_THROWS_WITH(column("id;y\na;1,234\n", "y"), mentions("decimal comma"));
  CHECK_THROWS_WITH(column("id;y\na;1,5\na;2.5\n", "y"), mentions("line 3"));
  CHECK_THROWS_WITH(column("id,y\na,1\na,2,5\n", "y"), mentions("line 3 has 3 cells"));
  CHECK_THROWS_WITH(column("id,y\na,1\n\"a,2\nb,3\n", "y"),
                    mentions("line 3: a quote is never closed"));
  CHECK_THROWS_WITH(column("id,y\na,1\n", "step"), mentions("its columns are 'id', 'y'"));
  CHECK_THROWS_WITH(column("y,y\n1,2\n", "y"), mentions("more than one column"));
  CHECK_THROWS_WITH(column("id,y\n", "y"), mentions("no data"));
  CHECK_THROWS_WITH(io::read_sheet("no such file.csv"), mentions("cannot open"));
}

TEST_CASE("ids stay text", "[io]") {
  const Tracks tracks =
      io::to_tracks(io::Sheet{"id,y\n1.10,1\n1.1,2\n01,3\n", "sample"}, {"y"}, {.id = "id"});
  CHECK(tracks.individuals() == std::vector<std::string>{"1.10", "1.1", "01"});
}
