# Source it from the project's root. It puts the .NET SDK on the path, after installing it if need be.
export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
export DOTNET_CLI_HOME="$PWD/target/dotnet/home"
mkdir -p "$DOTNET_CLI_HOME"
# Version 10 has no reference assemblies for .NET Standard without NuGet.
if [[ $(dotnet --version 2>/dev/null) != 9.* ]]; then
    sdk="$PWD/target/dotnet-sdk"
    [ -x "$sdk/lib/dotnet/dotnet" ] || micromamba create --yes --quiet --prefix "$sdk" --channel conda-forge dotnet-sdk=9
    export DOTNET_ROOT="$sdk/lib/dotnet" PATH="$sdk/lib/dotnet:$PATH"
fi
