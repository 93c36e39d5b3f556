#include "player.hpp"

#include <cairn/assets/library.hpp>
#include <cairn/core/log.hpp>

#include <algorithm>
#include <ranges>

namespace cairn {
namespace {

template <class T>
Result<T> within(std::string_view field, Result<T> result) {
    return result ? std::move(result) : in_field(std::move(result.error()), field);
}

/// Checks each item of a list field.
Status for_each_in(std::string_view field, auto& list, const auto& bind) {
    for (auto&& [index, item] : std::views::enumerate(list)) {
        CAIRN_TRY(within(fmt("{}[{}]", field, index + 1), Status(bind(item))));
    }
    return {};
}

void bind_track(Track& track, const BoundMotion* motion, std::size_t layer) {
    track.motion = motion;
    track.layer_index = layer;
    track.leader = motion != nullptr && std::cmp_less(track.leader, motion->points.size()) ? track.leader : 0;
}

} // namespace

AnimationPlayer::AnimationPlayer(Animator& animator, std::shared_ptr<Rig> rig, AssetLibrary& assets)
    : animator_(animator), rig_(std::move(rig)), assets_(assets) {}

Status AnimationPlayer::bind(bool leniently) {
    for (const auto& [name, value] : animator_.parameters) {
        if (value.get_if<bool>() == nullptr && !decode<double>(value)) {
            return in_field(fail("expected a number, true or false, got {}", describe(value)).error(),
                            "parameters." + name);
        }
    }
    CAIRN_TRY(for_each_in("clips_from", animator_.clips_from, [&](const AssetId& id) {
        return assets_.model_data(id.text).transform(
            [&](const Asset<ModelData>& file) { libraries_.emplace_back(id.text, file); });
    }));
    for (const auto& [name, state] : animator_.states) {
        Result<BoundMotion> motion = within("states." + name, bind_state(name, state));
        CAIRN_TRY(motion);
        motions_.emplace(name, std::move(*motion));
    }
    CAIRN_TRY(bind_layers());
    CAIRN_TRY(bind_transitions());
    if (!animator_.root_joint.empty()) {
        const Result<std::size_t> node = within("root_joint", rig_->find_joint(animator_.root_joint));
        CAIRN_TRY(node);
        root_.emplace(*rig_, *node, animator_.root_turns);
    }
    CAIRN_TRY(bind_goals());
    CAIRN_TRY(bind_morphs());
    return bind_tracks(leniently);
}

void AnimationPlayer::drop_lost_names() {
    const auto is_lost = [](std::string_view field, const auto& found) {
        if (!found) {
            log::warning(fmt("a name is left out of a saved Animator's `{}`: {}", field, found.error().message));
        }
        return !found;
    };
    std::erase_if(animator_.goals,
                  [&](const JointGoal& goal) { return is_lost("goals", rig_->find_joint(goal.joint)); });
    std::erase_if(animator_.morphs, [&](const auto& morph) { return is_lost("morphs", find_morph(morph.first)); });
    if (!animator_.root_joint.empty() && is_lost("root_joint", rig_->find_joint(animator_.root_joint))) {
        animator_.root_joint.clear();
    }
    for (AnimationLayer& layer : animator_.layers) {
        std::erase_if(layer.mask,
                      [&](const std::string& joint) { return is_lost("layers", rig_->mask_of({&joint, 1})); });
    }
}

Status AnimationPlayer::rebind(const ChangedFields& fields) {
    // Blend spaces and conditions point into the parameters that were replaced.
    if (fields.has<&Animator::parameters>()) {
        for (const auto& [name, state] : animator_.states) {
            CAIRN_TRY(bind_axes(state, motions_.at(name)));
        }
    }
    CAIRN_TRY(fields.has<&Animator::layers>() ? bind_layers() : Status());
    if (fields.has<&Animator::parameters, &Animator::layers>()) {
        CAIRN_TRY(bind_transitions());
    }
    CAIRN_TRY(fields.has<&Animator::goals>() ? bind_goals() : Status());
    CAIRN_TRY(fields.has<&Animator::morphs>() ? bind_morphs() : Status());
    for (Track& track : animator_.tracks) {
        const Result<const BoundMotion*> motion = find_motion(track.clip);
        CAIRN_TRY(motion);
        const Result<std::size_t> layer = find_layer(track.layer);
        CAIRN_TRY(layer);
        bind_track(track, *motion, *layer);
    }
    jumped_ = true;
    has_interpolated_ = false;
    invalidate();
    return {};
}

bool AnimationPlayer::has_stale_clips() const {
    return std::ranges::any_of(libraries_, [&](const auto& library) {
        return assets_.model_data(library.first).value_or(library.second) != library.second;
    });
}

std::vector<std::string> AnimationPlayer::clip_names() const {
    std::vector names(std::from_range, std::views::keys(animator_.states));
    names.append_range(std::views::transform(rig_->model->clips, &ModelData::Clip::name));
    for (const auto& [id, file] : libraries_ | std::views::take(animator_.clips_from.size())) {
        names.append_range(std::views::transform(file->clips, &ModelData::Clip::name));
    }
    return names;
}

Result<std::shared_ptr<const BoundClip>> AnimationPlayer::find_clip(const std::string& name) {
    std::vector files{rig_->model};
    files.append_range(libraries_ | std::views::take(animator_.clips_from.size()) | std::views::values);
    const auto has = [&](const std::string& wanted) {
        return std::ranges::find_if(files, [&](const auto& file) {
            return std::ranges::contains(file->clips, wanted, &ModelData::Clip::name);
        });
    };
    std::string wanted = name;
    std::vector<std::string> choices = clip_names();
    if (const std::size_t mark = name.find('#'); mark != std::string::npos && has(name) == files.end()) {
        const Result<Asset<ModelData>> file = assets_.model_data(name.substr(0, mark));
        CAIRN_TRY(file);
        libraries_.emplace_back(name.substr(0, mark), *file);
        files = {*file};
        wanted = name.substr(mark + 1);
        choices.assign_range(std::views::transform((*file)->clips, &ModelData::Clip::name));
    }
    const auto file = has(wanted);
    if (file == files.end()) {
        return fail("there is no clip '{}'{}", name, list_choices(wanted, choices));
    }
    const ModelData::Clip& clip = *std::ranges::find((*file)->clips, wanted, &ModelData::Clip::name);
    std::shared_ptr<const BoundClip> bound = rig_->bind(*file, clip);
    if (!bound->moves_anything() && !clip.channels.empty()) {
        const std::string& first = (*file)->nodes[clip.channels.front().node].name;
        return fail("the clip '{}' moves no joint of this model: it has no '{}'{}", name, first,
                    list_choices(first, rig_->joint_names()));
    }
    return bound;
}

Result<const BoundMotion*> AnimationPlayer::find_motion(const std::string& name) {
    if (const auto known = motions_.find(name); name.empty() || known != motions_.end()) {
        return name.empty() ? nullptr : &known->second;
    }
    return find_clip(name).transform([&](std::shared_ptr<const BoundClip>&& clip) -> const BoundMotion* {
        return &(motions_[name] = BoundMotion{{{std::move(clip)}}});
    });
}

Status AnimationPlayer::bind_axes(const AnimationState& state, BoundMotion& motion) const {
    for (const auto& [axis, parameter] : std::views::zip(motion.axes, std::array{&state.x, &state.y})) {
        const Result<const Value*> found =
            parameter->empty() ? nullptr : find_parameter(animator_.parameters, *parameter);
        CAIRN_TRY(found);
        axis = *found;
    }
    return {};
}

Result<BoundMotion> AnimationPlayer::bind_state(const std::string& name, const AnimationState& state) {
    if (state.blend.size() > BoundMotion::max_points ||
        (!state.blend.empty() && (!state.clip.empty() || state.x.empty()))) {
        return fail("expected a `clip`, or else a `blend` of up to {} clips and the parameter `x`",
                    BoundMotion::max_points);
    }
    BoundMotion motion{.loop = state.loop, .speed = state.speed};
    CAIRN_TRY(bind_axes(state, motion));
    const std::vector single{BlendPoint{state.clip.empty() ? name : state.clip}};
    for (const BlendPoint& point : state.blend.empty() ? single : state.blend) {
        Result<std::shared_ptr<const BoundClip>> clip = find_clip(point.clip);
        CAIRN_TRY(clip);
        const Vec2 position(point.x, state.y.empty() ? 0 : point.y);
        if (std::ranges::any_of(motion.points, [&](const BoundMotion::Point& other) {
                return glm::distance(other.position, position) < 1e-9;
            })) {
            return fail("'{}' is at the same place as another clip: ({}, {})", point.clip, position.x, position.y);
        }
        motion.points.push_back({std::move(*clip), position, point.sync, point.offset});
    }
    return motion;
}

Result<std::size_t> AnimationPlayer::find_layer(const std::string& name) const {
    const auto found = std::ranges::find(animator_.layers, name, &AnimationLayer::name);
    if (name.empty() || found != animator_.layers.end()) {
        return name.empty() ? 0 : found - animator_.layers.begin() + 1;
    }
    const std::vector names(std::from_range, std::views::transform(animator_.layers, &AnimationLayer::name));
    return fail("there is no '{}' in `layers`{}", name, list_choices(name, names));
}

Status AnimationPlayer::bind_layers() {
    masks_.resize(1);
    looped_.resize(animator_.layers.size() + 1);
    return for_each_in("layers", animator_.layers, [&](const AnimationLayer& layer) -> Status {
        if (*find_layer(layer.name) != masks_.size()) {
            return fail("it needs a name of its own");
        }
        return rig_->mask_of(layer.mask).transform([&](Mask&& mask) { masks_.push_back(std::move(mask)); });
    });
}

Status AnimationPlayer::bind_transitions() {
    transitions_.clear();
    return for_each_in("transitions", animator_.transitions,
                       [&](const Transition& each) { return bind_transition(each); });
}

Status AnimationPlayer::bind_transition(const Transition& transition) {
    CAIRN_TRY(within("from", find_motion(transition.from)));
    const Result<const BoundMotion*> to = within("to", find_motion(transition.to));
    CAIRN_TRY(to);
    const Result<std::size_t> layer = within("layer", find_layer(transition.layer));
    CAIRN_TRY(layer);
    Result<Condition> condition = within("when", Condition::parse(transition.when, animator_.parameters));
    CAIRN_TRY(condition);
    if (transition.when.empty() && !transition.at_end) {
        return fail("it needs `when` or `at_end`");
    }
    transitions_.push_back({&transition, *layer, *to, std::move(*condition)});
    return {};
}

Status AnimationPlayer::bind_goals() {
    goals_.clear();
    invalidate();
    return for_each_in("goals", animator_.goals, [&](const JointGoal& goal) -> Status {
        const Result<std::size_t> node = rig_->find_joint(goal.joint);
        CAIRN_TRY(node);
        const int parent = rig_->parents[*node];
        if (goal.type == GoalType::reach && (parent < 0 || rig_->parents[parent] < 0)) {
            return fail("'{}' cannot reach: that takes two joints above it, as a hand has", goal.joint);
        }
        goals_.push_back({&goal, *node});
        return {};
    });
}

Result<std::vector<std::size_t>> AnimationPlayer::find_morph(const std::string& name) const {
    std::vector<std::size_t> places;
    std::vector<std::string> names;
    for (const ModelData::Node& node : rig_->model->nodes) {
        names.append_range(node.group < 0 ? std::span<const std::string>()
                                          : rig_->model->groups[node.group].morph_names);
    }
    for (std::size_t place = 0; place < names.size(); ++place) {
        places.append_range(std::views::repeat(place, names[place] == name ? 1 : 0));
    }
    if (places.empty()) {
        return fail("the model has no morph '{}'{}", name, list_choices(name, names));
    }
    return places;
}

Status AnimationPlayer::bind_morphs() {
    morphs_.clear();
    invalidate();
    for (const auto& [name, weight] : animator_.morphs) {
        const Result<std::vector<std::size_t>> places = within("morphs", find_morph(name));
        CAIRN_TRY(places);
        for (const std::size_t place : *places) {
            morphs_.emplace_back(place, static_cast<float>(std::clamp(weight, -1e3, 1e3)));
        }
    }
    return {};
}

Status AnimationPlayer::bind_tracks(bool leniently) {
    if (const Result<const BoundMotion*> wanted = find_motion(animator_.clip); !wanted && leniently) {
        log::warning(fmt("an Animator's model has changed, so it stops: {}", wanted.error().message));
        animator_.clip.clear();
    } else {
        CAIRN_TRY(within("clip", wanted));
    }
    // Drops the tracks of layers that were removed, and of clips that the model no longer has.
    std::erase_if(animator_.tracks,
                  [&](const Track& track) { return !find_layer(track.layer) || !find_motion(track.clip); });
    for (Track& track : animator_.tracks) {
        bind_track(track, *find_motion(track.clip), *find_layer(track.layer));
    }
    const Track* base = top_track(0);
    return base != nullptr && base->clip == animator_.clip ? Status() : play(animator_.clip, {.fade = 0});
}

} // namespace cairn
