#include <cairn/schema/archive.hpp>

#include <gtest/gtest.h>

#include <deque>

namespace cairn {
namespace {

using Layout = Archive::Layout;

struct Stop {
    std::string name;
    bool is_open = false;

    void serialize(Archive& archive) { archive(name, is_open); }
    bool operator==(const Stop&) const = default;
};

struct Route {
    std::int32_t number = 0;
    double length = 0;
    std::vector<std::uint16_t> cells;
    std::deque<Stop> stops;
    std::optional<std::pair<int, double>> fare;
    std::vector<bool> days;
    Value note;

    void serialize(Archive& archive) { archive(number, length, cells, stops, fare, days, note); }
    bool operator==(const Route&) const = default;
};

Route sample_route() {
    return {-7, 0.1, {1, 300}, {{"Quay", true}, {"", false}}, std::pair(2, 1.5), {true, false}, List{"a", 1}};
}

std::string archived(Layout layout, const auto&... members) {
    Archive archive(layout);
    archive(members...);
    return archive.take_bytes();
}

TEST(Archive, ReadsWhatItWroteInEachLayout) {
    for (const Layout layout : {Layout::state, Layout::save, Layout::asset}) {
        const std::string bytes = archived(layout, sample_route());
        Archive archive(bytes, layout);
        Route route{.cells = {9, 9, 9}, .stops = {{"Old"}}};
        archive(route);
        EXPECT_TRUE(archive.finished());
        EXPECT_EQ(route, sample_route());
    }
}

TEST(Archive, HasTheLayoutsThatStoredFilesDependOn) {
    using namespace std::string_literals;
    const std::vector<std::uint16_t> cells{1, 300};
    EXPECT_EQ(archived(Layout::state, cells), "\x02\x01\x00\x2C\x01"s);
    EXPECT_EQ(archived(Layout::save, cells), "\x02\x01\xAC\x02"s);
    EXPECT_EQ(archived(Layout::asset, cells), "\x02\0\0\0\0\0\0\0\x01\x00\x2C\x01"s);
}

TEST(Archive, RefusesEveryTruncation) {
    for (const Layout layout : {Layout::state, Layout::save, Layout::asset}) {
        const std::string bytes = archived(layout, sample_route());
        for (std::size_t size = 0; size < bytes.size(); ++size) {
            Archive archive(std::string_view(bytes).substr(0, size), layout);
            Route route;
            archive(route);
            EXPECT_FALSE(archive.ok()) << size;
        }
    }
}

TEST(Archive, DoesNotAllocateForAForgedLength) {
    const std::string bytes = archived(Layout::asset, std::uint64_t{1} << 60U);
    Archive archive(bytes, Layout::asset);
    std::vector<double> numbers;
    archive(numbers);
    EXPECT_FALSE(archive.ok());
    EXPECT_EQ(numbers.capacity(), 0);
}

TEST(Archive, TakesInfinityOnlyWhereItIsUnchecked) {
    const std::string bytes = archived(Layout::state, std::numeric_limits<double>::infinity());
    double number = 0;
    Archive checked(bytes);
    checked(number);
    EXPECT_FALSE(checked.ok());
    Archive unchecked(bytes);
    unchecked.unchecked(number);
    EXPECT_TRUE(unchecked.finished());
    EXPECT_TRUE(std::isinf(number));
}

} // namespace
} // namespace cairn
