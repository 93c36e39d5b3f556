#pragma once

#include <cairn/physics/body.hpp>

namespace cairn {

/// A volume that blocks nothing, and reports the moving bodies and characters that enter and leave it.
struct Trigger {
    std::vector<Shape> shapes{Shape()};
    std::string layer = "default";

    static const Record& schema();
    static std::vector<Function> methods();
    Status init(const Self& self);
    Status shutdown(const Self& self);
    Status changed(const Self& self, FieldId field);
    /// The physics rewinds its own state, so nothing is rebuilt.
    void rewound(const Self& /*self*/, const ChangedFields& /*fields*/) {}
    Status check_scale(const Self& self);
};

} // namespace cairn
