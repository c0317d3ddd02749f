# Defines Skirmish::shared and Skirmish::static, for find_package(Skirmish).
if(TARGET Skirmish::shared)
    return()
endif()

get_filename_component(_skirmish "${CMAKE_CURRENT_LIST_DIR}/.." ABSOLUTE)
find_package(Threads REQUIRED)

add_library(Skirmish::shared SHARED IMPORTED)
add_library(Skirmish::static STATIC IMPORTED)
set_target_properties(Skirmish::shared Skirmish::static PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${_skirmish}/include")
set_target_properties(Skirmish::static PROPERTIES IMPORTED_LOCATION
    "${_skirmish}/lib/${CMAKE_STATIC_LIBRARY_PREFIX}skirmish_ffi${CMAKE_STATIC_LIBRARY_SUFFIX}")

# The static library also needs what Rust's standard library links to.
if(WIN32)
    set_target_properties(Skirmish::shared PROPERTIES
        IMPORTED_LOCATION "${_skirmish}/lib/skirmish_ffi.dll"
        IMPORTED_IMPLIB "${_skirmish}/lib/${CMAKE_STATIC_LIBRARY_PREFIX}skirmish_ffi.dll${CMAKE_STATIC_LIBRARY_SUFFIX}")
    target_link_libraries(Skirmish::static INTERFACE ntdll userenv ws2_32 dbghelp)
else()
    set_target_properties(Skirmish::shared PROPERTIES
        IMPORTED_LOCATION "${_skirmish}/lib/libskirmish_ffi${CMAKE_SHARED_LIBRARY_SUFFIX}"
        IMPORTED_NO_SONAME TRUE)
    target_link_libraries(Skirmish::static INTERFACE Threads::Threads ${CMAKE_DL_LIBS} m)
endif()
unset(_skirmish)
