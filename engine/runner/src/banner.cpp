#include "banner.hpp"

#include <cairn/core/log.hpp>

#include <algorithm>
#include <ranges>

namespace cairn {

void Banner::show(const std::vector<Error>& problems) {
    constexpr std::size_t most_shown = 4;
    std::vector lines(std::from_range, std::views::transform(problems, summarize));
    for (const auto& [problem, line] : std::views::zip(problems, lines)) {
        if (!std::ranges::contains(shown_, line)) {
            log::error(describe(problem));
        }
    }
    shown_ = lines;
    if (lines.size() > most_shown) {
        lines.resize(most_shown);
        lines.push_back(fmt("and {} more in the log", shown_.size() - most_shown));
    }
    text_.text = join(lines, "\n");
}

} // namespace cairn
