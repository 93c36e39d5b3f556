#include "manifest.hpp"

#include "references.hpp"

#include <cairn/schema/field.hpp>
#include <cairn/schema/json.hpp>

#include <algorithm>
#include <ranges>

namespace cairn {
namespace {

constexpr int manifest_version = 1;

Result<Pin> read_pin(const AssetType& type, const Entry& entry) {
    const auto& name = entry.key.as<std::string>();
    if (name.empty() || name.contains('#') || std::ranges::count(name, ':') > 1) {
        return at(entry.key, fail("a name cannot be empty, or hold a '#' or two ':'"));
    }
    Result<Pin> pin = decode<Pin>(entry.value);
    CAIRN_TRY(pin);
    // With `./`, a colon in its name is not taken for a drive's.
    const std::optional<std::string> file = path_within("", pin->file.starts_with('/') ? pin->file : "./" + pin->file);
    if (!file) {
        return at(entry.value, fail("the path '{}' leaves the package", pin->file));
    }
    if (const std::optional<FileType> found = type_of_file(*file); !found || found->type != &type) {
        return at(entry.value, fail("expected a \"file\" that ends in {}, got '{}'", join(type.extensions), *file));
    }
    pin->file = *file;
    CAIRN_TRY(check_settings(type, *pin));
    return pin;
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
    for (const Entry& entry : *section.value.as_table()) {
        Result<Pin> pin = read_pin(**type, entry);
        if (!pin) {
            return in_field(std::move(pin.error()), fmt("{}.{}", key, entry.key.as<std::string>()));
        }
        manifest.of(**type).emplace(entry.key.as<std::string>(), std::move(*pin));
    }
    return {};
}

} // namespace

const Pins& Manifest::of(const AssetType& type) const {
    static const Pins none;
    const auto found = pins.find(&type);
    return found != pins.end() ? found->second : none;
}

Status check_settings(const AssetType& type, const Pin& pin) {
    if (pin.import.is_nil()) {
        return {};
    }
    const std::string_view extension = type_of_file(pin.file)->extension;
    const bool has_settings =
        type.settings != nullptr && (type.settings_extension.empty() || type.settings_extension == extension);
    Value settings = pin.import;
    Status checked = has_settings ? conform({.kind = Kind::record, .record = type.settings}, settings)
                                  : at(pin.import, fail("a {} file has no import settings", extension));
    return checked ? checked : in_field(std::move(checked.error()), "import");
}

const Record& Pin::schema() {
    static const Record record{
        "Pin",
        "One asset in `assets.json`.",
        {
            field<&Pin::file>("file", "From the package's folder."),
            field<&Pin::hash>("hash", "Of the file's contents, to find it by when it moves."),
            field<&Pin::import>("import", "A model's or a heightmap's settings."),
            field<&Pin::backup_of>(
                "backup_of", "Where the file was before it was renamed as a backup. A new file there takes its place."),
        },
    };
    return record;
}

Result<Manifest> parse_manifest(std::string_view text, std::string_view file) {
    Result<Value> document = parse_document(text, file, manifest_version);
    CAIRN_TRY(document);
    Manifest manifest;
    for (Entry& entry : *document->as_table()) {
        if (entry.key == Value("package")) {
            Result<std::string> name = decode<std::string>(entry.value);
            if (!name) {
                return in_field(std::move(name.error()), "package");
            }
            manifest.package = std::move(*name);
        } else {
            CAIRN_TRY(read_section(manifest, entry));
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
        for (const auto& [name, pin] : manifest.of(*type)) {
            Map fields{{"file", pin.file}, {"hash", pin.hash}};
            if (!pin.import.is_nil()) {
                fields.push_back({"import", pin.import});
            }
            if (!pin.backup_of.empty()) {
                fields.push_back({"backup_of", pin.backup_of});
            }
            if (!pin.provisional) {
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
