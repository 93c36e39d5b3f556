#pragma once

#include <string_view>

namespace cairn {

/// The version and a digest of the simulation's sources, such as `0.1.0+3fa9c1d2e4b7`. Two programs with the same
/// value simulate a game identically.
std::string_view engine_build();

} // namespace cairn
