#include <cairn/assets/types/data.hpp>
#include <cairn/schema/json.hpp>

#include <support.hpp>

namespace cairn {
namespace {

std::string rows_of(const std::string& text, const std::string& file = "items.csv") {
    const Result<Value> rows = DataFile{file, text}.value();
    return rows ? to_json_line(*rows) : fmt("line {}: {}", rows.error().line, rows.error().message);
}

TEST(Tables, AsSpreadsheetsSaveThemGiveTheRowsOfACleanOne) {
    const std::string clean = rows_of("name,price,rare\nSword,1234.5,true\nAxe; old,0.25,\n");
    EXPECT_EQ(clean, R"([{"name":"Sword","price":1234.5,"rare":true},{"name":"Axe; old","price":0.25}])");
    for (const char* text : {
             "name;price;rare\nSword;1234,5;TRUE\n\"Axe; old\";0,25;",
             "sep=;\nname;price;rare\nSword;1.234,50;True\n\"Axe; old\";2,5E-1;\n",
             "name\tprice\trare\nSword\t1\u00A0234,5\ttrue\nAxe; old\t,25\n",
             "\"name\",\"price\",\"rare\"\n\"Sword\",\"1,234.50\",\"true\"\n\"Axe; old\",\"0.25\",\"\"\n",
             "Items, by price\n\nname,price,rare\nSword,1234.5,true\nAxe; old,0.25,\n",
             "Items,,,\n,,,\n,name,price,rare,\n,Sword,1234.5,true,\n,,,\n\n,Axe; old,0.25,,\n,,,\n",
             "name , price , rare\n Sword, 1234.5, true\n\"Axe; old\" , +0.25\n",
         }) {
        EXPECT_EQ(rows_of(text), clean) << text;
    }
}

TEST(Tables, KeepAsTextWhatOnlyLooksLikeANumber) {
    EXPECT_EQ(
        rows_of("a\n007\n12345678901234567\n1.2.3\n3e\nnan\n0x10\n5%\n-\n1e999\n"),
        R"([{"a":"007"},{"a":"12345678901234567"},{"a":"1.2.3"},{"a":"3e"},{"a":"nan"},{"a":"0x10"},{"a":"5%"},{"a":"-"},{"a":"1e999"}])");
    EXPECT_EQ(rows_of("id\tline\n1\tYes, well, no\n2\t\"Say \"\"hi\"\"\nagain\"\n", "talk.tsv"),
              R"([{"id":1,"line":"Yes, well, no"},{"id":2,"line":"Say \"hi\"\nagain"}])");
}

TEST(Tables, TellTheSeparatorFromMarksInTheCells) {
    EXPECT_EQ(rows_of("line\nHello\nWell, hello\nBye\n", "talk.tsv"),
              R"([{"line":"Hello"},{"line":"Well, hello"},{"line":"Bye"}])");
    EXPECT_EQ(rows_of("line\nHello\nYes; no\nBye\n"), R"([{"line":"Hello"},{"line":"Yes; no"},{"line":"Bye"}])");
    EXPECT_EQ(rows_of("a;net, b\nx;1,5\ny;2,5\n"), R"([{"a":"x","net, b":1.5},{"a":"y","net, b":2.5}])");
    EXPECT_EQ(rows_of("a\u00A0,b\n12e003,\u00A05\u00A0\n"), R"([{"a":"12e003","b":5}])");
    EXPECT_EQ(rows_of("a,b\n1e05,1.25e02\n"), R"([{"a":100000,"b":125}])");
}

TEST(Tables, DoNotTakeAHeaderThatLacksANameForATitle) {
    EXPECT_TRUE(contains(rows_of("name\nSword,120\nBread,2\n"), "row 2 is either a header under a title"));
    EXPECT_EQ(rows_of("Harvests\n\nfarm,2020\nHill,3\n"), R"([{"farm":"Hill","2020":3}])");
}

TEST(Tables, DoNotTakeATitleThatHasTheSeparatorForTheHeader) {
    for (const char* text : {"Prices, spring\nid,price\naxe,3\n", "Prices;spring\n\nid;price\naxe;3,5\nbow;4\n"}) {
        EXPECT_TRUE(rows_of(text).contains("row 1 is either the header or a title")) << rows_of(text);
    }
    EXPECT_EQ(rows_of("\"Prices, spring\"\nid,price\naxe,3\n"), R"([{"id":"axe","price":3}])");
    EXPECT_EQ(rows_of("id, price\naxe,2\nbow,3\n"), R"([{"id":"axe","price":2},{"id":"bow","price":3}])");
    EXPECT_EQ(rows_of("id,price\naxe,free\nbow,3\n"), R"([{"id":"axe","price":"free"},{"id":"bow","price":3}])");
}

TEST(Tables, ReadThreeDigitsAfterAMarkByTheOtherNumbers) {
    EXPECT_EQ(rows_of("a,b\nx,1.250\n"), R"([{"a":"x","b":1.25}])");
    EXPECT_EQ(rows_of("a;b\n1.250;2,5\n"), R"([{"a":1250,"b":2.5}])");
    EXPECT_EQ(rows_of("a;b\n1,250;0,125\n"), R"([{"a":1.25,"b":0.125}])");
}

TEST(Tables, NameTheRowAndTheColumnOfADoubt) {
    for (const auto& [text, words] : std::initializer_list<std::pair<const char*, const char*>>{
             {"a;b\n\"x\ny\";1\nz;1.250\n", "line 4: row 3, column 'b': '1.250' may be 1.25 or 1250"},
             {"a,b\nx,\"1,250\"\n", "row 2, column 'b': '1,250' may be 1250 or 1.25"},
             {"a;b\nx;1.5\ny;2,5\n", "row 3, column 'b': '2,5' has another decimal mark"},
             {"a,b\nx,1\nSmith, John,2\n", "row 3, column 3: \"2\" has no name"},
             {"a,b\n\nx,1\ny,2,3\n", "row 4, column 3"},
             {"name\nSmith, John\n", "row 2 is either a header"},
             {"name\nBob\nAl\nSmith, John\nEd\nDoe, Jane\nFay\n", "row 4 is either a header"},
             {"name,\nBob,\nAl,check this\nCy,\nDee,\n", "row 3 is either a header"},
             {"a,b,A\n1,2,3\n", "row 1, column 3: the header has 'A' twice"},
             {"a,b\nx,#DIV/0!\n", "row 2, column 'b': '#DIV/0!' is no value"},
             {"a,b\nx,n/a\ny,2\n", "row 2, column 'b': 'n/a' is no value"},
             {"1,2\n3,4\n", "only numbers"},
             {"a,b\nx,\"y\nz,1\n", "line 2: row 2, column 2: its opening quote is never closed"},
             {"a,b\nx,\"y\" z\n", "text follows its closing quote"},
         }) {
        EXPECT_TRUE(contains(rows_of(text), words));
    }
}

} // namespace
} // namespace cairn
