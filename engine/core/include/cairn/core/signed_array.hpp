#pragma once

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <vector>

namespace cairn {

/// A contiguous array that also takes negative indices, such as those of local entities. Growing it moves its items.
template <class T>
class SignedArray {
public:
    SignedArray() = default;
    // A copy's `origin_` would point into the original.
    SignedArray(SignedArray&&) = default;
    SignedArray& operator=(SignedArray&&) = default;

    T& operator[](std::ptrdiff_t index) { return origin_[index]; }
    const T& operator[](std::ptrdiff_t index) const { return origin_[index]; }
    /// The address of item 0.
    T* origin() { return origin_; }
    const T* origin() const { return origin_; }

    bool contains(std::ptrdiff_t index) const { return static_cast<std::size_t>(index + below_) < items_.size(); }
    /// One past the greatest index.
    std::ptrdiff_t end_index() const { return std::ssize(items_) - below_; }

    /// Grows the array, if it must, with default items, and returns the item at `index`.
    T& ensure(std::ptrdiff_t index) {
        if (!contains(index)) {
            grow(index, [](std::vector<T>& items, std::size_t size) { items.resize(size); });
        }
        return origin_[index];
    }

    T& ensure(std::ptrdiff_t index, const T& fill) {
        if (!contains(index)) {
            grow(index, [&](std::vector<T>& items, std::size_t size) { items.resize(size, fill); });
        }
        return origin_[index];
    }

    void clear() {
        items_.clear();
        below_ = 0;
        origin_ = items_.data();
    }

private:
    void grow(std::ptrdiff_t index, const auto& resize) {
        if (index >= 0) {
            resize(items_, below_ + index + 1);
        } else {
            // In proportion to the whole, since every item moves.
            const std::ptrdiff_t added = std::max({-index - below_, below_, std::ssize(items_) / 64});
            resize(items_, items_.size() + added);
            std::rotate(items_.begin(), items_.end() - added, items_.end());
            below_ += added;
        }
        origin_ = items_.data() + below_;
    }

    std::vector<T> items_;
    /// How many items have negative indices.
    std::ptrdiff_t below_ = 0;
    T* origin_ = nullptr;
};

} // namespace cairn
