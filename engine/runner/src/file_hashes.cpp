#include <cairn/assets/types/data.hpp>
#include <cairn/runner/file_hashes.hpp>

#include <cairn/assets/packs/packing.hpp>
#include <cairn/core/bytes.hpp>
#include <cairn/core/files.hpp>
#include <cairn/core/hash.hpp>

#include <algorithm>
#include <fstream>

namespace cairn {
namespace {

namespace fs = std::filesystem;

/// Only some pieces of a large file are read, so that starting a game does not wait for gigabytes.
std::uint64_t hash_of_file(const fs::path& path) {
    constexpr std::uintmax_t piece_size = 1U << 18U;
    constexpr std::uintmax_t pieces = 64;
    const std::uintmax_t size = stamp_of(path).size;
    if (size <= piece_size * pieces) {
        return hash_bytes(read_file(path).value_or(""));
    }
    Hasher hasher;
    hasher.add(size);
    std::ifstream file(path, std::ios::binary);
    std::string bytes(piece_size, '\0');
    for (std::uintmax_t index = 0; index < pieces; ++index) {
        file.seekg(static_cast<std::streamoff>((size - piece_size) / (pieces - 1) * index));
        file.read(bytes.data(), piece_size);
        hasher.add_text(bytes);
    }
    return hasher.finish();
}

bool is_content(const std::string& file) {
    constexpr std::array other_extensions{".lua", ".json", ".bin", ".mtl"};
    const std::string extension = lower_case(fs::path(file).extension().string());
    const std::optional<FileType> found = type_of_file(file);
    const bool is_asset = found && found->type != &DataFile::asset_type();
    return !file.starts_with("tests/") && (is_asset || std::ranges::contains(other_extensions, extension));
}

} // namespace

FileHashes content_hashes(const AssetLibrary& assets) {
    if (assets.pack() != nullptr) {
        return file_hashes_from(assets.pack()->read(Pack::Section::about, "digests").value_or(""));
    }
    FileHashes hashes;
    const std::set<std::string> data = listed_files(assets, DataFile::asset_type());
    const std::set<std::string> scripts = shipped_scripts(assets);
    for (const auto& [label, path] : source_files(assets)) {
        if (scripts.contains(label) || is_content(label) || (data.contains(label) && !label.starts_with("tests/"))) {
            hashes[label] = hash_of_file(path);
        }
    }
    // The first run writes it after the folder was listed.
    if (const fs::path manifest = assets.root() / "assets.json"; stamp_of(manifest).size > 0) {
        hashes["assets.json"] = hash_of_file(manifest);
    }
    return hashes;
}

std::string to_bytes(const FileHashes& hashes) {
    ByteWriter writer;
    for (const auto& [file, hash] : hashes) {
        writer.put_all(file);
        writer.put(hash);
    }
    return std::move(writer.bytes);
}

FileHashes file_hashes_from(std::string_view bytes) {
    FileHashes hashes;
    for (ByteReader reader(bytes); reader.left() > 0;) {
        const std::string file(reader.get_text());
        hashes[file] = reader.get<std::uint64_t>();
    }
    return hashes;
}

} // namespace cairn
