#include "lua_strings.hpp"

#include <algorithm>

namespace cairn {
namespace {

constexpr std::string_view spaces = " \t\r\n";

/// The length of the `[[...]]` or `[==[...]==]` that `rest` starts with, or zero.
std::size_t long_bracket(std::string_view rest) {
    const std::size_t second = rest.find_first_not_of('=', 1);
    if (!rest.starts_with('[') || second == std::string_view::npos || rest[second] != '[') {
        return 0;
    }
    const std::string closing = "]" + std::string(second - 1, '=') + "]";
    return std::min(rest.find(closing), rest.size()) + closing.size();
}

bool stands_alone(std::string_view before, std::string_view after) {
    before = before.substr(0, before.find_last_not_of(" \t\r\n(") + 1);
    after.remove_prefix(std::min(after.find_first_not_of(spaces), after.size()));
    return !before.ends_with("..") && !before.ends_with("exists") && !after.starts_with("..") &&
           !after.starts_with("):");
}

} // namespace

std::vector<LuaString> whole_strings(std::string_view source) {
    std::vector<LuaString> strings;
    int line = 1;
    for (std::size_t at = 0; at < source.size();) {
        const std::string_view rest = source.substr(at);
        std::size_t length = std::max<std::size_t>(long_bracket(rest), 1);
        if (rest.starts_with("--")) {
            const std::size_t block = long_bracket(rest.substr(2));
            length = block > 0 ? block + 2 : std::min(rest.find_first_of("\r\n"), rest.size());
        } else if (rest.front() == '"' || rest.front() == '\'') {
            while (length < rest.size() && rest[length] != rest.front()) {
                length += rest[length] == '\\' ? 2 : 1;
            }
            ++length;
            if (length <= rest.size() && stands_alone(source.substr(0, at), rest.substr(length))) {
                strings.push_back({std::string(rest.substr(1, length - 2)), line});
            }
        }
        line += static_cast<int>(std::ranges::count(rest.substr(0, length), '\n'));
        at += length;
    }
    return strings;
}

} // namespace cairn
