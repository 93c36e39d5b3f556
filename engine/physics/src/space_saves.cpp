// A Space in a save. Who touches whom is plain data, which any version can read. The rest is Jolt's own state and what
// leads up to it, for the same build alone; another starts from the parts' fields, with every body awake.
#include "characters.hpp"
#include "joints.hpp"
#include "poses.hpp"
#include "space.hpp"
#include "triggers.hpp"

namespace cairn {

Result<Value> Space::save() {
    CAIRN_TRY(sync());
    Map state{{"touches", touches_.save()}, {"visits", triggers_->visits()}};
    if (!engine_) {
        return state;
    }
    ByteWriter out;
    parts_.each([&](Entity entity, const Body& part) {
        if (const Link* link = links_.find(entity)) {
            out.put(true, entity.index, link->pose, part.sleeping, link->driven_from.has_value());
            if (link->driven_from) {
                out.put(*link->driven_from);
            }
        }
    });
    out.put(false);
    out.put_all(driven_);
    terrains_.save(world_, out);
    characters_->save(out);
    triggers_->save(out);
    joints_->save(out);
    state.push_back({"parts", std::exchange(out.bytes, {})});
    engine_->save(out);
    state.push_back({"bodies", std::move(out.bytes)});
    return state;
}

Status Space::prepare(const SavedState& saved) {
    moved_.clear();
    driven_.clear();
    loading_.reset();
    const auto bytes_of = [&](std::string_view name) {
        const Value* found = saved.exact ? saved.state.find(name) : nullptr;
        return found != nullptr ? found->get_if<std::string>() : nullptr;
    };
    if (bytes_of("parts") != nullptr && bytes_of("bodies") != nullptr) {
        loading_ = {.parts = ByteReader(*bytes_of("parts")), .bodies = ByteReader(*bytes_of("bodies"))};
    }
    if (!loading_ || !started_engine().prepare(loading_->bodies)) {
        loading_.reset();
        engine_.reset();
        return {};
    }
    for (ByteReader& in = loading_->parts; in.get<bool>();) {
        auto& [link, sleeping] = loading_->links[in.get<std::uint32_t>()];
        link.pose = in.get<Pose>();
        sleeping = in.get<bool>();
        link.driven_from = in.get<bool>() ? std::optional(in.get<Pose>()) : std::nullopt;
    }
    return {};
}

Status Space::restore(const SavedState& saved) {
    std::optional<Loading> loading = std::exchange(loading_, std::nullopt);
    ByteReader nothing("");
    ByteReader& in = loading ? loading->parts : nothing;
    driven_ = in.get_all<Entity>();
    if (loading) {
        CAIRN_TRY(terrains_.restore(world_, *engine_, in));
    }
    CAIRN_TRY(characters_->restore(in));
    CAIRN_TRY(triggers_->restore(in, saved.state.find("visits")));
    joints_->restore(in);
    touches_.restore(saved.state.find("touches"));

    const Result<bool> exact = loading ? engine_->restore(loading->bodies) : false;
    CAIRN_TRY(exact);
    parts_.each([&](Entity entity, Body& part) {
        if (Link* link = links_.find(entity)) {
            link->jumps = jumps_above(world_, entity);
            part.sleeping = *exact && loading->links[entity.index].second;
        }
    });
    return {};
}

} // namespace cairn
