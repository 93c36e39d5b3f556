#pragma once

// For code that runs before any library is initialised, and so cannot use the standard library's streams.

#include "win32.hpp"

#include <string_view>

/// Calls `function` before the static initialisers of every library in the program. Use it once in a file.
#define CAIRN_RUN_BEFORE_LIBRARIES(function)                                                                           \
    [[gnu::constructor(101)]] void run_before_libraries() {                                                            \
        function();                                                                                                    \
    }

namespace cairn::os {

/// Whether a standard stream leads to a console, a pipe or a file. In a program that was double-clicked, none does.
inline bool has_stream(DWORD which) {
    return GetFileType(GetStdHandle(which)) != FILE_TYPE_UNKNOWN;
}

/// Shows the message, which must end with a zero byte, and exits with code 1.
[[noreturn]] inline void fail_before_libraries(std::string_view message) {
    if (DWORD written = 0; has_stream(STD_ERROR_HANDLE)) {
        WriteFile(GetStdHandle(STD_ERROR_HANDLE), message.data(), static_cast<DWORD>(message.size()), &written,
                  nullptr);
    } else {
        MessageBoxA(nullptr, message.data(), "The game cannot run", MB_ICONERROR);
    }
    ExitProcess(1);
}

} // namespace cairn::os
