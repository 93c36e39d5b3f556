#include "import_cache.hpp"

#include <cairn/core/hash.hpp>
#include <cairn/core/os/paths.hpp>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <sstream>

namespace cairn {
namespace {

namespace fs = std::filesystem;

/// Past this, the entries that were used longest ago are removed.
constexpr std::uintmax_t largest_cache = 4ULL << 30U;

std::string checksum_of(std::string_view bytes) {
    return fmt("{:016x}", hash_bytes(bytes));
}

bool is_text_format(const fs::path& path) {
    constexpr std::array extensions{".json", ".glsl", ".gltf", ".obj", ".mtl", ".dae"};
    return std::ranges::contains(extensions, lower_case(path.extension().string()));
}

/// A large file, such as a heightmap, is never held whole.
Result<std::uint64_t> hash_file(const fs::path& path, std::uintmax_t size) {
    constexpr std::size_t largest_whole = 64U << 20U;
    if (size <= largest_whole || is_text_format(path)) {
        Result<std::string> contents = read_file(path);
        CAIRN_TRY(contents);
        if (is_text_format(path)) {
            std::erase(*contents, '\r');
        }
        return hash_bytes(*contents);
    }
    std::ifstream file(path, std::ios::binary);
    std::string piece(1U << 20U, '\0');
    Hasher hasher;
    while (file.read(piece.data(), std::ssize(piece)).gcount() > 0) {
        hasher.add_text(std::string_view(piece).substr(0, file.gcount()));
    }
    return file.eof() ? Result<std::uint64_t>(hasher.finish()) : fail("cannot be read");
}

/// A file written again within one step of its file system's clock would keep its stamp.
bool has_settled(const FileStamp& stamp) {
    return stamp.written + std::chrono::seconds(2) < fs::file_time_type::clock::now();
}

} // namespace

ImportCache::ImportCache(fs::path folder, const fs::path& game)
    : folder_(std::move(folder)), build_(stamp_of(os::program_path())), hashes_key_("hashes " + game.string()) {
    std::istringstream lines(get(hashes_key_).value_or(""));
    Known known;
    fs::file_time_type::rep written = 0;
    for (std::string path; lines >> known.hash >> known.stamp.size >> written && std::getline(lines.ignore(), path);) {
        known.stamp.written = fs::file_time_type(fs::file_time_type::duration(written));
        hashes_.emplace(path, known);
    }
}

ImportCache::~ImportCache() {
    if (hashes_changed_) {
        std::string lines;
        for (const auto& [path, known] : hashes_) {
            if (stamp_of(path) == known.stamp) {
                lines += fmt("{} {} {} {}\n", known.hash, known.stamp.size,
                             known.stamp.written.time_since_epoch().count(), path);
            }
        }
        put(hashes_key_, std::move(lines));
    }
    if (grown_) {
        trim();
    }
}

Result<std::string> ImportCache::hash_of(const fs::path& path) {
    const FileStamp stamp = stamp_of(path);
    std::unique_lock lock(mutex_);
    if (const auto known = hashes_.find(path.string()); known != hashes_.end() && known->second.stamp == stamp) {
        return fmt("{:016x}", known->second.hash);
    }
    lock.unlock();
    const bool settled = has_settled(stamp);
    Result<std::uint64_t> hash = hash_file(path, stamp.size);
    CAIRN_TRY(hash);
    if (settled) {
        lock.lock();
        hashes_[path.string()] = {stamp, *hash};
        hashes_changed_ = true;
    }
    return fmt("{:016x}", *hash);
}

fs::path ImportCache::path_of(std::string_view key) const {
    return folder_ / checksum_of(fmt("{} {} {}", build_.size, build_.written.time_since_epoch().count(), key));
}

std::optional<std::string> ImportCache::get(std::string_view key) const {
    constexpr std::size_t checksum_size = 16;
    const fs::path path = path_of(key);
    Result<std::string> bytes = folder_.empty() ? std::string() : read_file(path);
    if (!bytes || bytes->size() < checksum_size) {
        return std::nullopt;
    }
    const std::size_t size = bytes->size() - checksum_size;
    if (!bytes->ends_with(checksum_of(std::string_view(*bytes).substr(0, size)))) {
        return std::nullopt;
    }
    std::error_code ignored;
    fs::last_write_time(path, fs::file_time_type::clock::now(), ignored);
    bytes->resize(size);
    return std::move(*bytes);
}

void ImportCache::put(std::string_view key, std::string bytes) {
    bytes += checksum_of(bytes);
    if (!folder_.empty() && write_file(path_of(key), bytes)) {
        const std::scoped_lock lock(mutex_);
        grown_ = true;
    }
}

void ImportCache::trim() const {
    std::vector<std::pair<FileStamp, fs::path>> entries;
    for (const std::string& name : list_files(folder_, 0)) {
        entries.emplace_back(stamp_of(folder_ / name), folder_ / name);
    }
    std::ranges::sort(entries, std::greater(), [](const auto& entry) { return entry.first.written; });
    std::uintmax_t kept = 0;
    for (const auto& [stamp, path] : entries) {
        kept += stamp.size;
        if (std::error_code ignored; kept > largest_cache) {
            fs::remove(path, ignored);
        }
    }
}

} // namespace cairn
