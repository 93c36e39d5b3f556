#pragma once

#include <cairn/ui/text.hpp>

namespace cairn {

/// Shows errors that do not stop the game, over the bottom of its picture.
class ErrorBanner {
public:
    /// Replaces the errors shown, and logs those that are new.
    void show(const std::vector<Error>& problems);

    std::span<const Text> overlay() const { return {&text_, shown_.empty() ? 0U : 1U}; }

private:
    std::vector<std::string> shown_;
    Text text_{.anchor = Anchor::bottom_left, .size = 16, .background = {0.35, 0.01, 0.02, 0.95}, .padding = 10};
};

} // namespace cairn
