#include <cairn/cli/tool.hpp>
#include <cairn/game.hpp>

int main(int argc, char** argv) {
    return cairn::run_tool(argc, argv, set_up_game);
}
