// What a game can do with an Animator.
#include "system.hpp"

#include <cairn/visuals/model_changes.hpp>

#include <ranges>

namespace cairn {
namespace {

/// For an Animator that has no model to pose.
Status check_placeholder(const Self& self) {
    return AnimationSystem::of(self.world).has_placeholder(self.entity) ? Status()
                                                                        : fail("it needs a Model that is a model file");
}

/// Returns the result of `work` on the Animator's player, or a default value while the model is a placeholder.
template <class Work>
std::invoke_result_t<Work, AnimationPlayer&, Animator&> with_player(const Self& self, const Work& work) {
    auto& animator = part_of<Animator>(self);
    AnimationSystem& animation = AnimationSystem::of(self.world);
    const bool must_not_write =
        self.world.frame_undo || (self.world.access == Access::local && !self.entity.is_local());
    if (must_not_write && animation.ready_player(self.entity) == nullptr) {
        // Binding may change the fields, so a copy is bound.
        Animator copy = animator;
        const Asset<ModelData>& model = animation.source_of(self.entity);
        if (!model) {
            CAIRN_TRY(check_placeholder(self));
            return {};
        }
        AnimationPlayer player(copy, animation.rig_of(model), self.world.assets);
        CAIRN_TRY(player.bind(/*leniently=*/true));
        player.place_goals(self.world, self.entity);
        return work(player, copy);
    }
    const Result<AnimationPlayer*> player = animation.player_of(self.entity, animator);
    CAIRN_TRY(player);
    if (*player != nullptr) {
        return work(**player, animator);
    }
    CAIRN_TRY(check_placeholder(self));
    return {};
}

/// The same for `work` that writes to the Animator.
template <class Work>
Status change_animator(const Self& self, const Work& work) {
    AnimationSystem::of(self.world).mark_changed(self.entity);
    return with_player(self, work);
}

/// `with_player`, with the newest track of a layer. A default if nothing is playing there.
template <class Work>
std::invoke_result_t<Work, AnimationPlayer&, Track&>
with_track(const Self& self, const std::optional<std::string>& layer, const Work& work) {
    return with_player(self,
                       [&](AnimationPlayer& player, Animator&) -> std::invoke_result_t<Work, AnimationPlayer&, Track&> {
                           const Result<std::size_t> index = player.find_layer(layer.value_or(""));
                           CAIRN_TRY(index);
                           if (Track* track = player.top_track(*index); track != nullptr && track->motion != nullptr) {
                               return work(player, *track);
                           }
                           return {};
                       });
}

Status play(const Self& self, const std::string& clip, const std::optional<PlayOptions>& options) {
    return change_animator(
        self, [&](AnimationPlayer& player, Animator&) { return player.play(clip, options.value_or(PlayOptions())); });
}

Status stop(const Self& self, const std::optional<PlayOptions>& options) {
    return play(self, "", options);
}

Status seek(const Self& self, double seconds, const std::optional<std::string>& layer) {
    AnimationSystem::of(self.world).mark_changed(self.entity);
    return with_track(self, layer, [&](AnimationPlayer& player, Track& track) {
        player.seek(track, std::clamp(seconds, -1e9, 1e9));
        return Status();
    });
}

Status set_time(const Self& self, double seconds) {
    return seek(self, seconds, {});
}

Result<double> time(const Self& self) {
    return with_track(self, {}, [](AnimationPlayer&, const Track& track) -> Result<double> {
        return (track.loop ? track.phase - std::floor(track.phase) : track.phase) *
               BlendWeights(*track.motion).duration;
    });
}

Result<bool> finished(const Self& self) {
    return with_track(self, {}, [](const AnimationPlayer& player, const Track& track) -> Result<bool> {
        return player.has_finished(track);
    });
}

Result<std::optional<std::string>> playing(const Self& self, const std::optional<std::string>& layer) {
    return with_track(self, layer,
                      [](const AnimationPlayer& player, const Track& track) -> Result<std::optional<std::string>> {
                          return player.has_finished(track) ? std::nullopt : std::optional(track.clip);
                      });
}

Result<double> duration(const Self& self, const std::optional<std::string>& clip) {
    return with_player(self, [&](AnimationPlayer& player, const Animator& animator) {
        return player.find_motion(clip.value_or(animator.clip)).transform([](const BoundMotion* motion) {
            return motion != nullptr ? BlendWeights(*motion).duration : 0;
        });
    });
}

Result<std::vector<std::string>> clips(const Self& self) {
    return with_player(
        self, [](const AnimationPlayer& player, const Animator& animator) -> Result<std::vector<std::string>> {
            return player.clip_names() | std::views::drop(animator.states.size()) | std::ranges::to<std::vector>();
        });
}

Result<std::vector<std::string>> joints(const Self& self) {
    return with_player(self, [](const AnimationPlayer& player, Animator&) -> Result<std::vector<std::string>> {
        return player.rig().joint_names();
    });
}

Result<Value> get(const Self& self, const std::string& name) {
    return find_parameter(part_of<Animator>(self).parameters, name).transform([](const Value* value) {
        return *value;
    });
}

Status set(const Self& self, const std::string& name, Value value) {
    auto& animator = part_of<Animator>(self);
    const auto parameter = animator.parameters.find(name);
    if (parameter == animator.parameters.end()) {
        CAIRN_TRY(find_parameter(animator.parameters, name));
    }
    const auto* number = value.get_if<double>();
    if (value.get_if<bool>() == nullptr && (number == nullptr || !(std::abs(*number) <= 1e12))) {
        return fail("value: expected a number within 1e12, true or false, got {}", describe(value));
    }
    if (animator.player && parameter->second != value) {
        animator.player->invalidate();
    }
    parameter->second = std::move(value);
    AnimationSystem::of(self.world).mark_changed(self.entity);
    return {};
}

Status trigger(const Self& self, const std::string& name) {
    return set(self, name, true).transform([&] { part_of<Animator>(self).triggered.push_back(name); });
}

Status set_weight(const Self& self, const std::string& layer, double weight) {
    return change_animator(self, [&](AnimationPlayer& player, Animator& animator) -> Status {
        const Result<std::size_t> index = player.find_layer(layer);
        CAIRN_TRY(index);
        if (*index == 0 || weight < 0 || weight > 1) {
            return fail("expected the name of one of `layers` and a weight from 0 to 1, got '{}' and {}", layer,
                        weight);
        }
        animator.layers[*index - 1].weight = weight;
        player.invalidate();
        return {};
    });
}

Status set_morph(const Self& self, const std::string& name, std::optional<double> weight) {
    return change_animator(self, [&](AnimationPlayer& player, Animator& animator) -> Status {
        CAIRN_TRY(player.find_morph(name));
        animator.morphs.erase(name);
        if (weight) {
            animator.morphs[name] = *weight;
        }
        return player.bind_morphs();
    });
}

Result<double> morph(const Self& self, const std::string& name) {
    return with_player(self, [&](AnimationPlayer& player, Animator&) {
        return player.find_morph(name).transform(
            [&](const auto& places) -> double { return player.morph_weight(places.front()); });
    });
}

/// With no goal, it only takes the joint's old one away.
Status change_goal(const Self& self, const std::string& joint, const std::optional<JointGoal>& goal) {
    return change_animator(self, [&](AnimationPlayer& player, Animator& animator) -> Status {
        CAIRN_TRY(player.rig().find_joint(joint));
        const std::vector<JointGoal> before = animator.goals;
        const auto old = std::ranges::find(animator.goals, joint, &JointGoal::joint);
        if (!goal) {
            std::erase_if(animator.goals, [&](const JointGoal& each) { return each.joint == joint; });
        } else {
            (old != animator.goals.end() ? *old : animator.goals.emplace_back()) = *goal;
        }
        Status bound = player.bind_goals();
        if (!bound) {
            animator.goals = before;
            CAIRN_TRY(player.bind_goals());
            bound.error().field.clear();
        }
        player.place_goals(self.world, self.entity);
        return bound;
    });
}

template <GoalType Type>
Status set_goal(const Self& self, const std::string& joint, Value target, std::optional<JointGoal> options) {
    JointGoal goal = std::move(options).value_or(JointGoal());
    const char* field = target.get_if<Entity>() != nullptr ? "target" : "point";
    const EntityLookup lookup = entity_lookup(self.world);
    const Result<JointGoal> aim =
        decode<JointGoal>(Map{{field, std::move(target)}}, self.entity.is_local() ? lookup : shared_only(lookup));
    CAIRN_TRY(aim);
    std::tie(goal.type, goal.joint, goal.target) = std::tuple(Type, joint, aim->target);
    goal.point = aim->target ? goal.point : aim->point;
    return change_goal(self, joint, goal);
}

Status release(const Self& self, const std::string& joint) {
    return change_goal(self, joint, std::nullopt);
}

Result<Affine> joint_in_model(const Self& self, const std::string& joint) {
    const auto find = [&](AnimationPlayer& player, Animator&) {
        return player.rig().find_joint(joint).transform([&](std::size_t node) {
            return std::optional<Affine>(player.shown(self.world.frame_undo.has_value()).nodes[node]);
        });
    };
    return with_player(self, find).transform([](const std::optional<Affine>& found) {
        return found.value_or(Affine(1));
    });
}

Result<Vec3> joint_position(const Self& self, const std::string& joint) {
    return joint_in_model(self, joint).transform([&](const Affine& found) {
        return transform_point(self.world.transforms.world(self.entity), found[3]);
    });
}

Result<Quat> joint_rotation(const Self& self, const std::string& joint) {
    return joint_in_model(self, joint).transform([&](const Affine& found) {
        return self.world.transforms.world_rotation_within(self.entity, rotation_of(found));
    });
}

} // namespace

std::vector<Function> Animator::methods() {
    using enum Effect;
    return {
        function<play>("play", {"clip", "options"}, writes,
                       "Fades to a state or a clip, such as `Walk` or `game:moves#Walk`. Safe to call on every tick."),
        function<stop>("stop", {"options"}, writes, "Fades a layer out, and the base layer to the rest pose."),
        function<seek>("seek", {"seconds", "layer"}, writes, "Jumps to a time, passing no events and no root motion."),
        function<playing>("playing", {"layer"}, reads,
                          "The state or clip of a layer, or nil if it has ended or there is none."),
        function<duration>("duration", {"clip"}, reads,
                           "In seconds, of a clip, of a state as it is mixed now, or of `clip`."),
        getter<time>("time", "Seconds into the base layer's clip."),
        setter<set_time>("time", writes),
        getter<finished>("finished", "Whether the base layer's clip has come to its end. One that loops never does."),
        getter<clips>("clips", "The names of the model's clips and those of `clips_from`."),
        getter<joints>("joints", "The names of its skins' joints, or with no skin, of its nodes."),
        function<get>("get", {"name"}, reads, "A parameter."),
        function<set>("set", {"name", "value"}, writes, "Changes a parameter."),
        function<trigger>("trigger", {"name"}, writes,
                          "Makes a parameter true until transitions have next been taken."),
        function<set_weight>("set_weight", {"layer", "weight"}, writes, "Changes how much of a layer shows."),
        function<morph>("get_morph", {"name"}, reads, "A morph's weight in the pose."),
        function<set_morph>("set_morph", {"name", "weight"}, writes,
                            "Sets that, or with nil gives it back to the clips."),
        function<set_goal<GoalType::reach>>("reach", {"joint", "target", "options"}, writes,
                                            "Keeps a hand or a foot at a point in the world or an entity."),
        function<set_goal<GoalType::look_at>>("look_at", {"joint", "target", "options"}, writes,
                                              "Keeps a head turned toward a point or an entity."),
        function<release>("release", {"joint"}, writes, "Ends a joint's `reach` or `look_at`."),
        function<joint_position>("joint_position", {"joint"}, reads, "In world space."),
        function<joint_rotation>("joint_rotation", {"joint"}, reads, "In world space."),
    };
}

Status Animator::init(const Self& self) {
    // The system's hooks give it a player if it had one.
    if (self.world.loading) {
        return {};
    }
    return with_player(self, [](AnimationPlayer&, Animator&) { return Status(); });
}

void Animator::shutdown(const Self& self) const {
    report_model_change(self.world, self.entity);
}

Status Animator::changed(const Self& self, FieldId field) {
    if (field.is<&Animator::speed, &Animator::fade, &Animator::root_moves_entity>()) {
        return {};
    }
    AnimationSystem& animation = AnimationSystem::of(self.world);
    const PlayOptions options{.loop = field.is<&Animator::loop>() ? std::optional(loop) : std::nullopt};
    if ((field.is<&Animator::clip, &Animator::loop>()) && animation.ready_player(self.entity) != nullptr &&
        player->play(std::string(clip), options)) {
        return {};
    }
    // The old one points into what has been replaced. If this fails, the old value comes back and is bound when needed.
    const std::shared_ptr<AnimationPlayer> old = std::exchange(player, nullptr);
    had_other_model = false;
    Result<AnimationPlayer*> bound = animation.player_of(self.entity, *this);
    if (bound) {
        return {};
    }
    // The caller puts this field's name in front.
    Error& error = bound.error();
    if (!error.field.starts_with(field.name())) {
        return fail("it would break {}: {}", error.field, error.message);
    }
    error.field.erase(0, field.name().size() + (error.field.substr(field.name().size()).starts_with('.') ? 1 : 0));
    return std::unexpected(std::move(error));
}

void Animator::rewound(const Self& self, const ChangedFields& fields) {
    const AnimationSystem& animation = AnimationSystem::of(self.world);
    const bool needs_new_player = animation.ready_player(self.entity) == nullptr ||
                                  fields.has<&Animator::clips_from, &Animator::states, &Animator::transitions,
                                             &Animator::root_joint, &Animator::root_turns>();
    // The system's `rewind` builds another.
    if (needs_new_player || !player->rebind(fields)) {
        animation.drop_player(self.entity, *this);
    }
}

} // namespace cairn
