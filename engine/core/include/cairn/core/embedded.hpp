#pragma once

#include <span>
#include <string_view>

namespace cairn {

/// A file that the build compiled into the program (see cmake/embed.cmake).
struct EmbeddedFile {
    std::string_view name;
    std::string_view contents;
};

/// Empty if there is no such file.
inline std::string_view contents_of(std::span<const EmbeddedFile> files, std::string_view name) {
    for (const EmbeddedFile& file : files) {
        if (file.name == name) {
            return file.contents;
        }
    }
    return {};
}

} // namespace cairn
