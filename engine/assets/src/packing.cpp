#include <cairn/assets/packing.hpp>

#include "loader.hpp"
#include "references.hpp"

#include <cairn/assets/stored.hpp>

namespace cairn {
namespace {

using Section = Pack::Section;
using Parcels = std::vector<Parcel>;

Parcel parcel_of(const std::string& label, const Image& image) {
    const std::size_t stride = is_compressed(image.format) ? 0 : byte_size(image.format, 1, 1);
    return {Section::image, label, to_bytes(image), stride};
}

Result<Parcels> parcel_of(const Package& package, const std::string& file, const Result<std::string>& contents) {
    if (!contents) {
        return in_file(contents.error(), package.prefix + file);
    }
    return Parcels{{Section::file, package.prefix + file, *contents}};
}

/// Turns one file of a package into what a pack holds of it.
class Importer {
public:
    Importer(const ImportContext& context, const AssetFile& file) : context_(context), file_(file) {}

    Result<Parcels> run(AssetKind kind) {
        const Package& package = *file_.package;
        const std::string& path = file_.pin->file;
        switch (kind) {
        case AssetKind::image:
            return image();
        case AssetKind::model:
            return model();
        case AssetKind::heightmap:
            return heightmap();
        case AssetKind::sound:
        case AssetKind::font:
            return parcel_of(package, path, package.read_bytes(path));
        case AssetKind::shader:
            return shader();
        default:
            return parcel_of(package, path, package.read_text(path));
        }
    }

private:
    Result<Parcels> heightmap() {
        return import_heightmap_file(context_, file_, unused_).transform([&](const Heightmap& map) {
            return Parcels{{Section::heightmap, file_.label(), to_bytes(map), sizeof map.samples[0]}};
        });
    }

    /// A script may ask for any PNG as a heightmap, so one that can be read as that is kept both ways.
    Result<Parcels> image() {
        Result<Parcels> heights = type_of_file(file_.pin->file)->extension == ".png" ? heightmap() : Parcels();
        const Result<Image> image = import_image_file(context_, file_.location(), file_.label(), unused_);
        if (!file_.pin->import.is_nil() && (!heights || !image)) {
            return heights;
        }
        CAIRN_TRY(image);
        Parcels parcels = std::move(heights).value_or(Parcels());
        parcels.push_back(parcel_of(file_.label(), *image));
        if (const Orientation turn = orientation_of_file(context_, file_.location(), file_.label());
            !turn.is_upright()) {
            parcels.emplace_back(Section::about, orientation_entry(file_.label()), std::to_string(turn.code));
        }
        return parcels;
    }

    /// A picture that cannot be imported is left out: `cairn check` has made sure that no material needs it.
    Result<Parcels> model() {
        Result<ModelData> model = import_model_file(context_, file_, unused_);
        CAIRN_TRY(model);
        const Package& package = *file_.package;
        Parcels parcels;
        const auto add = [&](const std::string& label, const Result<Image>& image) {
            if (image) {
                parcels.push_back(parcel_of(label, *image));
            }
        };
        for (ModelData::Picture& picture : model->pictures) {
            if (picture.reference.empty()) {
                const std::string label = picture_label(file_, picture.name);
                add(label, import_image_bytes(context_, std::exchange(picture.bytes, ""), label));
                continue;
            }
            const auto found =
                find_reference(package.files, file_.pin->file, picture.reference, model->loose_references);
            if (found && !type_of_file(found->path)) {
                const std::string label = package.prefix + found->path;
                add(label, import_image_file(context_, package.root / found->path, label, unused_));
            }
        }
        parcels.emplace_back(Section::model, file_.label(), to_bytes(*model));
        return parcels;
    }

    /// With the files that it includes.
    Result<Parcels> shader() {
        const Package& package = *file_.package;
        Parcels parcels;
        const auto keep = [&](const std::string& path) {
            return package.read_text(path).transform([&](std::string&& text) {
                parcels.emplace_back(Section::file, package.prefix + path, text);
                return std::move(text);
            });
        };
        const auto include = [&](const std::string& reference) {
            return find_reference(package.files, file_.pin->file, reference, false)

                .and_then([&](const FoundFile& found) { return keep(found.path); });
        };
        CAIRN_TRY(keep(file_.pin->file).and_then([&](const std::string& text) {
            return parse_shader(file_.label(), text, include);
        }));
        return parcels;
    }

    const ImportContext& context_;
    const AssetFile& file_;
    Provenance unused_;
};

struct Task {
    std::string label;
    std::function<Result<Parcels>()> run;
    Result<Parcels> result;
};

std::vector<Task> list_tasks(const ImportContext& context, const Catalog& catalog) {
    std::vector<Task> tasks;
    const Package& game = catalog.game();
    for (const std::string& file : game.files) {
        if (file == "cairn.json" || (file.ends_with(".lua") && !file.starts_with("tests/"))) {
            tasks.push_back({file, [&] { return parcel_of(game, file, game.read_text(file)); }});
        }
    }
    for (const auto& package : catalog.packages()) {
        for (const AssetKind kind : asset_kinds) {
            for (const Pin& pin : std::views::values(package->manifest.of(kind))) {
                if (const AssetFile file{"", package, &pin}; !pin.gone) {
                    tasks.push_back(
                        {file.label(), [&context, file, kind] { return Importer(context, file).run(kind); }});
                }
            }
        }
    }
    return tasks;
}

} // namespace

std::map<std::string, std::filesystem::path> source_files(const AssetLibrary& assets) {
    std::map<std::string, std::filesystem::path> files;
    for (const auto& package : assets.loader().catalog.packages()) {
        for (const std::string& file : package->files) {
            files[package->prefix + file] = package->root / file;
        }
    }
    return files;
}

Status pack_assets(AssetLibrary& assets, PackWriter& writer) {
    // Enough for the cores, and never the whole game in memory.
    constexpr std::size_t at_once = 8;
    AssetLibrary::Loader& loader = assets.loader();
    const ImportContext context{loader.options, *loader.cache};
    std::vector<Task> tasks = list_tasks(context, loader.catalog);
    std::set<std::string> packed;
    for (const std::span<Task> some : std::views::chunk(std::span(tasks), at_once)) {
        const std::vector labels(std::from_range, std::views::transform(some, &Task::label));
        run_imports(loader.options, labels, [&](std::size_t index) { some[index].result = some[index].run(); });
        for (Task& task : some) {
            CAIRN_TRY(task.result);
            for (const Parcel& parcel : std::exchange(*task.result, {})) {
                writer.add(parcel);
                packed.insert(parcel.name);
            }
        }
    }
    writer.add({Section::about, "catalog",
                loader.catalog.to_bytes([&](const std::string& file) { return packed.contains(file); })});
    return {};
}

} // namespace cairn
