#pragma once

#include <cairn/assets/models/model_data.hpp>

/// What one model file may hold. docs/assets.md states them.
namespace cairn::limits {

inline constexpr std::size_t vertices = 30'000'000;
/// All the numbers read from it, however often the file names the same ones.
inline constexpr std::size_t numbers = 600'000'000;
inline constexpr std::size_t nodes = 1'000'000;
/// Primitives as they are drawn, with one for each node and instance.
inline constexpr std::size_t pieces = 4'000'000;
inline constexpr std::size_t depth = 250;
inline constexpr std::size_t joints = 65'536;
inline constexpr std::size_t morphs = 1'024;

} // namespace cairn::limits

namespace cairn {

/// Whether every index is in range, every number finite and the whole within the limits.
Status check_items(const ModelData& model);

} // namespace cairn
