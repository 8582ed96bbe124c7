#include "support/catch.hpp"

#include <pugmark/detail/io/key_names.hpp>
#include <pugmark/io/io.hpp>
#include <pugmark/numeric/random.hpp>

using namespace pugmark;

namespace {

Numbers column(std::string_view text, const std::string& name) {
  return io::to_tracks(io::Sheet{std::string{text}, "sample"}, {name}).table().numbers(name);
}

std::string decoded(std::string_view bytes, const std::string& encoding) {
  io::detail::Decoder decode{encoding, "sample"};
  std::string text;
  for (const char& byte : bytes)
    text += decode({&byte, 1});  // so that pieces end inside characters
  return text += decode("");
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
  std::string room;
  CHECK(plain.verbatim(0, 0, room) == " 007 ");
  CHECK(plain.verbatim(0, 1, room) == "'=a");
  CHECK(plain.verbatim(1, 1, room) == " 2");
  CHECK(plain.labels(0).levels == std::vector<std::string>{"007", "Nan"});
  const io::Sheet padded{"id, y\n \"a,b\" , 1\n", "sample"};
  CHECK(padded.cell(0, 0) == "a,b");
}

TEST_CASE("the id is the animal, else its tag, and never a row number", "[io]") {
  CHECK(io::detail::named_id(io::Sheet{"CollarID,Animal ID\n7,a\n7,a\n7,b\n", "sample"}) == 1);
  CHECK(io::detail::named_id(io::Sheet{"CollarID,Animal ID\n7,N/A\n7,N/A\n7,N/A\n", "sample"}) ==
        0);
  CHECK(!io::detail::named_id(io::Sheet{"ID,y\n1,1\n2,1\n3,1\n", "sample"}));
}

TEST_CASE("text is UTF-8 unless told otherwise", "[io]") {
  CHECK(decoded("id\nR\u00e9\u732b\n", "UTF-8") == "id\nR\u00e9\u732b\n");
  CHECK(decoded("id\nR\xe9\n", "WINDOWS-1252") == "id\nR\u00e9\n");
  CHECK_THROWS_WITH(decoded("id\nR\xe9\n", "UTF-8"),
                    mentions("line 2") && mentions("`encoding = "));
  CHECK_THROWS_WITH(decoded(std::string{"i\0d\0", 4}, "UTF-8"), mentions("`encoding = "));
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

TEST_CASE("any cells come back from the packed records", "[io]") {
  Random random{3};
  std::vector<std::vector<std::string>> rows(300);
  io::detail::Records records;
  for (auto& row : rows) {
    row.resize(1 + static_cast<std::size_t>(random.uniform(0, 5)));
    for (std::size_t k = 0; k < row.size(); ++k) {
      row[k] = std::string(k, 'a');
      while (random.uniform() < 0.15 * static_cast<double>(k))
        row[k] += random.uniform() < 0.5 ? 'a' : 'b';
      records.add_cell(row[k] += k % 2 == 0 ? "" : "aa");
    }
    records.end_record(0);
  }
  records.finish();
  for (Index record = 0; record < records.size(); ++record) {
    std::vector<std::string> cells;
    for (Index k = 0; k < records.width(record); ++k) cells.push_back(records.cell(record, k));
    CHECK(cells == rows[record]);
  }
}

TEST_CASE("units, row names, joined files and a lack of names leave the same rows", "[io]") {
  for (const std::string_view text :
       {"id,step\n,[m]\n---,-----\na,1.5\nb,-1200\n", "id,step\n,m\na,1.5\nb,-1200\n",
        "\"id\" \"step\"\n\"1\" \"a\" 1.5\n\"2\" \"b\" -1200\n", "id|step\na|1.5\nb|-1200\n",
        "\ufeff\"id\",step\na,1.5\n\ufeff\"id\",step\nb,-1200\n"}) {
    CAPTURE(text);
    CHECK(column(text, "step") == Numbers{1.5, -1200});
  }
  CHECK(column("y\n[m]\n1\ny\n[m]\n2\n3\n4\n5\n", "y") == Numbers{1, 2, 3, 4, 5});
  CHECK(column("a,2021-01-01,1.5\nb,2021-01-02,-1200\n", "3") == Numbers{1.5, -1200});
  CHECK(column("Logger 7\n1,2,1.5\n2,2,-1200\n", "column_3") == Numbers{1.5, -1200});
  CHECK(
      column("scorer,n,n\nindividuals,m1,m1\nbodyparts,nose,nose\ncoords,x,y\n0,1.5,2\n1,-1200,3\n",
             "m1_nose_x") == Numbers{1.5, -1200});
  CHECK_THROWS_WITH(column("id,step\na,1.5 m\na,2\na,3\n", "step"), mentions("line 2"));
}

TEST_CASE("a stray quote swallows nothing, and a quoted line break is no stray", "[io]") {
  for (const std::string_view rest :
       {"a,2,\"dead\" tag\na,3,\na,4,\"low, flat\"\n", "a,2,\"dead\na,3,5\"\n",
        "\"a,2,\na,3,\n\"a\",4,\n", "\"a\"b,2,\"c\"\n"}) {
    CAPTURE(rest);
    CHECK_THROWS_WITH(column(concatenate("id,y,note\na,1,\n", rest), "y"),
                      mentions("line 3: a stray quote"));
  }
  CHECK(column("id,y,note\na,1,\"wet,\nthen dry\"\na,2,5\" long\n", "y") == Numbers{1, 2});
}

TEST_CASE("labels that look the same are one", "[io]") {
  const io::Sheet sheet{"id,y\nRen\u00e9 2,1\nRene\u0301 2,1\nRen\u00e9\u00a02,1\nRene 2,1\n",
                        "sample"};
  CHECK(sheet.labels(0).codes == RowList{0, 0, 0, 1});
}
