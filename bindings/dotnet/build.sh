# Source it from the project's root. It builds the bindings and their tests.
source bindings/dotnet/sdk.sh
python3 -B .ci/examples.py docs/csharp.md csharp bindings/dotnet/Tests/Manual.cs.in >target/dotnet/Manual.cs
dotnet build bindings/dotnet/Tests --configuration Release --verbosity quiet --disable-build-servers
tests=target/dotnet/bin/Tests/release/Tests.dll
