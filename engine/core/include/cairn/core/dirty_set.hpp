#pragma once

#include <cstdint>
#include <vector>

namespace cairn {

/// The indices of what has changed since the last snapshot. It ignores marks until it is first taken, so a game that
/// takes no snapshot pays one test for each. Negative indices, which are those of local things, are always ignored.
class DirtySet {
public:
    void mark(std::int32_t index) {
        if (is_tracking_ && index >= 0) {
            add(index);
        }
    }

    bool is_tracking() const { return is_tracking_; }

    /// Returns each index that was marked, once, and clears the marks.
    std::vector<std::int32_t> take();

private:
    void add(std::int32_t index);

    bool is_tracking_ = false;
    std::vector<std::int32_t> marked_;
    std::vector<std::uint8_t> is_marked_;
};

} // namespace cairn
