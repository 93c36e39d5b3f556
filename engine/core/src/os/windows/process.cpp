#include <cairn/core/os/process.hpp>

#include "early_startup.hpp"

#include <cstdio>
#include <cstdlib>

#include <fcntl.h>
#include <io.h>
#include <timeapi.h>
#include <winternl.h>

namespace cairn::os {
namespace {

void connect_stream(std::FILE* stream, bool is_redirected) {
    if (!is_redirected) {
        std::ignore = std::freopen(GetConsoleWindow() != nullptr ? "CONOUT$" : "NUL", "w", stream);
    } else if (_isatty(_fileno(stream)) == 0) {
        // A pipe or a file gets the same bytes as on Linux.
        _setmode(_fileno(stream), _O_BINARY);
    }
}

/// The manifest's `longPathAware` counts only if the machine's policy allows it too, which by default it does not. This
/// sets the flag that the two lead to, as Go's runtime does. Windows 10 has had it since version 1703.
void allow_long_paths() {
    constexpr BYTE is_long_path_aware = 0x80;
    constexpr std::size_t bit_field = 3;
    PROCESS_BASIC_INFORMATION process{};
    if (NtQueryInformationProcess(GetCurrentProcess(), ProcessBasicInformation, &process, sizeof process, nullptr) ==
        0) {
        reinterpret_cast<BYTE*>(process.PebBaseAddress)[bit_field] |= is_long_path_aware;
    }
}

} // namespace

void prepare_process() {
    const bool has_output = has_stream(STD_OUTPUT_HANDLE);
    const bool has_errors = has_stream(STD_ERROR_HANDLE);
    if (AttachConsole(ATTACH_PARENT_PROCESS) != 0) {
        SetConsoleOutputCP(CP_UTF8);
    }
    connect_stream(stdout, has_output);
    connect_stream(stderr, has_errors);
    std::setvbuf(stderr, nullptr, _IONBF, 0);
    allow_long_paths();
    timeBeginPeriod(1);
    // SDL unloads it as the window closes, while under Wine a thread of it may still run.
    LoadLibraryExW(L"xinput1_4.dll", nullptr, LOAD_LIBRARY_SEARCH_SYSTEM32);
}

void set_default_variable(const char* name, const char* value) {
    if (std::getenv(name) == nullptr) {
        _putenv_s(name, value);
    }
}

std::chrono::nanoseconds thread_cpu_time() {
    FILETIME unused{};
    FILETIME kernel{};
    FILETIME user{};
    GetThreadTimes(GetCurrentThread(), &unused, &unused, &kernel, &user);
    const auto count = [](FILETIME time) { return std::int64_t{time.dwHighDateTime} << 32U | time.dwLowDateTime; };
    return std::chrono::nanoseconds(100 * (count(kernel) + count(user)));
}

// Large pages need a privilege that players lack, and the system's heap has no such setting.

void prefer_huge_pages(void* /*block*/, std::size_t /*size*/) {}

void retain_freed_memory() {}

} // namespace cairn::os
