#pragma once

#include "target.hpp"

#include <cairn/assets/library.hpp>
#include <cairn/core/jobs.hpp>
#include <cairn/sim/settings.hpp>

namespace cairn::fuzz {

/// The folder with one asset of each kind, which the scenes among the seeds use.
LibraryOptions sample_assets();

/// With little room for bodies, since making that room would take most of an input's time.
Settings small_settings(Settings settings = {});

/// A new world for one input, so that a finding depends on no other.
class Stage {
public:
    Status open(LibraryOptions options = sample_assets(), const Settings& settings = small_settings());

    /// Starts Lua, with the part `Log` of the stored save and recording.
    Status add_lua();

    Result<Entity> spawn(std::string_view json);

    /// Gives the agents, bodies and terrain that there are something to do.
    void stir();

    /// Runs ticks, then a frame, and hashes the state.
    Status play(int ticks);

    /// Loads an asset, and gives it to the parts that read it.
    Status use(const AssetType& type, const std::string& id);

    /// The same for every one, and then plays. The error is the first.
    Status use_assets();

    JobPool jobs{1};
    AssetLibrary assets;
    World world{assets};

private:
    Status use_model(const std::string& id);
};

} // namespace cairn::fuzz
