#include "manifest.hpp"

#include "references.hpp"

#include <cairn/schema/field.hpp>
#include <cairn/schema/json.hpp>

#include <algorithm>
#include <ranges>

namespace cairn {
namespace {

constexpr int manifest_version = 1;

Result<ManifestEntry> read_entry(const AssetType& type, const Entry& written) {
    const auto& name = written.key.as<std::string>();
    if (name.empty() || name.contains('#') || std::ranges::count(name, ':') > 1) {
        return at(written.key, fail("a name cannot be empty, or hold a '#' or two ':'"));
    }
    Result<ManifestEntry> entry = decode<ManifestEntry>(written.value);
    CAIRN_TRY(entry);
    // With `./`, a colon in its name is not taken for a drive's.
    const std::optional<std::string> file =
        path_within("", entry->file.starts_with('/') ? entry->file : "./" + entry->file);
    if (!file) {
        return at(written.value, fail("the path '{}' leaves the package", entry->file));
    }
    if (const std::optional<FileType> found = type_of_file(*file); !found || found->type != &type) {
        return at(written.value, fail("expected a \"file\" that ends in {}, got '{}'", join(type.extensions), *file));
    }
    entry->file = *file;
    CAIRN_TRY(check_settings(type, *entry));
    return entry;
}

Status read_section(Manifest& manifest, Entry& section) {
    const auto& key = section.key.as<std::string>();
    const auto type = std::ranges::find(asset_types(), key, &AssetType::section);
    if (type == asset_types().end()) {
        std::vector<std::string> valid{"package"};
        valid.append_range(std::views::transform(asset_types(), &AssetType::section));
        return at(section.key, fail("there is no field '{}'{}", key, suggest(key, valid)));
    }
    if (section.value.as_table() == nullptr) {
        return at(section.value, fail("{}: expected a table of names, got {}", key, describe(section.value)));
    }
    for (const Entry& written : *section.value.as_table()) {
        Result<ManifestEntry> entry = read_entry(**type, written);
        if (!entry) {
            return in_field(std::move(entry.error()), fmt("{}.{}", key, written.key.as<std::string>()));
        }
        manifest.of(**type).emplace(written.key.as<std::string>(), std::move(*entry));
    }
    return {};
}

} // namespace

const ManifestEntries& Manifest::of(const AssetType& type) const {
    static const ManifestEntries none;
    const auto found = entries.find(&type);
    return found != entries.end() ? found->second : none;
}

Status check_settings(const AssetType& type, const ManifestEntry& entry) {
    if (entry.import.is_nil()) {
        return {};
    }
    const std::string_view extension = type_of_file(entry.file)->extension;
    const bool has_settings =
        type.settings != nullptr && (type.settings_extension.empty() || type.settings_extension == extension);
    Value settings = entry.import;
    Status checked = has_settings ? conform({.kind = Kind::record, .record = type.settings}, settings)
                                  : at(entry.import, fail("a {} file has no import settings", extension));
    return checked ? checked : in_field(std::move(checked.error()), "import");
}

const Record& ManifestEntry::schema() {
    static const Record record{
        "Pin",
        "One asset in `assets.json`.",
        {
            field<&ManifestEntry::file>("file", "From the package's folder."),
            field<&ManifestEntry::hash>("hash", "Of the file's contents, to find it by when it moves."),
            field<&ManifestEntry::import>("import", "A model's or a heightmap's settings."),
            field<&ManifestEntry::backup_of>(
                "backup_of", "Where the file was before it was renamed as a backup. A new file there takes its place."),
        },
    };
    return record;
}

Result<Manifest> parse_manifest(std::string_view text, std::string_view file) {
    Result<Value> document = parse_document(text, file, manifest_version);
    CAIRN_TRY(document);
    Manifest manifest;
    for (Entry& written : *document->as_table()) {
        if (written.key == Value("package")) {
            Result<std::string> name = decode<std::string>(written.value);
            if (!name) {
                return in_field(std::move(name.error()), "package");
            }
            manifest.package = std::move(*name);
        } else {
            CAIRN_TRY(read_section(manifest, written));
        }
    }
    return manifest;
}

std::string manifest_text(const Manifest& manifest) {
    std::vector sections{fmt("  \"version\": {}", manifest_version)};
    if (!manifest.package.empty()) {
        sections.push_back("  \"package\": " + to_json_line(manifest.package));
    }
    for (const AssetType* type : asset_types()) {
        std::vector<std::string> lines;
        for (const auto& [name, entry] : manifest.of(*type)) {
            Map fields{{"file", entry.file}, {"hash", entry.hash}};
            if (!entry.import.is_nil()) {
                fields.push_back({"import", entry.import});
            }
            if (!entry.backup_of.empty()) {
                fields.push_back({"backup_of", entry.backup_of});
            }
            if (!entry.provisional) {
                lines.push_back(fmt("    {}: {}", to_json_line(name), to_json_line(fields)));
            }
        }
        if (!lines.empty()) {
            sections.push_back(fmt("  \"{}\": {{\n{}\n  }}", type->section(), join(lines, ",\n")));
        }
    }
    return fmt("{{\n{}\n}}\n", join(sections, ",\n"));
}

} // namespace cairn
