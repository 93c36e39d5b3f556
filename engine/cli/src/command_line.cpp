#include <cairn/cli/tool.hpp>

#include "new/new.hpp"
#include "paths/paths.hpp"
#include "test/test.hpp"

#include <cairn/core/ending.hpp>
#include <cairn/core/log.hpp>
#include <cairn/import/model.hpp>
#include <cairn/inspector/inspector.hpp>
#include <cairn/runner/flags.hpp>

namespace cairn {
namespace {

void add_paths_flags(CLI::App& paths, PathsOptions& options) {
    paths.add_option("MAP", options.map, "A MovingAI or plain text map")->required()->type_name("");
    paths.add_option("SCEN", options.scenario, "A MovingAI scenario for it")->required()->type_name("");
    add_number(paths, "--agents", options.agents, 1, INT_MAX, "Take the first N of the scenario (default: all)");
    paths.add_option("--time-limit", options.time_limit, "Seconds to find and improve a solution in (default: 10)")
        ->check([](const std::string& text) {
            const double seconds = std::strtod(text.c_str(), nullptr);
            return seconds > 0 && seconds <= 1e6 ? "" : "expected seconds, above 0 and up to 1000000";
        })
        ->type_name("S");
    paths.add_flag("--first", options.first, "Stop at the first solution");
    paths.add_option("--output", options.output, "Write the result and every path")->type_name("F.json");
    add_number<std::uint64_t>(paths, "--seed", options.seed, 0, UINT64_MAX, "Seeds the search (default: 0)");
    add_number(paths, "--threads", options.threads, 1, 256, "Threads to work on (default: one for each core)");
}

Status print(const std::string& page) {
    return std::cout << page << std::flush
               ? Status()
               : fail("standard output cannot be written: {}", std::generic_category().message(errno));
}

int exit_code_of(const Status& status) {
    if (!status) {
        log::error(describe(status.error()));
    }
    return status ? 0 : 1;
}

} // namespace

int run_tool(int argument_count, char** arguments, SetUp set_up) {
    CLI::App tool("Cairn, a code-first 3D game engine.", "cairn");
    tool.set_version_flag("--version", "cairn " CAIRN_VERSION);
    tool.require_subcommand(0, 1);
    tool.footer(exit_codes);

    std::filesystem::path new_folder;
    CLI::App& create = *tool.add_subcommand("new", "Make a small working game, with editor completion set up");
    create.add_option("DIR", new_folder, "A folder that is missing or empty")->required()->type_name("");

    RunOptions options{.set_up = std::move(set_up), .tools = {all_importers(), compile_shader, make_inspector}};
    CLI::App& run = *tool.add_subcommand("run", "Play a game, in a window or headless");
    run.add_option("DIR", options.folder, "The game's folder, or a packed game's (default: this one)")->type_name("");
    add_run_flags(run, options);
    add_recording_flags(run, options);

    TestOptions tests{options};
    CLI::App& test = *tool.add_subcommand("test", "Run a game's tests/*_test.lua, each test in a fresh world");
    test.add_option("DIR", tests.run.folder, "The game's folder (default: this one)")->type_name("");
    test.add_option("--filter", tests.filter, "Only the tests with this in their name or their file's")
        ->type_name("TEXT");
    test.add_flag("--update", tests.update, "Store the screenshots that differ, instead of failing");
    test.add_option("--junit", tests.junit, "Write the results as JUnit XML")->type_name("F.xml");
    test.add_option("--stats", tests.run.stats, "Write the timings of the last test, as `run` does")
        ->type_name("F.json");
    add_engine_flags(test, tests.run);

    std::filesystem::path file;
    CLI::App& view =
        *tool.add_subcommand("view", "Show a model, an image, a material or a heightmap, with an orbit camera");
    view.add_option("FILE", file, "Shown again whenever it is saved")->required()->type_name("");
    std::string clip;
    view.add_option("--clip", clip, "The clip to play first (default: one named idle, else the first)")
        ->type_name("NAME");
    add_run_flags(view, options);

    bool json = false;
    CLI::App& info = *tool.add_subcommand("info", "Print what a model, an image, a material or a heightmap holds");
    info.add_option("FILE", file, "Lengths are in metres, after any import settings")->required()->type_name("");
    info.add_flag("--json", json, "Print it as JSON");

    std::string import;
    for (CLI::App* command : {&view, &info}) {
        command->add_option("--import", import, "Import settings, as in assets.json")->type_name("JSON");
    }

    bool prune = false;
    CLI::App& check =
        *tool.add_subcommand("check", "List every error in a game's settings, assets, scenes and scripts");
    check.add_option("DIR", options.folder, "The game's folder (default: this one)")->type_name("");
    check.add_flag("--prune", prune, "Take the files that are gone out of assets.json");

    std::filesystem::path packed;
    CLI::App& pack = *tool.add_subcommand("pack", "Make a folder that plays the game on any Linux machine");
    pack.add_option("DIR", options.folder, "The game's folder (default: this one)")->type_name("");
    pack.add_option("-o,--output", packed, "A folder that is missing or empty, or an earlier pack to replace")
        ->required()
        ->type_name("OUT");

    PathsOptions instance;
    CLI::App& paths = *tool.add_subcommand("paths", "Solve a multi-agent pathfinding benchmark");
    add_paths_flags(paths, instance);

    ApiRequest wanted;
    CLI::App& api = *tool.add_subcommand("api", "Print the Lua interface as definitions for lua-language-server");
    CLI::Option* markdown = api.add_flag("--markdown", wanted.markdown, "Print it as a reference page instead");
    api.add_option("--schema", wanted.schema, "Print the JSON Schema of a kind of file instead")
        ->check(CLI::IsMember(schema_names()))
        ->excludes(markdown)
        ->type_name("");

    try {
        tool.parse(argument_count, arguments);
    } catch (const CLI::ParseError& error) {
        return tool.exit(error) == 0 ? 0 : wrong_usage;
    }

    ending::listen();
    if (create.parsed()) {
        return exit_code_of(new_game(new_folder, options.set_up));
    }
    if (run.parsed()) {
        return run_game(options);
    }
    if (test.parsed()) {
        return test_game(tests);
    }
    if (view.parsed()) {
        return view_file(file, import, clip, options);
    }
    if (paths.parsed()) {
        return exit_code_of(solve_paths(instance));
    }
    if (check.parsed()) {
        return check_folder(options, prune ? Pinning::prune : Pinning::update) ? 0 : 1;
    }
    if (pack.parsed()) {
        return exit_code_of(pack_game(options, packed));
    }
    if (info.parsed() || api.parsed()) {
        const Result<std::string> text =
            info.parsed() ? describe_file(file, import, json, options) : describe_api(wanted, options.set_up);
        return exit_code_of(text.and_then(print));
    }
    std::cerr << tool.help();
    return wrong_usage;
}

} // namespace cairn
