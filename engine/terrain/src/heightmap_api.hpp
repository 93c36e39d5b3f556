#pragma once

#include <cairn/schema/function.hpp>

namespace cairn {

/// `cairn.heightmap`.
std::vector<Function> heightmap_functions();

} // namespace cairn
