#pragma once

#include "bridge.h"

#include <cairn/world/world.hpp>

#include <set>

namespace cairn {

/// The parts of a type that a script declared.
///
/// Numbers, booleans, vectors and entities are stored here in rows of doubles, which compiled Lua reads and writes in
/// place and which create no garbage. Strings and tables are "boxed": Lua stores them, in one column per field. An
/// entity is in both, because finding its handle from its numbers would cost Lua a cache miss on every read.
class ScriptStore final : public PartStore {
public:
    ScriptStore(World& world, Record record, PartTraits traits);

    const Record& schema() const override { return record_; }

    /// Replaces the fields, and resets every part to their defaults.
    void redeclare(Record record);

    /// The type's ID and each field's offset and range, from which the runtime builds accessors.
    Value layout() const;
    BridgeParts& shared() { return shared_; }
    void refresh_pointers();
    /// The half of `set` that does not call Lua.
    void set_in_row(Slot slot, std::size_t field, const Value& value);
    /// `location` is the method's file and line.
    void add_method(const std::string& name, const std::string& location);

    Result<Value> get(Slot slot, std::size_t field) override;
    Status set(Slot slot, std::size_t field, Value value) override;
    bool handles(std::string_view method) const override { return methods_.contains(method); }
    std::vector<std::string> method_names() const override { return {std::from_range, methods_}; }
    Status call(Slot slot, std::string_view method, std::span<const Value> arguments) override;
    Status run(Phase phase, double dt) override;
    Status hash(Hasher& hasher) override;

private:
    static constexpr int boxed = -1;

    Status construct(Slot slot, Entity entity) override;
    Status destruct(Slot slot) override;
    void warn_of_misspellings();
    double* row(Slot slot) { return rows_.data() + slot * defaults_.size(); }

    World& world_;
    Record record_;
    /// Its index in the registry.
    double id_;
    /// For each field, its offset in a row, or `boxed`. Persistent fields come first.
    std::vector<int> offsets_;
    std::size_t persistent_width_ = 0;
    std::vector<double> defaults_;
    std::size_t slot_count_ = 0;
    std::vector<double> rows_;
    BridgeParts shared_{};
    std::set<std::string, std::less<>> methods_;
    /// Each misspelt callback, and the warning to log in the next tick unless the type has that callback by then.
    std::vector<std::pair<std::string_view, std::string>> misspellings_;
};

} // namespace cairn
