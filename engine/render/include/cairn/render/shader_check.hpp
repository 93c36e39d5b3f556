#pragma once

#include <cairn/assets/shader.hpp>

namespace cairn {

/// Compiles a game's shader as the renderer would, but needs no GPU. An error names the author's file and line.
Status check_shader(const Shader& shader);

} // namespace cairn
