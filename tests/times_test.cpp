// Finding and reading times. The expected values are from GNU date and Python's zoneinfo.

#include "support/catch.hpp"

#include <pugmark/detail/io/time_columns.hpp>
#include <pugmark/io/timestamps.hpp>

using namespace pugmark;

namespace {

/// From whatever columns are found.
io::Times found_times(const std::string& text, std::optional<io::DateOrder> order = {},
                      const io::TimeOptions& options = {}) {
  const io::Sheet sheet{text, "sample"};
  const auto found = io::detail::TimeFinder{sheet, {}}.find();
  REQUIRE(!found.empty());
  return io::read_times(sheet, found.front().columns, order, options);
}

Numbers times(const std::string& text, std::optional<io::DateOrder> order = {},
              const io::TimeOptions& options = {}) {
  return found_times(text, order, options).seconds;
}

}  // namespace

TEST_CASE("a likely date order settles only what the dates leave open", "[times]") {
  const auto first = [](const std::string& text) {
    return timestamp_text(
        io::read_times(io::Sheet{text, "sample"}, {0}, {}, {io::DateOrder::dmy}).seconds[0]);
  };
  CHECK(first("date\n01/02/2021\n02/02/2021") == "2021-02-01 00:00:00");
  CHECK(first("date\n01/02/2021\n01/13/2021") == "2021-01-02 00:00:00");
}

TEST_CASE("every spelling of a time gives the same time", "[times]") {
  constexpr double expected = 1615737967;  // 2021-03-14 16:06:07 UTC
  for (const std::string text : {"timestamp\n2021-03-14 16:06:07.000",
                                 "time\n2021-03-14T16:06:07Z",
                                 "DateTime\n2021-03-14T18:36:07+02:30",
                                 "t\n2021-03-14 11:06:07 -0500",
                                 "Date,Time\n14/03/2021,16:06:07",
                                 "DATE;TIME\n14.03.2021;16:06:07",
                                 "\"UTC_DATE,D\",UTC_Time,LMT_Date\n3/14/2021,4:06:07 PM,3/15/2021",
                                 "Date\n16:06:07 14-Mar-2021",
                                 "when\n\"Sunday, March 14th, 2021 16:06:07 UTC\"",
                                 "Year,Month,Day,Hour,Minute,Second\n2021,3,14,16,6,7",
                                 "timestamp\n44269.67091435",
                                 "date,time\n44269,0.67091435",
                                 "timestamp\n1615737967",
                                 "timestamp\n1615737967000",
                                 "time\n20210314160607",
                                 "time\n14MAR2021:16:06:07",
                                 "taken\n2021:03:14 16:06:07",
                                 "stamp\n2021-03-14_16-06-07",
                                 "Date,Time\n14.03.2021,16.06.07",
                                 "t\n2021-073T16:06:07",
                                 "t\nSun Mar 14 16:06:07 +0000 2021",
                                 "when\n14/03/2021 4:06:07 p.m.",
                                 "time\n2021\u5e743\u670814\u65e5 16:06:07",
                                 "DATE,TIME\n20210314,160607",
                                 "Year,Julian day,Time\n21,73,16:06:07",
                                 "yr,month,day,hms\n2021,Mar,14,16:06:07",
                                 "Date,Time (s)\n2021-03-14,57967",
                                 "Date,Time\n2021-03-14,1899-12-31 16:06:07",
                                 "epoch\n1615737967000000",
                                 "timestamp\n1615737967000000000",
                                 "Date,Time,UTC_DateTime\n2021-03-14,09:06:07,2021-03-14 16:06:07",
                                 "Received time,Fix at\n2021-03-15 01:00:00,2021-03-14 16:06:07",
                                 "date,time\n2021-03-14 00:00:00,16:06:07"}) {
    CAPTURE(text);
    CHECK(times(text) == Numbers{expected});
  }
}

TEST_CASE("one date order serves a whole column, or the option is named", "[times]") {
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

TEST_CASE("the odd unreadable time is missing, counted and shown", "[times]") {
  std::string text = "date,time\n2016-06-24,5.06\n";
  for (int row = 0; row < 100; ++row) text += "2016-06-24,05:21\n";
  const io::Times read = io::read_times(io::Sheet{text, "sample"}, {0, 1});
  CHECK(is_missing(read.seconds[0]));
  CHECK_THAT(read.note, mentions("1 unreadable time") && mentions("line 2, '2016-06-24 5.06'"));
}

TEST_CASE("a clock may be whole hours, and a format reads what nothing else does", "[times]") {
  constexpr double four = 1615737600;  // 2021-03-14 16:00:00 UTC
  for (const std::string text :
       {"Date,Hour\n2021-03-14,16", "Date,Time\n2021-03-14,1600", "time\n2021-03-14 16",
        "Date,Time\n2021-03-14,4 PM", "time\n2021-03-14 16h00"}) {
    CAPTURE(text);
    CHECK(times(text) == Numbers{four});
  }
  const std::string odd = "time\nday 73 of 2021 (16)";
  CHECK_THROWS_WITH(times(odd), mentions("line 2") && mentions("`time_format`"));
  CHECK(times(odd, {}, {.format = "day %j of %Y (%H)"}) == Numbers{four});
  CHECK(times("date,time\n140321,18h00m00.5s+0200", {}, {.format = "%d%m%y %Hh%Mm%S.%fs%z"}) ==
        Numbers{four + 0.5});
  CHECK_THROWS_WITH(times("time\n2021-03-14 16:00 late", {}, {.format = "%F %R"}),
                    mentions("%F %R"));
  CHECK_THROWS_WITH(times("Date,Time\n2021-03-14,16.30\n2021-03-14,16.45"), mentions("line 2"));
  CHECK_THROWS_WITH(times("timestamp\n06:07.0\n06:37.0"), mentions("only minutes and seconds"));
}

TEST_CASE("a time gives itself away under any name", "[times]") {
  CHECK(times("logged\n1615737600\n1615741200\n1615744800")[0] == 1615737600);
  CHECK_THROWS_WITH(times("logged\n14 ene 2021 16:00\n14 ene 2021 17:00"),
                    mentions("`time_format`"));
  CHECK(times("Date,Time\n2021-03-14,2024-05-01 16:00\n2021-03-15,2024-05-01 16:00")[0] ==
        1615737600);
}

TEST_CASE("numbers are seconds unless their size, name or a unit says otherwise", "[times]") {
  CHECK(times("time\n43200\n43200.2") == Numbers{43200, 43200.2});
  CHECK(times("time_h\n1\n1.5") == Numbers{3600, 5400});
  CHECK(times("frame\n25\n50", {}, {.unit = "0.04s"}) == Numbers{1, 2});
  CHECK(times("time\n44269\n44270", {}, {.unit = "days"}) == times("date\n2021-03-14\n2021-03-15"));
  const Numbers fast = times("time\n44259.5000000000\n44259.5000023148");
  CHECK_THAT(fast[1] - fast[0], near(0.2, 1e-6));
}

TEST_CASE("zones give UTC, through both changes of the clock", "[times]") {
  CHECK(times("time\n2021-03-14 13:06:07", {}, {.zone = "UTC-3"}) == Numbers{1615737967});
  CHECK(found_times("time\n2021-03-14 13:06:07").clock.empty());
  CHECK(found_times("time\n2021-03-14 13:06:07 CST").clock == "CST");
#ifdef PUGMARK_TIME_ZONES
  const io::TimeOptions berlin{.zone = "Europe/Berlin"};
  CHECK(times("time\n2021-03-28 01:30\n2021-03-28 03:30", {}, berlin) ==
        Numbers{1616891400, 1616895000});
  CHECK(times("time\n2021-10-31 02:30 CEST\n2021-10-31 02:30 CET") ==
        Numbers{1635640200, 1635643800});
  const io::Times twice = found_times("time\n2021-10-31 02:30", {}, berlin);
  CHECK(twice.seconds == Numbers{1635640200});
  CHECK(twice.later.at(0).second == 1635643800);
  CHECK_THROWS_WITH(times("time\n2021-03-28 02:30", {}, berlin),
                    mentions("line 2") && mentions("does not exist"));
  const std::string central = "time\n2021-01-14 10:00 CST\n2021-07-14 10:00 CDT";
  CHECK_THROWS_WITH(times(central), mentions("time_zone"));
  CHECK(times(central, {}, {.zone = "America/Chicago"}) == Numbers{1610640000, 1626274800});
  CHECK_THROWS_WITH(times("time\n2021-03-14 13:06", {}, {.zone = "Mars"}),
                    mentions("no such zone"));
#endif
}
