#pragma once

#include <cairn/core/embedded.hpp>

namespace cairn {

/// The compiled shaders and the font. The build writes this function.
std::span<const EmbeddedFile> render_files();

/// The GLSL of the mesh shaders, likewise.
std::span<const EmbeddedFile> shader_sources();

} // namespace cairn
