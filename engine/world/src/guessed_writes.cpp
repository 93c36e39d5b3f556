#include <cairn/world/guessed_writes.hpp>

#include "named_field.hpp"

#include <cairn/schema/binary.hpp>

#include <algorithm>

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

/// The local entity that a call has made, as `clone` does, or none.
Entity made_by(const Value& result) {
    const auto* entity = result.get_if<Entity>();
    return entity != nullptr && entity->is_local() ? *entity : Entity();
}

} // namespace

GuessedWrites::Key GuessedWrites::key_of(TweenTarget target, const std::string& field) const {
    return {world_.entities.serial(target.entity), target.part != nullptr ? std::string_view(target.part->name()) : "",
            field};
}

bool GuessedWrites::begin_write(TweenTarget target, const std::string& field, std::uint64_t command) {
    const auto [entry, is_new] = histories_.try_emplace(key_of(target, field));
    History& history = entry->second;
    if (!history.undone.empty() && history.undone.front().command == command) {
        history.writes.emplace_back(std::move(history.undone.front())).frame = frame;
        history.undone.pop_front();
        return false;
    }
    history.undone.clear();
    if (std::optional<Value> value = value_now(world_, target, field); !value) {
        histories_.erase(entry);
    } else if (is_new) {
        history = {.target = target, .confirmed = *value, .latest = {.value = std::move(*value)}};
    } else if (!history.latest.is_tween && history.latest.value != *value) {
        // Local code has changed it, and that is what a wrong guess goes back to.
        (history.writes.empty() ? history.confirmed : history.writes.back().value) = std::move(*value);
    }
    return true;
}

void GuessedWrites::end_write(TweenTarget target, const std::string& field, std::uint64_t command, bool is_tween) {
    std::optional<Value> value = value_now(world_, target, field);
    if (const auto entry = value ? histories_.find(key_of(target, field)) : histories_.end();
        entry != histories_.end()) {
        History& history = entry->second;
        history.latest = history.writes.emplace_back(frame, command, std::move(*value), is_tween);
    }
}

Result<Value> GuessedWrites::call_once(Entity entity, std::uint64_t command,
                                       const std::function<Result<Value>()>& call) {
    const auto earlier = std::ranges::find_if(
        undone_calls_, [&](const Call& undone) { return undone.entity == entity && undone.command == command; });
    if (earlier == undone_calls_.end()) {
        const FirstRunScope scope(world_);
        Result<Value> result = call();
        CAIRN_TRY(result);
        return calls_.emplace_back(frame, entity, command, std::move(*result)).result;
    }
    Value result = calls_.emplace_back(frame, entity, command, std::move(earlier->result)).result;
    undone_calls_.erase(earlier);
    if (!made_by(result) || world_.entities.alive(made_by(result))) {
        return result;
    }
    // What it made has ended since, and the caller may still write to it.
    Result<Value> again = call();
    const AccessScope scope(world_, Access::local);
    destroy(world_, made_by(again.value_or(Value())));
    return again;
}

void GuessedWrites::take_back(std::int64_t present) {
    const auto move_later = [&](auto& done, auto& undone) {
        for (; !done.empty() && done.back().frame > present; done.pop_back()) {
            undone.push_front(std::move(done.back()));
        }
    };
    for (auto& [key, history] : histories_) {
        move_later(history.writes, history.undone);
    }
    move_later(calls_, undone_calls_);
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
        if (!history.undone.empty()) {
            history.undone.clear();
            CAIRN_TRY(undo(std::get<2>(key), history));
        }
    }
    for (const Call& call : std::exchange(undone_calls_, {})) {
        destroy(world_, made_by(call.result));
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
        entry = history.writes.empty() && history.undone.empty() ? histories_.erase(entry) : std::next(entry);
    }
    calls_.erase(calls_.begin(), std::ranges::upper_bound(calls_, confirmed, {}, &Call::frame));
}

} // namespace cairn
