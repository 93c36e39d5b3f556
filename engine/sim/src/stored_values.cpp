#include <cairn/sim/stored_values.hpp>

#include <cairn/schema/json.hpp>

namespace cairn {
namespace {

constexpr int stored_version = 1;

Value member(const Value& document, std::string_view key) {
    const Value* value = document.find(key);
    return value != nullptr ? *value : Value();
}

/// A game must be able to store over a damaged file, which may also be someone else's. So it is copied to a backup.
Status make_room(Storage& storage, const std::string& file) {
    const Result<std::string> text = storage.read(file);
    CAIRN_TRY(text);
    const Result<Value> document = parse_json(*text, file);
    if (!document) {
        return text->empty() ? Status() : storage.write(file + ".damaged", *text);
    }
    if (document->find("value") == nullptr) {
        return fail("is not a stored value, so it is not replaced by one");
    }
    return storage.game.check_same_game(member(*document, "game"));
}

} // namespace

Result<Value> read_stored(const Storage& storage, const std::string& file) {
    if (!storage.has(file)) {
        return Value();
    }
    const auto parse = [&](const std::string& text) { return parse_document(text, file, stored_version); };
    const Result<Value> document = storage.read(file).and_then(parse);
    CAIRN_TRY(document);
    CAIRN_TRY(storage.game.check_same_game(member(*document, "game")));
    return member(*document, "value");
}

Status write_stored(Storage& storage, const std::string& file, const Value& value) {
    if (storage.has(file)) {
        CAIRN_TRY(make_room(storage, file));
    }
    if (value.is_nil()) {
        return storage.remove(file);
    }
    const Map document{{"version", stored_version}, {"value", value}, {"game", storage.game.to_value()}};
    return storage.write(file, to_json(document));
}

} // namespace cairn
