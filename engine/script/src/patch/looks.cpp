#include "looks.hpp"

#include <cairn/core/hash.hpp>

#include <ranges>

namespace cairn {
namespace {

std::uint64_t hash_pair(std::uint64_t first, std::uint64_t second) {
    const std::array pair{first, second};
    return hash_bytes({reinterpret_cast<const char*>(pair.data()), sizeof pair});
}

} // namespace

std::uint64_t Looks::glance(const Graph::Item& item) const {
    if (const auto* text = std::get_if<std::string_view>(&item)) {
        return is_made_id(*text) ? 0 : hash_bytes(*text);
    }
    if (const auto serial = serial_in(graph_, item)) {
        return common_serial_(*serial);
    }
    const auto* ref = std::get_if<Graph::Ref>(&item);
    if (ref == nullptr) {
        return std::hash<Graph::Item>()(item);
    }
    const Graph::Object& object = graph_[*ref];
    std::uint64_t hash =
        object.kind == Graph::Kind::closure ? graph_.function_of(object).heading_hash : hash_bytes(object.name);
    if (object.kind == Graph::Kind::made && object.name != "part") {
        for (const Graph::Item& inner : object.items) {
            hash = hash * 31 + (std::holds_alternative<Graph::Ref>(inner) ? 0 : std::hash<Graph::Item>()(inner));
        }
    }
    return hash;
}

std::uint64_t Looks::contents(const Graph::Item& item) {
    const Graph::Object* table = graph_.find(item, Graph::Kind::table);
    if (table == nullptr) {
        return glance(item);
    }
    const auto [known, is_new] = tables_.try_emplace(std::get<Graph::Ref>(item));
    if (is_new) {
        table->each_entry([&](const Graph::Item& key, const Graph::Item& value) {
            known->second += hash_pair(glance(key), glance(value));
        });
    }
    return known->second;
}

std::uint64_t Looks::look(const Graph::Item& item) {
    const Graph::Object* closure = graph_.find(item, Graph::Kind::closure);
    return closure != nullptr ? hash_pair(graph_.function_of(*closure).code_hash, captures(item)) : contents(item);
}

std::uint64_t Looks::captures(const Graph::Item& item) {
    std::uint64_t hash = 0;
    const auto add_upvalues = [&](const Graph::Object& closure) {
        for (const auto& [name, cell] : std::views::zip(graph_.function_of(closure).upvalue_names, closure.items)) {
            const Graph::Object& variable = graph_[std::get<Graph::Ref>(cell)];
            hash += variable.name.empty() ? hash_pair(hash_bytes(name), contents(variable.link)) : 0;
        }
    };
    if (const Graph::Object* closure = graph_.find(item, Graph::Kind::closure)) {
        add_upvalues(*closure);
    } else if (const Graph::Object* thread = graph_.find(item, Graph::Kind::thread)) {
        for (const Graph::Item& slot : std::span(thread->items).first(thread->frame_item_count())) {
            if (const Graph::Object* function = graph_.find(slot, Graph::Kind::closure)) {
                add_upvalues(*function);
            } else if (slot != Graph::Item()) {
                hash += hash_pair(0, contents(slot));
            }
        }
    }
    return hash;
}

} // namespace cairn
