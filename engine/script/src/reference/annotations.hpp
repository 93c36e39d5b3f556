#pragma once

#include <string>
#include <string_view>
#include <vector>

// The part of the Lua interface that is written in Lua, as its lua-language-server annotations describe it.
namespace cairn {

/// A function, or a field of a class.
struct AnnotatedMember {
    /// What it belongs to: a class, a part type, or a global table such as `cairn.input`.
    std::string owner;
    /// Empty for a call of the owner itself, such as `vec3(x, y, z)`.
    std::string name;
    std::string doc;
    bool is_function = false;
    /// Whether it is called with a colon.
    bool is_method = false;
    /// The parameters' names, each with a `?` if it is optional, for each way to call it. `self` is left out.
    std::vector<std::vector<std::string>> signatures;
    /// A field's type, or the types of a function's results, in lua-language-server's syntax.
    std::vector<std::string> types;
    /// The lines that declare a function.
    std::string source;
};

struct AnnotatedClass {
    std::string name;
    std::string doc;
    /// The global variable that has this class, if any.
    std::string global;
};

struct Annotations {
    std::vector<AnnotatedClass> classes;
    std::vector<AnnotatedMember> members;

    /// The members of one owner, in the order of their declaration.
    std::vector<AnnotatedMember> members_of(std::string_view owner) const;
};

/// The text of lua/definitions.lua.in.
std::string_view handwritten_definitions();

/// Parses lua/definitions.lua.in.
Annotations runtime_annotations();

/// Parses the methods of the built-in Lua parts in lua/parts, and leaves out their callbacks.
Annotations built_in_part_annotations();

} // namespace cairn
