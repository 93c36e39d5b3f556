#include "error_banner.hpp"

#include <cairn/core/log.hpp>

#include <algorithm>
#include <ranges>

namespace cairn {

void ErrorBanner::show(const std::vector<Error>& problems) {
    constexpr std::size_t max_shown = 4;
    std::vector lines(std::from_range, std::views::transform(problems, summarize));
    for (const auto& [problem, line] : std::views::zip(problems, lines)) {
        if (!std::ranges::contains(shown_, line)) {
            log::error(describe(problem));
        }
    }
    shown_ = lines;
    if (lines.size() > max_shown) {
        lines.resize(max_shown);
        lines.push_back(fmt("and {} more in the log", shown_.size() - max_shown));
    }
    text_.text = join(lines, "\n");
}

} // namespace cairn
