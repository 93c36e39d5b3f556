#include "start.hpp"

#include <cairn/core/hash.hpp>
#include <cairn/schema/archive.hpp>
#include <cairn/sim/storage.hpp>

#include <algorithm>

namespace cairn {
namespace {

Start::Bytes bytes_under(const Value* value) {
    const auto* text = value != nullptr ? value->get_if<std::string>() : nullptr;
    return text != nullptr ? std::make_shared<const std::string>(*text) : nullptr;
}

/// The others are writes, or loads, whose result alone matters to a start.
bool is_reading(const std::string& topic) {
    return topic == "list" || topic.starts_with("stored ") || topic.starts_with(clock_topic);
}

} // namespace

Value asset_hash(const Value& bytes) {
    return fmt("{:016x}", hash_bytes(bytes.as<std::string>()));
}

void each_made_asset(const SavedWorld& world,
                     const std::function<void(const std::string&, const std::string&, const List&)>& visit) {
    const auto entries_of = [](const Value& value) {
        return value.get_if<Map>() != nullptr ? std::span(value.as<Map>()) : std::span<const Entry>();
    };
    for (const Entry& section : entries_of(world.made_assets)) {
        for (const Entry& asset : entries_of(section.value)) {
            const auto* pair = asset.value.get_if<List>();
            if (section.key.get_if<std::string>() != nullptr && asset.key.get_if<std::string>() != nullptr &&
                pair != nullptr && pair->size() == 2 && pair->back().get_if<std::string>() != nullptr) {
                visit(section.key.as<std::string>(), asset.key.as<std::string>(), *pair);
            }
        }
    }
}

Result<Start::Bytes> Start::world_bytes(SavedWorld world) {
    each_made_asset(world, [&](const std::string& /*section*/, const std::string& /*id*/, const List& entry) {
        const_cast<Value&>(entry.back()) = asset_hash(entry.back());
    });
    // A start that was given a save's handles has gaps between them.
    std::vector<bool> is_used(world.generations.size());
    for (const SavedWorld::Node& node : world.nodes) {
        is_used[node.index] = true;
    }
    world.pool.free.clear();
    for (std::int32_t index = 0; index < std::ssize(is_used); ++index) {
        if (!is_used[index]) {
            world.pool.free.push_back(index);
        }
    }
    return to_bytes(world, /*compressed=*/true).transform([](std::string&& bytes) {
        return std::make_shared<const std::string>(std::move(bytes));
    });
}

Value Start::to_value() const {
    if (!world) {
        return {};
    }
    List pieces;
    for (const Bytes& piece : graph) {
        pieces.emplace_back(*piece);
    }
    return Map{{"world", *world}, {"graph", std::move(pieces)}, {"inputs", *inputs}};
}

Result<Start> Start::from(const Value& value) {
    if (value.is_nil()) {
        return Start();
    }
    Start start{.world = bytes_under(value.find("world")), .inputs = bytes_under(value.find("inputs"))};
    const Value* pieces = value.find("graph");
    if (!start.world || !start.inputs || pieces == nullptr || pieces->get_if<List>() == nullptr) {
        return fail("is damaged");
    }
    for (const Value& piece : pieces->as<List>()) {
        start.graph.push_back(bytes_under(&piece));
    }
    return std::ranges::contains(start.graph, nullptr) ? fail("is damaged") : Result<Start>(std::move(start));
}

Result<GameState> Start::read() const {
    if (!world) {
        return GameState();
    }
    Result<SavedWorld> read_world = saved_world_from(*world);
    CAIRN_TRY(read_world);
    return graph_from(graph).transform(
        [&](Graph&& read_graph) { return GameState{std::move(*read_world), std::move(read_graph)}; });
}

bool Start::has_same_state(const Start& other) const {
    const auto is_same = [](const Bytes& first, const Bytes& second) {
        return first == second || (first && second && *first == *second);
    };
    return is_same(world, other.world) && std::ranges::equal(graph, other.graph, is_same);
}

void StartInputs::Noted::serialize(Archive& archive) {
    archive(random, answers, draws);
}

void StartInputs::record(World& world) {
    noted_ = {world.random.state};
    world.service<Storage>()->listener = [this](const std::string& topic, const Result<Value>& answer) {
        if (answer && (is_reading(topic) || topic.starts_with("load "))) {
            noted_.answers.emplace_back(topic, is_reading(topic) ? *answer : "");
        }
    };
}

Status StartInputs::repeat(World& world, std::string_view recorded, World& outside) {
    Noted earlier;
    Archive archive(recorded, Archive::Layout::save);
    archive(earlier);
    if (!archive.finished()) {
        return fail("is damaged");
    }
    for (const auto& [place, state] : earlier.draws) {
        earlier_draws_[place].push_back(state);
    }
    for (auto& [topic, answer] : earlier.answers) {
        earlier_answers_[topic].push_back(std::move(answer));
    }
    world.random.state = earlier.random;
    world.service<Storage>()->interceptor = [this, &outside](const std::string& topic,
                                                             const Storage::Query& run) -> Result<Value> {
        if (std::deque<Value>& answers = earlier_answers_[topic]; !answers.empty()) {
            Value answer = answers.front();
            answers.erase(answers.begin(), answers.begin() + (answers.size() > 1 ? 1 : 0));
            return answer;
        }
        // This world's own files are in memory, and there are none.
        return topic.starts_with(clock_topic) ? outside.service<Storage>()->query(topic, run) : run();
    };
    record(world);
    return {};
}

std::string StartInputs::finish(World& world) {
    world.service<Storage>()->listener = nullptr;
    Archive archive(Archive::Layout::save);
    archive(std::exchange(noted_, {}));
    return archive.take_bytes();
}

bool StartInputs::note_draw(World& world, std::uint64_t place) {
    // Later draws just follow on from the last of these.
    constexpr std::size_t most_draws = 16384;
    if (const auto earlier = earlier_draws_.find(place); earlier != earlier_draws_.end() && !earlier->second.empty()) {
        world.random.state = earlier->second.front();
        earlier->second.pop_front();
    }
    noted_.draws.emplace_back(place, world.random.state);
    return noted_.draws.size() < most_draws;
}

} // namespace cairn
