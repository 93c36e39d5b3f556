#pragma once

#include <filesystem>

namespace cairn::os {

/// The running program's executable.
std::filesystem::path program_path();

/// The system's folder for this user's caches, shared by all programs. Empty if there is none.
std::filesystem::path user_cache_folder();

/// The system's folder for this user's data, shared by all programs. Empty if there is none.
std::filesystem::path user_data_folder();

} // namespace cairn::os
