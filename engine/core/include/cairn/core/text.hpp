#pragma once

#include <format>
#include <span>
#include <string>
#include <string_view>

namespace cairn {

std::string format_arguments(std::string_view pattern, std::format_args arguments);

/// `std::format`, with its machinery compiled once instead of in every file that uses it.
template <class... Arguments>
std::string fmt(std::format_string<const Arguments&...> pattern, const Arguments&... arguments) {
    return format_arguments(pattern.get(), std::make_format_args(arguments...));
}

/// The end of a message about an unknown name: the valid name nearest to it, else a short list of them all, else "".
std::string suggest(std::string_view unknown, std::span<const std::string> valid);

} // namespace cairn
