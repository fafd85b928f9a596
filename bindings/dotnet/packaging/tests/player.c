// Stands in for a player that has the static library linked into it, and runs an assembly: player DOTNET_ROOT ASSEMBLY
int hostfxr_main_startupinfo(int argc, char **argv, const char *host, const char *dotnet_root, const char *assembly);

int main(int argc, char **argv) {
    return argc == 3 ? hostfxr_main_startupinfo(1, argv, argv[0], argv[1], argv[2]) : 2;
}
