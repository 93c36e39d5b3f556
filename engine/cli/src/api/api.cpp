#include "api.hpp"

#include "json_schemas.hpp"

#include <cairn/sim/sim.hpp>

namespace cairn {

Result<std::string> describe_api(const ApiOptions& options, const SetUp& set_up) {
    JobPool jobs(1);
    AssetLibrary assets;
    World world(assets);
    CAIRN_TRY(set_up_world(world, {}, jobs, 0));
    CAIRN_TRY(set_up ? set_up(world) : Status());
    CAIRN_TRY(add_script(world, {}));
    if (!options.schema.empty()) {
        return json_schema(world, options.schema);
    }
    return options.markdown ? markdown_reference(world) : lua_definitions(world);
}

} // namespace cairn
