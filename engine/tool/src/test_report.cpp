#include "test_report.hpp"

#include <algorithm>
#include <ranges>

namespace cairn {
namespace {

/// How many bytes the UTF-8 character at the start takes, or zero if it is malformed.
std::size_t character_size(std::string_view text) {
    const auto first = static_cast<unsigned char>(text.front());
    const std::size_t size = first < 0x80 ? 1 : std::countl_one(first);
    const auto follows = [](char byte) { return std::countl_one(static_cast<unsigned char>(byte)) == 1; };
    const bool starts = first < 0x80 || (first >= 0xC2 && first <= 0xF4);
    return starts && size <= text.size() && std::ranges::all_of(text.substr(1, size - 1), follows) ? size : 0;
}

/// What XML cannot hold at all becomes a question mark.
std::string escaped(std::string_view text) {
    std::string safe;
    while (!text.empty()) {
        const std::size_t size = character_size(text);
        const char first = text.front();
        if (std::string_view("<>&\"\n\t").contains(first)) {
            safe += fmt("&#{};", static_cast<int>(first));
        } else {
            safe += size == 0 || (size == 1 && first < ' ') ? "?" : text.substr(0, size);
        }
        text.remove_prefix(std::max<std::size_t>(size, 1));
    }
    return safe;
}

std::string totals_of(std::span<const TestResult> results) {
    double seconds = 0;
    int failures = 0;
    for (const TestResult& result : results) {
        seconds += result.seconds;
        failures += result.failure ? 1 : 0;
    }
    return fmt(R"(tests="{}" failures="{}" time="{:.3f}")", results.size(), failures, seconds);
}

/// By its first element.
bool is_junit(std::string_view start) {
    if (start.starts_with("<?xml")) {
        start.remove_prefix(std::min(start.find('<', 1), start.size()));
    }
    return start.starts_with("<testsuite");
}

} // namespace

const OutputKind junit_kind{"a JUnit report", is_junit};

std::string to_junit(std::span<const TestResult> results) {
    std::string xml = fmt("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {}>\n", totals_of(results));
    const auto share_a_file = [](const TestResult& first, const TestResult& second) {
        return first.file == second.file;
    };
    for (const std::span<const TestResult> suite : std::views::chunk_by(results, share_a_file)) {
        const std::string file = escaped(suite.front().file);
        xml += fmt("  <testsuite name=\"{}\" {}>\n", file, totals_of(suite));
        for (const TestResult& result : suite) {
            xml += fmt(R"(    <testcase classname="{}" name="{}" time="{:.3f}")", file,
                       result.name.empty() ? file : escaped(result.name), result.seconds);
            xml += result.failure ? fmt(">\n      <failure message=\"{}\">{}</failure>\n    </testcase>\n",
                                        escaped(summarize(*result.failure)), escaped(describe(*result.failure)))
                                  : "/>\n";
        }
        xml += "  </testsuite>\n";
    }
    return xml + "</testsuites>\n";
}

} // namespace cairn
