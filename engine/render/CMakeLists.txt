cairn_module(render USES visuals ui PRIVATE cairn_platform SDL3::SDL3 Freetype::Freetype harfbuzz::harfbuzz)
set_source_files_properties(src/device.cpp PROPERTIES COMPILE_DEFINITIONS
  "CAIRN_SOFTWARE_DRIVER=\"${CAIRN_SOFTWARE_DRIVER}\";CAIRN_VULKAN_LAYERS=\"${CAIRN_VULKAN_LAYERS}\"")

# compile_shader(NAME SOURCE flag...)
# Adds shaders/SOURCE to `embedded` as SPIR-V, under NAME.
function(compile_shader name source)
  set(input ${CMAKE_CURRENT_SOURCE_DIR}/shaders/${source})
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${name})
  add_custom_command(OUTPUT ${output}
    COMMAND ${CAIRN_GLSLC} -O -Werror --target-env=vulkan1.0 ${ARGN} -MD -MF ${output}.d -o ${output} ${input}
    DEPENDS ${input} DEPFILE ${output}.d COMMENT "Compiling shader ${name}" VERBATIM)
  set(embedded ${embedded} ${output} PARENT_SCOPE)
endfunction()

set(embedded ${CMAKE_CURRENT_BINARY_DIR}/font.ttf)
configure_file(${CAIRN_FONT} ${embedded} COPYONLY)
foreach(stage vert frag)
  compile_shader(shadow.${stage} shadow.${stage})
  compile_shader(text.${stage} text.${stage})
  # One for each set of the bits in shaders/features.glsl.
  foreach(features RANGE 7)
    compile_shader(surface${features}.${stage} surface.${stage} -DFEATURES=${features})
  endforeach()
endforeach()
cairn_embed(cairn_render render_files ${CMAKE_CURRENT_BINARY_DIR} ${embedded})

cairn_tests(render cairn_render cairn_import cairn_platform SDL3::SDL3)
if(TARGET render_tests)
  target_include_directories(render_tests PRIVATE src)
endif()
