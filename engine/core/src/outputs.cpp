#include <cairn/core/outputs.hpp>

#include <cairn/core/files.hpp>

#include <cerrno>
#include <cstdio>
#include <fstream>
#include <map>
#include <optional>

#include <fcntl.h>
#include <unistd.h>

namespace cairn {
namespace {

namespace fs = std::filesystem;

/// Which of this process's open files a path leads to, as `/dev/stdout` does to 1.
std::optional<int> descriptor_of(fs::path path) {
    constexpr int most_links = 40;
    std::error_code ignored;
    path = fs::absolute(path, ignored);
    for (int links = 0; links < most_links && fs::is_symlink(path, ignored); ++links) {
        if (fs::canonical(path.parent_path(), ignored) == fs::canonical("/proc/self/fd", ignored)) {
            return std::stoi(path.filename().string());
        }
        path = path.parent_path() / fs::read_symlink(path, ignored);
    }
    return std::nullopt;
}

Status add_to_stream(const fs::path& path, std::string_view contents) {
    // What has been printed comes first. Opened anew, a file would have a position of its own, and be written over.
    std::fflush(stdout);
    const std::optional<int> own = descriptor_of(path);
    const int file = own ? dup(*own) : open(path.c_str(), O_WRONLY | O_CLOEXEC);
    std::FILE* stream = file >= 0 ? fdopen(file, "w") : nullptr;
    const bool written =
        stream != nullptr && std::fwrite(contents.data(), 1, contents.size(), stream) == contents.size();
    if (stream == nullptr || std::fclose(stream) != 0 || !written) {
        return fail("cannot be written: {}", std::generic_category().message(errno));
    }
    return {};
}

Status check_kind(const fs::path& path, const OutputKind& kind) {
    std::error_code ignored;
    // Writing makes missing folders, after which `missing/../main.lua` is `main.lua`.
    const fs::path place =
        fs::exists(path, ignored) ? path : fs::weakly_canonical(fs::absolute(path, ignored), ignored);
    if (!fs::exists(place, ignored) || is_stream(place)) {
        return {};
    }
    if (fs::is_directory(place, ignored)) {
        return fail("is a folder, so it is not replaced by {}", kind.name);
    }
    std::ifstream file(place, std::ios::binary);
    if (!file) {
        return fail("cannot be read, so it is not replaced: {}", std::generic_category().message(errno));
    }
    std::string start(4096, '\0');
    start.resize(file.read(start.data(), std::ssize(start)).gcount());
    return start.empty() || kind.is_one(start) ? Status() : fail("is not {}, so it is not replaced by one", kind.name);
}

Status named(Status status, const fs::path& path) {
    return status ? status : in_file(std::move(status.error()), path.string());
}

} // namespace

bool is_stream(const fs::path& path) {
    std::error_code ignored;
    const fs::file_status status = fs::status(path, ignored);
    return fs::is_character_file(status) || fs::is_fifo(status) || descriptor_of(path).has_value();
}

Status check_output(const fs::path& path, const OutputKind& kind) {
    return path.empty() ? Status() : named(check_kind(path, kind), path);
}

Status check_outputs(std::initializer_list<Output> outputs) {
    std::map<fs::path, std::string_view> taken;
    for (const auto& [path, kind] : outputs) {
        CAIRN_TRY(check_output(path, kind));
        if (path.empty() || is_stream(path)) {
            continue;
        }
        std::error_code ignored;
        const auto [first, is_new] =
            taken.emplace(fs::weakly_canonical(fs::absolute(path, ignored), ignored), kind.name);
        if (!is_new) {
            return named(fail("cannot be both {} and {}", first->second, kind.name), path);
        }
    }
    return {};
}

Status write_output(const fs::path& path, const OutputKind& kind, std::string_view contents) {
    CAIRN_TRY(check_output(path, kind));
    return named(is_stream(path) ? add_to_stream(path, contents) : write_file(path, contents), path);
}

} // namespace cairn
