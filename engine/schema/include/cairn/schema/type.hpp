#pragma once

#include <cairn/schema/value.hpp>

#include <functional>
#include <limits>

namespace cairn {

class AssetLibrary;
class ByteReader;
class ByteWriter;
struct Record;

enum class Kind {
    any,
    boolean,
    integer,
    number,
    string,
    choice,
    asset,
    pair,
    vec3,
    quat,
    color,
    entity,
    list,
    map,
    record
};

/// The numbers that a field takes; for vectors, each component. NaN is never among them, and
/// infinity only if it is given as the `max`.
struct Range {
    double min = -std::numeric_limits<double>::max();
    double max = std::numeric_limits<double>::max();

    bool operator==(const Range&) const = default;
};

struct Type {
    Kind kind = Kind::any;
    /// Whether nil is a value too. An entity field can always be nil.
    bool optional = false;
    Range range;
    std::vector<std::string> choices;
    /// The type of a list's items or a map's values.
    std::shared_ptr<const Type> element;
    const Record* record = nullptr;
    /// Whether an asset ID may stand in place of the record.
    bool or_asset = false;
    /// Whether the engine loads the asset that a value names: true for an `AssetRef`, and false for an `AssetId`.
    bool is_reference = false;
};

enum class Role {
    /// Set by whoever makes the entity. Part of the game's state.
    authored,
    /// Also changed by the simulation. Part of the game's state.
    state,
    /// Computed from other fields, and read-only.
    derived,
    /// Writable, but not hashed, cloned or saved.
    scratch,
};

struct Field {
    std::string name;
    std::string doc;
    std::string unit;
    /// An older name, which stored data may still use.
    std::string renamed_from;
    Type type;
    Role role = Role::authored;
    Value initial;
    /// Set on a field that was added after a release. The state hash skips it while it holds `initial`, so
    /// recordings made without it still match.
    bool added_after_release = false;
    /// The field that the part computes once from this one, and so must compute again if a patch changes this one.
    std::string resets;
    /// Whether a prefab's patch must set it on the started part, which acts on the difference.
    bool is_patched_after_load = false;
    /// Access to the member of a C++ struct. Null for a record that a script declared.
    Value (*get)(const void* object) = nullptr;
    void (*set)(void* object, const Value& conformed) = nullptr;
    /// The same, as the bytes of `put_value`. See `BinaryCodec`.
    void (*write)(const void* object, ByteWriter& out) = nullptr;
    void (*read)(void* object, ByteReader& in) = nullptr;
    /// Identifies that member. See `FieldId`.
    const void* member = nullptr;
    /// Loads the assets that the member refers to. Null if its type holds no asset reference.
    Status (*load_assets)(void* object, AssetLibrary& library) = nullptr;
    /// Set with `load_assets`. Its result holds a copy of the member, loaded assets included, and puts that back.
    std::function<void()> (*make_undo)(void* object) = nullptr;

    bool is_persistent() const { return role == Role::authored || role == Role::state; }
};

/// The one description of a struct, which scenes, Lua, validation, the state hash and the reference all walk.
struct Record {
    std::string name;
    std::string doc;
    std::vector<Field> fields;

    /// The field's index, or an error that suggests the nearest name.
    Result<std::size_t> find(const Value& key) const;
};

/// Loads the assets that the fields of a C++ struct refer to. An error names the field.
Status load_assets(const Record& record, void* object, AssetLibrary& library);

/// Turns an entity or an entity's name into an entity that exists.
using EntityLookup = std::function<Result<Entity>(const Value&)>;

/// Checks `value` against `type` and rewrites it in the one form that codecs read: `[1, 2, 3]` becomes a vec3, and
/// `"#ff8000"` four linear numbers. Entities are refused without a `lookup`.
Status conform(const Type& type, Value& value, const EntityLookup& lookup = {});

} // namespace cairn
