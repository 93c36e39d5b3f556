#pragma once

#include <cairn/world/world.hpp>

namespace cairn {

class Archive;

/// What a save holds, as plain data that knows types by their names alone. save_format.cpp turns it into bytes and
/// back.
struct SavedWorld {
    struct Node {
        std::int32_t index = 0;
        std::uint64_t serial = 0;
        /// Its parent's index plus one, or zero.
        std::int32_t parent = 0;
        bool visible = true;
        Pose pose;
        std::string name;
        std::vector<std::string> tags;

        void serialize(Archive& archive);
    };

    struct Column {
        std::string field;
        /// See `type_code`.
        std::uint8_t type_code = 0;

        void serialize(Archive& archive);
    };

    struct Parts {
        std::string type;
        bool built_in = false;
        std::vector<Column> columns;
        /// Entity indices, in the order of updating.
        std::vector<std::int32_t> owners;
        /// Each owner's values in turn, through `put_value`.
        std::string values;

        void serialize(Archive& archive);
    };

    struct SavedTimer {
        Timers::Id id = 0;
        double due = 0;
        std::int64_t ticks = 1;
        bool repeats = false;
        /// An entity's index, or -1.
        std::int32_t owner = -1;
        /// An index into `parts`, or -1.
        std::int32_t type = -1;
        /// Empty for a timer whose function or coroutine the scripts have saved.
        std::string method;

        void serialize(Archive& archive);
    };

    /// The format that it was read from.
    std::uint32_t version = 0;

    Value info;
    Value game;
    std::string engine;
    std::int64_t tick = 0;
    double game_ticks = 0;
    double dt = 0;
    std::uint64_t random = 0;
    InputRecord input;
    /// By entity index: the generation of its entity, or of the next one to use it.
    std::vector<std::uint32_t> generations;
    Entities::Pool pool;
    /// Each after its parent and its earlier siblings.
    std::vector<Node> nodes;
    std::vector<Parts> parts;
    std::vector<SavedTimer> timers;
    /// Each of these is a map by name.
    Value properties = Map();
    Value systems = Map();
    Value made_assets;

    Entity entity_at(std::int32_t index) const { return {index, generations[index]}; }

    /// All but `version`, `info` and `game`.
    void serialize(Archive& archive);
};

/// A code for a field's type, which shows whether that has changed since it was saved.
inline std::uint8_t type_code(const Type& type) {
    return static_cast<std::uint8_t>(16 * static_cast<int>(type.kind) +
                                     (type.element ? static_cast<int>(type.element->kind) : 0));
}

/// Refuses what would be too large to read back.
Result<std::string> to_bytes(const SavedWorld& saved, bool compressed);
/// For untrusted bytes: every index in the result is valid.
Result<SavedWorld> saved_world_from(std::string_view bytes);
/// Whether every index in it is valid.
bool is_valid(const SavedWorld& saved);

} // namespace cairn
