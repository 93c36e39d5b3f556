#pragma once

#include <cairn/schema/function.hpp>

namespace cairn::ui {

/// The functions of `cairn.window`, except `size`.
std::vector<Function> window_functions();

} // namespace cairn::ui
