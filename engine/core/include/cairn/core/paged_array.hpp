#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>
#include <vector>

namespace cairn {

/// An array whose copies share the pages that neither has written since, so that a snapshot of it costs what changed.
/// Every index has an item, which is a default one until it is written.
template <class T>
class PagedArray {
public:
    const T& operator[](std::size_t index) const {
        return read(group(index / group_items)[index / page_size % group_size])[index % page_size];
    }

    T& edit(std::size_t index) {
        groups_.resize(std::max(groups_.size(), index / group_items + 1));
        return own(own(groups_[index / group_items])[index / page_size % group_size])[index % page_size];
    }

    /// Calls `visit(index)` for each item that differs from `other`'s, in order. Shared pages are not read.
    void for_each_difference(const PagedArray& other, const auto& visit) const {
        for (std::size_t number = 0; number < std::max(groups_.size(), other.groups_.size()); ++number) {
            const PageGroup& ours = group(number);
            const PageGroup& theirs = other.group(number);
            for (std::size_t page = 0; &ours != &theirs && page < group_size; ++page) {
                const Page& our_page = read(ours[page]);
                const Page& their_page = read(theirs[page]);
                for (std::size_t item = 0; &our_page != &their_page && item < page_size; ++item) {
                    if (our_page[item] != their_page[item]) {
                        visit(number * group_items + page * page_size + item);
                    }
                }
            }
        }
    }

private:
    static constexpr std::size_t page_size = 64;
    /// Pages are shared in groups too, so that a copy does not count a reference to each one.
    static constexpr std::size_t group_size = 32;
    static constexpr std::size_t group_items = group_size * page_size;
    using Page = std::array<T, page_size>;
    using PageGroup = std::array<std::shared_ptr<Page>, group_size>;

    template <class Block>
    static const Block& unwritten() {
        static const Block block{};
        return block;
    }

    template <class Block>
    static const Block& read(const std::shared_ptr<Block>& held) {
        return held ? *held : unwritten<Block>();
    }

    /// Copies the block first if it is shared.
    template <class Block>
    static Block& own(std::shared_ptr<Block>& held) {
        if (held.use_count() != 1) {
            held = std::make_shared<Block>(read(held));
        }
        return *held;
    }

    const PageGroup& group(std::size_t number) const {
        return number < groups_.size() ? read(groups_[number]) : unwritten<PageGroup>();
    }

    std::vector<std::shared_ptr<PageGroup>> groups_;
};

} // namespace cairn
