#include <cairn/world/part_store.hpp>

#include <cairn/core/hash.hpp>

#include <algorithm>
#include <ranges>
#include <set>

namespace cairn {

Result<PartStore::Slot> PartStore::add(Entity entity) {
    if (entity.is_local() && traits_.must_be_shared) {
        return fail("a local_only entity cannot have the part {}, which acts on the shared world", name());
    }
    Pool& pool = pool_of(entity.side());
    if (pool.free.empty()) {
        pool.free.push_back(entity.is_local() ? -2 - pool.used : pool.used);
        rows_.ensure(pool.free.back());
        ++pool.used;
    }
    const Slot slot = pool.free.back();
    CAIRN_TRY(construct(slot, entity));
    pool.free.pop_back();
    slots_.ensure(entity.index, no_slot) = slot;
    rows_[slot] = {.owner = entity, .position = static_cast<std::int32_t>(pool.order.size())};
    pool.order.push_back(slot);
    mark_changed(slot);
    if (!entity.is_local()) {
        layout_.reset();
    }
    return slot;
}

bool PartStore::stop_updating(Slot slot) {
    const std::int32_t position = std::exchange(rows_[slot].position, -1);
    if (position >= 0) {
        Pool& pool = pool_of(owner(slot).side());
        pool.order[position] = no_slot;
        ++pool.gaps;
    }
    return position >= 0;
}

void PartStore::resume_updating(Slot slot) {
    if (rows_[slot].position < 0) {
        Pool& pool = pool_of(owner(slot).side());
        rows_[slot].position = static_cast<std::int32_t>(pool.order.size());
        pool.order.push_back(slot);
    }
}

Status PartStore::remove(Slot slot) {
    stop_updating(slot);
    const Entity entity = std::exchange(rows_[slot], {}).owner;
    slots_[entity.index] = no_slot;
    pool_of(entity.side()).free.push_back(slot);
    mark_changed(slot);
    if (!entity.is_local()) {
        layout_.reset();
    }
    return destruct(slot);
}

void PartStore::begin_tick() {
    for (Pool& pool : pools_) {
        // Compacting only when a sixteenth are gaps makes the amortised cost of a removal constant.
        if (pool.gaps * 16 > pool.order.size()) {
            std::erase(pool.order, no_slot);
            for (std::size_t position = 0; position < pool.order.size(); ++position) {
                rows_[pool.order[position]].position = static_cast<std::int32_t>(position);
            }
            pool.gaps = 0;
        }
        pool.running = pool.order.size();
    }
}

const std::shared_ptr<const PartStore::Layout>& PartStore::layout() {
    if (!layout_) {
        Layout fresh{.owners = std::vector<Entity>(pool_of(Side::shared).used)};
        fresh.order.reserve(order(Side::shared).size());
        each_slot(Side::shared, [&](Slot slot) {
            fresh.owners[slot] = owner(slot);
            fresh.order.push_back(slot);
        });
        layout_ = std::make_shared<const Layout>(std::move(fresh));
    }
    return layout_;
}

void PartStore::restore_layout(const std::shared_ptr<const Layout>& target, Stage stage_of_new) {
    if (layout_ == target) {
        return;
    }
    Pool& pool = pool_of(Side::shared);
    const auto used = static_cast<Slot>(target->owners.size());
    for (Slot slot = 0; slot < pool.used; ++slot) {
        if (owner(slot) && (slot >= used || target->owners[slot] != owner(slot))) {
            slots_[std::exchange(rows_[slot], {}).owner.index] = no_slot;
        }
    }
    pool = {.used = used, .order = target->order};
    for (Slot slot = used - 1; slot >= 0; --slot) {
        Row& row = rows_.ensure(slot);
        if (const Entity entity = target->owners[slot]; !entity) {
            pool.free.push_back(slot);
        } else if (row.owner != entity) {
            row = {.owner = entity, .stage = stage_of_new};
            slots_.ensure(entity.index, no_slot) = slot;
        }
    }
    for (std::size_t position = 0; position < pool.order.size(); ++position) {
        rows_[pool.order[position]].position = static_cast<std::int32_t>(position);
    }
    layout_ = target;
}

std::vector<std::string> PartStore::method_names() const {
    return {std::from_range, std::views::transform(methods(), &Function::name)};
}

/// Removes the fields of nested records that were added after a release and hold their initial values.
static void drop_unused_additions(const Type& type, Value& value) {
    Map* members = value.get_if<Map>();
    if (type.record != nullptr && members != nullptr && members->size() == type.record->fields.size()) {
        for (std::size_t index = members->size(); index-- > 0;) {
            const Field& field = type.record->fields[index];
            if (field.added_after_release && (*members)[index].value == field.initial) {
                members->erase(members->begin() + static_cast<std::ptrdiff_t>(index));
            } else {
                drop_unused_additions(field.type, (*members)[index].value);
            }
        }
    } else if (type.element && members != nullptr) {
        std::ranges::for_each(*members, [&](Entry& entry) { drop_unused_additions(*type.element, entry.value); });
    } else if (List* items = value.get_if<List>(); type.element && items != nullptr) {
        std::ranges::for_each(*items, [&](Value& item) { drop_unused_additions(*type.element, item); });
    }
}

Status PartStore::hash(Hasher& hasher) {
    const std::vector<Field>& fields = schema().fields;
    for (const Slot slot : order(Side::shared)) {
        if (slot == no_slot) {
            continue;
        }
        hasher.add(owner(slot));
        for (std::size_t field = 0; field < fields.size(); ++field) {
            if (fields[field].is_persistent()) {
                Result<Value> value = get(slot, field);
                CAIRN_TRY(value);
                if (!fields[field].added_after_release || *value != fields[field].initial) {
                    drop_unused_additions(fields[field].type, *value);
                    cairn::hash(hasher, *value);
                }
            }
        }
    }
    return {};
}

namespace {

Status check_declaration(const PartStore& store) {
    std::set<std::string_view> names{"entity"};
    for (const Field& field : store.schema().fields) {
        if (!names.insert(field.name).second) {
            return fail("{} has the name '{}' twice", store.name(), field.name);
        }
        Value initial = field.initial;
        if (const Status fits = conform(field.type, initial); !fits && field.is_persistent()) {
            return fail("the default of {}.{} does not fit it: {}", store.name(), field.name, summarize(fits.error()));
        }
    }
    for (const Function& method : store.methods()) {
        if (method.form != Form::setter && !names.insert(method.name).second) {
            return fail("{} has the name '{}' twice", store.name(), method.name);
        }
    }
    return {};
}

} // namespace

Result<PartStore*> PartRegistry::add(std::unique_ptr<PartStore> store) {
    const std::string& name = store->name();
    if (name.empty() || name.front() < 'A' || name.front() > 'Z') {
        return fail("a part's name starts with a capital letter, as in 'Spinner', and '{}' does not", name);
    }
    if (const bool is_games_cpp = !store->traits().built_in && !store->traits().scripted; is_games_cpp) {
        CAIRN_TRY(check_declaration(*store));
    }
    PartStore*& named = by_name_[name];
    if (named != nullptr && !named->traits().built_in && !store->traits().built_in) {
        return fail("there is already a part named '{}'", name);
    }
    if (named == nullptr || named->traits().built_in) {
        named = store.get();
    }

    std::vector<PartStore*> ordered = *ordered_;
    const auto rank = [](const PartStore* part) {
        return std::pair(part->traits().order, std::string_view(part->name()));
    };
    ordered.insert(std::ranges::upper_bound(ordered, rank(store.get()), {}, rank), store.get());
    ordered_ = std::make_shared<std::vector<PartStore*>>(std::move(ordered));
    schemas_.push_back(&store->schema());
    return stores_.emplace_back(std::move(store)).get();
}

Result<PartStore*> PartRegistry::find(std::string_view name) const {
    if (const auto found = by_name_.find(name); found != by_name_.end()) {
        return found->second;
    }
    std::vector<std::string> names(by_name_.size());
    std::ranges::transform(by_name_, names.begin(), [](const auto& named) { return named.first; });
    return fail("there is no part named '{}'{}", name, suggest(name, names));
}

PartStore* PartRegistry::find(const Record& schema) const {
    const auto found = std::ranges::find(schemas_, &schema);
    return found == schemas_.end() ? nullptr : stores_[found - schemas_.begin()].get();
}

PartStore& PartRegistry::at(const Record& schema) const {
    PartStore* store = find(schema);
    if (store == nullptr) {
        throw std::logic_error(fmt("the part {} has not been registered", schema.name));
    }
    return *store;
}

} // namespace cairn
