#include "catalog.hpp"

#include "reconcile.hpp"
#include "references.hpp"

#include <cairn/assets/packs/pack.hpp>
#include <cairn/assets/translations.hpp>
#include <cairn/assets/types/data.hpp>
#include <cairn/core/bytes.hpp>
#include <cairn/schema/json.hpp>
#include <cairn/schema/json_tree.hpp>

#include <algorithm>

namespace cairn {
namespace {

namespace fs = std::filesystem;

Status read_manifest(Package& package) {
    std::error_code ignored;
    const std::string label = package.prefix + std::string(manifest_file);
    if (!fs::exists(package.root / manifest_file, ignored)) {
        return {};
    }
    Result<Manifest> manifest = read_text(package.root / manifest_file).and_then([&](const std::string& text) {
        return parse_manifest(text, label);
    });
    if (!manifest) {
        return in_file(std::move(manifest.error()), label);
    }
    package.manifest = std::move(*manifest);
    return {};
}

Status check_name(const Package& package, std::span<const Package> before) {
    const auto is_plain = [](unsigned char letter) {
        return std::isalnum(letter) != 0 || letter == '_' || letter == '-';
    };
    const bool taken = std::ranges::contains(std::array{"core", "game", "made"}, package.name) ||
                       std::ranges::contains(before, package.name, &Package::name);
    if (taken || package.name.empty() || !std::ranges::all_of(package.name, is_plain)) {
        return fail("the package in {} cannot be named '{}', {}: give it a \"package\" name in its {}", package.prefix,
                    package.name, taken ? "which is taken" : "which is not just letters, digits, _ and -",
                    manifest_file);
    }
    return {};
}

/// In the order in which they override each other, with their manifests as they are stored.
Result<std::vector<Package>> open_packages(const LibraryOptions& options) {
    std::error_code ignored;
    const fs::path game_root = fs::weakly_canonical(options.root, ignored);
    const auto root_of = [&](const std::string& folder) { return fs::weakly_canonical(game_root / folder, ignored); };
    std::vector<std::string> folders = options.packages;
    for (std::string& folder : folders) {
        std::ranges::replace(folder, '\\', '/');
    }
    if (!std::ranges::contains(folders, game_root, root_of)) {
        folders.insert(folders.begin(), ".");
    }
    std::vector<Package> packages;
    for (const std::string& folder : folders) {
        Package package{.name = "game", .root = root_of(folder)};
        const bool is_game = package.root == game_root;
        if (!is_game && !fs::is_directory(package.root, ignored)) {
            return fail("packages: there is no folder '{}'", folder);
        }
        if (std::ranges::contains(packages, package.root, &Package::root)) {
            return fail("packages: '{}' is listed twice", folder);
        }
        package.prefix = is_game ? "" : (fs::path(folder) / "").generic_string();
        CAIRN_TRY(options.single_file.empty() ? read_manifest(package) : Status());
        if (!is_game) {
            const std::string& given = package.manifest.package;
            package.name = given.empty() ? package.root.filename().string() : given;
            CAIRN_TRY(check_name(package, packages));
        }
        packages.push_back(std::move(package));
    }
    return packages;
}

/// Leaves out what belongs to a package inside this one, whether that is in use or only has its assets.json. Also
/// leaves out packed games and CMake build folders.
Result<std::vector<std::string>> list_package(const Package& package, std::span<const Package> all) {
    auto [files, loops] = list_folder(package.root);
    std::vector<std::string> inner;
    for (const Package& other : all) {
        inner.push_back(other.root.lexically_relative(package.root).generic_string() + "/");
    }
    for (const std::string& file : files) {
        constexpr std::array<std::string_view, 3> marks{manifest_file, pack_file, "CMakeCache.txt"};
        if (const std::string name = file_name_of(file); name != file && std::ranges::contains(marks, name)) {
            inner.push_back(file.substr(0, file.size() - name.size()));
        }
    }
    for (const std::string& folder : inner) {
        const auto is_inner = [&](const std::string& file) { return file.starts_with(folder); };
        std::erase_if(files, is_inner);
        std::erase_if(loops, is_inner);
    }
    if (!loops.empty()) {
        return fail("{}{} is a link that loops, back to itself or to a folder that holds it: remove it", package.prefix,
                    loops.front());
    }
    return std::move(files);
}

/// A game's folder has notes, licences and other programs' files too, which must not be shipped. So a file is data only
/// if it holds translations, is in a folder called `data` or is an override, or a script or a scene ends a string with
/// its name, or the manifest has it.
void keep_wanted_data(Package& package, ImportCache& cache, std::vector<std::string>& files) {
    std::erase_if(files, [](const std::string& file) { return file == "cairn.json" || file == manifest_file; });
    std::string sources;
    for (const std::string& file : files.empty() ? std::span<std::string>() : package.files) {
        sources += file.ends_with(".lua") || file.ends_with(".scene.json") ? package.read_text(file).value_or("") : "";
    }
    const auto entries = std::views::values(package.manifest.of(DataFile::asset_type()));
    const bool has_lost_one = !std::ranges::all_of(
        entries, [&](const ManifestEntry& entry) { return std::ranges::contains(files, entry.file); });
    std::erase_if(files, [&](const std::string& file) {
        const std::string path = without_extension(file);
        const auto is_named = [&](const std::string& name) {
            return sources.contains(fmt(":{}\"", name)) || sources.contains(fmt(":{}'", name));
        };
        const auto has_moved_here = [&] {
            return std::ranges::contains(entries, cache.hash_of(package.root / file).value_or("none"),
                                         &ManifestEntry::hash);
        };
        return !is_translation_file(file) && !lower_case("/" + file).contains("/data/") &&
               !file.starts_with("overrides/") && !is_named(path) && !is_named(path.substr(path.rfind('/') + 1)) &&
               !std::ranges::contains(entries, file, &ManifestEntry::file) && !(has_lost_one && has_moved_here());
    });
}

void reconcile_package(Package& package, ImportCache& cache, bool prune) {
    std::map<const AssetType*, std::vector<std::string>> by_type;
    for (const std::string& file : package.files) {
        // The reference pictures of `cairn test` are not the game's content.
        if (const std::optional<FileType> found = type_of_file(file);
            found && !file.starts_with("tests/screenshots/")) {
            by_type[found->type].push_back(file);
        }
    }
    keep_wanted_data(package, cache, by_type[&DataFile::asset_type()]);
    for (const AssetType* type : asset_types()) {
        ManifestEntries& entries = package.manifest.of(*type);
        reconcile(entries, by_type[type],
                  [&](const std::string& file) { return cache.hash_of(package.root / file).value_or(""); });
        if (prune) {
            std::erase_if(entries,
                          [](const auto& named) { return named.second.is_missing && named.second.candidates.empty(); });
        }
    }
}

/// The file is the only asset, and what it refers to is searched for in its folder, three levels deep.
Status add_single_file(Package& package, const std::string& file, const Value& import) {
    package.files = list_files(package.root, 3);
    if (const std::optional<FileType> found = type_of_file(file)) {
        reconcile(package.manifest.of(*found->type), std::span(&file, 1), [](const std::string&) { return ""; });
        ManifestEntry& entry = package.manifest.of(*found->type).begin()->second;
        entry.import = import;
        return check_settings(*found->type, entry);
    }
    return {};
}

} // namespace

Result<std::string> Package::read_bytes(const std::string& file) const {
    return pack ? pack->read(Pack::Section::file, prefix + file) : read_file(root / file);
}

Result<std::string> Package::read_text(const std::string& file) const {
    return pack ? read_bytes(file) : cairn::read_text(root / file);
}

std::string Catalog::to_bytes(const std::function<bool(const std::string&)>& includes) const {
    ByteWriter writer;
    writer.put_count(packages_.size());
    for (const auto& package : packages_) {
        writer.put_all(package->name);
        writer.put_all(package->prefix);
        writer.put_all(manifest_text(package->manifest));
        std::vector files = package->files;
        std::erase_if(files, [&](const std::string& file) { return !includes(package->prefix + file); });
        writer.put_count(files.size());
        for (const std::string& file : files) {
            writer.put_all(file);
        }
    }
    return std::move(writer.bytes);
}

Result<Catalog> Catalog::unpack(const LibraryOptions& options) {
    const Result<std::string> bytes = options.pack->read(Pack::Section::about, "catalog");
    if (!bytes) {
        return fail("the list of assets {}", bytes.error().message);
    }
    ByteReader reader(*bytes);
    Catalog catalog;
    for (std::size_t left = reader.get_length(); left > 0 && reader.ok(); --left) {
        Package package{
            .name = std::string(reader.get_text()), .prefix = std::string(reader.get_text()), .pack = options.pack};
        package.root = options.root / pack_file / package.prefix;
        Result<Manifest> manifest = parse_manifest(reader.get_text(), package.prefix + std::string(manifest_file));
        CAIRN_TRY(manifest);
        package.manifest = std::move(*manifest);
        for (std::size_t files = reader.get_length(); files > 0; --files) {
            package.files.emplace_back(reader.get_text());
        }
        catalog.add(std::make_shared<const Package>(std::move(package)));
    }
    return reader.ok() ? Result<Catalog>(std::move(catalog)) : fail("the list of assets is damaged in {}", pack_file);
}

namespace {

bool has_comment(const json_tree::Node& node) {
    const std::string colon = node.key_text.substr(node.key_text.empty() ? 0 : node.key_text.rfind('"'));
    return (node.before + colon + node.tail + node.after + node.remark).contains('/') ||
           std::ranges::any_of(node.items, [](const json_tree::Tree& item) { return has_comment(*item); });
}

/// A file that has comments is changed only where it differs from the text. Any other is replaced, and so stays sorted.
std::string with_comments_of(const std::filesystem::path& file, const std::string& text) {
    const Result<json_tree::Tree> old = json_tree::parse(read_text(file).value_or(""), manifest_file);
    const Result<Value> fresh = parse_json(text, manifest_file);
    if (!old || !fresh || !has_comment(**old)) {
        return text;
    }
    return print(*with_value(*old, {}, *fresh, json_tree::Layout::of_file(**old)));
}

} // namespace

Result<Catalog> Catalog::scan(const LibraryOptions& options, ImportCache& cache) {
    if (options.pack) {
        return unpack(options);
    }
    Result<std::vector<Package>> packages = open_packages(options);
    CAIRN_TRY(packages);
    Catalog catalog;
    for (Package& package : *packages) {
        if (!options.single_file.empty()) {
            CAIRN_TRY(add_single_file(package, options.single_file, options.single_file_import));
            continue;
        }
        Result<std::vector<std::string>> files = list_package(package, *packages);
        CAIRN_TRY(files);
        package.files = std::move(*files);
        const std::string before = manifest_text(package.manifest);
        reconcile_package(package, cache, options.manifest_update == ManifestUpdate::prune);
        const std::string after = manifest_text(package.manifest);
        if (options.manifest_update == ManifestUpdate::none || after == before) {
            continue;
        }
        if (const Status written =
                write_file(package.root / manifest_file, with_comments_of(package.root / manifest_file, after));
            !written) {
            catalog.warnings_.push_back(fmt("{}{} {}, so the IDs of new and moved files are not pinned", package.prefix,
                                            manifest_file, written.error().message));
        }
    }
    for (Package& package : *packages) {
        catalog.add(std::make_shared<const Package>(std::move(package)));
    }
    return catalog;
}

void Catalog::add(const std::shared_ptr<const Package>& package) {
    packages_.push_back(package);
    if (package->name == "game") {
        game_ = package;
    }
    for (const AssetType* type : asset_types()) {
        for (const auto& [name, entry] : package->manifest.of(*type)) {
            const bool overrides = name.contains(':');
            const AssetFile file{overrides ? name : fmt("{}:{}", package->name, name), package, &entry};
            if (overrides && entry.is_missing && entry.candidates.empty()) {
                continue;
            }
            if (overrides && get(*type, name) == nullptr && !std::ranges::contains(type->built_in_ids, name)) {
                warnings_.push_back(fmt("{} overrides nothing: no earlier package has the {} '{}'{}", file.label(),
                                        type->name, name, suggest(name, ids(*type))));
                continue;
            }
            if (const AssetFile* old = overrides ? get(*type, name) : nullptr;
                old != nullptr && is_translation_file(old->entry->file) && !is_translation_file(entry.file)) {
                warnings_.push_back(fmt("{} is not used: to change texts, put it in the package's own folder "
                                        "'translations'",
                                        file.label()));
                continue;
            }
            files_.insert_or_assign({type, file.id}, file);
            ids_by_location_.emplace(file.location(), file.id);
        }
    }
}

const AssetFile* Catalog::get(const AssetType& type, const std::string& id) const {
    const auto found = files_.find({&type, id});
    return found == files_.end() ? nullptr : &found->second;
}

Result<AssetFile> Catalog::find(const AssetType& type, const std::string& id) const {
    const AssetFile* file = get(type, id);
    if (file == nullptr) {
        const std::string stem = without_extension(file_name_of(id.substr(id.find(':') + 1)));
        const std::string meant = (id.contains(':') ? id.substr(0, id.find(':') + 1) : "game:") + stem;
        for (const AssetType* other : asset_types()) {
            if (const AssetFile* its_file = get(*other, id)) {
                return fail("there is no {} '{}': that is the {} {}", type.name, id, other->name, its_file->label());
            }
        }
        std::vector<std::string> known = type.built_in_ids;
        known.append_range(ids(type));
        return fail("there is no {} '{}'{}", type.name, id, suggest(meant, known));
    }
    if (!file->entry->candidates.empty()) {
        return fail("the file of '{}', {}, is gone, and could now be {}: put the right one in {}{}", id, file->label(),
                    join(file->entry->candidates, " or "), file->package->prefix, manifest_file);
    }
    if (file->entry->is_missing) {
        return fail("the file of '{}', {}, is gone", id, file->label());
    }
    return *file;
}

const Package& Catalog::current(const Package& package) const {
    const auto found = std::ranges::find(packages_, package.root, &Package::root);
    return found == packages_.end() ? package : **found;
}

std::string Catalog::id_of(const Package& package, const std::string& file) const {
    const auto found = ids_by_location_.find(package.root / file);
    return found == ids_by_location_.end() ? "" : found->second;
}

std::string Catalog::id_for_path(const AssetType& type, const std::string& id) const {
    const std::size_t colon = id.find(':');
    const auto package = std::ranges::find(packages_, id.substr(0, colon), &Package::name);
    if (colon == std::string::npos || package == packages_.end()) {
        return "";
    }
    const std::string ending = "/" + id.substr(colon + 1);
    std::vector<std::string> matches;
    for (const auto& [name, entry] : (*package)->manifest.of(type)) {
        const std::string path = "/" + entry.file;
        if (!entry.is_missing && (path.ends_with(ending) || without_extension(path).ends_with(ending))) {
            matches.push_back(id_of(**package, entry.file));
        }
    }
    return matches.size() == 1 ? matches.front() : "";
}

std::vector<std::string> Catalog::ids(const AssetType& type) const {
    std::vector<std::string> found;
    for (const auto& [key, file] : files_) {
        if (key.first == &type && !file.entry->is_missing) {
            found.push_back(file.id);
        }
    }
    return found;
}

} // namespace cairn
