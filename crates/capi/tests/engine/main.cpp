// An engine that keeps control of its memory and its threads: engine VALLEY_PACK VERSION_1_PACK
#include <csignal>
#include <filesystem>
#include <pthread.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#include "engine.hpp"

using namespace underfoot;

// The linker sends the static library's own calls for memory through these.
static std::atomic<size_t> system_allocations;
#define COUNTED(Result, name, parameters, arguments) \
    extern "C" Result __real_##name parameters; \
    extern "C" Result __wrap_##name parameters { \
        system_allocations++; \
        return __real_##name arguments; \
    }
COUNTED(void *, malloc, (size_t size), (size))
COUNTED(void *, calloc, (size_t count, size_t size), (count, size))
COUNTED(void *, realloc, (void *memory, size_t size), (memory, size))
COUNTED(int, posix_memalign, (void **memory, size_t alignment, size_t size), (memory, alignment, size))
COUNTED(void *, mmap, (void *at, size_t size, int access, int flags, int file, off_t from),
        (at, size, access, flags, file, from))
COUNTED(void *, mmap64, (void *at, size_t size, int access, int flags, int file, off_t from),
        (at, size, access, flags, file, from))

size_t threads_in_process() {
    return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
}

// The allocator is set once for a process, so these tests each have their own. Gives the signal that ended it, or 0.
template <class Test> static int in_a_process(Test test) {
    const pid_t child = fork();
    if (child == 0) {
        const rlimit no_core = {0, 0};
        setrlimit(RLIMIT_CORE, &no_core);
        test();
        _exit(0);
    }
    int status;
    assert(waitpid(child, &status, 0) == child);
    return WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
}

static void a_late_allocator_is_refused(const char *valley) {
    Heap heap;
    const uf_allocator allocator = heap.allocator();
    const World world = World::open(valley).value();
    fails(uf_set_allocator(&allocator), UF_INVALID_ARGUMENT, "before any other call");
    world.clone().expect();
    assert(heap.allocations == 0 && system_allocations > 0);
}

static void open_with(uf_allocator allocator, const char *valley) {
    uf_set_allocator(&allocator);
    close(STDERR_FILENO);
    (void)World::open(valley);
}

static void a_refused_allocator_may_be_corrected_but_none_may_be_replaced(Heap &heap) {
    uf_allocator half = heap.allocator(), whole = heap.allocator();
    half.deallocate = nullptr;
    assert(uf_version() == UF_VERSION && *uf_last_error() == 0 && uf_strike_init().volume == 1);
    fails(uf_set_allocator(nullptr), UF_INVALID_ARGUMENT, "`allocator`");
    fails(uf_set_allocator(&half), UF_INVALID_ARGUMENT, "`deallocate`");
    OK(uf_set_allocator(&whole));
    fails(uf_set_allocator(&whole), UF_INVALID_ARGUMENT, "set already");
}

static void what_a_thread_keeps_is_freed_on_request_or_as_it_ends(Heap &heap, const char *valley) {
    const World world = World::open(valley).value();
    const auto keep = [&] {
        const Hit hits[1];
        Surface surfaces[1];
        AnswerColumns answers;
        answers.surfaces = surfaces;
        world.resolve(hits, answers).expect();
        assert(!world.surface("lava"));
    };
    OK(uf_thread_release());
    const size_t before = heap.live_bytes;
    for (int again = 0; again < 2; again++) {
        keep();
        assert(heap.live_bytes > before + (1 << 20));
        OK(uf_thread_release());
        assert(heap.live_bytes == before && *uf_last_error() == 0);
    }
    std::thread(keep).join();
    assert(heap.live_bytes == before);
}

static void give_new_threads_the_stack_of_a_fiber() {
    pthread_attr_t attributes;
    assert(pthread_attr_init(&attributes) == 0);
    assert(pthread_attr_setstacksize(&attributes, std::max<size_t>(32 * 1024, PTHREAD_STACK_MIN)) == 0);
    assert(pthread_setattr_default_np(&attributes) == 0);
}

int main(int argc, char **argv) {
    assert(argc == 3);
    const char *valley = argv[1];
    const auto nothing = [](void *, size_t, size_t) -> void * { return nullptr; };
    const auto misaligned = [](void *, size_t size, size_t) -> void * { return new char[size + 1] + 1; };
    const auto forget = [](void *, void *, size_t, size_t) {};
    assert(in_a_process([&] { a_late_allocator_is_refused(valley); }) == 0);
    assert(in_a_process([&] { open_with({nothing, forget, nullptr}, valley); }) == SIGABRT);
    assert(in_a_process([&] { open_with({misaligned, forget, nullptr}, valley); }) == SIGABRT);
    assert(in_a_process([&] { test_own_threads(valley); }) == 0);
    // Writing a file takes a block from the system's allocator, as the header says.
    assert(in_a_process([&] { test_save_files(valley); }) == 0);

    Heap heap;
    a_refused_allocator_may_be_corrected_but_none_may_be_replaced(heap);
    give_new_threads_the_stack_of_a_fiber();
    test_packs(heap, valley, argv[2]);
    std::thread(test_jobs, std::ref(heap), valley).join();
    std::thread(test_saves, std::ref(heap), valley, argv[2]).join();
    what_a_thread_keeps_is_freed_on_request_or_as_it_ends(heap, valley);

    OK(uf_thread_release());
    for (const auto &[memory, layout] : heap.blocks) fprintf(stderr, "%zu bytes never came back\n", layout.first);
    assert(heap.allocations > 0 && heap.blocks.empty() && system_allocations == 0);
    printf("%zu allocations went through the engine, and all came back\n", heap.allocations);
    return 0;
}
