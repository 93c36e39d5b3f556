#pragma once

#include <cairn/assets/importers.hpp>

namespace cairn {

/// A game's own GLSL, as text. The renderer compiles it.
struct Shader {
    /// As messages name it.
    std::string file;
    std::string source;
    std::uint32_t revision = 0;
};

/// Reads a `.shader.glsl` file. `read` gives the files that it includes, by their paths from its folder.
Result<Shader> parse_shader(const std::string& file, std::string_view text, const ReadReference& read);

/// Checks a material's `parameters` against what the shader declares. Gives the ID of each image that is then needed,
/// by its parameter's name.
Result<std::map<std::string, std::string>> check_parameters(const Shader& shader,
                                                            const std::map<std::string, Value>& parameters);

} // namespace cairn
