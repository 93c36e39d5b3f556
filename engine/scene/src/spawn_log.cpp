#include <cairn/scene/spawn_log.hpp>

#include <cairn/core/hash.hpp>

#include <cmath>

namespace cairn {
namespace {

void add_likeness(std::array<Hasher, 3>& hashers, const Value& value) {
    if (const auto* list = value.get_if<List>()) {
        for (const Value& item : *list) {
            add_likeness(hashers, item);
        }
    } else if (const auto* map = value.get_if<Map>()) {
        for (const Entry& entry : *map) {
            add_likeness(hashers, entry.key);
            add_likeness(hashers, entry.value);
        }
    } else if (value.get_if<ScriptObject>() == nullptr) {
        const auto* number = value.get_if<double>();
        const bool is_discrete = (number != nullptr && *number == std::floor(*number)) ||
                                 value.get_if<Entity>() != nullptr || value.get_if<bool>() != nullptr;
        const int count = value.get_if<std::string>() != nullptr ? 3 : is_discrete ? 2 : 1;
        for (Hasher& hasher : std::span(hashers).first(count)) {
            hash(hasher, value);
        }
    }
}

} // namespace

SpawnLog::Likeness SpawnLog::likeness_of(const Value& description) {
    std::array<Hasher, 3> hashers;
    add_likeness(hashers, description);
    return {hashers[0].finish(), hashers[1].finish(), hashers[2].finish()};
}

} // namespace cairn
