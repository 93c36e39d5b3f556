#include <cairn/render/shader_compiler.hpp>

#include "gpu/embedded_shaders.hpp"
#include "scene/features.hpp"

#include <shaderc/shaderc.hpp>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <ranges>
#include <set>

namespace cairn {
namespace {

/// Resolves includes of the engine's embedded GLSL. A game's includes are already expanded in its source.
class EmbeddedIncluder final : public shaderc::CompileOptions::IncluderInterface {
public:
    shaderc_include_result* GetInclude(const char* requested, shaderc_include_type /*type*/, const char* /*from*/,
                                       std::size_t /*depth*/) override {
        const auto file = std::ranges::find(shader_sources(), requested, &EmbeddedFile::name);
        if (file == shader_sources().end()) {
            return new shaderc_include_result{"", 0, "", 0};
        }
        return new shaderc_include_result{file->name.data(), file->name.size(), file->contents.data(),
                                          file->contents.size()};
    }

    void ReleaseInclude(shaderc_include_result* result) override { delete result; }
};

/// The global names that the engine's GLSL declares, except for games. A declaration must start in the first column.
std::set<std::string> private_names() {
    std::set<std::string> names;
    std::set<std::string> public_names{"main", "gl_Position"};
    for (const EmbeddedFile& file : shader_sources()) {
        for (const auto text : std::views::split(file.contents, '\n')) {
            std::string_view line(text);
            if (line.empty() || std::isalpha(static_cast<unsigned char>(line[0])) == 0) {
                continue;
            }
            // Skips a qualifier such as `layout(...)`.
            line.remove_prefix(line.find('(') < line.find(' ') ? line.find(')') + 1 : 0);
            line = line.substr(0, line.find_first_of("(;={["));
            line.remove_suffix(line.ends_with(' ') ? 1 : 0);
            (file.name.starts_with("glsl/game") ? public_names : names).emplace(line.substr(line.rfind(' ') + 1));
        }
    }
    std::erase_if(names, [&](const std::string& name) { return public_names.contains(name); });
    return names;
}

/// Generates `run_game_vertex`, `run_game_surface` or `run_game_effect`.
std::string game_entry_point(const Shader& shader, shaderc_shader_kind stage) {
    // In the order of `ShaderParameter::Type`.
    constexpr std::array constructors{"float", "int", "bool", "vec2", "vec3", "vec4"};
    const bool is_vertex = stage == shaderc_vertex_shader;
    const std::string_view function = shader.has_effect ? "effect" : is_vertex ? "vertex" : "surface";
    std::string code = fmt("void {}run_game_{}(inout {} cairn_item) {{", shader.has_effect ? "cairn_" : "", function,
                           shader.has_effect ? "Pixel"
                           : is_vertex       ? "Vertex"
                                             : "Surface");
    for (const ShaderParameter& parameter : shader.parameters) {
        if (!parameter.is_image()) {
            code += fmt("{} = {}(cairn_shader_parameter({}));", parameter.name,
                        constructors.at(static_cast<std::size_t>(parameter.type)), parameter.slot);
        }
    }
    if (shader.has_effect || (is_vertex ? shader.has_vertex : shader.has_surface)) {
        code += fmt("{}(cairn_item);", function);
    }
    return code + "}\n";
}

/// Parses the first line of the log that is like `water.shader.glsl:12: error: 'x' : undeclared identifier`.
Error first_error(std::string_view log, const Shader& shader) {
    constexpr std::string_view marker = ": error: ";
    for (const auto text : std::views::split(log, '\n')) {
        const std::string_view line(text);
        const std::size_t at = line.find(marker);
        if (at == std::string_view::npos) {
            continue;
        }
        Error error{.message = std::string(line.substr(at + marker.size())), .file = shader.file};
        if (error.message.starts_with("'' :")) {
            error.message.erase(0, error.message.find_first_not_of("': "));
        }
        const std::string_view location = line.substr(0, at);
        const std::size_t colon = location.rfind(':');
        if (colon != std::string_view::npos && shader.source.contains(fmt("\"{}\"", location.substr(0, colon)))) {
            error.file = location.substr(0, colon);
            std::from_chars(&location[colon] + 1, std::to_address(location.end()), error.line);
        } else if (shader.has_effect) {
            error.message +=
                "; check that every brace is closed, and that the function is 'void effect(inout Pixel p)'";
        } else {
            error.message += "; check that every brace is closed, and that the functions are 'void surface(inout "
                             "Surface s)' and 'void vertex(inout Vertex v)', with no `#if` round them";
        }
        return error;
    }
    return {.message = std::string(log), .file = shader.file};
}

Result<std::vector<std::uint32_t>> compile_stage(const Shader& shader, const MeshStageSource& mesh_stage) {
    const char* name = mesh_stage.file;
    const shaderc_shader_kind stage =
        mesh_stage.name.ends_with(".vert") ? shaderc_vertex_shader : shaderc_fragment_shader;
    shaderc::CompileOptions options;
    options.SetIncluder(std::make_unique<EmbeddedIncluder>());
    options.AddMacroDefinition("CAIRN_GAME");
    const auto images = std::ranges::count_if(shader.parameters, &ShaderParameter::is_image);
    options.AddMacroDefinition("CAIRN_MAP_ARRAYS", std::to_string(feature::map_array_count - images));
    if (mesh_stage.writes_motion) {
        options.AddMacroDefinition("CAIRN_MOTION");
    }
    std::string source(contents_of(shader_sources(), name));
    // The engine's names get a prefix, so that a game can neither clash with them nor come to depend on them.
    for (const std::string& private_name : private_names()) {
        options.AddMacroDefinition(private_name, "cairn_" + private_name);
        source += fmt("#undef {}\n", private_name);
    }
    source += fmt("{}\n#line 1 \"{}\"\n{}", shader.source, name, game_entry_point(shader, stage));
    // Not optimised: the driver does that, once the features are known.
    const shaderc::SpvCompilationResult result = shaderc::Compiler().CompileGlslToSpv(source, stage, name, options);
    if (result.GetCompilationStatus() != shaderc_compilation_status_success) {
        return std::unexpected(first_error(result.GetErrorMessage(), shader));
    }
    return std::vector(result.begin(), result.end());
}

} // namespace

Result<MeshCode> compile_shader(const Shader& shader) {
    MeshCode code;
    // The vertex stage is last, since a fragment stage words the errors in `surface` better.
    for (std::size_t index = mesh_stages.size(); index-- > 0;) {
        if (shader.has_effect != (static_cast<MeshStage>(index) == MeshStage::effect)) {
            continue;
        }
        Result<std::vector<std::uint32_t>> stage = compile_stage(shader, mesh_stages[index]);
        CAIRN_TRY(stage);
        code[index] = std::move(*stage);
    }
    return code;
}

} // namespace cairn
