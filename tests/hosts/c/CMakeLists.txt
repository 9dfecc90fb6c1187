# Builds some of these programs against the unpacked release archive that CMAKE_PREFIX_PATH names.
cmake_minimum_required(VERSION 3.16)
project(hosts C)

find_package(lootrt 0.1 REQUIRED)
add_executable(digest digest.c)
target_link_libraries(digest lootrt::static)

foreach(program first_roll showing)
  add_executable(${program} ${program}.c)
  target_link_libraries(${program} lootrt::shared)
endforeach()
