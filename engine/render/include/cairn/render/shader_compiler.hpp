#pragma once

#include <cairn/assets/types/shader.hpp>

namespace cairn {

/// SPIR-V for each stage that draws a mesh.
struct MeshCode {
    std::vector<std::uint32_t> vertex;
    std::vector<std::uint32_t> fragment;
    /// For depth alone, with holes.
    std::vector<std::uint32_t> cutout;
};

using ShaderCompiler = std::function<Result<MeshCode>(const Shader&)>;

/// The engine's mesh shaders with a game's functions in them. It needs no GPU, and an error names the author's file and
/// line. Only a program that names this function links the compiler.
Result<MeshCode> compile_shader(const Shader& shader);

/// Changes with the game's code and with the engine's around it.
std::string shader_key(const Shader& shader);

std::string to_bytes(const MeshCode& code);
Result<MeshCode> mesh_code_from_bytes(std::string_view bytes);

} // namespace cairn
