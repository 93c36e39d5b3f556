#pragma once

#include <cairn/runner/tool_overlay.hpp>

namespace cairn {

/// The panels that F1 opens. See docs/inspector.md.
std::unique_ptr<ToolOverlay> make_inspector();

} // namespace cairn
