#include "pack.hpp"

#include "check/check.hpp"
#include "pack_folder.hpp"

#include <cairn/assets/packs/packing.hpp>
#include <cairn/core/files.hpp>
#include <cairn/core/log.hpp>
#include <cairn/runner/game.hpp>

namespace cairn {
namespace {

namespace fs = std::filesystem;

Status write_pack(const RunOptions& game, const std::string& shipped, const fs::path& path) {
    const Result<Settings> settings = load_settings(game.folder);
    CAIRN_TRY(settings);
    JobPool jobs;
    LibraryOptions options = library_options(game, jobs);
    options.packages = settings->packages;
    options.manifest_update = ManifestUpdate::none;
    AssetLibrary assets;
    CAIRN_TRY(assets.open(std::move(options)));

    PackWriter writer(path);
    writer.add({Pack::Section::about, "title", settings->title});
    writer.add({Pack::Section::about, "digests", to_bytes(content_hashes(assets))});
    writer.add({Pack::Section::about, std::string(shipped_entry), shipped});
    CAIRN_TRY(pack_assets(assets, writer));
    for (const std::string& id : assets.ids(Shader::asset_type())) {
        const Result<Asset<Shader>> shader = assets.load<Shader>(id);
        CAIRN_TRY(shader);
        const Result<MeshCode> code = compile_shader(**shader);
        CAIRN_TRY(code);
        writer.add({Pack::Section::shader, shader_key(**shader), to_bytes(*code)});
    }
    const Status written = writer.finish();
    return written ? written : fail("{} {}", pack_file, written.error().message);
}

} // namespace

Status pack_game(const RunOptions& game, const fs::path& out) {
    std::error_code error;
    fs::path folder = fs::weakly_canonical(fs::absolute(out, error), error);
    folder = folder.has_filename() ? folder : folder.parent_path();
    CAIRN_TRY(check_pack_folder(folder));
    if (!check_game(game, ManifestUpdate::update)) {
        return fail("nothing was packed");
    }
    const auto write = [&](const std::string& shipped, const fs::path& path) {
        return write_pack(game, shipped, path);
    };
    CAIRN_TRY(write_pack_folder(folder, write));
    const auto content_bytes = static_cast<double>(stamp_of(folder / pack_file).size);
    log::info(fmt("packed {:.0f} kB of content. Play it with: \"{}\"", content_bytes / 1e3, (out / "play").string()));
    return {};
}

} // namespace cairn
