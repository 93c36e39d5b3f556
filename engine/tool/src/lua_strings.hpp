#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cairn {

struct LuaString {
    /// As it is written between its quotes.
    std::string text;
    int line = 1;
};

/// The quoted strings of some Lua that stand by themselves: not those in comments, joined to something with `..`, or
/// asked about with `exists`.
std::vector<LuaString> whole_strings(std::string_view source);

} // namespace cairn
