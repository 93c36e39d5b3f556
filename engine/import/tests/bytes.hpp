#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>

namespace cairn {

/// Numbers as a little-endian file holds them.
template <class T>
std::string bytes_of(std::initializer_list<T> numbers) {
    return {reinterpret_cast<const char*>(numbers.begin()), numbers.size() * sizeof(T)};
}

inline constexpr auto u8 = bytes_of<std::uint8_t>;
inline constexpr auto u16 = bytes_of<std::uint16_t>;
inline constexpr auto u32 = bytes_of<std::uint32_t>;

} // namespace cairn
