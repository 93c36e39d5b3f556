#include <cairn/core/error.hpp>

namespace cairn {

std::unexpected<Error> in_file(Error error, std::string_view file) {
    if (error.file.empty()) {
        error.file = file;
    }
    return std::unexpected(std::move(error));
}

std::unexpected<Error> in_field(Error error, std::string_view outer) {
    const bool needs_dot = !error.field.empty() && !error.field.starts_with('[');
    error.field = fmt("{}{}{}", outer, needs_dot ? "." : "", error.field);
    return std::unexpected(std::move(error));
}

std::string summarize(const Error& error) {
    std::string text;
    if (!error.file.empty()) {
        text += error.line > 0 ? fmt("{}:{}: ", error.file, error.line) : error.file + ": ";
    }
    if (!error.entity.empty()) {
        text += fmt("entity {}: ", error.entity);
    }
    if (!error.part.empty() || !error.field.empty()) {
        const bool both = !error.part.empty() && !error.field.empty();
        text += fmt("{}{}{}: ", error.part, both ? "." : "", error.field);
    }
    return text + error.message;
}

std::string describe(const Error& error) {
    return error.traceback.empty() ? summarize(error) : summarize(error) + "\n" + error.traceback;
}

} // namespace cairn
