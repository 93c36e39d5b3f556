#include <cairn/sim/identity.hpp>

#include <cairn/assets/packs/packing.hpp>
#include <cairn/core/hash.hpp>
#include <cairn/schema/json.hpp>
#include <cairn/sim/settings.hpp>
#include <cairn/sim/storage.hpp>

#include <algorithm>

namespace cairn {
namespace {

/// Read from the text, since a game reads its stored values before it has declared its parts.
void add_declared_parts(std::string_view source, std::set<std::string>& parts) {
    constexpr std::string_view call = "cairn.part";
    for (std::size_t at = source.find(call); at != std::string_view::npos; at = source.find(call)) {
        source.remove_prefix(std::min(source.find_first_not_of("( \t\r\n", at + call.size()), source.size()));
        if (source.starts_with('"') || source.starts_with('\'')) {
            parts.emplace(source.substr(1, source.find_first_of("\"'\n", 1) - 1));
        }
    }
}

template <class T>
T member(const Value& map, std::string_view key) {
    const Value* value = map.find(key);
    return value != nullptr && value->get_if<T>() != nullptr ? value->as<T>() : T();
}

GameIdentity identity_from(const Value& value) {
    GameIdentity game{member<std::string>(value, "save_folder"), member<std::string>(value, "title"),
                      member<bool>(value, "is_titled"), member<std::string>(value, "place")};
    for (const Value& part : member<List>(value, "parts")) {
        if (const auto* name = part.get_if<std::string>()) {
            game.parts.insert(*name);
        }
    }
    return game;
}

/// docs/shipping.md has these rules as a table.
bool is_same_game(const GameIdentity& writer, const GameIdentity& reader) {
    if (!writer.save_folder.empty()) {
        return writer.save_folder == reader.folder_name();
    }
    if (reader.save_folder == writer.folder_name() || reader.path_hash == writer.path_hash) {
        return true;
    }
    if (writer.is_titled) {
        return writer.title == reader.title;
    }
    if (!writer.parts.empty()) {
        const auto is_shared = [&](const std::string& part) { return reader.parts.contains(part); };
        return 2 * std::ranges::count_if(writer.parts, is_shared) >= std::ssize(writer.parts);
    }
    return writer.title == reader.title || (reader.parts.empty() && !reader.is_titled && reader.save_folder.empty());
}

std::string name_of(const GameIdentity& game) {
    return game.save_folder.empty() ? fmt("'{}'", game.title)
                                    : fmt("'{}' (save_folder '{}')", game.title, game.save_folder);
}

} // namespace

std::string GameIdentity::folder_name() const {
    std::string name = save_folder.empty() ? title : save_folder;
    for (char& letter : name) {
        letter = letter == '.' || check_storage_name("", std::string(1, letter)) ? letter : '_';
    }
    return check_storage_name("", name) ? name : "_" + name.substr(0, 80);
}

Value GameIdentity::to_value() const {
    if (!save_folder.empty()) {
        return Map{{"save_folder", save_folder}, {"title", title}};
    }
    return Map{
        {"title", title}, {"is_titled", is_titled}, {"place", path_hash}, {"parts", List(parts.begin(), parts.end())}};
}

Status GameIdentity::check_same_game(const Value& writer) const {
    const GameIdentity other = identity_from(writer);
    if (writer.is_nil() || is_same_game(other, *this)) {
        return {};
    }
    return fail("belongs to another game, {}, and this is {}{}", name_of(other), name_of(*this),
                save_folder.empty() ? ": give each its own save_folder in cairn.json" : "");
}

GameIdentity identify_game(const Settings& settings, const AssetLibrary& assets) {
    GameIdentity game{settings.save_folder, settings.title};
    const auto parse = [](const std::string& text) { return parse_json(text, settings_file); };
    const Value written = assets.read_text(std::string(settings_file)).and_then(parse).value_or(Value());
    game.is_titled = !member<std::string>(written, "title").empty();
    std::error_code ignored;
    game.path_hash = fmt("{:016x}", hash_bytes(std::filesystem::canonical(assets.root(), ignored).string()));
    for (const std::string& file : shipped_scripts(assets)) {
        add_declared_parts(assets.read_text(file).value_or(""), game.parts);
    }
    return game;
}

} // namespace cairn
