#pragma once

#include "bridge.h"

#include <cairn/world/world.hpp>

#include <set>

namespace cairn {

/// The parts of a type that a script declared.
///
/// Numbers, booleans, vectors and entities lie here in rows of doubles, which compiled Lua reads and writes in place
/// and which leave the collector nothing to do. Strings and tables are "boxed": Lua keeps them, in a column per field.
/// An entity is in both, since finding its handle from its numbers would cost Lua a cache miss on every read.
class ScriptStore final : public PartStore {
public:
    ScriptStore(World& world, Record record, PartTraits traits);

    const Record& schema() const override { return record_; }

    /// Takes other fields, and gives every part their defaults.
    void redeclare(Record record);

    /// The type's number and each field's place and limits, for the runtime to build accessors from.
    Value layout() const;
    BridgeParts& shared() { return shared_; }
    void renew_pointers();
    /// The half of `set` that does not call Lua.
    void set_in_row(Slot slot, std::size_t field, const Value& value);
    /// `place` is its file and line.
    void add_method(const std::string& name, const std::string& place);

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
    void warn_of_slips();
    double* row(Slot slot) { return rows_.data() + slot * defaults_.size(); }

    World& world_;
    Record record_;
    /// Its index in the registry.
    double id_;
    /// For each field, where it starts in a row, or `boxed`. Lasting fields come first.
    std::vector<int> offsets_;
    std::size_t lasting_width_ = 0;
    std::vector<double> defaults_;
    std::size_t slot_count_ = 0;
    std::vector<double> rows_;
    BridgeParts shared_{};
    std::set<std::string, std::less<>> methods_;
    /// By callback: what to say in the next tick, unless the type has that callback too by then.
    std::vector<std::pair<std::string_view, std::string>> slips_;
};

/// Reads the fields that were given to `cairn.part`: each as `cairn.field` takes it.
Result<Record> declare_record(const std::string& name, Value fields);

/// The name by which `cairn.field` knows a kind.
std::string name_of(Kind kind);

} // namespace cairn
