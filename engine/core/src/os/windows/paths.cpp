#include <cairn/core/os/paths.hpp>

#include "win32.hpp"

#include <shlobj.h>

namespace cairn::os {
namespace {

std::filesystem::path known_folder(REFKNOWNFOLDERID id) {
    wchar_t* text = nullptr;
    std::filesystem::path folder = SUCCEEDED(SHGetKnownFolderPath(id, KF_FLAG_CREATE, nullptr, &text)) ? text : L"";
    CoTaskMemFree(text);
    return folder;
}

} // namespace

std::filesystem::path program_path() {
    constexpr DWORD longest_path = 32768;
    std::wstring text(longest_path, 0);
    text.resize(GetModuleFileNameW(nullptr, text.data(), longest_path));
    return text;
}

std::filesystem::path user_cache_folder() {
    return known_folder(FOLDERID_LocalAppData);
}

std::filesystem::path user_data_folder() {
    return known_folder(FOLDERID_RoamingAppData);
}

} // namespace cairn::os
