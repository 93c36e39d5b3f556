#include <cairn/core/paged_array.hpp>

#include <gtest/gtest.h>

namespace cairn {
namespace {

TEST(PagedArray, ACopyKeepsItsItemsAndDiffersAtExactlyThoseThatWereChanged) {
    PagedArray<int> array;
    for (std::size_t index = 0; index < 5000; ++index) {
        array.edit(index) = 1;
    }
    const PagedArray<int> copy = array;
    const std::vector<std::size_t> changed{0, 63, 64, 2047, 2048, 4999, 100'000};
    for (const std::size_t index : changed) {
        array.edit(index) = 2;
    }
    array.edit(3000) = 1;
    std::vector<std::size_t> found;
    copy.for_each_difference(array, [&](std::size_t index) { found.push_back(index); });
    EXPECT_EQ(found, changed);
    EXPECT_EQ(copy[2048], 1);
    EXPECT_EQ(copy[100'000], 0);
    EXPECT_EQ(array[100'000], 2);
}

} // namespace
} // namespace cairn
