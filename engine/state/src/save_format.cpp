// A save is the mark, the format's version, its info, its game, the body (compressed or not), and a checksum.
#include <cairn/state/saved_world.hpp>

#include <cairn/core/compress.hpp>
#include <cairn/core/hash.hpp>
#include <cairn/input/input_bytes.hpp>
#include <cairn/schema/archive.hpp>
#include <cairn/state/save.hpp>

#include <algorithm>
#include <cmath>

namespace cairn {
namespace {

constexpr std::uint32_t latest_version = 3;
constexpr std::size_t largest_body = std::size_t{1} << 31U;

bool entities_are_valid(const SavedWorld& saved, std::vector<bool>& living) {
    living.assign(saved.generations.size(), false);
    const auto in_range = [&](std::int32_t index) { return index >= 0 && index < std::ssize(living); };
    std::vector<std::uint64_t> serials;
    for (const SavedWorld::Node& node : saved.nodes) {
        const bool has_parent =
            node.parent == 0 || (node.parent > 0 && in_range(node.parent - 1) && living[node.parent - 1]);
        if (!in_range(node.index) || living[node.index] || !has_parent || node.serial > saved.pool.last_serial ||
            std::abs(glm::dot(node.pose.rotation, node.pose.rotation) - 1) > 1e-3) {
            return false;
        }
        living[node.index] = true;
        serials.push_back(node.serial);
    }
    std::vector<bool> taken = living;
    for (const std::int32_t index : saved.pool.free) {
        if (!in_range(index) || taken[index]) {
            return false;
        }
        taken[index] = true;
    }
    std::ranges::sort(serials);
    return std::ranges::adjacent_find(serials) == serials.end() &&
           saved.pool.last_serial < Entities::local_serials / 2 &&
           saved.nodes.size() + saved.pool.free.size() == living.size() &&
           !std::ranges::contains(saved.generations, 0U) && !std::ranges::contains(saved.generations, Entities::vacant);
}

struct Container {
    std::uint32_t version = 0;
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
    if (written > latest_version) {
        return fail("was written by a newer version of Cairn: its format is {}, and this one reads up to {}", written,
                    latest_version);
    }
    if (ByteReader(bytes.substr(covered.size())).get<std::uint64_t>() != hash_bytes(covered)) {
        return fail("is damaged or cut short");
    }
    Container container{written, get_value(in), written >= 2 ? get_value(in) : Value(), in.get<std::uint8_t>() != 0};
    container.body = in.take(in.left());
    return in.ok() ? Result<Container>(std::move(container)) : fail("is damaged");
}

} // namespace

bool is_valid(const SavedWorld& saved) {
    constexpr std::int64_t latest = 1LL << 51U;
    std::vector<bool> living;
    const auto exists = [&](std::int32_t index) { return index >= 0 && index < std::ssize(living) && living[index]; };
    const auto has_owners = [&](const SavedWorld::Parts& parts) { return std::ranges::all_of(parts.owners, exists); };
    Timers::Id last_id = 0;
    const auto can_fire = [&](const SavedWorld::SavedTimer& timer) {
        const bool has_part = timer.type >= 0 && timer.type < std::ssize(saved.parts) && exists(timer.owner);
        const bool needs_none = timer.type == -1 && timer.method.empty() && (timer.owner == -1 || exists(timer.owner));
        return std::exchange(last_id, timer.id) < timer.id && timer.id < latest && timer.ticks >= 1 &&
               timer.ticks < latest && (has_part || needs_none);
    };
    return entities_are_valid(saved, living) && std::ranges::all_of(saved.parts, has_owners) &&
           std::ranges::all_of(saved.timers, can_fire) && saved.tick >= 0 && saved.tick < latest &&
           saved.game_ticks >= 0 && saved.game_ticks < latest && saved.dt >= 0 && saved.dt <= 10 &&
           saved.properties.get_if<Map>() != nullptr && saved.systems.get_if<Map>() != nullptr;
}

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
    archive(generations, pool.free, pool.last_serial);
    if (archive.is_reading()) {
        pool.used = static_cast<std::int32_t>(generations.size());
    }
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
    out.put(latest_version);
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
    SavedWorld saved{
        .version = container->version, .info = std::move(container->info), .game = std::move(container->game)};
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
