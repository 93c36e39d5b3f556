#include "numbers.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <string>

namespace cairn {

std::optional<double> read_number(std::string_view text, char decimal_mark) {
    constexpr std::size_t exact_digits = 15;
    const auto take = [&](std::string_view start) {
        const bool found = text.starts_with(start);
        text.remove_prefix(found ? start.size() : 0);
        return found;
    };
    std::string plain;
    const auto take_digits = [&] {
        const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
        plain += digits;
        text.remove_prefix(digits.size());
        return digits.size();
    };
    const double sign = !take("+") && (take("-") || take("\u2212")) ? -1 : 1;
    const std::size_t leading = take_digits();
    const std::array<std::string_view, 6> group_marks{
        decimal_mark == '.' ? "," : ".", " ", "'", "\u00A0", "\u202F", "\u2019"};
    const auto* const mark =
        std::ranges::find_if(group_marks, [&](std::string_view one) { return text.starts_with(one); });
    while (mark != group_marks.end() && take(*mark)) {
        if (leading < 1 || leading > 3 || take_digits() != 3) {
            return std::nullopt;
        }
    }
    if ((plain.size() > 1 && plain.starts_with('0')) || plain.size() > exact_digits) {
        return std::nullopt;
    }
    if (take({&decimal_mark, 1})) {
        plain += '.';
        if (take_digits() == 0) {
            return std::nullopt;
        }
    }
    // What is left can only be an exponent.
    if (plain.empty() || (!text.empty() && text.front() != 'e' && text.front() != 'E')) {
        return std::nullopt;
    }
    // A code such as the colour 12e003.
    if (text.size() > 2 && text[1] == '0' && plain.size() + text.size() >= 6 && !plain.contains('.')) {
        return std::nullopt;
    }
    plain += text;
    double number = 0;
    const auto [end, error] = std::from_chars(plain.data(), plain.data() + plain.size(), number);
    return error == std::errc() && end == plain.data() + plain.size() ? std::optional(sign * number) : std::nullopt;
}

} // namespace cairn
