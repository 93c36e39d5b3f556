#include <cairn/visuals/particles.hpp>

namespace cairn {

Status add_particles(World& /*world*/, JobPool& /*jobs*/) {
    return {};
}

Status step_particles(World& /*world*/) {
    return {};
}

} // namespace cairn
