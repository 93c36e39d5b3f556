#pragma once

#include <cairn/schema/function.hpp>

namespace cairn {

/// The functions of `cairn.heightmap`.
std::vector<Function> heightmap_functions();

} // namespace cairn
