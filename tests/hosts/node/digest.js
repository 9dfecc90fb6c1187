// Plays the table on standard input.
import { readFileSync } from "node:fs";
import { init } from "lootrt";
import { play } from "./game.js";

await init();
console.log(play(readFileSync(0)));
