// Node transforms and clips, by the FBX SDK's "Computing transformation matrices".
#include "fbx_curve.hpp"
#include "fbx_scene.hpp"

#include <algorithm>
#include <ranges>

namespace cairn::fbx {
namespace {

using Channel = ModelData::Channel;

/// The curves of one clip, by object, property and component.
using Curves = std::map<std::tuple<const Record*, std::string_view, int>, Curve>;

/// How a parent's scale reaches a child: along the child's own axes, as in any scene graph, or not at all, which is
/// Maya's "segment scale compensate".
enum class Inheritance { along_own_axes, plain, none };

/// A node's rest pose, pivots and other transform properties that clips do not change.
struct NodeTransform {
    explicit NodeTransform(const Record& object)
        : position(object.vector("Lcl Translation")), degrees(object.vector("Lcl Rotation")),
          scale(object.vector("Lcl Scaling", Vec3(1))), rotation_offset(object.vector("RotationOffset")),
          rotation_pivot(object.vector("RotationPivot")), scaling_offset(object.vector("ScalingOffset")),
          scaling_pivot(object.vector("ScalingPivot")), pre_rotation(rotation_of(object.vector("PreRotation"))),
          post_rotation(rotation_of(object.vector("PostRotation"))),
          order(static_cast<int>(std::clamp(object.number("RotationOrder"), 0.0, 5.0))),
          inheritance(static_cast<Inheritance>(std::clamp(object.number("InheritType"), 0.0, 2.0))) {}

    Vec3 position;
    Vec3 degrees;
    Vec3 scale;
    Vec3 rotation_offset;
    Vec3 rotation_pivot;
    Vec3 scaling_offset;
    Vec3 scaling_pivot;
    Quat pre_rotation;
    Quat post_rotation;
    int order;
    Inheritance inheritance;
};

/// Frames in a second, by `TimeMode`.
double frame_rate(const Record& settings) {
    constexpr std::array rates{30.0, 120.0, 100.0, 60.0,   50.0, 48.0, 30.0, 30.0,  29.97, 29.97,
                               25.0, 24.0,  120.0, 23.976, 0.0,  96.0, 72.0, 59.94, 119.88};
    const double rate =
        rates[static_cast<std::size_t>(std::clamp(settings.number("TimeMode"), 0.0, rates.size() - 1.0))];
    return std::clamp(rate > 0 ? rate : settings.number("CustomFrameRate", 30), 24.0, 120.0);
}

/// Removes each key that equals both its neighbours, and the last key if it equals the one before.
void remove_redundant_keys(Channel& channel) {
    const std::size_t width = channel.values.size() / channel.times.size();
    const auto value = [&](std::size_t key) { return std::span(channel.values).subspan(key * width, width); };
    Channel reduced{channel.node, channel.target};
    for (std::size_t key = 0; key < channel.times.size(); ++key) {
        if (key == 0 || !std::ranges::equal(value(key), value(key - 1)) ||
            (key + 1 < channel.times.size() && !std::ranges::equal(value(key), value(key + 1)))) {
            reduced.times.push_back(channel.times[key]);
            reduced.values.append_range(value(key));
        }
    }
    channel = std::move(reduced);
}

class AnimationBaker {
public:
    explicit AnimationBaker(Scene& scene)
        : scene_(scene), model_(scene.model), count_(static_cast<int>(scene.objects.size())) {
        for (const auto& [node, object] : std::views::zip(model_.nodes, scene.objects)) {
            parents_.push_back(node.parent);
            transforms_.emplace_back(object != nullptr ? *object : Record());
        }
        for (const Record& object : scene.document.root["Objects"].children) {
            if (object.name == "AnimationStack") {
                stacks_.emplace_back(&object, read_curves(object));
            }
        }
    }

    void run() {
        split_scales();
        for (int node = 1; node < count_; ++node) {
            const Pose pose = pose_of(node, {}, 0);
            const bool is_split = unscaled_nodes_[node] != node;
            model_.nodes[node].pose = is_split ? Pose{.scale = pose.scale} : pose;
            model_.nodes[unscaled_nodes_[node]].pose = is_split ? Pose{pose.position, pose.rotation} : pose;
        }
        for (const auto& [stack, curves] : stacks_) {
            if (!curves.empty()) {
                model_.clips.push_back(bake(*stack, curves));
            }
        }
    }

private:
    Curves read_curves(const Record& stack) {
        const Document& document = scene_.document;
        std::vector<const Record*> owners(scene_.objects.begin() + 1, scene_.objects.end());
        owners.append_range(scene_.morphs | std::views::values | std::views::join);
        std::set<const Record*> in_clip;
        for (const Document::Link& layer : document.connected_to(&stack, "AnimationLayer")) {
            const std::vector<Document::Link> tracks = document.connected_to(layer.object, "AnimationCurveNode");
            if (in_clip.empty()) {
                in_clip.insert_range(std::views::transform(tracks, &Document::Link::object));
            } else if (!tracks.empty()) {
                model_.warnings.push_back(
                    fmt("the clip '{}' has more layers, which are ignored: bake it", stack.label()));
            }
        }
        Curves curves;
        for (const Record* owner : owners) {
            for (const auto& [track, property] : document.connected_to(owner, "AnimationCurveNode")) {
                for (const auto& [record, name] :
                     document.connected_to(in_clip.contains(track) ? track : &stack, "AnimationCurve")) {
                    if (Curve curve(*record); !curve.empty()) {
                        curves.emplace(std::tuple(owner, property,
                                                  name == "d|Y"   ? 1
                                                  : name == "d|Z" ? 2
                                                                  : 0),
                                       std::move(curve));
                    }
                }
            }
        }
        return curves;
    }

    static Vec3 sample(const Curves& curves, const Record* object, std::string_view property, Vec3 value,
                       double seconds) {
        for (int axis = 0; axis < 3; ++axis) {
            if (const auto curve = curves.find({object, property, axis}); curve != curves.end()) {
                value[axis] = curve->second.at(seconds);
            }
        }
        return value;
    }

    /// Whether the node is attached to its parent's unscaled node.
    bool is_detached(int node) const {
        return node > 0 && unscaled_nodes_[parents_[node]] != parents_[node] &&
               transforms_[node].inheritance != Inheritance::plain;
    }

    /// A pose cannot cancel or rotate its parent's scale without shear. So such a parent becomes two nodes: an unscaled
    /// one, to which those children are attached, and under it the original node with its scale.
    void split_scales() {
        unscaled_nodes_.assign_range(std::views::iota(0, count_));
        for (int node = 1; node < count_; ++node) {
            const int parent = parents_[node];
            const Vec3 scale = transforms_[parent].scale;
            const Inheritance inheritance = transforms_[node].inheritance;
            const Vec3 neutral_scale = inheritance == Inheritance::none ? Vec3(1) : Vec3(scale.x);
            const bool needs_split =
                glm::distance(scale, neutral_scale) > 1e-4 * glm::length(neutral_scale) || scale_changes(parent) ||
                (is_detached(parent) && transforms_[parent].inheritance == Inheritance::along_own_axes);
            if (parent > 0 && inheritance != Inheritance::plain && needs_split && unscaled_nodes_[parent] == parent) {
                unscaled_nodes_[parent] = static_cast<int>(model_.nodes.size());
                model_.nodes.push_back({model_.nodes[parent].name + ".unscaled"});
            }
        }
        for (int node = 1; node < count_; ++node) {
            model_.nodes[node].parent = unscaled_nodes_[node];
            model_.nodes[unscaled_nodes_[node]].parent =
                is_detached(node) ? unscaled_nodes_[parents_[node]] : parents_[node];
        }
    }

    bool scale_changes(int node) const {
        for (const Curves& curves : std::views::values(stacks_)) {
            for (const double time : key_times(curves, scene_.objects[node])) {
                const Vec3 rest = transforms_[node].scale;
                if (glm::distance(sample(curves, scene_.objects[node], "Lcl Scaling", rest, time), rest) >
                    1e-4 * glm::length(rest)) {
                    return true;
                }
            }
        }
        return false;
    }

    Pose pose_of(int node, const Curves& curves, double seconds) const {
        const NodeTransform& transform = transforms_[node];
        const auto current = [&](std::string_view property, const Vec3& rest) {
            return sample(curves, scene_.objects[node], property, rest, seconds);
        };
        Pose pose{.rotation = transform.pre_rotation *
                              rotation_of(current("Lcl Rotation", transform.degrees), transform.order) *
                              glm::inverse(transform.post_rotation),
                  .scale = current("Lcl Scaling", transform.scale)};
        pose.position =
            current("Lcl Translation", transform.position) + transform.rotation_offset + transform.rotation_pivot +
            pose.rotation *
                (transform.scaling_offset - transform.rotation_pivot + transform.scaling_pivot * (1.0 - pose.scale));
        if (is_detached(node)) {
            const Vec3 inherited = pose_of(parents_[node], curves, seconds).scale;
            pose.position *= inherited;
            pose.scale *= transform.inheritance == Inheritance::none ? Vec3(1) : inherited;
        }
        return pose;
    }

    static std::set<double> key_times(const Curves& curves, const Record* object) {
        std::set<double> times;
        for (auto each = curves.lower_bound({object, "", 0});
             each != curves.end() && std::get<0>(each->first) == object; ++each) {
            each->second.add_times(times);
        }
        return times;
    }

    /// The keys within the clip, its ends, and every frame that is not near one of those. None if there are no keys.
    std::vector<double> sample_times(std::set<double> keys, double start, double end) const {
        if (keys.empty()) {
            return {};
        }
        const double rate = frame_rate(scene_.document.root["GlobalSettings"]);
        const double last = std::min(*keys.rbegin(), end);
        auto frame = static_cast<std::int64_t>(std::ceil(std::max(*keys.begin(), start) * rate));
        std::erase_if(keys, [&](double time) { return time < start || time > end; });
        keys.insert({start, end});
        for (; static_cast<double>(frame) / rate < last; ++frame) {
            if (const double time = static_cast<double>(frame) / rate; *keys.lower_bound(time - 1e-4) > time + 1e-4) {
                keys.insert(time);
            }
        }
        return {keys.begin(), keys.end()};
    }

    ModelData::Clip bake(const Record& stack, const Curves& curves) const {
        double start = stack.number("LocalStart") / ticks_per_second;
        double end = stack.number("LocalStop") / ticks_per_second;
        if (end <= start) {
            std::set<double> all;
            std::ranges::for_each(std::views::values(curves), [&](const Curve& curve) { curve.add_times(all); });
            std::tie(start, end) = std::pair(*all.begin(), *all.rbegin());
        }
        ModelData::Clip clip{stack.label(), end - start};
        const auto add = [&](int node, Channel::Target target, std::span<const double> times, const auto& value_at) {
            Channel channel{node, target};
            for (std::size_t key = 0; key < times.size(); ++key) {
                channel.times.push_back(static_cast<float>(times[key] - start));
                channel.values.append_range(value_at(key));
            }
            if (!channel.values.empty()) {
                remove_redundant_keys(channel);
                clip.channels.push_back(std::move(channel));
            }
        };
        for (int node = 1; node < count_; ++node) {
            std::set<double> keys = key_times(curves, scene_.objects[node]);
            for (int above = node; is_detached(above); above = parents_[above]) {
                keys.merge(key_times(curves, scene_.objects[parents_[above]]));
            }
            const std::vector<double> times = sample_times(std::move(keys), start, end);
            const std::vector poses(std::from_range, std::views::transform(times, [&](double time) {
                                        return pose_of(node, curves, time);
                                    }));
            const auto xyz = [](const Vec3& vector) { return std::array{vector.x, vector.y, vector.z}; };
            add(unscaled_nodes_[node], Channel::Target::position, times,
                [&](std::size_t key) { return xyz(poses[key].position); });
            add(node, Channel::Target::scale, times, [&](std::size_t key) { return xyz(poses[key].scale); });
            add(unscaled_nodes_[node], Channel::Target::rotation, times, [&](std::size_t key) {
                const Quat& rotation = poses[key].rotation;
                return std::array{rotation.x, rotation.y, rotation.z, rotation.w};
            });

            const std::vector<const Record*>& morphs = scene_.morphs[model_.nodes[node].group];
            keys = {};
            std::ranges::for_each(morphs, [&](const Record* morph) { keys.merge(key_times(curves, morph)); });
            const std::vector<double> morph_times = sample_times(std::move(keys), start, end);
            add(node, Channel::Target::morph_weights, morph_times, [&](std::size_t key) {
                return std::views::transform(morphs, [&, key](const Record* morph) {
                    return sample(curves, morph, "DeformPercent", Vec3(morph->number("DeformPercent")),
                                  morph_times[key])
                               .x /
                           100;
                });
            });
        }
        return clip;
    }

    Scene& scene_;
    ModelData& model_;
    /// The number of nodes in the file. The vectors below are indexed by those.
    int count_;
    std::vector<int> parents_;
    std::vector<NodeTransform> transforms_;
    /// The node that holds the position and the rotation: itself, unless its scale is split off.
    std::vector<int> unscaled_nodes_;
    std::vector<std::pair<const Record*, Curves>> stacks_;
};

} // namespace

Quat rotation_of(const Vec3& degrees, int order) {
    constexpr std::array orders{"xyz", "xzy", "yzx", "yxz", "zxy", "zyx"};
    Quat rotation = no_rotation;
    for (const char name : std::string_view(orders.at(order))) {
        rotation = glm::angleAxis(glm::radians(degrees[name - 'x']), Mat3(1)[name - 'x']) * rotation;
    }
    return rotation;
}

void bake_animation(Scene& scene) {
    AnimationBaker(scene).run();
}

} // namespace cairn::fbx
