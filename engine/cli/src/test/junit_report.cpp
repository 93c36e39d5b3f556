#include "junit_report.hpp"

#include <unicode/utf8.h>

#include <algorithm>
#include <ranges>

namespace cairn {
namespace {

/// Escapes text for XML. A character that XML cannot hold becomes a question mark.
std::string escape_xml(std::string_view text) {
    std::string safe;
    for (std::size_t end = 0; end < text.size();) {
        const std::size_t first = end;
        // Negative for bytes that are not UTF-8.
        UChar32 code = 0;
        // NOLINTNEXTLINE(bugprone-inc-dec-in-conditions): inside ICU's macro
        U8_NEXT(text, end, text.size(), code);
        if (std::u32string_view(U"<>&\"\n\t").contains(static_cast<char32_t>(code))) {
            safe += fmt("&#{};", code);
        } else {
            safe += code < ' ' || code == 0xFFFE || code == 0xFFFF ? "?" : text.substr(first, end - first);
        }
    }
    return safe;
}

std::string total_attributes(std::span<const TestResult> results) {
    double seconds = 0;
    int failures = 0;
    for (const TestResult& result : results) {
        seconds += result.seconds;
        failures += result.failure ? 1 : 0;
    }
    return fmt(R"(tests="{}" failures="{}" time="{:.3f}")", results.size(), failures, seconds);
}

/// Recognises a JUnit report by its first element.
bool is_junit(std::string_view start) {
    if (start.starts_with("<?xml")) {
        start.remove_prefix(std::min(start.find('<', 1), start.size()));
    }
    return start.starts_with("<testsuite");
}

} // namespace

const OutputKind junit_kind{"a JUnit report", is_junit};

std::string to_junit(std::span<const TestResult> results) {
    std::string xml = fmt("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {}>\n", total_attributes(results));
    const auto share_a_file = [](const TestResult& first, const TestResult& second) {
        return first.file == second.file;
    };
    for (const std::span<const TestResult> suite : std::views::chunk_by(results, share_a_file)) {
        const std::string file = escape_xml(suite.front().file);
        xml += fmt("  <testsuite name=\"{}\" {}>\n", file, total_attributes(suite));
        for (const TestResult& result : suite) {
            xml += fmt(R"(    <testcase classname="{}" name="{}" time="{:.3f}")", file,
                       result.name.empty() ? file : escape_xml(result.name), result.seconds);
            xml += result.failure ? fmt(">\n      <failure message=\"{}\">{}</failure>\n    </testcase>\n",
                                        escape_xml(summarize(*result.failure)), escape_xml(describe(*result.failure)))
                                  : "/>\n";
        }
        xml += "  </testsuite>\n";
    }
    return xml + "</testsuites>\n";
}

} // namespace cairn
