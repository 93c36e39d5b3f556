#include "layers.hpp"

#include <algorithm>

namespace cairn {

Result<LayerTable> LayerTable::make(const std::map<std::string, CollisionLayer>& declared) {
    LayerTable layers;
    for (const auto& [name, layer] : declared) {
        if (name != layers.names_[default_layer]) {
            layers.names_.push_back(name);
        }
    }
    if (std::cmp_greater(layers.names_.size(), destroyed_layer)) {
        return fail("there can be {} layers with 'default', got {}", destroyed_layer, layers.names_.size());
    }
    std::fill_n(layers.masks_.begin(), destroyed_layer, ~(std::uint64_t{1} << destroyed_layer));
    for (const auto& [name, layer] : declared) {
        const int own = *layers.find(name);
        for (const std::string& ignored : layer.ignore) {
            Result<int> other = layers.find(ignored);
            if (!other) {
                return in_field(std::move(other.error()), name + ".ignore");
            }
            layers.masks_[own] &= ~(std::uint64_t{1} << *other);
            layers.masks_[*other] &= ~(std::uint64_t{1} << own);
        }
    }
    return layers;
}

Result<int> LayerTable::find(const std::string& name) const {
    const auto found = std::ranges::find(names_, name);
    if (found == names_.end()) {
        return fail("there is no layer '{}' in physics.layers of cairn.json{}", name, suggest(name, names_));
    }
    return static_cast<int>(found - names_.begin());
}

} // namespace cairn
