#include "view.hpp"

#include "asset_file.hpp"

#include <cairn/assets/lookup.hpp>
#include <cairn/assets/types/heightmap.hpp>
#include <cairn/core/embedded.hpp>
#include <cairn/core/log.hpp>
#include <cairn/runner/game.hpp>

#include <algorithm>
#include <ranges>

namespace cairn {

std::span<const EmbeddedFile> viewer_scripts();

namespace fs = std::filesystem;

int view_file(const fs::path& file, const std::string& import, const std::string& clip, RunOptions options) {
    JobPool jobs(1);
    AssetLibrary assets;
    const Result<OpenedFile> asset_file = open_asset_file(file, import, assets, library_options(options, jobs));
    if (!asset_file) {
        log::error(describe(asset_file.error()));
        return 1;
    }
    if (std::error_code ignored; fs::equivalent(file, options.screenshot, ignored)) {
        log::error(fmt("{}: is the file to show, so it is not replaced by a screenshot", file.string()));
        return 1;
    }
    options.folder = asset_file->options.root;
    options.single_file = asset_file->options.single_file;
    options.single_file_import = asset_file->options.single_file_import;
    options.title = file.filename().string();
    options.start = [&](World& world) -> Status {
        // The asset is loaded before the scripts run, so that an error names the file and not a line of the viewer.
        const Result<Asset<void>> asset = world.assets.load(*asset_file->type, asset_file->id);
        CAIRN_TRY(asset);
        const Asset<ModelData> model =
            asset_file->type == &LoadedModel::asset_type() ? *world.assets.model_data(asset_file->id) : nullptr;
        if (!clip.empty() && (!model || !std::ranges::contains(model->clips, clip, &ModelData::Clip::name))) {
            const bool has_clips = model && !model->clips.empty();
            return fail("{} has no clip '{}'; its clips are: {}", options.title, clip,
                        has_clips ? join(std::views::transform(model->clips, &ModelData::Clip::name)) : "none");
        }
        const auto run = [&](const std::string& name, List arguments) {
            return run_source(world, name, contents_of(viewer_scripts(), name), std::move(arguments));
        };
        CAIRN_TRY(run(asset_file->type == &Heightmap::asset_type() ? "landscape.lua" : "view.lua",
                      {std::string(asset_file->type->name), asset_file->id}));
        return model && !model->clips.empty() ? run("clips.lua", {clip}) : Status();
    };
    // A headless viewer has no window to close, so it stops after one tick.
    if (options.headless && !options.ticks) {
        options.ticks = 1;
    }
    return run_game(options);
}

} // namespace cairn
