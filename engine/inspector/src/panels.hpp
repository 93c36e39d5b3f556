#pragma once

#include "value_editor.hpp"

#include <cairn/core/profile.hpp>
#include <cairn/runner/tool_overlay.hpp>

#include <deque>

// Each draws into the ImGui window that is open.
namespace cairn {

/// What the panels share during one look.
struct Desk {
    World& world;
    Entity& selected;
    List& edits;
};

class EntityTree {
public:
    void draw(Desk& desk);

private:
    struct Row {
        Entity entity;
        int depth = 0;
        bool has_children = false;
    };

    void list_rows(const World& world);
    void draw_row(Desk& desk, const Row& row);

    std::string search_;
    /// The serials of those whose children are shown.
    std::set<std::uint64_t> open_;
    std::vector<Row> rows_;
    /// Listing a large world is too slow for every frame.
    double listed_at_ = -1;
    Entity revealed_;
};

/// The selected entity's own properties and parts, or with none, the properties under `cairn.`.
void draw_details(Desk& desk, ValueEditor& editor);

class Console {
public:
    void add(std::string_view text, bool is_error);
    void draw(Desk& desk);

private:
    void recall(int direction, std::string& line);

    std::deque<std::pair<std::string, bool>> lines_;
    bool has_grown_ = false;
    std::string typed_;
    std::vector<std::string> history_;
    std::size_t recalled_ = 0;
};

class AssetList {
public:
    void draw(Desk& desk);

private:
    struct Row {
        std::string id;
        std::string_view kind;
        long users = 0;
        std::size_t bytes = 0;
    };

    std::vector<Row> rows_;
    double listed_at_ = -1;
    std::string chosen_;
    std::vector<std::pair<Entity, std::string>> users_;
};

void draw_timings(const Profile& profile, const ToolOverlay::Sight& sight);

/// What is drawn over the game's picture.
struct Views {
    bool bounds = false;
    bool names = false;
    bool lamps = false;
};

void draw_view_switches(Desk& desk, Views& views);
void draw_views(World& world, const Views& views, Entity selected);

/// The nearest Model, Body or Terrain at a pixel of the picture.
Entity pick(World& world, Vec2 pixel);

} // namespace cairn
