#pragma once

#include <cairn/assets/types/shader.hpp>

namespace cairn {

/// SPIR-V for each stage that draws a mesh.
struct MeshCode {
    std::vector<std::uint32_t> vertex;
    std::vector<std::uint32_t> fragment;
    /// The fragment stage of alpha-tested depth and shadow passes.
    std::vector<std::uint32_t> cutout;
};

using ShaderCompiler = std::function<Result<MeshCode>(const Shader&)>;

/// Compiles the engine's mesh shaders with a game's functions in them. It needs no GPU, and an error names the author's
/// file and line. Only a program that refers to this function links shaderc.
Result<MeshCode> compile_shader(const Shader& shader);

/// The name of the shader's SPIR-V in a pack. It hashes the game's source and the text of the engine's GLSL, comments
/// included, so SPIR-V that was compiled against other GLSL is never used: the tool compiles the shader again.
std::string shader_key(const Shader& shader);

std::string to_bytes(const MeshCode& code);
Result<MeshCode> mesh_code_from_bytes(std::string_view bytes);

} // namespace cairn
