// Packs in the engine's memory, and in its allocator's.
#include <filesystem>
#include <fstream>
#include <unistd.h>
#include "engine.hpp"

using namespace underfoot;

static Block read_file(const char *path) {
    Block block(std::filesystem::file_size(path), UF_PACK_ALIGNMENT);
    std::ifstream(path, std::ios::binary).read(reinterpret_cast<char *>(block.bytes.data()), block.bytes.size());
    return block;
}

static void count_release(void *releases) { ++*static_cast<int *>(releases); }

// Gives how many of a grid of casts met something.
static int assert_same_answers(const World &left, const World &right) {
    int met = 0;
    for (float x = -20; x < 256; x += 3.1f) {
        for (float z = -20; z < 256; z += 3.1f) {
            const Cast cast = Cast({x, 100, z}).along({0, -200, 0});
            const CastAnswer one = left.answer_cast(cast).value(), other = right.answer_cast(cast).value();
            assert(one.answer.surface == other.answer.surface && one.contact.distance == other.contact.distance);
            met += one.contact.met;
        }
    }
    return met;
}

static void a_pack_in_place_answers_as_its_file_does(const char *path) {
    const Block block = read_file(path);
    for (bool is_verified : {true, false}) {
        const World world = World::create(Pack::in_place(block.bytes, is_verified).value()).value();
        assert(assert_same_answers(world, World::open(path).value()) > 10);
    }
}

static void a_pack_in_place_is_not_copied(Heap &heap, const char *path) {
    const Block block = read_file(path);
    const size_t before = heap.live_bytes;
    const Pack pack = Pack::in_place(block.bytes).value();
    const World world = World::create(pack).value();
    assert(heap.live_bytes - before < block.bytes.size() / 2);

    block.bytes[block.bytes.size() / 2] ^= 1;
    fails(uf_pack_verify(pack.get()), UF_DAMAGED, "checksum");
    assert(Pack::in_place(block.bytes, true).status() == UF_DAMAGED);
    Pack::in_place(block.bytes, false).expect();
}

static void the_memory_is_released_when_the_last_world_lets_go(const char *path) {
    const Block block = read_file(path);
    int releases = 0;
    World world = World::create(Pack::in_place(block.bytes, true, count_release, &releases).value()).value();
    World clone = world.clone().value();
    world = {};
    SharedWorld shared = SharedWorld::create(clone).value();
    clone = {};
    assert(releases == 0);
    shared = {};
    assert(releases == 1);

    World streamed = World::open(path).value();
    const PackId tile = streamed.load(Pack::in_place(block.bytes, true, count_release, &releases).value()).value();
    assert(releases == 1);
    streamed.unload(tile).expect();
    assert(releases == 2);
}

static void a_pack_that_is_refused_is_not_released(const char *path) {
    const Block block = read_file(path);
    int releases = 0;
    const auto open = [&](size_t first, size_t size) {
        return Pack::in_place({block.bytes.data() + first, size}, true, count_release, &releases).status();
    };
    fails(open(8, block.bytes.size() - 8), UF_INVALID_ARGUMENT, "aligned to 64 bytes");
    assert(open(0, block.bytes.size() / 2) == UF_TRUNCATED);
    assert(open(UF_PACK_ALIGNMENT, 4096) == UF_NOT_A_PACK);
    assert(open(0, 0) != UF_OK);
    fails(uf_pack_in_place(block.bytes.data(), block.bytes.size(), true, count_release, &releases, nullptr),
          UF_INVALID_ARGUMENT, "`pack`");
    assert(releases == 0);
}

// With the system's allocator, these bytes would go into huge pages before they were found to be no pack.
static void a_large_pack_comes_from_the_allocator_which_may_refuse_it(Heap &heap) {
    const std::vector<uint8_t> bytes(5 << 20, 1);
    const auto path = std::filesystem::temp_directory_path() / ("underfoot-" + std::to_string(getpid()) + ".ufp");
    std::ofstream(path, std::ios::binary).write(reinterpret_cast<const char *>(bytes.data()), bytes.size());
    for (uf_status expected : {UF_NOT_A_PACK, UF_LIMIT}) {
        heap.refuses_from = expected == UF_LIMIT ? bytes.size() : SIZE_MAX;
        assert(Pack::from_bytes(bytes).status() == expected);
        assert(Pack::open(path.c_str()).status() == expected);
        assert(World::open(path.c_str()).status() == expected);
    }
    assert(heap.largest == bytes.size());
    heap.refuses_from = SIZE_MAX;
    std::filesystem::remove(path);
}

void test_packs(Heap &heap, const char *valley, const char *version_1) {
    a_large_pack_comes_from_the_allocator_which_may_refuse_it(heap);
    a_pack_in_place_answers_as_its_file_does(valley);
    a_pack_in_place_answers_as_its_file_does(version_1);
    a_pack_in_place_is_not_copied(heap, valley);
    the_memory_is_released_when_the_last_world_lets_go(valley);
    a_pack_that_is_refused_is_not_released(valley);
}
