cairn_module(ui USES visuals world PRIVATE Freetype::Freetype harfbuzz::harfbuzz)

configure_file(${CAIRN_FONT} ${CMAKE_CURRENT_BINARY_DIR}/font.ttf COPYONLY)
cairn_embed(cairn_ui ui_files ${CMAKE_CURRENT_BINARY_DIR} ${CMAKE_CURRENT_BINARY_DIR}/font.ttf)

cairn_tests(ui cairn_ui)
if(TARGET ui_tests)
  target_include_directories(ui_tests PRIVATE src)
  # The environment's other fonts stand in for a game's own.
  cmake_path(GET CAIRN_FONT PARENT_PATH fonts)
  target_compile_definitions(ui_tests PRIVATE CAIRN_FONTS="${fonts}")
endif()
