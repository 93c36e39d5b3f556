#include "script_store.hpp"

#include "callback_names.hpp"
#include "host.hpp"
#include "part_declaration.hpp"

#include <cairn/core/hash.hpp>
#include <cairn/core/log.hpp>

namespace cairn {
namespace {

using Hook = Host::Hook;

/// How many doubles a field takes in a row; none if it is boxed.
int row_width_of(Kind kind) {
    switch (kind) {
    case Kind::boolean:
    case Kind::integer:
    case Kind::number:
        return 1;
    case Kind::entity:
        return 2;
    case Kind::vec3:
        return 3;
    case Kind::quat:
        return 4;
    default:
        return 0;
    }
}

void write_row_value(Kind kind, double* numbers, const Value& value) {
    const auto put = [&](std::initializer_list<double> items) { std::ranges::copy(items, numbers); };
    if (kind == Kind::entity) {
        const Entity entity = Codec<Entity>::decode(value);
        put({static_cast<double>(entity.index), static_cast<double>(entity.generation)});
    } else if (const auto* vector = value.get_if<Vec3>()) {
        put({vector->x, vector->y, vector->z});
    } else if (const auto* rotation = value.get_if<Quat>()) {
        put({rotation->x, rotation->y, rotation->z, rotation->w});
    } else {
        put({kind == Kind::boolean ? static_cast<double>(value.as<bool>()) : value.as<double>()});
    }
}

Value read_row_value(const World& world, Kind kind, const double* numbers) {
    switch (kind) {
    case Kind::boolean:
        return numbers[0] != 0;
    case Kind::vec3:
        return Vec3(numbers[0], numbers[1], numbers[2]);
    case Kind::quat:
        return Quat::wxyz(numbers[3], numbers[0], numbers[1], numbers[2]);
    case Kind::entity: {
        const Entity entity{static_cast<std::uint32_t>(numbers[0]), static_cast<std::uint32_t>(numbers[1])};
        return world.entities.exists(entity) ? entity : Entity();
    }
    default:
        return numbers[0];
    }
}

} // namespace

ScriptStore::ScriptStore(World& world, Record record, PartTraits traits)
    : PartStore(traits), world_(world), record_{record.name},
      id_(static_cast<double>(world.parts.registered().size())) {
    redeclare(std::move(record));
}

void ScriptStore::redeclare(Record record) {
    record_.doc = std::move(record.doc);
    record_.fields = std::move(record.fields);
    offsets_.assign(record_.fields.size(), boxed);
    defaults_.clear();
    for (const bool persistent : {true, false}) {
        persistent_width_ = defaults_.size();
        for (std::size_t index = 0; index < record_.fields.size(); ++index) {
            const Field& field = record_.fields[index];
            if (const int width = row_width_of(field.type.kind); width > 0 && field.is_persistent() == persistent) {
                offsets_[index] = static_cast<int>(defaults_.size());
                defaults_.resize(defaults_.size() + width);
                write_row_value(field.type.kind, &defaults_[offsets_[index]], field.initial);
            }
        }
    }
    rows_.clear();
    for (std::size_t slot = 0; slot < slot_count_; ++slot) {
        rows_.append_range(defaults_);
    }
    refresh_pointers();
}

Value ScriptStore::layout() const {
    List fields;
    for (const Field& field : record_.fields) {
        const bool holds_anything = field.type.element && field.type.element->kind == Kind::any;
        fields.emplace_back(Map{
            {"name", field.name},
            {"renamed_from", field.renamed_from},
            {"id", static_cast<int>(fields.size())},
            {"kind", field.type.kind == Kind::map && holds_anything ? "table" : name_of(field.type.kind)},
            {"offset", offsets_[fields.size()]},
            {"min", field.type.range.min},
            {"max", field.type.range.max},
            {"choices", encode(field.type.choices)},
            {"persistent", field.is_persistent()},
            {"initial", field.initial},
        });
    }
    return Map{{"id", id_}, {"width", static_cast<int>(defaults_.size())}, {"fields", std::move(fields)}};
}

void ScriptStore::refresh_pointers() {
    shared_.rows = rows_.data();
    shared_.order = order().data();
}

void ScriptStore::add_method(const std::string& name, const std::string& location) {
    methods_.insert(name);
    if (const std::optional<std::string_view> intended = find_intended_callback(name)) {
        misspellings_.emplace_back(
            *intended, fmt("{}: {}:{} is not a callback; did you mean '{}'?", location, record_.name, name, *intended));
    }
}

void ScriptStore::warn_of_misspellings() {
    for (const auto& [intended, warning] : std::exchange(misspellings_, {})) {
        if (!handles(intended)) {
            log::warning(warning);
        }
    }
}

Status ScriptStore::construct(Slot slot, Entity entity) {
    slot_count_ = std::max<std::size_t>(slot_count_, slot + 1);
    rows_.resize(slot_count_ * defaults_.size());
    std::ranges::copy(defaults_, row(slot));
    Host& host = Host::of(world_);
    Status status = host.run_hook(Hook::construct, {id_, static_cast<double>(slot)}, entity);
    host.mark_moved(*this);
    return status;
}

Status ScriptStore::destruct(Slot slot) {
    return Host::of(world_).run_hook(Hook::destruct, {id_, static_cast<double>(slot), world_.loading ? 1.0 : 0.0});
}

Result<Value> ScriptStore::get(Slot slot, std::size_t field) {
    if (offsets_[field] != boxed) {
        return read_row_value(world_, record_.fields[field].type.kind, row(slot) + offsets_[field]);
    }
    Host& host = Host::of(world_);
    CAIRN_TRY(host.run_hook(Hook::get_boxed, {id_, static_cast<double>(slot), static_cast<double>(field)}));
    return host.pop();
}

void ScriptStore::set_in_row(Slot slot, std::size_t field, const Value& value) {
    if (offsets_[field] != boxed) {
        write_row_value(record_.fields[field].type.kind, row(slot) + offsets_[field], value);
    }
}

Status ScriptStore::set(Slot slot, std::size_t field, Value value) {
    set_in_row(slot, field, value);
    if (offsets_[field] != boxed && record_.fields[field].type.kind != Kind::entity) {
        return {};
    }
    return Host::of(world_).run_hook(Hook::set_boxed, {id_, static_cast<double>(slot), static_cast<double>(field)},
                                     value);
}

Status ScriptStore::call(Slot slot, std::string_view method, std::span<const Value> arguments) {
    // Lua must be notified of the shutdown of a part whose entity is still alive, so that it gets no more messages.
    if (!handles(method) && !(method == "shutdown" && world_.ending)) {
        return {};
    }
    List payload{std::string(method)};
    payload.append_range(arguments);
    const auto count = static_cast<double>(payload.size());
    return Host::of(world_).run_hook(Hook::call, {id_, static_cast<double>(slot), count}, std::move(payload), this);
}

Status ScriptStore::run(Phase phase, double dt) {
    constexpr std::array callbacks{"update", "late_update", "frame_update"};
    warn_of_misspellings();
    const auto count = static_cast<double>(running(phase));
    if (count == 0 || !handles(callbacks[static_cast<int>(phase)])) {
        return {};
    }
    Status status = Host::of(world_).run_hook(Hook::run_phase, {id_, static_cast<double>(phase), count, dt}, {}, this);
    return status ? status : in_part(world_, owner(shared_.running), name(), std::move(status.error()));
}

Status ScriptStore::hash(Hasher& hasher) {
    std::vector<std::size_t> boxed_fields;
    std::vector<int> entity_offsets;
    for (std::size_t field = 0; field < offsets_.size(); ++field) {
        if (record_.fields[field].is_persistent() && offsets_[field] == boxed) {
            boxed_fields.push_back(field);
        } else if (record_.fields[field].is_persistent() && record_.fields[field].type.kind == Kind::entity) {
            entity_offsets.push_back(offsets_[field]);
        }
    }
    for (const Slot slot : order()) {
        if (slot == no_slot) {
            continue;
        }
        hasher.add(owner(slot));
        for (const int offset : entity_offsets) {
            // A destroyed entity reads as nil, so it must hash as nil.
            write_row_value(Kind::entity, row(slot) + offset, read_row_value(world_, Kind::entity, row(slot) + offset));
        }
        for (const double number : std::span(row(slot), persistent_width_)) {
            // Adding zero makes -0 into 0: compiled and interpreted Lua do not always agree on which they give.
            hasher.add(number + 0.0);
        }
        for (const std::size_t field : boxed_fields) {
            Result<Value> value = get(slot, field);
            CAIRN_TRY(value);
            cairn::hash(hasher, *value);
        }
    }
    return {};
}

} // namespace cairn
