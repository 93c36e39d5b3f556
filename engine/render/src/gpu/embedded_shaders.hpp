#pragma once

#include <cairn/core/embedded.hpp>

namespace cairn {

/// The SPIR-V of every built-in shader, by file name. CMakeLists.txt generates this function and the next.
std::span<const EmbeddedFile> compiled_shaders();

/// The GLSL that a game's shader is compiled with, by its path from src/.
std::span<const EmbeddedFile> shader_sources();

} // namespace cairn
