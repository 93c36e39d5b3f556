#pragma once

#include <cairn/app/onlooker.hpp>

namespace cairn {

/// The panels that F1 opens. See docs/inspector.md.
std::unique_ptr<Onlooker> make_inspector();

} // namespace cairn
