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
constexpr auto two_character_symbols = std::to_array<std::string_view>({"..", "==", "~=", "<=", ">="});

/// The length of the `[[...]]` or `[==[...]==]` that `rest` starts with, or zero.
std::size_t long_bracket_length(std::string_view rest) {
    const std::size_t second = rest.starts_with('[') ? rest.find_first_not_of('=', 1) : std::string_view::npos;
    if (second == std::string_view::npos || rest[second] != '[') {
        return 0;
    }
    const std::string closing = "]" + std::string(second - 1, '=') + "]";
    return std::min(rest.find(closing), rest.size()) + closing.size();
}

bool is_name_character(unsigned char character) {
    return std::isalnum(character) != 0 || character == '_' || character >= 0x80;
}

/// Reads the token at the start of `rest` and returns its length. For a space or a comment, `token.text` stays empty.
std::size_t read_token(std::string_view rest, LuaToken& token) {
    if (std::isspace(static_cast<unsigned char>(rest.front())) != 0) {
        return 1;
    }
    if (rest.starts_with("--")) {
        const std::size_t block = long_bracket_length(rest.substr(2));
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
    if (const std::size_t length = std::ranges::find_if_not(rest, is_name_character) - rest.begin(); length > 0) {
        token.text = rest.substr(0, length);
        token.kind = std::ranges::contains(keywords, token.text) ? LuaToken::Kind::keyword : LuaToken::Kind::name;
        return length;
    }
    token.text =
        rest.substr(0, std::max<std::size_t>(long_bracket_length(rest),
                                             std::ranges::contains(two_character_symbols, rest.substr(0, 2)) ? 2 : 1));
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
