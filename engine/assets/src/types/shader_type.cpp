#include "library/references.hpp"
#include "readers.hpp"

namespace cairn {
namespace {

Result<Shader> read_shader(AssetLoader& loader, const std::string& id, Provenance& provenance) {
    Result<AssetFile> file = loader.locate(Shader::asset_type(), id, provenance);
    CAIRN_TRY(file);
    Result<SourceFile> source = read_source(Shader::asset_type(), *file, provenance);
    CAIRN_TRY(source);
    return parse_shader(source->name, source->contents, [&](const std::string& reference) {
        const Package& package = *file->package;
        return find_reference(package.files, file->entry->file, reference, false).and_then([&](const FoundFile& found) {
            provenance.note(package.root / found.path);
            return package.read_text(found.path);
        });
    });
}

/// With the files that it includes.
Result<std::vector<PackEntry>> pack_shader(const ImportContext& /*context*/, const AssetFile& file) {
    const Package& package = *file.package;
    std::vector<PackEntry> entries;
    const auto add_file = [&](const std::string& path) {
        return package.read_text(path).transform([&](std::string&& text) {
            entries.emplace_back(Pack::Section::file, package.prefix + path, text);
            return std::move(text);
        });
    };
    const auto include = [&](const std::string& reference) {
        return find_reference(package.files, file.entry->file, reference, false)

            .and_then([&](const FoundFile& found) { return add_file(found.path); });
    };
    CAIRN_TRY(add_file(file.entry->file).and_then([&](const std::string& text) {
        return parse_shader(file.label(), text, include);
    }));
    return entries;
}

} // namespace

const AssetType& Shader::asset_type() {
    static const AssetTypeOf<Shader> type(
        {.name = "shader", .extensions = {".shader.glsl"}, .is_text = true, .pack = pack_shader},
        {.read = read_shader});
    return type;
}

} // namespace cairn
