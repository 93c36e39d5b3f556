#pragma once

#include "bridge.h"
#include "heap/luajit.hpp"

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
    Value describe_fields() const;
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
    Status run(Side side, Phase phase, double dt) override;
    Status hash(Hasher& hasher) override;
    /// Whether the last `hash` met a table twice, or one nested deeper than a `Value` can be.
    bool has_linked_tables() const { return has_linked_tables_; }

    // These three are for the rows. The columns are in the image of Lua's heap.
    std::shared_ptr<const PartValues> values(bool is_repeated) override;
    Status begin_rewind(const Layout& target, const PartValues& values) override;
    Status rewind(const std::shared_ptr<const Layout>& target, const PartValues& values) override;

private:
    static constexpr int boxed = -1;

    struct Rows;

    Status construct(Slot slot, Entity entity) override;
    Status destruct(Slot slot) override;
    void warn_of_misspellings();
    double* row(Slot slot) { return rows_.origin() + slot * std::ssize(defaults_); }
    /// Gives a slot a row that holds the defaults.
    void reset_row(Slot slot);

    World& world_;
    Record record_;
    /// Its index in the registry.
    double id_;
    /// For each field, its offset in a row, or `boxed`. Persistent fields come first.
    std::vector<int> offsets_;
    std::size_t persistent_width_ = 0;
    std::vector<double> defaults_;
    /// One past the highest slot that has a row, and the lowest.
    Slot slot_count_ = 0;
    Slot lowest_slot_ = 0;
    SignedArray<double> rows_;
    /// A copy of `record_` for snapshots, which a redeclaration must not change.
    std::shared_ptr<const Record> declared_;
    /// The last snapshot's, to share while nothing changes.
    std::weak_ptr<const Rows> last_rows_;
    /// The side whose order Lua sees.
    Side running_side_ = Side::shared;
    bool has_linked_tables_ = false;
    BridgeParts shared_{};
    std::set<std::string, std::less<>> methods_;
    /// Each misspelt callback, and the warning to log in the next tick unless the type has that callback by then.
    std::vector<std::pair<std::string_view, std::string>> misspellings_;
};

} // namespace cairn
