#include <cairn/core/dirty_set.hpp>

#include <algorithm>
#include <utility>

namespace cairn {

void DirtySet::add(std::int32_t index) {
    is_marked_.resize(std::max<std::size_t>(is_marked_.size(), index + 1));
    if (std::exchange(is_marked_[index], 1) == 0) {
        marked_.push_back(index);
    }
}

std::vector<std::int32_t> DirtySet::take() {
    is_tracking_ = true;
    for (const std::int32_t index : marked_) {
        is_marked_[index] = 0;
    }
    return std::exchange(marked_, {});
}

} // namespace cairn
