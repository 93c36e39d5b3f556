#pragma once

#include <cairn/core/error.hpp>
#include <cairn/core/files.hpp>
#include <cairn/core/math.hpp>
#include <cairn/core/os/paths.hpp>

#include <gtest/gtest.h>

#include <random>
#include <stdexcept>

namespace cairn {

/// The value of a result that must hold one. An error fails the test with its message.
template <class T>
T ok(Result<T> result) {
    if (!result) {
        throw std::runtime_error(describe(result.error()));
    }
    if constexpr (!std::is_void_v<T>) {
        return std::move(*result);
    }
}

/// The summary of a result's error, or "no error".
template <class T>
std::string error_of(const Result<T>& result) {
    return result ? "no error" : summarize(result.error());
}

inline testing::AssertionResult contains(std::string_view text, std::string_view part) {
    return text.contains(part) ? testing::AssertionSuccess() << "found '" << part << "' in:\n"
                                                             << text
                               : testing::AssertionFailure() << "no '" << part << "' in:\n"
                                                             << text;
}

inline testing::AssertionResult near(const Vec3& actual, const Vec3& expected, double tolerance = 1e-9) {
    return glm::distance(actual, expected) <= tolerance
               ? testing::AssertionSuccess()
               : testing::AssertionFailure() << fmt("got ({}, {}, {}), expected ({}, {}, {})", actual.x, actual.y,
                                                    actual.z, expected.x, expected.y, expected.z);
}

/// A file or folder of the real content that lies beside the checkout, in `../shared/data`.
inline std::filesystem::path shared_data(const std::string& path = "") {
    // Relative to the program, so that the same object file works in every checkout.
    return (os::program_path().parent_path() / "../../../../shared/data" / path).lexically_normal();
}

/// Skips the test if something that it needs is missing. In CI the test fails instead.
#define CAIRN_SKIP_UNLESS(is_present, what)                                                                            \
    do {                                                                                                               \
        if (!(is_present)) {                                                                                           \
            ASSERT_EQ(std::getenv("CAIRN_CI"), nullptr) << "CI must have " << (what);                                  \
            GTEST_SKIP() << "needs " << (what);                                                                        \
        }                                                                                                              \
    } while (false)

#define CAIRN_NEED_SHARED_DATA() CAIRN_SKIP_UNLESS(std::filesystem::exists(cairn::shared_data()), "../shared/data")

/// A new empty folder, which the destructor removes with its contents.
class TempFolder {
public:
    TempFolder() : path_(std::filesystem::temp_directory_path() / fmt("cairn test {:x}", std::random_device()())) {
        std::filesystem::create_directories(path_);
    }
    TempFolder(const TempFolder&) = delete;
    TempFolder& operator=(const TempFolder&) = delete;
    ~TempFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }

    const std::filesystem::path& path() const { return path_; }
    void write(const std::string& name, std::string_view contents) const { ok(write_file(path_ / name, contents)); }

private:
    std::filesystem::path path_;
};

} // namespace cairn
