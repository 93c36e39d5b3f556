cairn_module(render USES animation terrain visuals ui
  PRIVATE cairn_window SDL3::SDL3 PkgConfig::shaderc)
# The Vulkan loader does not look in the environment by itself, so the renderer finds its driver and layers through this.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/cairn)
file(CREATE_LINK ${CAIRN_ENVIRONMENT}/share/vulkan ${PROJECT_BINARY_DIR}/share/cairn/vulkan SYMBOLIC)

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

set(embedded "")
file(GLOB stages CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/shaders shaders/*.vert shaders/*.frag shaders/*.comp)
foreach(stage ${stages})
  compile_shader(${stage} ${stage})
endforeach()
# shaders/varyings.glsl says why.
compile_shader(mesh0.vert mesh.vert -DVARYING_COUNT=0)
foreach(count 2 4 6)
  compile_shader(mesh${count}.vert mesh.vert -DVARYING_COUNT=${count})
  compile_shader(mesh${count}.frag mesh.frag -DVARYING_COUNT=${count})
endforeach()
foreach(stage ground.vert ground.frag sea.vert sea.frag layer_copy.frag)
  compile_shader(${stage} terrain/${stage})
endforeach()
compile_shader(inspected_ground.vert terrain/ground.vert -DINSPECTED)
compile_shader(inspected_ground.frag terrain/ground.frag -DINSPECTED)
cairn_embed(cairn_render render_files ${CMAKE_CURRENT_BINARY_DIR} ${embedded})

# A game's shader is compiled together with these as it runs.
file(GLOB shader_sources CONFIGURE_DEPENDS shaders/*.glsl shaders/mesh.* shaders/cutout.frag)
cairn_embed(cairn_render shader_sources ${CMAKE_CURRENT_SOURCE_DIR}/shaders ${shader_sources})

cairn_tests(render cairn_render cairn_import cairn_window SDL3::SDL3)
