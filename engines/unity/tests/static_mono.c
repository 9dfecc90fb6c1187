// Mono with lootrt linked into it, which is how a player for iOS holds it.
int mono_main(int argc, char **argv);

int main(int argc, char **argv) { return mono_main(argc, argv); }
