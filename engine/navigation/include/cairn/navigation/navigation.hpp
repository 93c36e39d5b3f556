#pragma once

#include <cairn/world/world.hpp>

namespace cairn {

class ChangedFields;
class JobPool;
struct MapFile;

struct NavBake {
    std::optional<Vec3> size;
    double max_slope_degrees = 40;
    double step_height = 0.4;
    double clearance = 2;
    double wading_depth = 1;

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
    std::map<std::string, std::vector<int>> kinds;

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
    std::optional<double> acceleration;
    std::optional<std::string> kind;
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

enum class LinkShape : std::uint8_t { straight, upright, arc };

constexpr auto names_of(LinkShape /*tag*/) {
    return std::array{"straight", "upright", "arc"};
}

struct NavLink {
    Vec3 from{0};
    Vec3 to{0};
    LinkShape shape = LinkShape::straight;
    double cost = 0;
    bool one_way = false;
    int capacity = 1;
    std::optional<double> seconds;
    double max_radius = 0.5;
    std::optional<std::vector<std::string>> kinds;
    bool enabled = true;
    bool paused = false;

    static const Record& schema();
    Status init(const Self& self);
    void shutdown(const Self& self);
    Status changed(const Self& self, FieldId field);
    /// The navigation's own snapshot has all that follows from the fields.
    void rewound(const Self& /*self*/, const ChangedFields& /*fields*/) {}
};

/// Registers NavGrid, Agent, NavObstacle and NavLink.
Status add_navigation(World& world, JobPool& jobs);

/// Checks that a NavGrid could read the file. An error has the file's name and the line.
Status check_map(const MapFile& map);

/// Plans within each grid's budget, and moves the agents' entities by `world.dt`.
Status step_navigation(World& world);

/// Sends the agents' and the links' callbacks for the last step.
Status send_arrivals(World& world);

} // namespace cairn
