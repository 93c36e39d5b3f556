#include "epsg.hpp"

#include <utility>
#include <vector>

namespace cairn::epsg {
namespace {

struct UnitCodes {
    double size;
    /// The first and the last of each run of codes.
    std::vector<std::pair<int, int>> runs;
};

#include "epsg_units.inc"

double size_in(const std::vector<UnitCodes>& table, int code) {
    for (const UnitCodes& unit : table) {
        for (const auto& [first, last] : unit.runs) {
            if (code >= first && code <= last) {
                return unit.size;
            }
        }
    }
    return 1;
}

} // namespace

double size_of_unit(int code) {
    return size_in(units(), code);
}

double horizontal_unit_of(int system) {
    return size_in(horizontal_systems(), system);
}

double vertical_unit_of(int system) {
    return size_in(vertical_systems(), system);
}

} // namespace cairn::epsg
