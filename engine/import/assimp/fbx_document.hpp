#pragma once

#include <cairn/core/math.hpp>

#include <map>
#include <string>
#include <vector>

// The records of an FBX file from 2011 on, binary or text. The format has no public specification: the binary layout is
// as the Blender Foundation described it ("FBX binary file format specification", 2013).
//
// This runs in the child process, on files that Assimp has accepted. It throws on damage that Assimp missed.
namespace cairn::fbx {

struct Datum {
    double number = 0;
    std::int64_t integer = 0;
    /// A string, or an array as it is stored.
    std::string_view text;
    /// The letter of a binary array's type, `*` for an array in text, else zero.
    char array = 0;
};

struct Record {
    std::string_view name;
    std::vector<Datum> data;
    std::vector<Record> children;

    /// The child with this name, or an empty record if there is none.
    const Record& operator[](std::string_view child) const;

    /// The record's array. `T` is `double` or `std::int64_t`.
    template <class T>
    std::vector<T> array() const;
    /// An array of floats as their bit patterns, which is how a text file writes those that hold packed bits.
    std::vector<std::uint32_t> bits() const;

    // These are for a record under `Objects`.

    std::string label() const;
    std::string_view kind() const { return data.at(2).text; }
    double number(std::string_view property, double fallback = 0) const;
    Vec3 vector(std::string_view property, const Vec3& fallback = Vec3(0)) const;
    std::string_view text(std::string_view property) const;
};

class Document {
public:
    /// The document points into `bytes`, which must outlive it.
    explicit Document(std::string_view bytes);

    struct Link {
        const Record* object;
        /// The property of the parent that `object` is connected to. Empty if it is connected to the parent itself.
        std::string_view property;
    };

    /// The objects with this record name that are connected to `object` (or to the scene, for null), in the file's
    /// order.
    std::vector<Link> connected_to(const Record* object, std::string_view name) const;

    bool is_binary;
    Record root;

private:
    std::map<std::int64_t, std::vector<Link>> links_;
};

} // namespace cairn::fbx
