#include "pack_folder.hpp"

#include <cairn/assets/packs/pack.hpp>
#include <cairn/core/bytes.hpp>
#include <cairn/core/embedded.hpp>
#include <cairn/core/files.hpp>
#include <cairn/core/hash.hpp>
#include <cairn/core/log.hpp>
#include <cairn/core/os/pending_file.hpp>
#include <cairn/core/outputs.hpp>
#include <cairn/core/termination.hpp>
#include <cairn/runner/file_hashes.hpp>

#include <algorithm>
#include <fstream>
#include <list>
#include <sstream>

namespace cairn {

std::span<const EmbeddedFile> files_shipped_by_0_1_0();

namespace {

namespace fs = std::filesystem;

constexpr std::array shipped_folders{"lib", "licenses"};

constexpr OutputKind pack_kind{"a Cairn pack", [](std::string_view start) { return start.starts_with("CAIRNPAK"); }};
constexpr OutputKind program_kind{
    "a program", [](std::string_view start) { return start.starts_with("\177ELF") || start.starts_with("MZ"); }};

/// The hash of every file in `lib` and `licenses`, and of each DLL, by its path from `folder`.
FileHashes shipped_file_hashes(const fs::path& folder) {
    FileHashes hashes;
    for (const char* name : shipped_folders) {
        for (const std::string& file : list_files(folder / name)) {
            hashes[fmt("{}/{}", name, file)] = hash_bytes(read_file(folder / name / file).value_or(""));
        }
    }
    for (const std::string& file : list_files(folder, 1)) {
        if (file.ends_with(".dll")) {
            hashes[file] = hash_bytes(read_file(folder / file).value_or(""));
        }
    }
    return hashes;
}

/// A pack of Cairn 0.1.0 does not list its shipped files, but always shipped the same names, and wrote them after
/// `play` and before the pack itself. So a file with another modification time was changed by the user, unless a
/// quarter or more have one: then the folder was copied.
FileHashes shipped_by_0_1_0(const fs::path& out, const FileHashes& present) {
    const auto first = stamp_of(out / "play").written;
    const auto last = stamp_of(out / pack_file).written;
    FileHashes named;
    FileHashes untouched;
    std::istringstream names{std::string(files_shipped_by_0_1_0().front().contents)};
    for (std::string name; std::getline(names, name);) {
        if (const auto file = present.find(name); file != present.end()) {
            named.insert(*file);
            if (const auto written = stamp_of(out / name).written; written >= first && written <= last) {
                untouched.insert(*file);
            }
        }
    }
    return 4 * untouched.size() > 3 * named.size() ? untouched : named;
}

FileHashes previously_shipped(const fs::path& out, const FileHashes& present) {
    const auto read_list = [](const auto& pack) {
        return pack->read(Pack::Section::about, std::string(shipped_entry));
    };
    const Result<std::string> list = Pack::open(out / pack_file).and_then(read_list);
    return list ? file_hashes_from(*list) : shipped_by_0_1_0(out, present);
}

/// Files that are moved into a folder all together, or, after an error or an interrupt, not at all.
class StagedFiles {
public:
    explicit StagedFiles(fs::path folder) : folder_(std::move(folder)) {}
    StagedFiles(const StagedFiles&) = delete;
    StagedFiles& operator=(const StagedFiles&) = delete;
    ~StagedFiles() {
        const termination::UninterruptibleScope uninterruptible;
        files_.clear();
    }

    /// Returns the temporary path to write to.
    Result<fs::path> add(std::string_view name) {
        const termination::UninterruptibleScope uninterruptible;
        Result<os::PendingFile> pending = os::PendingFile::create(folder_ / name);
        if (!pending) {
            return in_file(std::move(pending.error()), (folder_ / name).string());
        }
        return files_.emplace_back(name, std::move(*pending)).second.path();
    }

    Status add_copy(std::string_view name, const fs::path& source) {
        const Result<fs::path> path = add(name);
        CAIRN_TRY(path);
        std::error_code copy_error;
        if (const termination::UninterruptibleScope uninterruptible;
            !fs::copy_file(source, *path, fs::copy_options::overwrite_existing, copy_error)) {
            return fail("{} cannot be copied into '{}': {}", source.string(), folder_.string(), copy_error.message());
        }
        return {};
    }

    Status add_program(std::string_view name, std::string_view contents) {
        const Result<fs::path> path = add(name);
        CAIRN_TRY(path);
        const termination::UninterruptibleScope uninterruptible;
        std::ofstream file(*path, std::ios::binary);
        file << contents << std::flush;
        std::error_code ignored;
        fs::permissions(*path, fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec,
                        fs::perm_options::add, ignored);
        return file ? Status()
                    : fail("{} cannot be written: {}", (folder_ / name).string(),
                           std::generic_category().message(errno));
    }

    /// Moves the files into the folder. Also removes the files in `obsolete`, and any folders that this leaves empty.
    Status commit(std::span<const std::string> obsolete) {
        const termination::UninterruptibleScope uninterruptible;
        for (auto& [name, pending] : files_) {
            if (Status placed = pending.commit(); !placed) {
                return in_file(std::move(placed.error()), (folder_ / name).string());
            }
        }
        std::error_code ignored;
        for (const std::string& name : obsolete) {
            fs::path path = folder_ / name;
            while (fs::remove(path, ignored) && !fs::is_symlink(path.parent_path(), ignored)) {
                path = path.parent_path();
            }
        }
        return {};
    }

private:
    fs::path folder_;
    std::list<std::pair<std::string, os::PendingFile>> files_;
    termination::AbortHandler abort_handler_{[this] { files_.clear(); }};
};

} // namespace

Status check_pack_folder(const fs::path& out, const Player& player) {
    std::error_code ignored;
    const auto is_partial_file = [](const fs::directory_entry& entry) {
        return entry.path().extension() == ".partial";
    };
    if (!fs::exists(out, ignored) || (fs::is_directory(out, ignored) &&
                                      std::ranges::all_of(fs::directory_iterator(out, ignored), is_partial_file))) {
        return {};
    }
    if (!fs::exists(out / pack_file, ignored)) {
        return fail("'{}' is neither an empty folder nor a packed game, so nothing was written", out.string());
    }
    for (const char* name : shipped_folders) {
        if (fs::exists(out / name, ignored) && !fs::is_directory(out / name, ignored)) {
            return fail("'{}' is not a folder, so nothing was written", (out / name).string());
        }
    }
    if (const char* other = player.name == "play" ? "play.exe" : "play";
        fs::exists(out / other, ignored) && !fs::exists(out / player.name, ignored)) {
        return fail("'{}' is packed for another system, so nothing was written: use a folder for each", out.string());
    }
    return check_outputs({{out / pack_file, pack_kind}, {out / player.name, program_kind}});
}

Status write_pack_folder(const fs::path& out, const Player& player, const WritePack& write_pack) {
    const FileHashes to_ship = shipped_file_hashes(player.kit);
    const FileHashes present = shipped_file_hashes(out);
    const FileHashes previous = previously_shipped(out, present);
    const auto matches_hash = [&](const FileHashes& hashes, const std::string& name) {
        return hashes.contains(name) && present.contains(name) && hashes.at(name) == present.at(name);
    };

    StagedFiles staged(out);
    const auto add_pack = [&] {
        return staged.add(pack_file).and_then(
            [&](const fs::path& path) { return write_pack(to_bytes(to_ship), path); });
    };
    // The order guards against a kill between two files. A new folder gets its pack first, so that it is recognised as
    // a packed game; an existing one gets it last, so that its list of shipped files stays valid.
    const bool is_new = stamp_of(out / pack_file).size == 0;
    CAIRN_TRY(is_new ? add_pack() : Status());
    std::vector<std::string> user_files;
    for (const std::string& name : std::views::keys(to_ship)) {
        if (matches_hash(to_ship, name)) {
            continue;
        }
        if (std::error_code ignored;
            fs::exists(fs::symlink_status(out / name, ignored)) && !matches_hash(previous, name)) {
            user_files.push_back(name);
        } else {
            CAIRN_TRY(staged.add_copy(name, player.kit / name));
        }
    }
    CAIRN_TRY(player.contents.empty() ? staged.add_copy(player.name, player.program)
                                      : staged.add_program(player.name, player.contents));
    CAIRN_TRY(is_new ? Status() : add_pack());

    std::vector<std::string> obsolete;
    std::ranges::copy_if(std::views::keys(present), std::back_inserter(obsolete), [&](const std::string& name) {
        return !to_ship.contains(name) && matches_hash(previous, name);
    });
    CAIRN_TRY(staged.commit(obsolete));
    for (const std::string& name : user_files) {
        log::warning(fmt("{}: differs from the file that Cairn shipped, so it is not replaced. For Cairn's own, delete "
                         "it and pack again",
                         (out / name).string()));
    }
    return {};
}

} // namespace cairn
