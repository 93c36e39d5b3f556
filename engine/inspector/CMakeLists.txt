# The packaged ImGui holds back ends for GLFW, OpenGL, SDL2 and Vulkan, and would load all four at every start.
# tools/cut_imgui.py says why a copy without them is made.
set(imgui ${PROJECT_BINARY_DIR}/lib/libcairn-imgui.so)
execute_process(COMMAND ${CAIRN_PYTHON} ${PROJECT_SOURCE_DIR}/tools/cut_imgui.py ${CAIRN_ENVIRONMENT} ${imgui}
  COMMAND_ERROR_IS_FATAL ANY)

cairn_module(inspector USES runner PRIVATE ${imgui})
