#include <cairn/core/os/files.hpp>

#include "win32.hpp"

#include <cairn/core/text.hpp>

#include <algorithm>
#include <array>

namespace cairn::os {
namespace {

/// Opens a file that exists, for `write`, which returns false after an error.
std::error_code with_open_file(const std::filesystem::path& path, const auto& write) {
    HANDLE file = CreateFileW(path.c_str(), GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE, nullptr, OPEN_EXISTING,
                              0, nullptr);
    if (file == INVALID_HANDLE_VALUE) {
        return last_error();
    }
    const std::error_code error = write(file) ? std::error_code() : last_error();
    CloseHandle(file);
    return error;
}

/// Whether it is a device's name, after any underscores and whatever its extension.
bool is_device_name(std::string_view name) {
    constexpr std::array devices{"con", "prn", "aux", "nul", "conin$", "conout$"};
    constexpr std::array numbers{"0", "1", "2", "3", "4", "5", "6", "7", "8", "9", "¹", "²", "³"};
    std::string stem = lower_case(name.substr(0, name.find('.')));
    stem.erase(stem.find_last_not_of(' ') + 1).erase(0, stem.find_first_not_of('_'));
    const bool is_port =
        (stem.starts_with("com") || stem.starts_with("lpt")) && std::ranges::contains(numbers, stem.substr(3));
    return is_port || std::ranges::contains(devices, stem);
}

} // namespace

std::vector<std::filesystem::directory_entry> folder_entries(const std::filesystem::path& folder) {
    std::vector<std::filesystem::directory_entry> entries;
    WIN32_FIND_DATAW found{};
    if (HANDLE search = FindFirstFileW((folder / "*").c_str(), &found); search != INVALID_HANDLE_VALUE) {
        do {
            if (const std::wstring_view name = found.cFileName; name != L"." && name != L"..") {
                std::error_code ignored;
                entries.emplace_back(folder / name, ignored);
            }
        } while (FindNextFileW(search, &found) != 0);
        FindClose(search);
    }
    return entries;
}

std::error_code flush_to_disk(const std::filesystem::path& path) {
    // A folder's entries are flushed by the move that changes them.
    std::error_code ignored;
    return std::filesystem::is_directory(path, ignored) ? std::error_code() : with_open_file(path, FlushFileBuffers);
}

bool is_in_virtual_folder(const std::filesystem::path& path) {
    return path.native().starts_with(LR"(\\.\)");
}

bool is_open_file(const std::filesystem::path& path) {
    return is_in_virtual_folder(path) || lower_case(path.string()) == "nul";
}

std::error_code append_to_stream(const std::filesystem::path& path, std::string_view contents) {
    return with_open_file(path, [&](HANDLE file) {
        DWORD written = 0;
        return WriteFile(file, contents.data(), static_cast<DWORD>(contents.size()), &written, nullptr);
    });
}

std::string to_file_name(const std::string& name) {
    return is_device_name(name) ? "_" + name : name;
}

std::string from_file_name(const std::string& file) {
    return file.starts_with('_') && is_device_name(file) ? file.substr(1) : file;
}

} // namespace cairn::os
