#include "pack_folder.hpp"

#include <cairn/assets/packs/pack.hpp>
#include <cairn/core/bytes.hpp>
#include <cairn/core/draft.hpp>
#include <cairn/core/embedded.hpp>
#include <cairn/core/ending.hpp>
#include <cairn/core/files.hpp>
#include <cairn/core/hash.hpp>
#include <cairn/core/log.hpp>
#include <cairn/core/outputs.hpp>
#include <cairn/core/system.hpp>
#include <cairn/runner/digests.hpp>

#include <algorithm>
#include <list>
#include <sstream>

namespace cairn {

std::span<const EmbeddedFile> first_pack_files();

namespace {

namespace fs = std::filesystem;

constexpr std::array kit_folders{"lib", "licenses"};

constexpr OutputKind pack_kind{"a Cairn pack", [](std::string_view start) { return start.starts_with("CAIRNPAK"); }};
constexpr OutputKind program_kind{"a program", [](std::string_view start) { return start.starts_with("\177ELF"); }};

/// Of all that is in `lib` and `licenses`, by the path from `folder`.
Digests kit_digests(const fs::path& folder) {
    Digests digests;
    for (const char* name : kit_folders) {
        for (const std::string& file : list_files(folder / name)) {
            digests[fmt("{}/{}", name, file)] = hash_bytes(read_file(folder / name / file).value_or(""));
        }
    }
    return digests;
}

/// A pack of Cairn 0.1.0 has no list, but always shipped the same names, and wrote them between `play` and the pack
/// itself. So one with another time is the user's, unless many have: then the folder was copied.
Digests shipped_without_a_list(const fs::path& out, const Digests& present) {
    const auto first = stamp_of(out / "play").written;
    const auto last = stamp_of(out / pack_file).written;
    Digests named;
    Digests untouched;
    std::istringstream names{std::string(first_pack_files().front().contents)};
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

Digests shipped_earlier(const fs::path& out, const Digests& present) {
    const auto read_list = [](const auto& pack) {
        return pack->read(Pack::Section::about, std::string(shipped_entry));
    };
    const Result<std::string> list = Pack::open(out / pack_file).and_then(read_list);
    return list ? digests_from(*list) : shipped_without_a_list(out, present);
}

/// Files that go into a folder together, or, after an error or an interrupt, not at all.
class Drafts {
public:
    explicit Drafts(fs::path folder) : folder_(std::move(folder)) {}
    Drafts(const Drafts&) = delete;
    Drafts& operator=(const Drafts&) = delete;
    ~Drafts() {
        const ending::Whole whole;
        drafts_.clear();
    }

    /// Gives the path to write to.
    Result<fs::path> add(std::string_view name) {
        const ending::Whole whole;
        Result<Draft> draft = Draft::of(folder_ / name);
        if (!draft) {
            return in_file(std::move(draft.error()), (folder_ / name).string());
        }
        return drafts_.emplace_back(name, std::move(*draft)).second.path();
    }

    Status add_copy(std::string_view name, const fs::path& source) {
        const Result<fs::path> path = add(name);
        CAIRN_TRY(path);
        std::error_code problem;
        if (const ending::Whole whole; !fs::copy_file(source, *path, fs::copy_options::overwrite_existing, problem)) {
            return fail("{} cannot be copied into '{}': {}", source.string(), folder_.string(), problem.message());
        }
        return {};
    }

    /// Also removes the files in `unwanted`, and the folders that they leave empty.
    Status put_in_place(std::span<const std::string> unwanted) {
        const ending::Whole whole;
        for (auto& [name, draft] : drafts_) {
            if (Status placed = draft.put_in_place(); !placed) {
                return in_file(std::move(placed.error()), (folder_ / name).string());
            }
        }
        std::error_code ignored;
        for (const std::string& name : unwanted) {
            fs::path path = folder_ / name;
            while (fs::remove(path, ignored) && !fs::is_symlink(path.parent_path(), ignored)) {
                path = path.parent_path();
            }
        }
        return {};
    }

private:
    fs::path folder_;
    std::list<std::pair<std::string, Draft>> drafts_;
    ending::LastWords last_words_{[this] { drafts_.clear(); }};
};

Status check_kit(const fs::path& kit, const fs::path& player) {
    std::error_code ignored;
    for (const fs::path& path : {player, kit / "lib", kit / "licenses"}) {
        if (!fs::exists(path, ignored)) {
            return fail("{} is missing: in a checkout of Cairn, `./dev build` makes it", path.string());
        }
    }
    const Result<std::string> missing = read_file(kit / "licenses/MISSING.txt");
    return missing ? fail("the player cannot be shipped without its licences:\n{}", *missing) : Status();
}

} // namespace

Status check_pack_folder(const fs::path& out) {
    std::error_code ignored;
    const auto is_draft = [](const fs::directory_entry& entry) { return entry.path().extension() == ".partial"; };
    if (!fs::exists(out, ignored) ||
        (fs::is_directory(out, ignored) && std::ranges::all_of(fs::directory_iterator(out, ignored), is_draft))) {
        return {};
    }
    if (!fs::exists(out / pack_file, ignored)) {
        return fail("'{}' is neither an empty folder nor a packed game, so nothing was written", out.string());
    }
    for (const char* name : kit_folders) {
        if (fs::exists(out / name, ignored) && !fs::is_directory(out / name, ignored)) {
            return fail("'{}' is not a folder, so nothing was written", (out / name).string());
        }
    }
    return check_outputs({{out / pack_file, pack_kind}, {out / "play", program_kind}});
}

Status write_pack_folder(const fs::path& out, const WritePack& write_pack) {
    const fs::path kit = engine_folder() / "share/cairn/player";
    const fs::path player = program_path() += "-player";
    CAIRN_TRY(check_kit(kit, player));
    const Digests wanted = kit_digests(kit);
    const Digests present = kit_digests(out);
    const Digests earlier = shipped_earlier(out, present);
    const auto is_as_in = [&](const Digests& digests, const std::string& name) {
        return digests.contains(name) && present.contains(name) && digests.at(name) == present.at(name);
    };

    Drafts drafts(out);
    const auto add_pack = [&] {
        return drafts.add(pack_file).and_then([&](const fs::path& path) { return write_pack(to_bytes(wanted), path); });
    };
    // In case of a kill between two files: a new folder is a packed game from the first, and an earlier one keeps its
    // list to the last.
    const bool is_new = stamp_of(out / pack_file).size == 0;
    CAIRN_TRY(is_new ? add_pack() : Status());
    std::vector<std::string> kept;
    for (const std::string& name : std::views::keys(wanted)) {
        if (is_as_in(wanted, name)) {
            continue;
        }
        if (std::error_code ignored; fs::exists(fs::symlink_status(out / name, ignored)) && !is_as_in(earlier, name)) {
            kept.push_back(name);
        } else {
            CAIRN_TRY(drafts.add_copy(name, kit / name));
        }
    }
    CAIRN_TRY(drafts.add_copy("play", player));
    CAIRN_TRY(is_new ? Status() : add_pack());

    std::vector<std::string> unwanted;
    std::ranges::copy_if(std::views::keys(present), std::back_inserter(unwanted),
                         [&](const std::string& name) { return !wanted.contains(name) && is_as_in(earlier, name); });
    CAIRN_TRY(drafts.put_in_place(unwanted));
    for (const std::string& name : kept) {
        log::warning(fmt("{}: is not as Cairn shipped it, so it is kept. For Cairn's own, delete it and pack again",
                         (out / name).string()));
    }
    return {};
}

} // namespace cairn
