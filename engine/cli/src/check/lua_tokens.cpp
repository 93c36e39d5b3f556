#include "lua_tokens.hpp"

#include <algorithm>
#include <array>

namespace cairn {
namespace {

constexpr auto keywords =
    std::to_array<std::string_view>({"and", "break", "do", "else", "elseif", "end", "for", "function", "goto", "if",
                                     "in", "local", "not", "or", "repeat", "return", "then", "until", "while"});
constexpr auto openers = std::to_array<std::string_view>({"(", "[", "{", "function", "if", "do"});
constexpr auto closers = std::to_array<std::string_view>({")", "]", "}", "end"});
constexpr auto pairs = std::to_array<std::string_view>({"..", "==", "~=", "<=", ">="});

/// The length of the `[[...]]` or `[==[...]==]` that `rest` starts with, or zero.
std::size_t long_bracket(std::string_view rest) {
    const std::size_t second = rest.starts_with('[') ? rest.find_first_not_of('=', 1) : std::string_view::npos;
    if (second == std::string_view::npos || rest[second] != '[') {
        return 0;
    }
    const std::string closing = "]" + std::string(second - 1, '=') + "]";
    return std::min(rest.find(closing), rest.size()) + closing.size();
}

bool is_letter(unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter >= 0x80;
}

/// The length of what `rest` starts with. `token` is left with no text for a space or a comment.
std::size_t read_token(std::string_view rest, LuaToken& token) {
    if (std::isspace(static_cast<unsigned char>(rest.front())) != 0) {
        return 1;
    }
    if (rest.starts_with("--")) {
        const std::size_t block = long_bracket(rest.substr(2));
        return block > 0 ? block + 2 : std::min(rest.find_first_of("\r\n"), rest.size());
    }
    if (rest.front() == '"' || rest.front() == '\'') {
        std::size_t length = 1;
        while (length < rest.size() && rest[length] != rest.front()) {
            length += rest[length] == '\\' ? 2 : 1;
        }
        token.kind = LuaToken::Kind::quoted;
        token.text = rest.substr(1, length - 1);
        return length + 1;
    }
    if (const std::size_t length = std::ranges::find_if_not(rest, is_letter) - rest.begin(); length > 0) {
        token.text = rest.substr(0, length);
        token.kind = std::ranges::contains(keywords, token.text) ? LuaToken::Kind::keyword : LuaToken::Kind::name;
        return length;
    }
    token.text = rest.substr(
        0, std::max<std::size_t>(long_bracket(rest), std::ranges::contains(pairs, rest.substr(0, 2)) ? 2 : 1));
    return token.text.size();
}

} // namespace

std::vector<LuaToken> lua_tokens(std::string_view source) {
    std::vector<LuaToken> tokens;
    int line = 1;
    int opener = -1;
    while (!source.empty()) {
        LuaToken token{.line = line, .opener = opener};
        const std::size_t length = std::min(read_token(source, token), source.size());
        for (std::size_t at = 0; at < length; ++at) {
            line += source[at] == '\n' || (source[at] == '\r' && !source.substr(at + 1).starts_with('\n')) ? 1 : 0;
        }
        source.remove_prefix(length);
        const auto is_token = [&](std::string_view word) { return token.is(word); };
        if (std::ranges::any_of(openers, is_token)) {
            opener = static_cast<int>(tokens.size());
        } else if (opener >= 0 && std::ranges::any_of(closers, is_token)) {
            opener = tokens[opener].opener;
        }
        if (token.kind == LuaToken::Kind::quoted || !token.text.empty()) {
            tokens.push_back(std::move(token));
        }
    }
    return tokens;
}

} // namespace cairn
