#pragma once

#include "roots.hpp"

#include <cairn/core/hash.hpp>

namespace cairn {

/// The FFI type IDs of the values that are data.
struct DataTypes {
    std::uint16_t vec3 = 0;
    std::uint16_t quat = 0;
    std::uint16_t mat4 = 0;
    std::uint16_t entity = 0;
};

/// Hashes the values in Lua parts' fields, in time linear in their size however their tables are linked. A tree of
/// tables hashes as its `Value` does.
class TableHasher {
public:
    TableHasher(Hasher& hasher, const DataTypes& types) : hasher_(hasher), types_(types) {}

    void add(lj::Word value);

    /// Whether any table was met twice, or lay deeper than a `Value` can.
    bool has_met_links() const { return has_met_links_; }

private:
    void add_one(lj::Word value, int depth);
    void add_table(const lj::Table& table, int depth);
    void add_opaque(std::string_view description);
    std::string_view describe(lj::Word value) const;

    Hasher& hasher_;
    DataTypes types_;
    /// What is still to be added, last first, with its depth.
    std::vector<std::pair<lj::Word, int>> waiting_;
    std::vector<std::pair<lj::Word, lj::Word>> entries_;
    /// The order in which tables were first met.
    std::unordered_map<const lj::Table*, std::size_t> numbers_;
    bool has_met_links_ = false;
};

} // namespace cairn
