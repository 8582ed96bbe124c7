#include "support/catch.hpp"

#include <pugmark/detail/io/roles.hpp>
#include <pugmark/io/io.hpp>

using namespace pugmark;

namespace {

Numbers column(std::string_view text, const std::string& name) {
  return io::to_tracks(io::Sheet{std::string{text}, "sample"}, {name}).table().numbers(name);
}

/// The times in whatever columns are found.
Numbers times(const std::string& text, std::optional<io::DateOrder> order = {}) {
  const io::Sheet sheet{text, "sample"};
  return io::read_times(sheet, io::detail::find_time(sheet), order).seconds;
}

}  // namespace

TEST_CASE("a table reads the same however it was saved", "[io]") {
  for (const std::string_view text :
       {"id,step\na,1.5\nb,-1200\n", "\xef\xbb\xbfstep,id\r\n1.5,a\r\n-1200,b",
        "id;STEP\ra;1,5\rb;-1200\r", "id\tstep\n\na\t 1.5 \n\t\nb\t-1.2e3\n",
        "Panthers,\nid,step\n\"a,\n1\",+1.5\nid,step\nb,\"-1,200\"\n,\n",
        "id;STEP,N,9,1\na;1.5\nb;-1200\n", "id,step\na,1.5\nb,-1200\nTotal,-1198.5\n",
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

TEST_CASE("a sheet keeps each cell as it was written", "[io]") {
  const io::Sheet plain{"id,y\n 007 ,'=a\nNan,\" 2\"\nNaN,3\n", "sample"};
  CHECK(plain.verbatim(0, 0) == " 007 ");
  CHECK(plain.verbatim(0, 1) == "'=a");
  CHECK(plain.verbatim(1, 1) == " 2");
  CHECK(plain.labels(0).levels == std::vector<std::string>{"007", "Nan"});
  const io::Sheet padded{"id, y\n \"a,b\" , 1\n", "sample"};
  CHECK(padded.cell(0, 0) == "a,b");
}

TEST_CASE("a likely date order settles only what the dates leave open", "[io]") {
  const auto first = [](const std::string& text) {
    return timestamp_text(
        io::read_times(io::Sheet{text, "sample"}, {0}, {}, io::DateOrder::dmy).seconds[0]);
  };
  CHECK(first("date\n01/02/2021\n02/02/2021") == "2021-02-01 00:00:00");
  CHECK(first("date\n01/02/2021\n01/13/2021") == "2021-01-02 00:00:00");
}

TEST_CASE("every spelling of a time gives the same time", "[io]") {
  constexpr double expected = 1615737967;  // 2021-03-14 16:06:07 UTC
  for (const std::string text :
       {"timestamp\n2021-03-14 16:06:07.000", "time\n2021-03-14T16:06:07Z",
        "DateTime\n2021-03-14T18:36:07+02:30", "t\n2021-03-14 11:06:07 -0500",
        "Date,Time\n14/03/2021,16:06:07", "DATE;TIME\n14.03.2021;16:06:07",
        "\"UTC_DATE,D\",UTC_Time,LMT_Date\n3/14/2021,4:06:07 PM,3/15/2021",
        "Date\n16:06:07 14-Mar-2021", "when\n\"Sunday, March 14th, 2021 16:06:07 UTC\"",
        "Year,Month,Day,Hour,Minute,Second\n2021,3,14,16,6,7", "timestamp\n44269.67091435",
        "date,time\n44269,0.67091435", "timestamp\n1615737967", "timestamp\n1615737967000",
        "time\n20210314160607", "date,time\n2021-03-14 00:00:00,16:06:07"}) {
    CAPTURE(text);
    CHECK(times(text) == Numbers{expected});
  }
}

TEST_CASE("one date order serves a whole column, or the option is named", "[io]") {
  CHECK(times("date\n01/02/2021\n13/02/2021")[0] == times("date\n2021-02-01")[0]);
  CHECK(times("date\n01/02/2021\n01/13/2021")[0] == times("date\n2021-01-02")[0]);
  CHECK(times("date\n13/01/05\n27/01/05")[0] == times("date\n2005-01-13")[0]);
  CHECK_THROWS_WITH(times("date\n01/02/2021\n02/02/2021"),
                    mentions("line 2") && mentions("`date_order = dmy` for 2021-02-01"));
  CHECK_THROWS_WITH(times("date\n21/03/14\n21/03/15"), mentions("date_order = ymd"));
  CHECK(times("date\n01/02/2021", io::DateOrder::mdy) == times("date\n2021-01-02"));
  CHECK_THROWS_WITH(times("date\n13/02/2021\n02/14/2021"), mentions("line 3, '02/14/2021'"));
  CHECK_THROWS_WITH(times("date\n2021-02-28\n2021-02-27\n2021-02-30"), mentions("line 4"));
}

TEST_CASE("the odd unreadable time is missing, counted and shown", "[io]") {
  std::string text = "date,time\n2016-06-24,5.06\n";
  for (int row = 0; row < 100; ++row) text += "2016-06-24,05:21\n";
  const io::Times read = io::read_times(io::Sheet{text, "sample"}, {0, 1});
  CHECK(is_missing(read.seconds[0]));
  CHECK_THAT(read.note, mentions("1 unreadable time") && mentions("line 2, '2016-06-24 5.06'"));
}

TEST_CASE("the id is the animal, else its tag, and never a row number", "[io]") {
  CHECK(io::detail::find_id(io::Sheet{"CollarID,Animal ID\n7,a\n7,a\n7,b\n", "sample"}) == 1);
  CHECK(io::detail::find_id(io::Sheet{"CollarID,Animal ID\n7,N/A\n7,N/A\n7,N/A\n", "sample"}) == 0);
  CHECK(!io::detail::find_id(io::Sheet{"ID,y\n1,1\n2,1\n3,1\n", "sample"}));
}

TEST_CASE("text is UTF-8 unless told otherwise", "[io]") {
  CHECK(io::detail::to_utf8("id\nR\xe9\n", "WINDOWS-1252", "sample") == "id\nR\u00e9\n");
  CHECK_THROWS_WITH(io::detail::to_utf8("id\nR\xe9\n", "UTF-8", "sample"),
                    mentions("line 2") && mentions("`encoding = "));
  CHECK_THROWS_WITH(io::detail::to_utf8(std::string{"i\0d\0", 4}, "UTF-8", "sample"),
                    mentions("`encoding = "));
}

TEST_CASE("written text stays text, and reads back as it was", "[io]") {
  for (const auto& [text, written] : {std::pair{"=1+1", "'=1+1"},
                                      {"-3", "-3"},
                                      {"-1,5", "\"-1,5\""},
                                      {"-", "-"},
                                      {"@a,\"b\"", R"("'@a,""b""")"}}) {
    std::string line;
    io::detail::append_cell(line, text);
    CHECK(line == written);
    CHECK(io::Sheet{concatenate("id,y\n", line, ",1"), "sample"}.cell(0, 0) == text);
  }
}
