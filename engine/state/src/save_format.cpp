// A save is the mark, the format's version, its info, its game, the body (compressed or not), and a checksum.
#include "saved_world.hpp"

#include <cairn/core/compress.hpp>
#include <cairn/core/hash.hpp>
#include <cairn/input/input_bytes.hpp>
#include <cairn/schema/archive.hpp>

#include <algorithm>
#include <cmath>

namespace cairn {
namespace {

constexpr std::uint32_t version = 2;
constexpr std::size_t largest_body = std::size_t{1} << 31U;

bool entities_are_valid(const SavedWorld& saved, std::vector<bool>& living) {
    const Entities::Allocations& allocations = saved.allocations;
    living.assign(allocations.generations.size(), false);
    std::vector<std::uint64_t> serials;
    for (const SavedWorld::Node& node : saved.nodes) {
        const bool has_parent = node.parent == 0 || (node.parent <= living.size() && living[node.parent - 1]);
        if (node.index >= living.size() || living[node.index] || !has_parent || node.serial > allocations.last_serial ||
            std::abs(glm::dot(node.pose.rotation, node.pose.rotation) - 1) > 1e-3) {
            return false;
        }
        living[node.index] = true;
        serials.push_back(node.serial);
    }
    std::vector<bool> taken = living;
    for (const std::uint32_t index : allocations.free) {
        if (index >= taken.size() || taken[index]) {
            return false;
        }
        taken[index] = true;
    }
    std::ranges::sort(serials);
    return std::ranges::adjacent_find(serials) == serials.end() && allocations.last_serial < (1ULL << 53U) &&
           saved.nodes.size() + allocations.free.size() == living.size() &&
           !std::ranges::contains(allocations.generations, 0U) &&
           !std::ranges::contains(allocations.generations, Entities::vacant);
}

bool is_valid(const SavedWorld& saved) {
    constexpr std::int64_t latest = 1LL << 52U;
    std::vector<bool> living;
    const auto exists = [&](std::uint32_t index) { return index < living.size() && living[index]; };
    const auto has_owners = [&](const SavedWorld::Parts& parts) { return std::ranges::all_of(parts.owners, exists); };
    Timers::Id last_id = 0;
    const auto can_fire = [&](const SavedWorld::SavedTimer& timer) {
        return std::exchange(last_id, timer.id) < timer.id && timer.id < latest && timer.ticks >= 1 &&
               timer.ticks < latest && exists(timer.owner) && timer.type < saved.parts.size() && !timer.method.empty();
    };
    return entities_are_valid(saved, living) && std::ranges::all_of(saved.parts, has_owners) &&
           std::ranges::all_of(saved.timers, can_fire) && saved.tick >= 0 && saved.tick < latest &&
           saved.game_ticks >= 0 && saved.game_ticks < latest && saved.dt >= 0 && saved.dt <= 10 &&
           saved.properties.get_if<Map>() != nullptr && saved.systems.get_if<Map>() != nullptr;
}

struct Container {
    Value info;
    Value game;
    bool compressed = false;
    std::string_view body;
};

Result<Container> open_container(std::string_view bytes) {
    if (!bytes.starts_with(save_magic)) {
        return fail("is not a Cairn save");
    }
    const std::string_view covered = bytes.substr(0, bytes.size() - sizeof(std::uint64_t));
    ByteReader in(covered);
    in.take(save_magic.size());
    const auto written = in.get<std::uint32_t>();
    if (written > version) {
        return fail("was written by a newer version of Cairn: its format is {}, and this one reads up to {}", written,
                    version);
    }
    if (ByteReader(bytes.substr(covered.size())).get<std::uint64_t>() != hash_bytes(covered)) {
        return fail("is damaged or cut short");
    }
    Container container{get_value(in), written >= 2 ? get_value(in) : Value(), in.get<std::uint8_t>() != 0};
    container.body = in.take(in.left());
    return in.ok() ? Result<Container>(std::move(container)) : fail("is damaged");
}

} // namespace

void SavedWorld::Node::serialize(Archive& archive) {
    archive(index, serial, parent, visible);
    archive(pose.position.x, pose.position.y, pose.position.z);
    archive(pose.rotation.x, pose.rotation.y, pose.rotation.z, pose.rotation.w);
    archive(pose.scale.x, pose.scale.y, pose.scale.z);
    archive(name, tags);
}

void SavedWorld::Column::serialize(Archive& archive) {
    archive(field, type_code);
}

void SavedWorld::Parts::serialize(Archive& archive) {
    archive(type, built_in, columns, owners, values);
}

void SavedWorld::SavedTimer::serialize(Archive& archive) {
    archive(id, due, ticks, repeats, owner, type, method);
}

void SavedWorld::serialize(Archive& archive) {
    archive(engine, tick, game_ticks, dt, random);
    if (archive.is_reading()) {
        input = get_input(archive.reader(), {});
    } else {
        put_input(archive.writer(), {}, input);
    }
    archive(allocations.generations, allocations.free, allocations.last_serial);
    archive(nodes, parts, timers, properties, systems, made_assets);
}

Result<std::string> to_bytes(const SavedWorld& saved, bool compressed) {
    Archive archive(Archive::Layout::save);
    archive(saved);
    const std::string body = archive.take_bytes();
    if (body.size() > largest_body) {
        return fail("would hold {} bytes, and the limit is 2 GiB", body.size());
    }
    ByteWriter out{std::string(save_magic)};
    out.put(version);
    put_value(out, saved.info);
    put_value(out, saved.game);
    out.put(compressed);
    out.bytes += compressed ? compress(body, 1) : body;
    out.put(hash_bytes(out.bytes));
    return std::move(out.bytes);
}

Result<SavedWorld> saved_world_from(std::string_view bytes) {
    Result<Container> container = open_container(bytes);
    CAIRN_TRY(container);
    Result<std::string> unpacked = container->compressed ? decompress(container->body, largest_body) : std::string();
    CAIRN_TRY(unpacked);
    Archive archive(container->compressed ? *unpacked : container->body, Archive::Layout::save);
    SavedWorld saved{.info = std::move(container->info), .game = std::move(container->game)};
    archive(saved);
    if (!archive.ok() || !is_valid(saved)) {
        return fail("is damaged");
    }
    return saved;
}

Result<Value> save_info(std::string_view bytes) {
    return open_container(bytes).transform([](Container&& container) { return std::move(container.info); });
}

Result<Value> game_of_save(std::string_view bytes) {
    return open_container(bytes).transform([](Container&& container) { return std::move(container.game); });
}

} // namespace cairn
