# find_package(bench-compare) gives
#
#     bench_add_module(NAME SOURCES...)   a target that builds NAME.so, for bench-run
#     bench-compare::headers              bench.h and bench.hpp
#
# It finds the headers from where it lies, so the folder above lib/ may be moved.

get_filename_component(bench-compare_PREFIX "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

if(NOT TARGET bench-compare::headers)
    add_library(bench-compare::headers INTERFACE IMPORTED)
    set_target_properties(bench-compare::headers PROPERTIES
        INTERFACE_INCLUDE_DIRECTORIES "${bench-compare_PREFIX}/include/bench-compare")
endif()

# Two builds share a process, so each must keep its symbols to itself, those of its static libraries
# too, and find its shared libraries where it was linked with them.
function(bench_add_module name)
    add_library(${name} MODULE ${ARGN})
    set_property(TARGET ${name} APPEND PROPERTY LINK_LIBRARIES bench-compare::headers)
    set_target_properties(${name} PROPERTIES PREFIX "" C_VISIBILITY_PRESET hidden
        CXX_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
    get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
    foreach(language CXX CUDA)
        list(FIND languages ${language} index)
        if(index GREATER -1)
            string(TOLOWER ${language} lower)
            target_compile_features(${name} PRIVATE ${lower}_std_17)
        endif()
    endforeach()
    if(NOT CMAKE_CUDA_HOST_COMPILER MATCHES "clang")
        target_compile_options(${name} PRIVATE
            $<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:-Xcompiler=-fno-gnu-unique>)
    endif()
    target_compile_options(${name} PRIVATE
        $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fno-gnu-unique>
        $<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:-lineinfo>)
    target_link_options(${name} PRIVATE
        LINKER:-Bsymbolic LINKER:--exclude-libs=ALL LINKER:--disable-new-dtags)
endfunction()
