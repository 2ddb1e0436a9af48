cmake_minimum_required(VERSION 3.18)
project(births C)
find_package(heaplapse 0.1 REQUIRED)

add_executable(births births.c)
target_link_libraries(births PRIVATE heaplapse::heaplapse)

add_executable(births-static births.c)
target_link_libraries(births-static PRIVATE heaplapse::static)
