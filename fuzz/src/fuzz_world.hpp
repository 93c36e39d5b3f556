#pragma once

#include "target.hpp"

#include <cairn/assets/library.hpp>
#include <cairn/core/jobs.hpp>
#include <cairn/sim/settings.hpp>

namespace cairn::fuzz {

/// The folder with one asset of each type, which the seed scenes use.
LibraryOptions sample_assets();

/// Lowers the limits on bodies and contacts, because allocating for them would take most of an input's time.
Settings small_settings(Settings settings = {});

/// A new world for one input, so that a finding does not depend on earlier inputs.
class FuzzWorld {
public:
    Status open(LibraryOptions options = sample_assets(), const Settings& settings = small_settings());

    /// Starts Lua, with the part `Log` of the stored save and recording.
    Status add_lua();

    Result<Entity> spawn(std::string_view json);

    /// Gives each agent a goal and edits each terrain, so that the following ticks have work to do.
    void start_activity();

    /// Runs ticks, then a frame, and hashes the state.
    Status play(int ticks);

    /// Loads an asset, and gives it to the parts that read it.
    Status use(const AssetType& type, const std::string& id);

    /// Calls `use` for every asset, and then plays. Returns the first error.
    Status use_assets();

    JobPool jobs{1};
    AssetLibrary assets;
    World world{assets};

private:
    Status use_model(const std::string& id);
};

} // namespace cairn::fuzz
