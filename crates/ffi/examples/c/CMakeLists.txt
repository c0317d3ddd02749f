cmake_minimum_required(VERSION 3.16)
project(guardian C)

find_package(Skirmish REQUIRED PATHS ../.. NO_DEFAULT_PATH)
add_executable(guardian guardian.c)
target_link_libraries(guardian PRIVATE Skirmish::static)
