#pragma once

#include <cairn/assets/types/image.hpp>
#include <cairn/core/error.hpp>

namespace cairn {

/// What Windows shows of a program.
struct ProgramDetails {
    std::string name;
    std::string version;
    /// Null for Windows' own. It must be `rgba8`.
    const Image* icon = nullptr;
};

/// Adds a section of resources to a 64-bit PE file, in place of any that it has: the details, and a manifest.
Result<std::string> with_resources(std::string program, const ProgramDetails& details);

} // namespace cairn
