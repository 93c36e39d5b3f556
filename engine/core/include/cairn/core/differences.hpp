#pragma once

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

} // namespace cairn
