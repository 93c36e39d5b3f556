// Chunked LOD (Ulrich, 2002), with errors and bounds nested in the way of Lindstrom and Pascucci (2001).
//
// Each patch has a radius within which its error would show. It turns into its children as the eye comes from
// `morph_reach` times that radius to the radius itself. What a patch inherits makes its radius so large that it is done
// before any child of its own or of a neighbour's begins. So neighbours differ by one level at most, and how far a
// patch has split depends on nothing but itself and the eye: no pass over the tree, and no memory of the last frame.
#include <cairn/terrain/lod.hpp>

#include "horizon.hpp"

namespace cairn {
namespace {

constexpr double morph_reach = PatchErrors::morph_reach;

class Chooser {
public:
    Chooser(const Ground& ground, const LodView& view, const std::function<bool(const WorldBox&)>& wanted,
            std::vector<ChosenPatch>& chosen)
        : ground_(ground), relief_(*ground.relief), view_(view), wanted_(wanted), chosen_(chosen),
          eye_(ground.placement.to_grid(view.eye)), margins_(relief_.root().level + 1) {
        for (std::size_t level = 2; level < margins_.size(); ++level) {
            margins_[level] = morph_reach * margins_[level - 1] + width_at(static_cast<int>(level) - 1);
        }
        // From below, the ground is not drawn and so hides nothing.
        const std::optional<Facet> under = relief_.facet_at({eye_.x, eye_.z});
        if (view.culls_hidden && !view.orthographic &&
            eye_.y > (under ? under->height : relief_.span_of(relief_.root()).low)) {
            horizon_.emplace(eye_);
        }
    }

    /// `offered` is how the patch is drawn if it is not split.
    void visit(ChosenPatch offered) {
        const Patch patch = offered.patch;
        if (!wanted_(offered.box) || is_hidden(patch)) {
            return;
        }
        const float split = split_of(patch);
        if (split == 0) {
            if (!is_hidden(patch, finer_levels)) {
                chosen_.push_back(offered);
                raise_horizon(patch, finer_levels);
            }
            return;
        }
        const auto shared_with = [&](int x, int z) {
            const Patch neighbour{patch.level, patch.index + glm::ivec2(x, z)};
            return relief_.has(neighbour) ? std::min(split, split_of(neighbour)) : split;
        };
        const std::array outer{shared_with(-1, 0), shared_with(1, 0), shared_with(0, -1), shared_with(0, 1)};
        const glm::ivec2 middle = patch.child(3).corner();
        const int nearest = (eye_.x > middle.x ? 1 : 0) | (eye_.z > middle.y ? 2 : 0);
        for (int order = 0; order < 4; ++order) {
            const int which = order ^ nearest;
            if (const Patch child = patch.child(which); relief_.has(child)) {
                ChosenPatch part{child, split, {split, split, split, split}, ground_.box_of(child)};
                part.edges[which & 1] = outer[which & 1];
                part.edges[2 + (which >> 1)] = outer[2 + (which >> 1)];
                visit(part);
            }
        }
    }

private:
    /// A chosen patch is judged by its descendants this far down. Those are two of its cells wide, so their corners
    /// stay where they are at any morph, and their spans hold what is drawn.
    static constexpr int finer_levels = 3;

    bool is_hidden(const Patch& patch, int depth = 0) const {
        if (!horizon_ || horizon_->hides(relief_.samples_of(patch), relief_.span_of(patch).high)) {
            return horizon_.has_value();
        }
        return depth > 0 && patch.level > 0 && std::ranges::all_of(std::array{0, 1, 2, 3}, [&](int which) {
                   return !relief_.has(patch.child(which)) || is_hidden(patch.child(which), depth - 1);
               });
    }

    void raise_horizon(const Patch& patch, int depth) {
        if (!horizon_ || !relief_.has(patch)) {
            return;
        }
        if (depth == 0 || patch.level == 0) {
            horizon_->raise(relief_.samples_of(patch), relief_.span_of(patch).low);
            return;
        }
        for (int which = 0; which < 4; ++which) {
            raise_horizon(patch.child(which), depth - 1);
        }
    }

    /// At most how much farther the eye is from a patch than from one of this level beside it.
    double width_at(int level) const {
        return view_.orthographic
                   ? 0
                   : std::max(ground_.placement.step.x, ground_.placement.step.z) * (Patch::side << level);
    }

    /// From 0, where the patch is drawn itself, to 1, where its children have their own shapes.
    float split_of(const Patch& patch) const {
        if (patch.level == 0) {
            return 0;
        }
        const PatchErrors& errors = relief_.errors_of(patch);
        const double reach = view_.sharpness * ground_.placement.step.y;
        const double radius =
            std::max({reach * errors.own, errors.below > 0 ? reach * errors.below + width_at(patch.level - 1) : 0,
                      errors.far_below > 0 ? reach * errors.far_below + margins_[patch.level] : 0});
        if (radius == 0) {
            return 0;
        }
        const GridRect samples = relief_.samples_of(patch);
        const Vec3 nearest = glm::clamp(eye_, Vec3(samples.first.x, errors.around.low, samples.first.y),
                                        Vec3(samples.last.x, errors.around.high, samples.last.y));
        const double distance = view_.orthographic ? 1 : glm::length((eye_ - nearest) * ground_.placement.step);
        const double split = (morph_reach - distance / radius) / (morph_reach - 1);
        // The ends are widened by more than the errors' rounding, since an edge is whole only if both sides are exact.
        return static_cast<float>(std::clamp(split * 1.002 - 0.001, 0.0, 1.0));
    }

    const Ground& ground_;
    const Relief& relief_;
    const LodView& view_;
    const std::function<bool(const WorldBox&)>& wanted_;
    std::vector<ChosenPatch>& chosen_;
    /// In grid space.
    Vec3 eye_;
    /// By level, in metres: those widths, added up over all the levels below.
    std::vector<double> margins_;
    std::optional<Horizon> horizon_;
};

} // namespace

void choose_patches(const Ground& ground, const LodView& view, const std::function<bool(const WorldBox&)>& wanted,
                    std::vector<ChosenPatch>& chosen) {
    const Patch root = ground.relief->root();
    Chooser(ground, view, wanted, chosen).visit({.patch = root, .box = ground.box_of(root)});
}

} // namespace cairn
