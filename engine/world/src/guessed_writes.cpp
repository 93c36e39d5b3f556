#include <cairn/world/guessed_writes.hpp>

#include "named_field.hpp"

namespace cairn {
namespace {

/// Nothing if the field is gone, or holds what a `Value` cannot give back.
std::optional<Value> value_now(World& world, TweenTarget target, const std::string& field) {
    if (!world.entities.alive(target.entity) || (target.part != nullptr && !target.part->has(target.entity))) {
        return std::nullopt;
    }
    Result<Value> value = NamedField::find(world, target, field).and_then(&NamedField::get);
    return value && find_script_object(*value) == nullptr ? std::optional(std::move(*value)) : std::nullopt;
}

} // namespace

GuessedWrites::Key GuessedWrites::key_of(TweenTarget target, const std::string& field) const {
    return {world_.entities.serial(target.entity), target.part != nullptr ? std::string_view(target.part->name()) : "", field};
}

void GuessedWrites::before(TweenTarget target, const std::string& field) {
    std::optional<Value> value = value_now(world_, target, field);
    if (!value) {
        return;
    }
    const auto [entry, is_new] = histories_.try_emplace(key_of(target, field));
    if (History& history = entry->second; is_new || (!history.latest.is_tween && history.latest.value != *value)) {
        history = {.target = target, .confirmed = *value, .latest = {.value = std::move(*value)}};
    }
}

void GuessedWrites::after(TweenTarget target, const std::string& field, bool is_tween) {
    std::optional<Value> value = value_now(world_, target, field);
    if (const auto entry = value ? histories_.find(key_of(target, field)) : histories_.end(); entry != histories_.end()) {
        History& history = entry->second;
        history.latest = history.writes.emplace_back(frame, std::move(*value), is_tween);
        history.is_stale = false;
    }
}

void GuessedWrites::take_back(std::int64_t present) {
    for (auto& [key, history] : histories_) {
        history.is_stale |= std::erase_if(history.writes, [&](const Write& write) { return write.frame > present; }) > 0;
    }
}

Status GuessedWrites::undo(const std::string& field, History& history) {
    const std::optional<Value> value = value_now(world_, history.target, field);
    if (!value || (!history.latest.is_tween && *value != history.latest.value)) {
        return {};
    }
    CAIRN_TRY(history.latest.is_tween ? cancel_tweens(world_, history.target, field) : Status());
    history.latest = {.value = history.writes.empty() ? history.confirmed : history.writes.back().value};
    // The part may no longer take the old value, as when the entity that it named is gone.
    std::ignore = NamedField::find(world_, history.target, field).and_then([&](const NamedField& named) {
        return *value != history.latest.value ? named.set(history.latest.value) : Status();
    });
    return {};
}

Status GuessedWrites::undo_unrepeated() {
    const AccessScope scope(world_, Access::local);
    for (auto& [key, history] : histories_) {
        CAIRN_TRY(std::exchange(history.is_stale, false) ? undo(std::get<2>(key), history) : Status());
    }
    return {};
}

void GuessedWrites::confirm(std::int64_t confirmed) {
    for (auto entry = histories_.begin(); entry != histories_.end();) {
        History& history = entry->second;
        const auto guessed = std::ranges::upper_bound(history.writes, confirmed, {}, &Write::frame);
        if (guessed != history.writes.begin()) {
            history.confirmed = std::move(std::prev(guessed)->value);
            history.writes.erase(history.writes.begin(), guessed);
        }
        entry = history.writes.empty() && !history.is_stale ? histories_.erase(entry) : std::next(entry);
    }
}

} // namespace cairn
