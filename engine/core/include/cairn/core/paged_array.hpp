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
    const T& operator[](std::size_t index) const { return page(index / page_size)[index % page_size]; }

    T& edit(std::size_t index) {
        pages_.resize(std::max(pages_.size(), index / page_size + 1));
        std::shared_ptr<Page>& held = pages_[index / page_size];
        if (held.use_count() != 1) {
            held = std::make_shared<Page>(page(index / page_size));
        }
        return (*held)[index % page_size];
    }

    /// Calls `visit(index)` for each item that differs from `other`'s, in order. Shared pages are not read.
    void for_each_difference(const PagedArray& other, const auto& visit) const {
        for (std::size_t number = 0; number < std::max(pages_.size(), other.pages_.size()); ++number) {
            const Page& own = page(number);
            const Page& theirs = other.page(number);
            for (std::size_t item = 0; &own != &theirs && item < page_size; ++item) {
                if (own[item] != theirs[item]) {
                    visit(number * page_size + item);
                }
            }
        }
    }

private:
    static constexpr std::size_t page_size = 64;
    using Page = std::array<T, page_size>;

    const Page& page(std::size_t number) const {
        static const Page unwritten{};
        return number < pages_.size() && pages_[number] ? *pages_[number] : unwritten;
    }

    std::vector<std::shared_ptr<Page>> pages_;
};

} // namespace cairn
