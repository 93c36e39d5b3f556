#include "support.hpp"

#include <cairn/schema/field.hpp>
#include <cairn/schema/json.hpp>

namespace cairn {
namespace {

enum class Wood { oak, pine };

constexpr auto names_of(Wood /*tag*/) {
    return std::array{"oak", "pine"};
}

struct Leg {
    double length = 1;

    static const Record& schema() {
        static const Record record{"Leg", "", {field<&Leg::length>("length", "", {.range = Range{0.1, 2}})}};
        return record;
    }
};

struct Stool {
    Wood wood = Wood::oak;
    int seats = 1;
    Color paint;
    Vec3 place{0};
    Quat turn = no_rotation;
    std::vector<Leg> legs;

    static const Record& schema() {
        static const Record record{
            "Stool",
            "",
            {field<&Stool::wood>("wood", ""), field<&Stool::seats>("seats", ""), field<&Stool::paint>("paint", ""),
             field<&Stool::place>("place", ""), field<&Stool::turn>("turn", ""), field<&Stool::legs>("legs", "")},
        };
        return record;
    }
};

Result<Stool> read(std::string_view text) {
    return parse_document(text, "stool.json", 2).and_then([](Value value) { return decode<Stool>(std::move(value)); });
}

TEST(Schema, WritesAnObjectAsTheBytesOfItsValue) {
    using Stools = std::map<std::string, std::vector<Stool>>;
    const Stools stools{
        {"hall", {{.wood = Wood::pine, .seats = -3, .place = {1, -0.0, 0.1}, .legs = {{0.5}, {2}}}, {}}}, {"loft", {}}};
    ByteWriter direct;
    BinaryCodec<Stools>::put(direct, stools);
    ByteWriter through_value;
    put_value(through_value, encode(stools));
    EXPECT_EQ(direct.bytes, through_value.bytes);

    put_value(direct, "next");
    ByteReader in(direct.bytes);
    ByteReader skipping = in;
    EXPECT_EQ(take_value(skipping), through_value.bytes);
    EXPECT_EQ(encode(BinaryCodec<Stools>::get(in)), encode(stools));
    EXPECT_EQ(get_value(in), Value("next"));
}

TEST(Schema, DecodesWhatIsGivenOverTheDefaults) {
    const Stool stool =
        ok(read(R"({"wood": "pine", "place": [1, 2, 3], "turn": [0, 2, 0, 0], "legs": [{}, {"length": 0.5}]})"));
    EXPECT_EQ(stool.wood, Wood::pine);
    EXPECT_EQ(stool.seats, 1);
    EXPECT_EQ(stool.place, Vec3(1, 2, 3));
    EXPECT_EQ(stool.turn, Quat::wxyz(0, 0, 1, 0));
    ASSERT_EQ(stool.legs.size(), 2);
    EXPECT_EQ(stool.legs[0].length, 1);
    EXPECT_EQ(stool.legs[1].length, 0.5);
}

TEST(Schema, WhatIsEncodedAndWrittenIsReadBack) {
    const Stool written{Wood::pine, 3, {0.1, 0.2, 0.3, 0.4}, {1.0 / 3, -2, 1e9}, no_rotation, {{0.25}}};
    const Stool again = ok(read(to_json(encode(written))));
    EXPECT_EQ(again.seats, 3);
    EXPECT_EQ(again.paint.a, 0.4);
    EXPECT_EQ(again.place, written.place);
    EXPECT_EQ(again.legs.at(0).length, 0.25);
}

TEST(Schema, HexColoursAreSrgbWithLinearAlpha) {
    const Color paint = ok(read(R"({"paint": "#FF800080"})")).paint;
    EXPECT_DOUBLE_EQ(paint.r, 1);
    EXPECT_NEAR(paint.g, 0.21586, 1e-5);
    EXPECT_EQ(paint.b, 0);
    EXPECT_EQ(paint.a, 128 / 255.0);
}

TEST(Schema, ErrorsNameTheLineTheFieldAndTheCause) {
    const std::vector<std::pair<const char*, const char*>> cases{
        {"{\n\"legs\": [{},\n{\"length\": 0\n}]}", "stool.json:3: legs[2].length: must be at least 0.1, got 0"},
        {"{\n\n\"seets\": 1}", "stool.json:3: there is no field 'seets'; did you mean 'seats'?"},
        {R"({"wood": "pin"})", "stool.json:1: wood: there is no 'pin'; did you mean 'pine'?"},
        {R"({"seats": 1.5})", "stool.json:1: seats: expected a whole number, got 1.5"},
        {R"({"seats": 1e30})", "stool.json:1: seats: must be at most 2147483647, got 1e+30"},
        {R"({"place": [1, 2]})", "stool.json:1: place: expected a vec3 or a list of three numbers, got a list of 2"},
        {R"({"turn": [0, 0, 0, 0]})", "stool.json:1: turn: must be finite and not zero, got quat(0, 0, 0, 0)"},
        {R"({"paint": [1, -1, 0]})", "stool.json:1: paint: must be at least 0, got -1"},
        {"{\"seats\": 1,\r\n\"seats\": 2}", "stool.json:2: 'seats' is given twice"},
        {"[]", "stool.json:1: expected a JSON object, got an empty table"},
    };
    for (const auto& [text, message] : cases) {
        EXPECT_EQ(error_of(read(text)), message);
    }
    EXPECT_TRUE(contains(error_of(read(R"({"paint": "#12345g"})")), "expected a colour"));
}

TEST(Json, CommentsAndTrailingCommasAreAllowedButNotInStrings) {
    const Value value = ok(parse_json("{ // a, }\n \"a\": [1, 2, /* ] */ ],\r\n \"b\": \"\\\",] // x\", }", "f"));
    EXPECT_EQ(value.find("a")->as<List>().size(), 2);
    EXPECT_EQ(value.find("b")->as<std::string>(), "\",] // x");
    EXPECT_EQ(value.find("b")->origin.line, 3);
}

TEST(Json, BrokenTextNamesItsLine) {
    EXPECT_TRUE(contains(error_of(parse_json("{\n\"a\": 1\n\"b\": 2}", "f")), "f:3: not valid JSON"));
    for (const char* text : {"", "{", "[1,,]", "[,]", "{\"a\": \"\xFF\"}", "/* open", "1e999", "{} {}"}) {
        EXPECT_TRUE(contains(error_of(parse_json(text, "f")), "f:1: not valid JSON")) << text;
    }
    EXPECT_EQ(error_of(parse_json(std::string(100000, '['), "f")), "f:1: nested more than 200 deep");
}

TEST(Json, ADocumentFromANewerVersionIsRefused) {
    EXPECT_EQ(ok(read(R"({"version": 2, "seats": 4})")).seats, 4);
    EXPECT_TRUE(contains(error_of(read(R"({"version": 3})")), "version 3 of its format"));
    EXPECT_TRUE(contains(error_of(read(R"({"version": "1"})")), "version: expected a whole number"));
}

} // namespace
} // namespace cairn
