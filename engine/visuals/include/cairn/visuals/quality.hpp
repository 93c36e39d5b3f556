#pragma once

#include <array>

namespace cairn {

/// The renderer's quality preset. `automatic` is `high` on a GPU and `low` on the software driver.
enum class Quality { automatic, low, medium, high };

constexpr auto names_of(Quality /*tag*/) {
    return std::array{"auto", "low", "medium", "high"};
}

} // namespace cairn
