#pragma once

#include <string>
#include <system_error>

// It must come before windows.h.
#include <winsock2.h>

#include <windows.h>

namespace cairn::os {

inline std::error_code last_error() {
    return {static_cast<int>(GetLastError()), std::system_category()};
}

} // namespace cairn::os
