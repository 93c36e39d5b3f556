#pragma once

#include <cairn/runner/run.hpp>

#include <CLI/CLI.hpp>

#include <charconv>

// The flags that `cairn run` and a shipped game share.
namespace cairn {

inline constexpr const char* exit_codes = "Exit codes: 0 success, 1 the game or its content failed, 2 wrong usage.";
inline constexpr int wrong_usage = 2;

/// CLI11's own reading takes "010" for 8, and lets a number that is too large become the largest.
template <class Number>
Number parse_number(const std::string& flag, const std::string& text, Number least, Number most) {
    Number number = 0;
    const char* end = text.data() + text.size();
    if (const auto parsed = std::from_chars(text.data(), end, number);
        parsed.ec != std::errc() || parsed.ptr != end || number < least || number > most) {
        throw CLI::ValidationError(flag, fmt("expected a whole number from {} to {}, got '{}'", least, most, text));
    }
    return number;
}

template <class Number>
void add_number(CLI::App& command, const std::string& flag, auto& target, Number least, Number most,
                const std::string& help) {
    const auto read = [=, &target](const std::string& text) { target = parse_number(flag, text, least, most); };
    command.add_option_function<std::string>(flag, read, help)->type_name("N");
}

/// Threads and the JIT.
void add_engine_flags(CLI::App& run, RunOptions& options);
/// Those, and how long to run and what to write.
void add_run_flags(CLI::App& run, RunOptions& options);
void add_recording_flags(CLI::App& run, RunOptions& options);

} // namespace cairn
