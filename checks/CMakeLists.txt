# The engine needs LLVM alone, so it builds and is tested without Clang.
file(GLOB_RECURSE engine_sources CONFIGURE_DEPENDS
     model/*.cpp link/*.cpp kernel/*.cpp solver/*.cpp prover/*.cpp simulator/*.cpp rules/*.cpp
     explore/*.cpp verdict/*.cpp)
add_library(smem-engine STATIC ${engine_sources})
target_link_libraries(smem-engine PUBLIC smem-options ${CMAKE_DL_LIBS})

file(GLOB frontend_sources CONFIGURE_DEPENDS *.cpp frontend/*/*.cpp fixes/*.cpp fixes/*/*.cpp)
add_library(smem-frontend STATIC ${frontend_sources})
target_link_libraries(smem-frontend PUBLIC smem-engine ${CLANG_CPP_LIBRARY})

include(Embed.cmake)
smem_embed(smem-frontend embeddedHeaders checks/frontend/dialect/EmbeddedHeaders.h
           ${CMAKE_CURRENT_SOURCE_DIR}/frontend/dialect/include)

# clang-tidy itself provides its symbols when it loads the plugin.
file(GLOB plugin_sources CONFIGURE_DEPENDS plugin/*.cpp)
add_library(SmemTidy MODULE ${plugin_sources})
target_link_libraries(SmemTidy PRIVATE smem-frontend)
