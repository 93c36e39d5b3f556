#pragma once

#include <initializer_list>
#include <string>

namespace cairn {

/// Numbers as a little-endian file holds them.
template <class T>
std::string bytes_of(std::initializer_list<T> numbers) {
    return {reinterpret_cast<const char*>(numbers.begin()), numbers.size() * sizeof(T)};
}

} // namespace cairn
