#include <cairn/assets/shader.hpp>

namespace cairn {

Result<Shader> parse_shader(const std::string& file, std::string_view text, const ReadReference& /*read*/) {
    return Shader{file, std::string(text)};
}

Result<std::map<std::string, std::string>> check_parameters(const Shader& shader,
                                                            const std::map<std::string, Value>& parameters) {
    if (!parameters.empty()) {
        return fail("{} has no parameter '{}'", shader.file, parameters.begin()->first);
    }
    return {};
}

} // namespace cairn
