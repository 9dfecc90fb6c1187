cmake_minimum_required(VERSION 3.20)
project(game C)

find_program(LOOTC lootc REQUIRED)
set(out "${CMAKE_CURRENT_BINARY_DIR}")

add_custom_command(
  OUTPUT "${out}/loot.lootb" "${out}/loot.h"
  COMMAND "${LOOTC}" build "${CMAKE_CURRENT_SOURCE_DIR}/loot" -o "${out}/loot.lootb"
          --emit "c=${out}/loot.h" --depfile "${out}/loot.d"
  COMMAND "${CMAKE_COMMAND}" -E touch "${out}/loot.lootb"
  DEPFILE "${out}/loot.d"
  DEPENDS "${LOOTC}"
  VERBATIM)

add_executable(game main.c "${out}/loot.h")
target_include_directories(game PRIVATE "${out}")
