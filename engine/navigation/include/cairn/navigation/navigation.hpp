#pragma once

#include <cairn/world/world.hpp>

namespace cairn {

class ChangedFields;
struct MapFile;

struct NavBake {
    Vec3 size{64, 20, 64};
    double max_slope_degrees = 40;
    double step_height = 0.4;
    double clearance = 2;

    static const Record& schema();
};

struct NavGrid {
    /// An asset ID, text, a list of rows, or nil.
    Value map;
    std::optional<NavBake> bake;
    double cell_size = 1;
    bool diagonals = true;
    bool cooperative = true;
    int budget = 60'000;

    static const Record& schema();
    static std::vector<Function> methods();
    Status init(const Self& self);
    void shutdown(const Self& self);
    Status changed(const Self& self, FieldId field);
    /// The navigation's own snapshot has all that follows from the fields.
    void rewound(const Self& /*self*/, const ChangedFields& /*fields*/) {}
};

enum class AgentStatus : std::uint8_t { idle, moving, waiting, arrived, unreachable };

constexpr auto names_of(AgentStatus /*tag*/) {
    return std::array{"idle", "moving", "waiting", "arrived", "unreachable"};
}

struct Agent {
    Entity grid;
    double speed = 2;
    double turn_speed = 10;
    double radius = 0.25;
    int priority = 0;
    int team = 0;
    bool hold_ground = false;
    AgentStatus status = AgentStatus::idle;
    Vec3 velocity{0};

    static const Record& schema();
    static std::vector<Function> methods();
    Status init(const Self& self);
    void shutdown(const Self& self);
    Status changed(const Self& self, FieldId field);
    /// The navigation's own snapshot has all that follows from the fields.
    void rewound(const Self& /*self*/, const ChangedFields& /*fields*/) {}
};

struct NavObstacle {
    Vec3 size{1};
    Vec3 center{0};

    static const Record& schema();
    void init(const Self& self);
    void shutdown(const Self& self);
    void changed(const Self& self, FieldId field);
    /// The navigation's own snapshot has all that follows from the fields.
    void rewound(const Self& /*self*/, const ChangedFields& /*fields*/) {}
};

/// Registers NavGrid, Agent and NavObstacle.
Status add_navigation(World& world);

/// Checks that a NavGrid could read the file. An error has the file's name and the line.
Status check_map(const MapFile& map);

/// Plans within each grid's budget, and moves the agents' entities by `world.dt`.
Status step_navigation(World& world);

/// Sends `on_arrived` and `on_unreachable` for the last step.
Status send_arrivals(World& world);

} // namespace cairn
