#pragma once

#include <cairn/schema/field.hpp>

namespace cairn {

struct Bounds {
    Vec3 min{0};
    Vec3 max{0};

    static const Record& schema() {
        static const Record record{
            "Bounds",
            "A box along the axes.",
            {field<&Bounds::min>("min", "Its lowest corner."), field<&Bounds::max>("max", "Its highest corner.")},
        };
        return record;
    }
};

} // namespace cairn
