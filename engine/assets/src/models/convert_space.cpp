#include <cairn/assets/models/convert_space.hpp>

#include <cairn/assets/models/mesh_tools.hpp>

#include <algorithm>

namespace cairn {
namespace {

using Target = ModelData::Channel::Target;

/// With C for the change of space, each point p becomes C p, and each transform T becomes C T C^-1.
class SpaceConversion {
public:
    SpaceConversion(const Mat3& axes, double scale) : axes_(axes), scale_(scale) {}

    void apply(Pose& pose) const {
        const Vec3 vector_part = matrix_for(Target::rotation) * Vec3(pose.rotation.x, pose.rotation.y, pose.rotation.z);
        pose = {matrix_for(Target::position) * pose.position, Quat(pose.rotation.w, vector_part),
                matrix_for(Target::scale) * pose.scale};
    }

    void apply(ModelData::Channel& channel) const {
        const std::size_t width = channel.target == Target::rotation ? 4 : 3;
        const Mat3 map = matrix_for(channel.target);
        for (std::size_t at = 0; channel.target != Target::morph_weights && at < channel.values.size(); at += width) {
            float* xyz = &channel.values[at];
            const glm::vec3 mapped = map * Vec3(xyz[0], xyz[1], xyz[2]);
            std::ranges::copy(std::array{mapped.x, mapped.y, mapped.z}, xyz);
        }
    }

    void apply(glm::mat4& inverse_bind) const {
        const glm::dmat4 change(axes_ * scale_);
        inverse_bind = change * glm::dmat4(inverse_bind) * glm::inverse(change);
    }

    void apply(Mesh& mesh) const {
        for (Vertex& vertex : mesh.vertices) {
            vertex.position = axes_ * Vec3(vertex.position) * scale_;
            vertex.normal = axes_ * Vec3(vertex.normal);
        }
        for (glm::vec4& tangent : mesh.tangents) {
            tangent = {axes_ * Vec3(tangent), tangent.w};
        }
        for (MorphTarget& morph : mesh.morphs) {
            for (glm::vec3& position : morph.positions) {
                position = axes_ * Vec3(position) * scale_;
            }
            for (glm::vec3& normal : morph.normals) {
                normal = axes_ * Vec3(normal);
            }
        }
    }

    void apply(ModelData::AttachedPart& fitting) const {
        fitting.aim = glm::quat_cast(axes_) * fitting.aim;
        const bool has_falloff = std::ranges::contains(fitting.fields, Value("range"), &Entry::key);
        for (auto& [key, value] : fitting.fields) {
            if (key == "range" || key == "near" || key == "height") {
                value = std::clamp(value.as<double>() * scale_, 1e-3, 1e6);
            } else if (key == "far") {
                value = std::clamp(value.as<double>() * scale_, 2e-3, 1e8);
            } else if (key == "intensity" && has_falloff) {
                value = std::min(value.as<double>() * scale_ * scale_, 1e9);
            }
        }
    }

    void apply(std::ranges::range auto& all) const {
        for (auto& each : all) {
            apply(each);
        }
    }

private:
    /// The matrix that converts a channel's values. For a rotation, it applies to the quaternion's vector part.
    Mat3 matrix_for(Target target) const {
        if (target == Target::scale) {
            return {glm::abs(axes_[0]), glm::abs(axes_[1]), glm::abs(axes_[2])};
        }
        return target == Target::position ? axes_ * scale_ : axes_;
    }

    Mat3 axes_;
    double scale_;
};

} // namespace

Pose converted(Pose pose, const Mat3& axes) {
    SpaceConversion(axes, 1).apply(pose);
    return pose;
}

void convert_space(ModelData& model, const Mat3& axes, double scale) {
    if (axes == Mat3(1) && scale == 1) {
        return;
    }
    const SpaceConversion conversion(axes, scale);
    for (ModelData::Node& node : model.nodes) {
        conversion.apply(node.pose);
        conversion.apply(node.instances);
    }
    for (ModelData::Group& group : model.groups) {
        for (ModelData::Primitive& primitive : group.primitives) {
            conversion.apply(primitive.mesh);
        }
    }
    for (ModelData::Skin& skin : model.skins) {
        conversion.apply(skin.inverse_binds);
    }
    for (ModelData::Clip& clip : model.clips) {
        conversion.apply(clip.channels);
    }
    conversion.apply(model.cameras);
    conversion.apply(model.lights);
}

} // namespace cairn
