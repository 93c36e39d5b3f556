#pragma once

#include <cairn/core/outputs.hpp>

#include <optional>

namespace cairn {

struct TestResult {
    std::string file;
    /// Empty for a file that declares no tests, which counts as one test.
    std::string name;
    double seconds = 0;
    std::optional<Error> failure;

    std::string title() const { return name.empty() ? file : fmt("{}: {}", file, name); }
};

/// Formats the results as JUnit XML, which CI services read.
std::string to_junit(std::span<const TestResult> results);

extern const OutputKind junit_kind;

} // namespace cairn
