#pragma once

#include <cairn/assets/shader.hpp>

namespace cairn {

/// SPIR-V for each stage that draws a mesh.
struct MeshCode {
    std::vector<std::uint32_t> vertex;
    std::vector<std::uint32_t> fragment;
    /// For depth alone, with holes.
    std::vector<std::uint32_t> cutout;
};

/// The engine's mesh shaders with a game's functions in them. The only use of a compiler while a game runs.
Result<MeshCode> compile_shader(const Shader& shader);

} // namespace cairn
