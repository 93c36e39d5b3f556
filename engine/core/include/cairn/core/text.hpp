#pragma once

#include <format>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace cairn {

std::string format_arguments(std::string_view pattern, std::format_args arguments);

/// `std::format`, with its implementation compiled once instead of in every file that uses it.
template <class... Arguments>
std::string fmt(std::format_string<const Arguments&...> pattern, const Arguments&... arguments) {
    return format_arguments(pattern.get(), std::make_format_args(arguments...));
}

/// Only ASCII letters change.
std::string lower_case(std::string_view text);

/// The texts of a range, with `separator` between them.
std::string join(auto&& texts, std::string_view separator = ", ") {
    std::string joined;
    for (std::string_view before; const auto& text : texts) {
        joined.append(std::exchange(before, separator)).append(text);
    }
    return joined;
}

/// The number of insertions, deletions, substitutions and adjacent swaps that turn one name into the other, ignoring
/// case.
std::size_t edit_distance(std::string_view from, std::string_view to);

/// The end of a message about an unknown name: the valid name nearest to it, else a short list of them all, else "".
std::string suggest(std::string_view unknown, std::span<const std::string> valid);

} // namespace cairn
