#include "support.hpp"

#include <cairn/core/hash.hpp>
#include <cairn/core/jobs.hpp>
#include <cairn/core/random.hpp>

#include <fstream>
#include <latch>
#include <numbers>
#include <set>
#include <thread>

namespace cairn {
namespace {

TEST(Suggest, OffersTheNearestNameOrAShortList) {
    const std::vector<std::string> names{"position", "rotation", "scale"};
    EXPECT_EQ(suggest("postion", names), "; did you mean 'position'?");
    EXPECT_EQ(suggest("Scale", names), "; did you mean 'scale'?");
    EXPECT_EQ(suggest("pos", names), "; did you mean 'position'?");
    EXPECT_EQ(suggest("velocity", names), "; the choices are position, rotation, scale");
    EXPECT_EQ(suggest("velocity", {}), "");
}

TEST(Error, IsSummarizedWithWhatIsKnown) {
    Error error = in_field(in_field(in_field({"too small"}, "radius").error(), "[2]").error(), "shapes").error();
    EXPECT_EQ(summarize(error), "shapes[2].radius: too small");
    error.file = "main.lua";
    error.line = 7;
    error.entity = "\"crate\"";
    error.part = "Body";
    EXPECT_EQ(summarize(error), "main.lua:7: entity \"crate\": Body.shapes[2].radius: too small");
}

TEST(Files, TextIsTheSameInEveryEncoding) {
    using namespace std::string_view_literals;
    const TempFolder folder;
    folder.write("marked", "\xEF\xBB\xBFé€😀");
    folder.write("little", "\xFF\xFE\xE9\x00\xAC\x20\x3D\xD8\x00\xDE"sv);
    folder.write("big", "\xFE\xFF\x00\xE9\x20\xAC\xD8\x3D\xDE\x00"sv);
    for (const char* name : {"marked", "little", "big"}) {
        EXPECT_EQ(ok(read_text(folder.path() / name)), "é€😀") << name;
    }
    folder.write("halves", "\xFF\xFE\x3D\xD8\xE9\x00\x00\xDE\x3D\xD8"sv);
    EXPECT_EQ(ok(read_text(folder.path() / "halves")), "\uFFFDé\uFFFD\uFFFD");
}

TEST(Files, FailuresGiveTheirCause) {
    const TempFolder folder;
    folder.write("file", "old");
    EXPECT_EQ(error_of(read_file(folder.path() / "missing")), "cannot be read: No such file or directory");
    EXPECT_TRUE(std::set<std::string>({"cannot be written: Not a directory", "cannot be written: Path not found"})
                    .contains(error_of(write_file(folder.path() / "file/under", "new"))));
    EXPECT_EQ(ok(read_file(folder.path() / "file")), "old");
}

TEST(Files, AreListedSortedAndWithoutHiddenOnes) {
    const TempFolder folder;
    for (const char* name : {"b.lua", "a/z.lua", ".git/config", "a/.swap"}) {
        folder.write(name, "");
    }
    EXPECT_EQ(list_files(folder.path()), (std::vector<std::string>{"a/z.lua", "b.lua"}));
}

TEST(Random, GivesSplitMix64sPublishedSequence) {
    Random random{1234567};
    EXPECT_EQ(random.next_bits(), 6457827717110365317ULL);
    EXPECT_EQ(random.next_bits(), 3203168211198807973ULL);
}

TEST(Hasher, DetectsAChangeInAnyBlock) {
    const auto hash_with_one_at = [](int place) {
        Hasher hasher;
        for (int i = 0; i < 3000; ++i) {
            hasher.add(i == place ? 1.0 : 0.0);
        }
        return hasher.finish();
    };
    EXPECT_EQ(hash_with_one_at(5), hash_with_one_at(5));
    for (const int place : {0, 511, 512, 2999}) {
        EXPECT_NE(hash_with_one_at(place), hash_with_one_at(-1)) << place;
    }
}

TEST(JobPool, RunsJobsOnAWorkerOnlyIfItHasOne) {
    for (const int threads : {1, 3}) {
        std::latch done(1);
        std::thread::id runner;
        JobPool pool(threads);
        pool.submit([&] {
            runner = std::this_thread::get_id();
            done.count_down();
        });
        done.wait();
        EXPECT_EQ(runner == std::this_thread::get_id(), threads == 1);
    }
}

TEST(Math, LookRotationAimsMinusZEvenAlongUp) {
    for (const Vec3& direction : {Vec3(1, 2, 3), Vec3(0, -1, 0), Vec3(0, 5, 0)}) {
        EXPECT_TRUE(near(look_rotation(direction) * Vec3(0, 0, -1), glm::normalize(direction)));
    }
    EXPECT_NEAR((look_rotation({1, 2, 3}) * Vec3(1, 0, 0)).y, 0, 1e-12);
}

TEST(ExactMath, ExactCasesAreExact) {
    const auto opaque = [](double number) {
        const volatile double hidden = number;
        return hidden;
    };
    EXPECT_EQ(std::cos(opaque(0)), 1);
    EXPECT_EQ(std::cos(opaque(std::numbers::pi)), -1);
    EXPECT_EQ(std::sin(opaque(std::numbers::pi / 2)), 1);
    EXPECT_TRUE(std::isnan(std::sin(opaque(INFINITY))));
    EXPECT_EQ(std::log10(opaque(1000)), 3);
    double power = 1;
    for (int exponent = 0; exponent <= 22; ++exponent, power *= 10) {
        EXPECT_EQ(std::pow(opaque(10), opaque(exponent)), power);
        EXPECT_EQ(std::pow(opaque(2), opaque(exponent)), 1 << exponent);
    }
}

} // namespace
} // namespace cairn
