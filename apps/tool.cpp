#include <cairn/game.hpp>
#include <cairn/tool/tool.hpp>

int main(int argc, char** argv) {
    return cairn::run_tool(argc, argv, set_up_game);
}
