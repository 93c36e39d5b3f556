# cairn_add_game(NAME source...)
# From sources that define set_up_game: the program NAME, which is the `cairn` tool with the game's C++ in it, and
# NAME-player, which `NAME pack` ships. Link a game's own libraries to NAME-parts. For Windows there is only the player.
function(cairn_add_game name)
  add_library(${name}-parts OBJECT ${ARGN})
  set_target_properties(${name}-parts PROPERTIES CXX_SCAN_FOR_MODULES OFF CXX_EXTENSIONS OFF)
  target_link_libraries(${name}-parts PUBLIC cairn::cairn)

  # It names no importer, shader compiler or inspector, so the linker leaves them and their libraries out.
  add_executable(${name}-player)
  target_link_libraries(${name}-player PRIVATE ${name}-parts cairn::player)
  target_link_options(${name}-player PRIVATE LINKER:--as-needed LINKER:--strip-all)
  if(WIN32)
    # With no console window, and with the 8 MiB of stack that it has on Linux.
    target_link_options(${name}-player PRIVATE -mwindows LINKER:--stack,8388608)
    return()
  endif()
  target_link_options(${name}-player PRIVATE LINKER:--gc-sections)
  if(CMAKE_LINKER_TYPE STREQUAL MOLD AND LINUX)
    target_link_options(${name}-player PRIVATE LINKER:--icf=all)
  endif()

  add_executable(${name})
  target_link_libraries(${name} PRIVATE ${name}-parts cairn::tool)
  target_link_options(${name} PRIVATE LINKER:--as-needed)
  get_property(home GLOBAL PROPERTY CAIRN_HOME)
  if(NOT name STREQUAL "cairn")
    add_custom_command(TARGET ${name} POST_BUILD
      COMMAND ${CMAKE_COMMAND} -E create_symlink ${home} $<TARGET_FILE:${name}>.cairn VERBATIM)
  endif()

  set_target_properties(${name}-player PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN/lib)
  # A compiler from conda-forge adds a path into its own environment.
  find_program(CAIRN_PATCHELF patchelf)
  if(CAIRN_PATCHELF)
    add_custom_command(TARGET ${name}-player POST_BUILD
      COMMAND ${CAIRN_PATCHELF} --force-rpath --set-rpath $ORIGIN/lib $<TARGET_FILE:${name}-player> VERBATIM)
  endif()
endfunction()
