#!/usr/bin/env bash
# Uses each package as a game would, outside the checkout: run.sh LIBRARIES_FOLDER VALLEY_PACK, from the project's root.
set -euo pipefail

source bindings/dotnet/sdk.sh
built=$1
packaging=bindings/dotnet/packaging
host=$(rustc --print host-tuple)
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
cp "$2" "$scratch/valley.ufp"
build=(dotnet build --verbosity quiet --disable-build-servers)
export NUGET_PACKAGES="$scratch/installed"
unset LD_LIBRARY_PATH

# A project whose program is the first example of the manual, with these lines of MSBuild.
new_project() {
    mkdir "$scratch/$1"
    awk '/^```csharp/ { on = 1; next } on && /^```/ { exit } on' docs/csharp.md >"$scratch/$1/Program.cs"
    echo "<Project Sdk='Microsoft.NET.Sdk'>
        <PropertyGroup>
          <OutputType>Exe</OutputType><TargetFramework>net9.0</TargetFramework><UseAppHost>false</UseAppHost>
          <TreatWarningsAsErrors>true</TreatWarningsAsErrors><RunAnalyzers>false</RunAnalyzers>
        </PropertyGroup>
        $2
      </Project>" >"$scratch/$1/Game.csproj"
}
echo "<configuration><packageSources><clear /><add key='local' value='packages' /></packageSources></configuration>" \
    >"$scratch/nuget.config"

echo "A fresh project installs the NuGet package from a folder, and runs"
python3 -B $packaging nuget "$host=$built" --out "$scratch/packages"
new_project nuget "<ItemGroup><PackageReference Include='Underfoot' Version='*' /></ItemGroup>"
"${build[@]}" "$scratch/nuget" --output "$scratch/nuget/out"
env --chdir="$scratch" dotnet nuget/out/Game.dll | grep -x "asphalt 1"

echo "The Unity package has its manifest, its assembly and its import settings"
python3 -B $packaging/tests/test_unity.py

echo "Compiled for iOS, its sources call a static library that is linked into the program"
package=$(python3 -B $packaging unity "aarch64-apple-ios=$built" --out "$scratch/packages")
new_project ios "<PropertyGroup>
      <LangVersion>9</LangVersion><AllowUnsafeBlocks>true</AllowUnsafeBlocks><DefineConstants>UNITY_IOS</DefineConstants>
    </PropertyGroup>
    <ItemGroup><Compile Include='$package/Runtime/**/*.cs' /></ItemGroup>"
cp $packaging/tests/Internal.cs "$scratch/ios"
"${build[@]}" "$scratch/ios" --output "$scratch/ios/out"
# IL2CPP refers to every import by name, whether or not the game calls it.
mapfile -t imports < <(grep -oP 'EntryPoint = "\K\w+' "$package/Runtime/Native.g.cs")
dotnet_root=$(dirname "$(realpath "$(command -v dotnet)")")
resolver=$(find "$dotnet_root/host/fxr" -name libhostfxr.so | sort -V | tail -1)
c++ -x c $packaging/tests/player.c -x none "${imports[@]/#/-Wl,--require-defined=}" -Wl,--export-dynamic-symbol='uf_*' \
    "$package/Plugins/ios-arm64/libunderfoot_capi.a" "$resolver" -Wl,-rpath,"$(dirname "$resolver")" -o "$scratch/player"
env --chdir="$scratch" ./player "$dotnet_root" "$scratch/ios/out/Game.dll" | grep -x "asphalt 1"
