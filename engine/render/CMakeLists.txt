cairn_module(render USES visuals ui
  PRIVATE cairn_platform SDL3::SDL3 Freetype::Freetype harfbuzz::harfbuzz PkgConfig::shaderc)
set_source_files_properties(src/device.cpp PROPERTIES COMPILE_DEFINITIONS
  "CAIRN_SOFTWARE_DRIVER=\"${CAIRN_SOFTWARE_DRIVER}\";CAIRN_VULKAN_LAYERS=\"${CAIRN_VULKAN_LAYERS}\"")

set(embedded ${CMAKE_CURRENT_BINARY_DIR}/font.ttf)
configure_file(${CAIRN_FONT} ${embedded} COPYONLY)
file(GLOB stages CONFIGURE_DEPENDS shaders/*.vert shaders/*.frag)
foreach(stage ${stages})
  cmake_path(GET stage FILENAME name)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${name})
  add_custom_command(OUTPUT ${output}
    COMMAND ${CAIRN_GLSLC} -O -Werror --target-env=vulkan1.0 -MD -MF ${output}.d -o ${output} ${stage}
    DEPENDS ${stage} DEPFILE ${output}.d COMMENT "Compiling shader ${name}" VERBATIM)
  list(APPEND embedded ${output})
endforeach()
cairn_embed(cairn_render render_files ${CMAKE_CURRENT_BINARY_DIR} ${embedded})

# A game's shader is compiled together with these as it runs.
file(GLOB shader_sources CONFIGURE_DEPENDS shaders/*.glsl shaders/mesh.* shaders/cutout.frag)
cairn_embed(cairn_render shader_sources ${CMAKE_CURRENT_SOURCE_DIR}/shaders ${shader_sources})

cairn_tests(render cairn_render cairn_import cairn_platform SDL3::SDL3)
if(TARGET render_tests)
  target_include_directories(render_tests PRIVATE src)
endif()
