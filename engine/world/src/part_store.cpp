#include <cairn/world/part_store.hpp>

#include <cairn/core/hash.hpp>

#include <algorithm>
#include <ranges>

namespace cairn {

Result<PartStore::Slot> PartStore::add(Entity entity) {
    if (free_.empty()) {
        free_.push_back(static_cast<Slot>(rows_.size()));
        rows_.emplace_back();
    }
    const Slot slot = free_.back();
    CAIRN_TRY(construct(slot, entity));
    free_.pop_back();
    slots_.resize(std::max<std::size_t>(slots_.size(), entity.index + 1), no_slot);
    slots_[entity.index] = slot;
    rows_[slot] = {.owner = entity, .position = static_cast<std::int32_t>(order_.size())};
    order_.push_back(slot);
    return slot;
}

void PartStore::stop_updating(Slot slot) {
    if (const std::int32_t position = std::exchange(rows_[slot].position, -1); position >= 0) {
        order_[position] = no_slot;
        ++gaps_;
    }
}

Status PartStore::remove(Slot slot) {
    stop_updating(slot);
    slots_[owner(slot).index] = no_slot;
    rows_[slot] = {};
    free_.push_back(slot);
    return destruct(slot);
}

void PartStore::begin_tick() {
    // Compacting only when a sixteenth are gaps makes the amortised cost of a removal constant.
    if (gaps_ * 16 > order_.size()) {
        std::erase(order_, no_slot);
        for (std::size_t position = 0; position < order_.size(); ++position) {
            rows_[order_[position]].position = static_cast<std::int32_t>(position);
        }
        gaps_ = 0;
    }
    running_ = order_.size();
}

std::vector<std::string> PartStore::method_names() const {
    return {std::from_range, std::views::transform(methods(), &Function::name)};
}

Status PartStore::hash(Hasher& hasher) {
    const std::vector<Field>& fields = schema().fields;
    for (const Slot slot : order_) {
        if (slot == no_slot) {
            continue;
        }
        hasher.add(owner(slot));
        for (std::size_t field = 0; field < fields.size(); ++field) {
            if (fields[field].is_persistent()) {
                Result<Value> value = get(slot, field);
                CAIRN_TRY(value);
                if (!fields[field].added_after_release || *value != fields[field].initial) {
                    cairn::hash(hasher, *value);
                }
            }
        }
    }
    return {};
}

Result<PartStore*> PartRegistry::add(std::unique_ptr<PartStore> store) {
    const std::string& name = store->name();
    if (name.empty() || name.front() < 'A' || name.front() > 'Z') {
        return fail("a part's name starts with a capital letter, as in 'Spinner', and '{}' does not", name);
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
    const auto found = std::ranges::find(stores_, &schema, [](const auto& store) { return &store->schema(); });
    return found == stores_.end() ? nullptr : found->get();
}

} // namespace cairn
