cmake_minimum_required(VERSION 3.16)
project(tests C)

find_package(Skirmish REQUIRED PATHS ../.. NO_DEFAULT_PATH)
foreach(test contract wrong_calls)
    add_executable(${test} ${test}.c)
    target_link_libraries(${test} PRIVATE Skirmish::shared Threads::Threads)
endforeach()
