#include <cairn/core/text.hpp>

#include <algorithm>
#include <vector>

namespace cairn {
namespace {

char lower(char letter) {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

} // namespace

std::size_t edit_distance(std::string_view from, std::string_view to) {
    std::vector cost(from.size() + 1, std::vector<std::size_t>(to.size() + 1));
    const auto same = [&](std::size_t i, std::size_t j) { return lower(from[i - 1]) == lower(to[j - 1]); };
    for (std::size_t i = 0; i <= from.size(); ++i) {
        for (std::size_t j = 0; j <= to.size(); ++j) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            cost[i][j] = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1, cost[i - 1][j - 1] + (same(i, j) ? 0 : 1)});
            if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) {
                cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
            }
        }
    }
    return cost.back().back();
}

std::string format_arguments(std::string_view pattern, std::format_args arguments) {
    return std::vformat(pattern, arguments);
}

std::string lower_case(std::string_view text) {
    std::string lowered(text);
    std::ranges::transform(lowered, lowered.begin(), lower);
    return lowered;
}

std::string suggest(std::string_view unknown, std::span<const std::string> valid) {
    constexpr std::size_t max_name_length = 100;
    constexpr std::size_t max_listed = 12;
    unknown = unknown.substr(0, max_name_length);

    const std::string* nearest = nullptr;
    std::size_t best_distance = std::min<std::size_t>(unknown.size() / 3, 3) + 2;
    for (const std::string& name : valid) {
        std::size_t distance = edit_distance(unknown, name);
        if (unknown.size() >= 3 && name.contains(unknown)) {
            distance = std::min<std::size_t>(distance, 2);
        }
        if (distance < best_distance) {
            best_distance = distance;
            nearest = &name;
        }
    }
    if (nearest != nullptr) {
        return fmt("; did you mean '{}'?", *nearest);
    }
    return valid.empty() || valid.size() > max_listed ? "" : "; the choices are " + join(valid);
}

} // namespace cairn
