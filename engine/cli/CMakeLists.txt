cairn_module(cli USES runner PRIVATE cairn_import cairn_inspector CLI11::CLI11 $<COMPILE_ONLY:ICU::uc>)
# It runs once, and is slow to optimise.
set_source_files_properties(src/command_line.cpp PROPERTIES COMPILE_OPTIONS -O1)

file(GLOB_RECURSE template CONFIGURE_DEPENDS template/*)
cairn_embed(cairn_cli game_template ${CMAKE_CURRENT_SOURCE_DIR}/template ${template})
cairn_embed(cairn_cli first_pack_files ${CMAKE_CURRENT_SOURCE_DIR}/src/pack
  ${CMAKE_CURRENT_SOURCE_DIR}/src/pack/files_shipped_by_0_1_0.txt)
file(GLOB viewer CONFIGURE_DEPENDS view/*.lua)
cairn_embed(cairn_cli viewer_scripts ${CMAKE_CURRENT_SOURCE_DIR}/view ${viewer})
