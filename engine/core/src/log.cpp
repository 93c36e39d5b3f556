#include <cairn/core/log.hpp>

#include <cairn/core/text.hpp>

#include <cstdio>

namespace cairn::log {
namespace {

void write(std::string_view level, std::string_view message) {
    const std::string line = fmt("cairn: {}{}\n", level, message);
    std::fwrite(line.data(), 1, line.size(), stderr);
}

} // namespace

void info(std::string_view message) {
    write("", message);
}

void warning(std::string_view message) {
    write("warning: ", message);
}

void error(std::string_view message) {
    write("error: ", message);
}

} // namespace cairn::log
