#include <cairn/core/outputs.hpp>

#include <cairn/core/files.hpp>
#include <cairn/core/os/files.hpp>

#include <cerrno>
#include <cstdio>
#include <fstream>
#include <map>

namespace cairn {
namespace {

namespace fs = std::filesystem;

Status write_to_stream(const fs::path& path, std::string_view contents) {
    // Text that has already been printed must come first.
    std::fflush(stdout);
    const std::error_code error = os::append_to_stream(path, contents);
    return error ? fail("cannot be written: {}", error.message()) : Status();
}

Status check_kind(const fs::path& path, const OutputKind& kind) {
    std::error_code ignored;
    // Writing creates missing folders, after which `missing/../main.lua` is `main.lua`.
    const fs::path resolved =
        fs::exists(path, ignored) ? path : fs::weakly_canonical(fs::absolute(path, ignored), ignored);
    if (!fs::exists(resolved, ignored) || is_stream(resolved)) {
        return {};
    }
    if (fs::is_directory(resolved, ignored)) {
        return fail("is a folder, so it is not replaced by {}", kind.name);
    }
    std::ifstream file(resolved, std::ios::binary);
    if (!file) {
        return fail("cannot be read, so it is not replaced: {}", std::generic_category().message(errno));
    }
    std::string start(4096, '\0');
    start.resize(file.read(start.data(), std::ssize(start)).gcount());
    return start.empty() || kind.matches(start) ? Status() : fail("is not {}, so it is not replaced by one", kind.name);
}

Status with_file_name(Status status, const fs::path& path) {
    return status ? status : in_file(std::move(status.error()), path.string());
}

} // namespace

bool is_stream(const fs::path& path) {
    std::error_code ignored;
    const fs::file_status status = fs::status(path, ignored);
    return fs::is_character_file(status) || fs::is_fifo(status) || os::is_open_file(path);
}

Status check_output(const fs::path& path, const OutputKind& kind) {
    return path.empty() ? Status() : with_file_name(check_kind(path, kind), path);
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
            return with_file_name(fail("cannot be both {} and {}", first->second, kind.name), path);
        }
    }
    return {};
}

Status write_output(const fs::path& path, const OutputKind& kind, std::string_view contents) {
    CAIRN_TRY(check_output(path, kind));
    return with_file_name(is_stream(path) ? write_to_stream(path, contents) : write_file(path, contents), path);
}

} // namespace cairn
