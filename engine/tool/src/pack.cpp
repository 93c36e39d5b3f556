// `cairn pack`.
#include "commands.hpp"

#include <cairn/app/game.hpp>
#include <cairn/assets/packing.hpp>
#include <cairn/core/ending.hpp>
#include <cairn/core/files.hpp>
#include <cairn/core/log.hpp>
#include <cairn/core/system.hpp>

#include <algorithm>
#include <random>

namespace cairn {
namespace {

namespace fs = std::filesystem;

/// All that a packed game's folder holds.
constexpr std::array<std::string_view, 4> packed_names{"play", pack_file, "lib", "licenses"};

/// A hidden folder that is removed with all that is left in it, even if the process is interrupted.
class Draft {
public:
    explicit Draft(const fs::path& beside)
        : path(beside.parent_path() / fmt(".{:08x}.partial", std::random_device()())) {}
    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;
    ~Draft() { discard(); }

    const fs::path path;

private:
    void discard() const {
        // Under another name, nothing more can be added to it meanwhile.
        const fs::path doomed = fs::path(path) += ".old";
        std::error_code problem;
        fs::rename(path, doomed, problem);
        fs::remove_all(problem ? path : doomed, problem);
    }

    ending::LastWords last_words_{[this] { discard(); }};
};

Status check_place(const fs::path& out) {
    std::error_code ignored;
    if (!fs::exists(out, ignored) || (fs::is_directory(out, ignored) && fs::is_empty(out, ignored))) {
        return {};
    }
    if (!fs::exists(out / pack_file, ignored)) {
        return fail("'{}' is neither an empty folder nor a packed game, so nothing was written", out.string());
    }
    return {};
}

Status write_pack(const RunOptions& game, const fs::path& path) {
    const Result<Settings> settings = load_settings(game.folder);
    CAIRN_TRY(settings);
    JobPool jobs;
    LibraryOptions options = library_options(game, jobs);
    options.packages = settings->packages;
    options.pinning = Pinning::leave;
    AssetLibrary assets;
    CAIRN_TRY(assets.open(std::move(options)));

    PackWriter writer(path);
    writer.add({Pack::Section::about, "title", settings->title});
    writer.add({Pack::Section::about, "digests", to_bytes(content_digests(assets))});
    CAIRN_TRY(pack_assets(assets, writer));
    for (const std::string& id : assets.ids(AssetKind::shader)) {
        const Result<Asset<Shader>> shader = assets.shader(id);
        CAIRN_TRY(shader);
        const Result<MeshCode> code = compile_shader(**shader);
        CAIRN_TRY(code);
        writer.add({Pack::Section::shader, shader_key(**shader), to_bytes(*code)});
    }
    const Status written = writer.finish();
    return written ? written : fail("{} {}", pack_file, written.error().message);
}

Status copy_player(const fs::path& folder) {
    const fs::path kit = engine_folder() / "share/cairn/player";
    const std::array<std::pair<fs::path, const char*>, 3> copies{
        {{program_path() += "-player", "play"}, {kit / "lib", "lib"}, {kit / "licenses", "licenses"}}};
    for (const auto& [from, name] : copies) {
        std::error_code problem;
        if (!fs::exists(from, problem)) {
            return fail("{} is missing: in a checkout of Cairn, `./dev build` makes it", from.string());
        }
        if (fs::copy(from, folder / name, fs::copy_options::recursive, problem); problem) {
            return fail("{} cannot be copied into '{}': {}", from.string(), folder.parent_path().string(),
                        problem.message());
        }
    }
    return {};
}

/// What someone has added to an earlier pack, such as a README, stays.
Status put_in_place(const fs::path& draft, const fs::path& out) {
    const ending::Whole whole;
    std::error_code problem;
    if (!fs::exists(out, problem)) {
        fs::rename(draft, out, problem);
    } else {
        for (const std::string_view name : packed_names) {
            if (fs::is_directory(out / name)) {
                fs::rename(out / name, draft / fmt("old {}", name), problem);
            }
            if (fs::rename(draft / name, out / name, problem); problem) {
                break;
            }
        }
    }
    return problem ? fail("'{}' cannot be written: {}", out.string(), problem.message()) : Status();
}

} // namespace

Status pack_game(const RunOptions& game, const fs::path& out) {
    std::error_code problem;
    fs::path place = fs::weakly_canonical(fs::absolute(out, problem), problem);
    place = place.has_filename() ? place : place.parent_path();
    CAIRN_TRY(check_place(place));
    if (!check_folder(game, Pinning::update)) {
        return fail("nothing was packed");
    }
    const Draft draft(place);
    if (const ending::Whole whole; !fs::create_directories(draft.path, problem)) {
        return fail("'{}' cannot be written: {}", out.string(), problem.message());
    }
    CAIRN_TRY(copy_player(draft.path));
    CAIRN_TRY(write_pack(game, draft.path / pack_file));
    const auto content = static_cast<double>(stamp_of(draft.path / pack_file).size);
    CAIRN_TRY(put_in_place(draft.path, place));
    log::info(fmt("packed {:.0f} kB of content. Play it with: \"{}\"", content / 1e3, (out / "play").string()));
    return {};
}

} // namespace cairn
