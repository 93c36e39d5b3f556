#pragma once

#include <algorithm>
#include <set>
#include <string>
#include <vector>

namespace cairn {

/// The keys that only one map has, or whose values differ.
template <class Entries>
std::vector<std::string> differing_keys(const Entries& first, const Entries& second) {
    std::set<std::string> keys;
    for (const auto& [one, other] : {std::pair(&first, &second), {&second, &first}}) {
        for (const auto& [key, value] : *one) {
            if (!other->contains(key) || other->at(key) != value) {
                keys.insert(key);
            }
        }
    }
    return {keys.begin(), keys.end()};
}

/// Visits the items that only one list has. It is quick while the lists are nearly the same, and allocates nothing.
template <class Item, class Visit>
void for_each_differing_item(const std::vector<Item>& first, const std::vector<Item>& second, Visit visit) {
    for (const auto& [one, other] : {std::pair(&first, &second), {&second, &first}}) {
        for (std::size_t index = 0; index < one->size(); ++index) {
            const Item& item = (*one)[index];
            if ((index >= other->size() || (*other)[index] != item) && !std::ranges::contains(*other, item)) {
                visit(item);
            }
        }
    }
}

} // namespace cairn
