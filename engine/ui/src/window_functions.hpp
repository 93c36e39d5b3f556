#pragma once

#include <cairn/schema/function.hpp>

namespace cairn::ui {

/// What `cairn.window` has beside `size`.
std::vector<Function> window_functions();

} // namespace cairn::ui
