#include <cairn/assets/packs/packing.hpp>

#include "library/loader.hpp"

#include <cairn/core/files.hpp>

namespace cairn {
namespace {

using PackEntries = std::vector<PackEntry>;

Result<PackEntries> pack_game_file(const Package& game, const std::string& file) {
    Result<std::string> text = game.read_text(file);
    if (!text) {
        return in_file(std::move(text.error()), file);
    }
    return PackEntries{{Pack::Section::file, file, std::move(*text)}};
}

Result<PackEntries> pack_asset(const ImportContext& context, const AssetType& type, const AssetFile& file) {
    // The pack lists it in JSON, in which a backslash parts folders.
    if (const std::string& path = file.entry->file; path.contains('\\') || valid_utf8_length(path) < path.size()) {
        return in_file(fail("cannot be packed, as its path {}: rename it",
                            path.contains('\\') ? "has a backslash" : "is not UTF-8")
                           .error(),
                       file.label());
    }
    if (type.pack != nullptr) {
        return type.pack(context, file);
    }
    Provenance unused;
    return read_source(type, file, unused).transform([](SourceFile&& source) {
        return PackEntries{{Pack::Section::file, std::move(source.name), std::move(source.contents)}};
    });
}

struct Task {
    std::string label;
    std::function<Result<PackEntries>()> run;
    Result<PackEntries> result;
};

std::vector<Task> list_tasks(const ImportContext& context, const Catalog& catalog,
                             const std::set<std::string>& scripts) {
    std::vector<Task> tasks;
    const Package& game = catalog.game();
    for (const std::string& file : game.files) {
        if (file == "cairn.json" || scripts.contains(file)) {
            tasks.push_back({file, [&] { return pack_game_file(game, file); }});
        }
    }
    for (const auto& package : catalog.packages()) {
        for (const AssetType* type : asset_types()) {
            for (const ManifestEntry& entry : std::views::values(package->manifest.of(*type))) {
                if (const AssetFile file{"", package, &entry}; !entry.is_missing) {
                    tasks.push_back(
                        {file.label(), [&context, file, type] { return pack_asset(context, *type, file); }});
                }
            }
        }
    }
    return tasks;
}

} // namespace

std::set<std::string> shipped_scripts(const AssetLibrary& assets) {
    std::set<std::string> shipped;
    std::string sources;
    const auto is_named = [&](std::string name) {
        const bool has_slashes = sources.contains(name + '"') || sources.contains(name + '\'');
        std::ranges::replace(name, '/', '.');
        return has_slashes || sources.contains(name + '"') || sources.contains(name + '\'');
    };
    for (bool has_grown = true; std::exchange(has_grown, false);) {
        for (const std::string& file : assets.files()) {
            if (file.ends_with(".lua") && !shipped.contains(file) &&
                (!file.starts_with("tests/") || is_named(file.substr(0, file.rfind('.'))))) {
                shipped.insert(file);
                sources += assets.read_text(file).value_or("");
                has_grown = true;
            }
        }
    }
    return shipped;
}

std::map<std::string, std::filesystem::path> source_files(const AssetLibrary& assets) {
    std::map<std::string, std::filesystem::path> files;
    for (const auto& package : assets.loader().catalog.packages()) {
        for (const std::string& file : package->files) {
            files[package->prefix + file] = package->root / file;
        }
    }
    return files;
}

std::set<std::string> listed_files(const AssetLibrary& assets, const AssetType& type) {
    std::set<std::string> files;
    for (const auto& package : assets.loader().catalog.packages()) {
        for (const ManifestEntry& entry : std::views::values(package->manifest.of(type))) {
            files.insert(package->prefix + entry.file);
        }
    }
    return files;
}

Status pack_assets(AssetLibrary& assets, PackWriter& writer) {
    // Enough for the cores, and never the whole game in memory.
    constexpr std::size_t at_once = 8;
    AssetLoader& loader = assets.loader();
    const ImportContext context = loader.import_context();
    std::vector<Task> tasks = list_tasks(context, loader.catalog, shipped_scripts(assets));
    std::set<std::string> packed;
    for (const std::span<Task> some : std::views::chunk(std::span(tasks), at_once)) {
        const std::vector labels(std::from_range, std::views::transform(some, &Task::label));
        run_imports(loader.options, labels, [&](std::size_t index) { some[index].result = some[index].run(); });
        for (Task& task : some) {
            CAIRN_TRY(task.result);
            for (const PackEntry& entry : std::exchange(*task.result, {})) {
                writer.add(entry);
                packed.insert(entry.name);
            }
        }
    }
    writer.add({Pack::Section::about, "catalog",
                loader.catalog.to_bytes([&](const std::string& file) { return packed.contains(file); })});
    return {};
}

} // namespace cairn
