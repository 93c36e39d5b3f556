#include "import_jobs.hpp"

#include "references.hpp"

#include <cairn/assets/packs/asset_bytes.hpp>
#include <cairn/assets/packs/pack.hpp>
#include <cairn/assets/types/heightmap.hpp>
#include <cairn/core/hash.hpp>
#include <cairn/core/jobs.hpp>
#include <cairn/core/log.hpp>
#include <cairn/schema/json.hpp>

#include <atomic>
#include <future>
#include <sstream>

namespace cairn {
namespace {

template <class T>
Result<T> labelled(Result<T> result, const std::string& label) {
    if (!result) {
        const Error& error = result.error();
        const std::string cause = summarize({.message = error.message, .field = error.field});
        return error.line > 0 ? fail("{}:{}: {}", label, error.line, cause) : fail("{}: {}", label, cause);
    }
    return result;
}

/// A file that is too large for this machine is an error like any other, on whichever thread it is imported.
auto within_memory(const auto& import) -> decltype(import()) {
    try {
        return import();
    } catch (const std::bad_alloc&) {
        return fail("there is not enough memory to import it");
    }
}

template <class T>
Result<T> unpack(const Pack& pack, Pack::Section section, const std::string& label,
                 Result<T> (*from_bytes)(std::string_view)) {
    return labelled(within_memory([&] { return pack.read(section, label).and_then(from_bytes); }), label);
}

/// `still_same` is asked before the result is stored, since the bytes are read after their hash was taken.
Result<Image> import_image_cached(const ImportContext& context, const std::string& hash, const std::string& label,
                                  const auto& read, const auto& still_same) {
    const std::string key = "image " + hash;
    if (const std::optional<std::string> stored = context.cache.get(key)) {
        if (Result<Image> image = image_from_bytes(*stored)) {
            return image;
        }
    }
    if (context.options.importers.image == nullptr) {
        return fail("this program cannot import images");
    }
    Result<Image> image = read().and_then(context.options.importers.image);
    if (image && !image->warning.empty()) {
        // Left out of the cache, so that each run logs the warning.
        log::warning(fmt("{}: {}", label, image->warning));
        return image;
    }
    // Reading a compressed image is as quick as reading a copy of it.
    if (image && !is_compressed(image->format) && still_same()) {
        context.cache.put(key, to_bytes(*image));
    }
    return image;
}

bool is_unchanged(const Provenance& provenance) {
    return std::ranges::all_of(provenance.files, [](const auto& file) { return stamp_of(file.first) == file.second; });
}

/// A model or its companion. These text formats may have been saved with a byte-order mark, or as UTF-16.
Result<std::string> read_model_file(const std::filesystem::path& path) {
    constexpr std::array texts{".gltf", ".obj", ".mtl"};
    return std::ranges::contains(texts, lower_case(path.extension().string())) ? read_text(path) : read_file(path);
}

/// Imports one model file, or finds it in the cache.
///
/// Which other files a model needs is known only once it has been read. So the cache holds that list under the file's
/// own hash, and the model under the hashes of them all.
class ModelImport {
public:
    ModelImport(const ImportContext& context, const AssetFile& file, Provenance& provenance)
        : context_(context), file_(file), provenance_(provenance),
          extension_(type_of_file(file.entry->file)->extension) {}

    Result<ModelData> run() {
        provenance_.note(file_.location());
        Result<std::string> hash = context_.cache.hash_of(file_.location());
        CAIRN_TRY(hash);
        const std::string list_key = fmt("model {} {} {}", *hash, extension_, to_json_line(file_.entry->import));
        if (const std::optional<std::string> list = context_.cache.get(list_key)) {
            if (const std::optional<std::string> stored = context_.cache.get(list_key + hashes_of(*list))) {
                if (Result<ModelData> model = model_from_bytes(*stored)) {
                    return model;
                }
            }
        }
        std::string list;
        Result<ModelData> model = import(list);
        if (const std::string key = list_key + hashes_of(list); model && is_unchanged(provenance_)) {
            context_.cache.put(key, to_bytes(*model));
            context_.cache.put(list_key, list);
        }
        return model;
    }

private:
    Result<std::filesystem::path> locate(const std::string& reference) {
        const bool loose = extension_ != ".gltf" && extension_ != ".glb";
        Result<FoundFile> found = find_reference(file_.package->files, file_.entry->file, reference, loose);
        provenance_.incomplete |= !found;
        CAIRN_TRY(found);
        provenance_.note(file_.package->root / found->path);
        return file_.package->root / found->path;
    }

    /// `references` each end in a zero.
    std::string hashes_of(const std::string& references) {
        std::string hashes = " with";
        std::istringstream list(references);
        for (std::string reference; std::getline(list, reference, '\0');) {
            const auto hash_file = [&](const std::filesystem::path& path) { return context_.cache.hash_of(path); };
            hashes += " " + locate(reference).and_then(hash_file).value_or("nothing");
        }
        return hashes;
    }

    Result<ModelData> import(std::string& references) {
        if (context_.options.importers.model == nullptr) {
            return fail("this program cannot import models");
        }
        Result<std::string> bytes = read_model_file(file_.location());
        CAIRN_TRY(bytes);
        const ReadReference read = [&](const std::string& reference) {
            references += reference + '\0';
            return locate(reference).and_then(
                [&](const auto& path) { return labelled(read_model_file(path), reference); });
        };
        return context_.options.importers.model({extension_, *bytes, read}, model_settings(file_));
    }

    const ImportContext& context_;
    const AssetFile& file_;
    Provenance& provenance_;
    std::string extension_;
};

} // namespace

Result<SourceFile> read_source(const AssetType& type, const AssetFile& file, Provenance& provenance) {
    provenance.note(file.location());
    const Package& package = *file.package;
    Result<std::string> contents =
        type.is_text ? package.read_text(file.entry->file) : package.read_bytes(file.entry->file);
    if (!contents) {
        return in_file(std::move(contents.error()), file.label());
    }
    return SourceFile{file.label(), std::move(*contents)};
}

ModelSettings model_settings(const AssetFile& file) {
    // The manifest has checked them.
    return file.entry->import.is_nil() ? ModelSettings() : *decode<ModelSettings>(file.entry->import);
}

Result<Image> import_image_file(const ImportContext& context, const std::filesystem::path& path,
                                const std::string& label, Provenance& provenance) {
    if (context.options.pack) {
        return unpack(*context.options.pack, Pack::Section::image, label, image_from_bytes);
    }
    provenance.note(path);
    const auto import = [&](const std::string& hash) {
        return import_image_cached(
            context, hash, label, [&] { return read_file(path); }, [&] { return is_unchanged(provenance); });
    };
    return labelled(within_memory([&] { return context.cache.hash_of(path).and_then(import); }), label);
}

Orientation orientation_of_file(const ImportContext& context, const std::filesystem::path& path,
                                const std::string& label) {
    const auto from_digit = [](const std::string& digit) { return Orientation{digit.empty() ? 1 : digit[0] - '0'}; };
    if (const auto& pack = context.options.pack) {
        return from_digit(pack->read(Pack::Section::about, orientation_entry(label)).value_or(""));
    }
    const FileStamp stamp = stamp_of(path);
    const Result<std::string> hash = context.cache.hash_of(path);
    if (!hash || context.options.importers.orientation == nullptr) {
        return {};
    }
    const std::string key = "orientation " + *hash;
    if (const std::optional<std::string> stored = context.cache.get(key)) {
        return from_digit(*stored);
    }
    const Result<Orientation> read =
        within_memory([&] { return read_file(path).transform(context.options.importers.orientation); });
    if (read && stamp_of(path) == stamp) {
        context.cache.put(key, std::to_string(read->is_upright() ? 1 : read->code));
    }
    return read.value_or(Orientation());
}

std::string orientation_entry(const std::string& label) {
    return "orientation of " + label;
}

std::string embedded_image_label(const AssetFile& file, const std::string& name) {
    return fmt("{}: the image '{}'", file.label(), name);
}

Result<Image> import_image_bytes(const ImportContext& context, std::string_view bytes, const std::string& label) {
    if (context.options.pack) {
        return unpack(*context.options.pack, Pack::Section::image, label, image_from_bytes);
    }
    const auto read = [&] { return Result<std::string_view>(bytes); };
    const auto import = [&] {
        return import_image_cached(context, fmt("{:016x}", hash_bytes(bytes)), label, read, [] { return true; });
    };
    return labelled(within_memory(import), label);
}

Result<ModelData> import_model_file(const ImportContext& context, const AssetFile& file, Provenance& provenance) {
    if (context.options.pack) {
        return unpack(*context.options.pack, Pack::Section::model, file.label(), checked_model_from_bytes);
    }
    return labelled(within_memory([&] { return ModelImport(context, file, provenance).run(); }), file.label());
}

Result<Heightmap> import_heightmap_file(const ImportContext& context, const AssetFile& file, Provenance& provenance) {
    if (context.options.pack) {
        return unpack(*context.options.pack, Pack::Section::heightmap, file.label(), heightmap_from_bytes);
    }
    const Importers& importers = context.options.importers;
    provenance.note(file.location());
    const auto import = [&](const HeightmapSettings& settings) {
        return importers.heightmap != nullptr
                   ? within_memory([&] { return importers.heightmap(file.location(), settings); })
                   : fail("this program cannot import heightmaps");
    };
    const Value& written = file.entry->import;
    return labelled(decode<HeightmapSettings>(written.is_nil() ? Map() : written).and_then(import), file.label());
}

void run_imports(const LibraryOptions& options, std::span<const std::string> labels,
                 const std::function<void(std::size_t)>& job) {
    std::vector<std::atomic<bool>> finished(labels.size());
    const auto work = [&] {
        JobPool alone(1);
        (options.jobs != nullptr ? *options.jobs : alone).for_each(labels.size(), [&](std::size_t index) {
            job(index);
            finished[index] = true;
        });
    };
    if (!options.on_progress || labels.empty()) {
        work();
        return;
    }
    // Another thread takes this one's share of the work, to leave it free to draw.
    std::future<void> working = std::async(std::launch::async, work);
    while (working.wait_for(std::chrono::milliseconds(250)) == std::future_status::timeout) {
        const auto waiting = std::find(finished.begin(), finished.end(), false);
        if (waiting != finished.end()) {
            const auto done = static_cast<std::size_t>(std::count(finished.begin(), finished.end(), true));
            options.on_progress({labels[waiting - finished.begin()], std::min(done, labels.size() - 1), labels.size()});
        }
    }
    working.get();
}

} // namespace cairn
