#pragma once

#include "condition.hpp"
#include "pose/inverse_kinematics.hpp"
#include "root_motion.hpp"

namespace cairn {

/// An Animator's fields with every name looked up in one rig, and the pose that they give.
///
/// binding.cpp does the looking up, playback.cpp moves the tracks, and evaluation.cpp makes the pose. `step` and
/// `interpolate_pose` touch nothing but this and its Animator, so different players can take them on different
/// threads.
class AnimationPlayer {
public:
    /// A message for the entity's parts. An empty `event` is the end of the clip.
    struct PendingEvent {
        const ClipEvent* event = nullptr;
        std::string clip;
        std::size_t layer = 0;
    };

    AnimationPlayer(Animator& animator, std::shared_ptr<Rig> rig, AssetLibrary& assets);

    /// Call it once, before anything else. With `leniently`, a `clip` that is not there is stopped, and is no error.
    Status bind(bool leniently);
    /// Before `bind` in a load: takes the joints and morphs that a patch has renamed out of the Animator's fields.
    void drop_lost_names();
    /// Call these again after `goals` or `morphs` has changed.
    Status bind_goals();
    Status bind_morphs();
    /// Follows a rewind of the fields that change as it plays. After an error, the player must be discarded.
    Status rebind(const ChangedFields& fields);
    /// Whether a file that it took clips from has been reloaded.
    bool has_stale_clips() const;

    const Rig& rig() const { return *rig_; }
    /// Its states, then the clips of the model and of `clips_from`.
    std::vector<std::string> clip_names() const;
    /// Null for an empty name.
    Result<const BoundMotion*> find_motion(const std::string& name);
    /// 0 for an empty name, which is the base layer.
    Result<std::size_t> find_layer(const std::string& name) const;

    Status play(const std::string& name, const PlayOptions& options);
    /// The newest of a layer, or null.
    Track* top_track(std::size_t layer);
    void seek(Track& track, double seconds);
    bool has_finished(const Track& track) const;

    /// Gives the goals their points, from the entities as they stand now.
    void place_goals(World& world, Entity entity);
    /// Takes any transitions, moves the tracks on by `dt`, and poses. For a tick that is not shown, it poses only once
    /// asked.
    void step(double dt, bool is_shown);
    /// Whether the last `step` wrote to the Animator's fields.
    bool has_changed_fields() const { return has_changed_fields_; }
    /// Prefetch the tracks that `step` reads and the pose that it writes.
    void prefetch_tracks() const;
    void prefetch_pose() const;
    /// Call it after a change that the pose depends on.
    void invalidate() { stale_ = true; }
    /// The joint matrices for the Animator's current fields.
    const std::vector<JointMatrix>& matrices();
    /// The same without its placed nodes.
    const std::vector<JointMatrix>& animated_matrices();
    float morph_weight(std::size_t place);
    Result<std::vector<std::size_t>> find_morph(const std::string& name) const;

    void skip_interpolation() { jumped_ = true; }
    void interpolate_pose(float fraction);
    /// With `in_frame`, returns the interpolated pose, if there is one.
    ShownPose shown(bool in_frame);

    /// What the last step left for the next, for saves.
    struct LastStep {
        std::vector<bool> looped;
        std::vector<Vec3> goal_points;
    };
    LastStep last_step() const;
    bool has_last_step(const LastStep& step) const;
    /// Does nothing if the layers or the goals differ in number.
    void restore(const LastStep& step);

    // What the last step left for the world.
    std::vector<PendingEvent> pending_events;
    RootDelta root_delta;

private:
    struct BoundTransition {
        const Transition* declared;
        std::size_t layer;
        const BoundMotion* to;
        Condition condition;
    };

    Result<std::shared_ptr<const BoundClip>> find_clip(const std::string& name);
    Result<BoundMotion> bind_state(const std::string& name, const AnimationState& state);
    Status bind_axes(const AnimationState& state, BoundMotion& motion) const;
    Status bind_layers();
    Status bind_transitions();
    Status bind_transition(const Transition& transition);
    Status bind_tracks(bool leniently);

    void start(std::size_t layer, const std::string& name, const BoundMotion* motion, const PlayOptions& options);
    double speed_of(const Track& track) const;
    void take_transition(std::size_t layer);
    double root_weight_of(std::size_t layer) const;
    void advance_layer(std::size_t layer, double dt);
    void drop_hidden_tracks(std::size_t layer);

    void evaluate();
    void hold_placed_nodes();
    void pose_layer(std::size_t layer, LocalPose& pose) const;
    void pose_track(const Track& track, LayerMode mode, const LocalPose& under, LocalPose& pose) const;

    Animator& animator_;
    std::shared_ptr<Rig> rig_;
    AssetLibrary& assets_;
    /// The other files that it has clips of, by ID.
    std::vector<std::pair<std::string, Asset<ModelData>>> libraries_;
    std::map<std::string, BoundMotion> motions_;
    /// By layer, with the base layer first.
    std::vector<Mask> masks_;
    std::vector<BoundTransition> transitions_;
    std::optional<RootMotion> root_;
    std::vector<PlacedGoal> goals_;
    std::vector<std::pair<std::size_t, float>> morphs_;
    /// By layer: whether its newest track came to the end of a cycle in the last step.
    std::vector<bool> looped_;
    bool has_changed_fields_ = false;

    LocalPose pose_;
    std::vector<JointMatrix> matrices_;
    /// Only while nodes are placed.
    std::vector<JointMatrix> animated_matrices_;
    bool stale_ = true;
    /// The pose of the tick before. Empty if the two must not be interpolated.
    LocalPose previous_;
    bool jumped_ = true;
    LocalPose interpolated_;
    std::vector<JointMatrix> interpolated_matrices_;
    bool has_interpolated_ = false;
};

/// The weight of a track over those under it, eased at both ends of its fade.
inline double fade_weight(const Track& track) {
    const double t = track.age < track.fade ? track.age / track.fade : 1;
    return t * t * (3 - 2 * t);
}

} // namespace cairn
