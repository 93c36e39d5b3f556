#pragma once

#include <cairn/core/folders.hpp>
#include <cairn/core/os/paths.hpp>
#include <cairn/core/os/process.hpp>

namespace cairn {

using os::prefer_huge_pages;
using os::program_path;
using os::set_default_variable;
inline constexpr auto keep_freed_memory = os::retain_freed_memory;

} // namespace cairn
