#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

namespace cairn {

/// A set of addresses, with open addressing. A snapshot asks it about every table, where `std::unordered_set` would
/// take most of the time.
class PointerSet {
public:
    /// Returns whether it was new.
    bool insert(const void* pointer) {
        const void*& place = slots_[find(pointer)];
        if (place != nullptr) {
            return false;
        }
        place = pointer;
        if (++count_ * 2 > slots_.size()) {
            grow();
        }
        return true;
    }

    bool contains(const void* pointer) const { return slots_[find(pointer)] != nullptr; }
    bool is_empty() const { return count_ == 0; }

    /// It retains the room that was used.
    void clear() { slots_.assign(std::max(smallest, std::bit_ceil(2 * std::exchange(count_, 0) + 1)), nullptr); }

private:
    static constexpr std::size_t smallest = 64;

    std::size_t find(const void* pointer) const {
        const std::size_t mask = slots_.size() - 1;
        std::size_t index = (reinterpret_cast<std::uintptr_t>(pointer) * 0x9E3779B97F4A7C15ULL >> 32U) & mask;
        while (slots_[index] != nullptr && slots_[index] != pointer) {
            index = (index + 1) & mask;
        }
        return index;
    }

    void grow() {
        for (const void* pointer : std::exchange(slots_, std::vector<const void*>(2 * slots_.size()))) {
            if (pointer != nullptr) {
                slots_[find(pointer)] = pointer;
            }
        }
    }

    std::vector<const void*> slots_ = std::vector<const void*>(smallest);
    std::size_t count_ = 0;
};

} // namespace cairn
